//! What a profile or a coverage report saw in use.

#[derive(Debug, Clone, Default)]
pub struct Profile {
    /// One per module and function: the hottest module first, and within it the hottest function.
    pub samples: Vec<Sample>,
    /// Functions that were seen only as the target of a PLT entry or import thunk.
    pub imports: Vec<Sample>,
    /// What the weights measure.
    pub unit: Unit,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Unit {
    #[default]
    Seconds,
    Percent,
    Calls,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Sample {
    pub module: Option<String>,
    pub name: String,
    /// The version, where the profile shows one.
    pub node: Option<String>,
    pub weight: f64,
}

impl Profile {
    pub fn total(&self) -> f64 {
        self.samples.iter().map(|sample| sample.weight).sum()
    }

    /// A weight as a percentage of the whole profile, whose `total` is given.
    pub fn share(&self, weight: f64, total: f64) -> f64 {
        match self.unit {
            Unit::Percent => weight,
            _ if total > 0.0 => 100.0 * weight / total,
            _ => 0.0,
        }
    }

    /// A sampled function ran even if its time rounds to nothing; one with no calls did not.
    pub fn ran(&self, sample: &Sample) -> bool {
        self.unit != Unit::Calls || sample.weight > 0.0
    }

    pub fn measure(&self) -> &'static str {
        if self.unit == Unit::Calls { "calls" } else { "time" }
    }
}
