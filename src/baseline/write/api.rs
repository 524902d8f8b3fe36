//! The entries under `constants:` and `callbacks:`.

use crate::model::{Api, ConstantValue, Types};
use crate::yaml::{quoted, scalar, write_key};

/// `constants` is written even if there are none: it tells the reader that headers were compiled.
pub fn write(out: &mut String, api: &Api, types: &Types) {
    out.push_str(if api.constants.is_empty() { "constants: {}\n" } else { "constants:\n" });
    for constant in &api.constants {
        write_key(out, "  ", &constant.name);
        let value = match &constant.value {
            ConstantValue::Text(text) => quoted(text),
            number => number.spelled(),
        };
        out.extend([" ", &value, "\n"]);
    }
    if !api.callbacks.is_empty() {
        out.push_str("callbacks:\n");
    }
    for callback in &api.callbacks {
        write_key(out, "  ", &callback.name);
        out.extend([" ", &scalar(&types.show(&callback.ty)), "\n"]);
    }
}
