//! How types are spelled, in baselines and reports alike. `baseline::type_syntax` reads it back.

use std::fmt::Write;

use super::{PointerKind, Scalar, Signature, Type, Types};

impl Types {
    pub fn show(&self, ty: &Type) -> String {
        let mut text = String::new();
        self.write(ty, &mut text);
        text
    }

    fn write(&self, ty: &Type, out: &mut String) {
        match ty {
            Type::Void => out.push_str("void"),
            Type::Unknown => out.push('?'),
            Type::Scalar(scalar) => out.push_str(scalar.name),
            Type::Named(id) => write_name(&self[*id].name, out),
            Type::Pointer(pointer) => {
                out.push_str(match pointer.kind {
                    PointerKind::Pointer => "*",
                    PointerKind::Reference => "&",
                    PointerKind::RvalueReference => "&&",
                });
                if pointer.to_const {
                    out.push_str("const ");
                }
                self.write(&pointer.to, out);
            }
            Type::Array(array) => {
                out.push_str(if array.vector { "vector[" } else { "[" });
                self.write(&array.element, out);
                if let Some(length) = array.length {
                    let _ = write!(out, "; {length}");
                }
                out.push(']');
            }
            Type::Function(signature) => self.write_signature(signature, out),
            Type::MemberPointer(parts) => {
                out.push_str("member(");
                self.write(&parts.0, out);
                out.push_str(") ");
                self.write(&parts.1, out);
            }
        }
    }

    fn write_signature(&self, signature: &Signature, out: &mut String) {
        if let Some(convention) = &signature.convention {
            let _ = write!(out, "extern({convention}) ");
        }
        out.push_str("fn(");
        let mut separator = "";
        for parameter in &signature.parameters {
            out.push_str(std::mem::replace(&mut separator, ", "));
            if let Some(name) = &parameter.name {
                out.push_str(name);
                out.push_str(": ");
            }
            self.write(&parameter.ty, out);
        }
        if signature.unprototyped || signature.variadic {
            out.push_str(separator);
            out.push_str(if signature.unprototyped { "unspecified" } else { "..." });
        }
        out.push(')');
        if signature.returns != Type::Void {
            out.push_str(" -> ");
            self.write(&signature.returns, out);
        }
    }
}

/// Backticks enclose a name that could be taken for syntax.
fn write_name(name: &str, out: &mut String) {
    let keyworded = ["struct ", "union ", "enum "].iter().any(|k| name.starts_with(k));
    let plain_words = || {
        name.split(' ').all(|word| {
            let reserved = ["", "void", "const", "unspecified"].contains(&word);
            !reserved && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        })
    };
    let plain = keyworded || (plain_words() && Scalar::named(name).is_none());
    if plain && bare_name_length(name) == Some(name.len()) {
        out.push_str(name);
    } else {
        let _ = write!(out, "`{}`", name.replace('`', "``"));
    }
}

/// The length of the name that `text` starts with: up to a separator outside all brackets.
pub fn bare_name_length(text: &str) -> Option<usize> {
    let mut depth = 0usize;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b',' | b';' | b')' | b']' if depth == 0 => return Some(at),
            b'<' | b'(' | b'[' | b'{' => depth += 1,
            b'>' | b')' | b']' | b'}' => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    (depth == 0).then_some(text.len())
}
