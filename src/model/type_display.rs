//! How types are spelled, in baselines and reports alike. `baseline::type_syntax` reads it back.

use std::fmt::Write;

use super::{Array, Pointer, PointerKind, Scalar, Signature, Type, TypeKeyword, Types};

impl Types {
    /// A type as baselines and reports spell it: `fn(name: *const char, ...) -> int`.
    pub fn show(&self, ty: &Type) -> String {
        let mut text = String::new();
        write_type(self, ty, &mut text);
        text
    }

    /// The same without the names of parameters and without `const`, on which no call depends.
    pub fn show_bare(&self, ty: &Type) -> String {
        self.show(&bare(ty))
    }
}

fn bare(ty: &Type) -> Type {
    match ty {
        Type::Pointer(pointer) => Type::pointer_to(bare(&pointer.to)),
        Type::Function(signature) => {
            let mut signature = Signature::clone(signature);
            signature.returns = bare(&signature.returns);
            for parameter in &mut signature.parameters {
                parameter.name = None;
                parameter.ty = bare(&parameter.ty);
            }
            Type::Function(signature.into())
        }
        other => other.clone(),
    }
}

fn write_type(types: &Types, ty: &Type, out: &mut String) {
    match ty {
        Type::Void => out.push_str("void"),
        Type::Unknown => out.push('?'),
        Type::Scalar(scalar) => out.push_str(scalar.name),
        Type::Named(id) => write_name(&types[*id].name, out),
        Type::Pointer(pointer) => write_pointer(types, pointer, out),
        Type::Array(array) => write_array(types, array, out),
        Type::Function(signature) => write_signature(types, signature, out),
        Type::MemberPointer(parts) => {
            let (class, member) = &**parts;
            out.push_str("member(");
            write_type(types, class, out);
            out.push_str(") ");
            write_type(types, member, out);
        }
    }
}

fn write_pointer(types: &Types, pointer: &Pointer, out: &mut String) {
    out.push_str(match pointer.kind {
        PointerKind::Pointer => "*",
        PointerKind::Reference => "&",
        PointerKind::RvalueReference => "&&",
    });
    if pointer.to_const {
        out.push_str("const ");
    }
    write_type(types, &pointer.to, out);
}

fn write_array(types: &Types, array: &Array, out: &mut String) {
    if array.vector {
        out.push_str("vector");
    }
    out.push('[');
    write_type(types, &array.element, out);
    if let Some(length) = array.length {
        let _ = write!(out, "; {length}");
    }
    out.push(']');
}

fn write_signature(types: &Types, signature: &Signature, out: &mut String) {
    let mut words = Vec::from_iter(signature.convention.clone());
    words.extend(signature.flags.words());
    if !words.is_empty() {
        let _ = write!(out, "extern({}) ", words.join(", "));
    }
    out.push_str("fn(");
    let mut separator = "";
    for parameter in &signature.parameters {
        out.push_str(separator);
        separator = ", ";
        if let Some(name) = &parameter.name {
            out.push_str(name);
            out.push_str(": ");
        }
        write_type(types, &parameter.ty, out);
    }
    if signature.unprototyped || signature.variadic {
        out.push_str(separator);
        out.push_str(if signature.unprototyped { "unspecified" } else { "..." });
    }
    out.push(')');
    if signature.returns != Type::Void {
        out.push_str(" -> ");
        write_type(types, &signature.returns, out);
    }
}

fn write_name(name: &str, out: &mut String) {
    if needs_backticks(name) {
        let _ = write!(out, "`{}`", name.replace('`', "``"));
    } else {
        out.push_str(name);
    }
}

/// Whether a name could be taken for syntax, or for a built-in type.
fn needs_backticks(name: &str) -> bool {
    if bare_name_length(name) != Some(name.len()) {
        return true;
    }
    if TypeKeyword::of_name(name).is_some() {
        return false;
    }
    !name.split(' ').all(is_plain_word) || Scalar::named(name).is_some()
}

fn is_plain_word(word: &str) -> bool {
    let is_reserved = matches!(word, "" | "void" | "const" | "unspecified");
    !is_reserved && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The length of the name that `text` starts with: up to a separator outside all brackets.
/// `None` if its brackets do not pair up.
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
    if depth == 0 { Some(text.len()) } else { None }
}
