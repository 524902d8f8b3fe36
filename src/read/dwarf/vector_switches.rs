//! The widest vector registers that a unit's flags allow, on x86 and s390x. The names are those of
//! gcc's manual, under "x86 Options" and "S/390 and zSeries Options".

use crate::model::Convention;

/// Processors by the size in bytes of their widest vector registers. A name that ends in `*` stands
/// for all that start so. The first match counts.
const PROCESSORS: &[(u8, &str)] = &[
    (
        64,
        "x86-64-v4 knl knm skylake-avx512 cannonlake icelake* cascadelake cooperlake tigerlake \
         rocketlake sapphirerapids emeraldrapids graniterapids* diamondrapids znver4 znver5",
    ),
    (
        32,
        "x86-64-v3 sandybridge corei7-avx ivybridge core-avx* haswell broadwell skylake alderlake \
         raptorlake meteorlake gracemont arrowlake* lunarlake pantherlake sierraforest grandridge \
         clearwaterforest bdver* btver2 znver1 znver2 znver3",
    ),
    (
        16,
        "x86-64 x86-64-v2 pentium3* pentium-m pentium4* prescott nocona core2 nehalem corei7 \
         westmere bonnell atom silvermont slm goldmont* tremont k8* opteron* athlon64* athlon-4 \
         athlon-xp athlon-mp athlon-fx amdfam10 barcelona btver1 nano* eden* c3-2 c7 \
         z13 z14 z15 z16 z17 arch11 arch12 arch13 arch14 arch15",
    ),
    (8, "pentium-mmx pentium2 k6* athlon athlon-tbird geode c3 winchip*"),
    (
        0,
        "i386 i486 i586 i686 pentium pentiumpro lakemont \
         z900 z990 z9* z10 z196 zEC12 arch5 arch6 arch7 arch8 arch9 arch10",
    ),
];

/// Sizes are in bytes.
#[derive(Debug, Clone, Copy, Default)]
pub struct VectorSwitches {
    processor: Processor,
    /// By options such as `-mavx`, which count before `-march` wherever they stand.
    at_least: u8,
    /// By options such as `-mno-avx`.
    at_most: Option<u8>,
}

#[derive(Debug, Clone, Copy, Default)]
enum Processor {
    #[default]
    Unstated,
    Known(u8),
    Unlisted,
}

impl VectorSwitches {
    /// `option` is what follows `-m`.
    pub fn add(&mut self, option: &str) {
        if let Some(name) = option.strip_prefix("arch=") {
            self.processor =
                widest_of_processor(name).map_or(Processor::Unlisted, Processor::Known);
        } else if let Some(widest) = widest_left_by(option) {
            self.at_most = Some(self.at_most.unwrap_or(widest).min(widest));
            self.at_least = self.at_least.min(widest);
        } else if let Some(widest) = widest_given_by(option) {
            self.at_least = self.at_least.max(widest);
            self.at_most = self.at_most.map(|at_most| at_most.max(widest));
        }
    }

    /// `None` if it depends on a processor that is not in the table.
    pub fn widest(self, machine: Convention) -> Option<u8> {
        let of_processor = match self.processor {
            Processor::Unstated => machine.widest_vector() as u8,
            Processor::Known(widest) => widest,
            // `-march=native` is recorded with an option for each feature.
            Processor::Unlisted if self.at_least == 64 || self.at_most == Some(self.at_least) => 0,
            Processor::Unlisted => return None,
        };
        Some(of_processor.min(self.at_most.unwrap_or(u8::MAX)).max(self.at_least))
    }
}

fn widest_of_processor(name: &str) -> Option<u8> {
    for &(widest, names) in PROCESSORS {
        for known in names.split(' ') {
            if known == name || known.strip_suffix('*').is_some_and(|stem| name.starts_with(stem)) {
                return Some(widest);
            }
        }
    }
    None
}

fn widest_given_by(option: &str) -> Option<u8> {
    match option {
        _ if option.starts_with("avx512") || option.starts_with("avx10") => Some(64),
        "avx" | "avx2" | "avxvnni" | "fma" | "fma4" | "f16c" | "xop" => Some(32),
        "sse" | "sse2" | "sse3" | "ssse3" | "sse4" | "sse4a" | "sse4.1" | "sse4.2" | "aes"
        | "pclmul" | "sha" | "vx" => Some(16),
        "mmx" | "3dnow" => Some(8),
        _ => None,
    }
}

fn widest_left_by(option: &str) -> Option<u8> {
    match option.strip_prefix("no-")? {
        "avx512f" | "avx2" => Some(32),
        "avx" | "sse2" | "sse3" | "ssse3" | "sse4" | "sse4.1" | "sse4.2" => Some(16),
        "sse" => Some(8),
        "vx" => Some(0),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn widest(options: &str) -> Option<u8> {
        let mut switches = VectorSwitches::default();
        for option in options.split(' ') {
            switches.add(option);
        }
        switches.widest(Convention::SystemVAmd64)
    }

    #[test]
    fn a_feature_counts_before_the_processor_in_either_order() {
        assert_eq!(widest("avx2 arch=x86-64"), Some(32));
        assert_eq!(widest("no-avx arch=haswell"), Some(16));
        assert_eq!(widest("arch=icelake-server no-avx512f"), Some(32));
    }

    #[test]
    fn the_later_of_two_features_counts() {
        assert_eq!(widest("avx no-avx"), Some(16));
        assert_eq!(widest("no-avx avx512bw"), Some(64));
    }

    #[test]
    fn an_option_that_only_tunes_changes_nothing() {
        assert_eq!(widest("tune=haswell avx256-split-unaligned-load sse2avx"), Some(16));
    }

    #[test]
    fn an_unlisted_processor_is_unknown_unless_its_features_are_spelled_out() {
        assert_eq!(widest("arch=future"), None);
        assert_eq!(widest("arch=future avx avx2 no-avx512f"), Some(32));
    }
}
