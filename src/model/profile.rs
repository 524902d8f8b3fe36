//! What a profile or a coverage report saw in use.

/// The functions that one profile or report names, with their weights.
#[derive(Debug, Clone, Default)]
pub struct Profile {
    /// One per module and function: the hottest module first, and within it the hottest function.
    pub samples: Vec<Sample>,
    /// Functions that were seen only as the target of a PLT entry or import thunk.
    pub imports: Vec<Sample>,
    /// What the weights measure.
    pub unit: Unit,
}

/// What `Sample::weight` counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Unit {
    #[default]
    Seconds,
    Percent,
    Calls,
}

/// One function in a profile.
#[derive(Debug, Clone, PartialEq)]
pub struct Sample {
    /// The library or program that it is in, where the profile shows one.
    pub module: Option<String>,
    pub name: String,
    /// The version, where the profile shows one.
    pub node: Option<String>,
    /// In the profile's `unit`.
    pub weight: f64,
}

impl Profile {
    /// The sum of the samples' weights.
    pub fn total(&self) -> f64 {
        self.samples.iter().map(|sample| sample.weight).sum()
    }

    /// A weight as a percentage of the whole profile, whose `total` is given.
    pub fn share(&self, weight: f64, total: f64) -> f64 {
        if self.unit == Unit::Percent {
            return weight;
        }
        if total > 0.0 { 100.0 * weight / total } else { 0.0 }
    }

    /// A sampled function ran even if its time rounds to nothing; one with no calls did not.
    pub fn ran(&self, sample: &Sample) -> bool {
        self.unit != Unit::Calls || sample.weight > 0.0
    }

    /// The word for what the weights measure.
    pub fn measure(&self) -> &'static str {
        if self.unit == Unit::Calls { "calls" } else { "time" }
    }
}
