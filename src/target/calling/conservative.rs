//! The rule for machines whose calling convention symgate does not know: a small struct may
//! travel differently as soon as its integers and floats are arranged differently.

use super::{Passing, ScalarRun, Unclassified, Usage, Value, register_for};

/// In bytes: the widest vector register. A larger value is taken to travel in memory.
const MAX_REGISTER_SIZE: u64 = 64;

pub(super) fn classify(value: &Value) -> Result<Passing, Unclassified> {
    if value.size > MAX_REGISTER_SIZE {
        return Ok(match value.usage {
            Usage::Argument => Passing::Stack,
            Usage::ReturnValue => Passing::Address,
        });
    }
    let leaves = value.leaves()?;
    if value.layout.types.record(value.ty).is_none() {
        return Err(Unclassified::UnknownConvention);
    }
    let mut runs: Vec<ScalarRun> = Vec::new();
    for leaf in &leaves {
        let kind = register_for(value.layout, leaf);
        if runs.last().is_none_or(|run| run.kind != kind) {
            runs.push(ScalarRun { bit_offset: leaf.bit_offset, kind });
        }
    }
    Ok(Passing::Unknown(runs))
}
