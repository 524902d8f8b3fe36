//! Reads types as `Types::show` spells them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::limits;
use crate::model::bare_name_length;
use crate::model::{Array, Parameter, Pointer, PointerKind, Scalar, Signature, Type, TypeId};

/// `names` are the entries under `types:`. The error says what is wrong with the text.
pub fn parse(text: &str, names: &FxHashMap<String, TypeId>) -> Result<Type, String> {
    let mut parser = Parser { rest: text, names };
    let ty = parser.any(0)?;
    if parser.rest.is_empty() { Ok(ty) } else { Err(parser.unexpected("the end")) }
}

struct Parser<'a> {
    rest: &'a str,
    names: &'a FxHashMap<String, TypeId>,
}

impl Parser<'_> {
    fn take(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, text: &str) -> Result<(), String> {
        if self.take(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    fn unexpected(&self, expected: &str) -> String {
        format!("expected {expected} before `{}`", crate::text::shortened(self.rest, 40))
    }

    fn any(&mut self, depth: usize) -> Result<Type, String> {
        if depth > limits::TYPE_DEPTH {
            return Err(format!("its nesting is over the limit of {}", limits::TYPE_DEPTH));
        }
        let pointers = [
            ("*", PointerKind::Pointer),
            ("&&", PointerKind::RvalueReference),
            ("&", PointerKind::Reference),
        ];
        if let Some((_, kind)) = pointers.into_iter().find(|(sign, _)| self.take(sign)) {
            let to_const = self.take("const ");
            return Ok(Type::Pointer(Arc::new(Pointer {
                kind,
                to_const,
                to: self.any(depth + 1)?,
            })));
        }
        if self.take("fn(") {
            self.signature(None, depth)
        } else if self.take("extern(") {
            let (convention, rest) =
                self.rest.split_once(") fn(").ok_or_else(|| self.unexpected("`fn(`"))?;
            self.rest = rest;
            self.signature(Some(convention.to_owned()), depth)
        } else if self.take("[") {
            self.array(false, depth)
        } else if self.take("vector[") {
            self.array(true, depth)
        } else if self.take("member(") {
            let class = self.any(depth + 1)?;
            self.expect(") ")?;
            Ok(Type::MemberPointer(Arc::new((class, self.any(depth + 1)?))))
        } else if self.take("?") {
            Ok(Type::Unknown)
        } else {
            self.name()
        }
    }

    fn array(&mut self, vector: bool, depth: usize) -> Result<Type, String> {
        let element = self.any(depth + 1)?;
        let mut length = None;
        if self.take("; ") {
            let (digits, rest) = self.rest.split_at(self.rest.find(']').unwrap_or(0));
            length = Some(digits.parse().map_err(|_| self.unexpected("a length"))?);
            self.rest = rest;
        }
        self.expect("]")?;
        Ok(Type::Array(Arc::new(Array { element, length, vector })))
    }

    fn signature(&mut self, convention: Option<String>, depth: usize) -> Result<Type, String> {
        let unprototyped = self.take("unspecified)");
        let (mut parameters, mut variadic) = (Vec::new(), false);
        while !unprototyped && !self.take(")") {
            if !parameters.is_empty() {
                self.expect(", ")?;
            }
            if self.take("...)") {
                variadic = true;
                break;
            }
            let is_in_name = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
            let (word, rest) = self.rest.split_at(self.rest.find(|c| !is_in_name(c)).unwrap_or(0));
            let name = rest.strip_prefix(": ").map(|rest| {
                self.rest = rest;
                word.into()
            });
            parameters.push(Parameter { name, ty: self.any(depth + 1)? });
        }
        let returns = if self.take(" -> ") { self.any(depth + 1)? } else { Type::Void };
        Ok(Type::Function(Arc::new(Signature {
            parameters,
            variadic,
            unprototyped,
            returns,
            convention,
        })))
    }

    fn name(&mut self) -> Result<Type, String> {
        if self.take("`") {
            let mut name = String::new();
            loop {
                let (part, rest) = self
                    .rest
                    .split_once('`')
                    .ok_or_else(|| self.unexpected("a closing backtick"))?;
                name.push_str(part);
                self.rest = rest;
                if !self.take("`") {
                    return self.named(&name);
                }
                name.push('`');
            }
        }
        let length = bare_name_length(self.rest).filter(|&length| length > 0);
        let (name, rest) = self.rest.split_at(length.ok_or_else(|| self.unexpected("a type"))?);
        self.rest = rest;
        match Scalar::named(name) {
            Some(scalar) => Ok(Type::Scalar(scalar)),
            None if name == "void" => Ok(Type::Void),
            None => self.named(name),
        }
    }

    fn named(&self, name: &str) -> Result<Type, String> {
        self.names
            .get(name)
            .map(|&id| Type::Named(id))
            .ok_or_else(|| format!("`{name}` is not under `types:`"))
    }
}
