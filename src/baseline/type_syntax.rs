//! Reads types as `Types::show` spells them.
//!
//! ```text
//! type       = ("*" | "&" | "&&") ["const "] type
//!            | ["extern(" word {", " word} ") "] "fn(" parameters ")" [" -> " type]
//!            | ["vector"] "[" type ["; " length] "]"
//!            | "member(" type ") " type
//!            | "?" | name | "`" name "`"
//! parameters = "unspecified" | [parameter {", " parameter}]
//! parameter  = [name ": "] type | "..."
//! ```

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::limits;
use crate::model::{
    Array, CallFlags, Parameter, Pointer, PointerKind, Scalar, Signature, Type, TypeId, Written,
    bare_name_length,
};
use crate::text::shortened;

/// The entries under `types:`.
pub type TypeNames = FxHashMap<String, TypeId>;

/// The error says what is wrong with the text.
pub fn parse(text: &str, names: &TypeNames) -> Result<Type, String> {
    let mut parser = Parser { rest: text, names };
    let ty = parser.any_type(0)?;
    if !parser.rest.is_empty() {
        return Err(parser.unexpected("the end"));
    }
    Ok(ty)
}

/// The entry under `types:` that has this name.
pub fn look_up(name: &str, names: &TypeNames) -> Result<TypeId, String> {
    names.get(name).copied().ok_or_else(|| format!("`{name}` is not under `types:`"))
}

/// A recursive descent parser. Each method is called after the token that chose it was eaten, and
/// `depth` counts the types around the one that it reads.
struct Parser<'a> {
    rest: &'a str,
    names: &'a TypeNames,
}

impl Parser<'_> {
    fn any_type(&mut self, depth: usize) -> Result<Type, String> {
        if depth > limits::TYPE_DEPTH {
            return Err(format!("its nesting is over the limit of {}", limits::TYPE_DEPTH));
        }
        if self.eat("*") {
            self.pointer(PointerKind::Pointer, depth)
        } else if self.eat("&&") {
            self.pointer(PointerKind::RvalueReference, depth)
        } else if self.eat("&") {
            self.pointer(PointerKind::Reference, depth)
        } else if self.eat("fn(") {
            self.function(None, CallFlags::default(), depth)
        } else if self.eat("extern(") {
            let (convention, flags) = self.convention()?;
            self.function(convention, flags, depth)
        } else if self.eat("[") {
            Ok(Type::Array(Arc::new(self.array(depth)?)))
        } else if self.eat("vector[") {
            Ok(Type::Array(Arc::new(Array { vector: true, ..self.array(depth)? })))
        } else if self.eat("member(") {
            self.member_pointer(depth)
        } else if self.eat("?") {
            Ok(Type::Unknown)
        } else if self.eat("`") {
            self.quoted_name()
        } else {
            self.bare_name()
        }
    }

    fn pointer(&mut self, kind: PointerKind, depth: usize) -> Result<Type, String> {
        let to_const = self.eat("const ");
        let to = self.any_type(depth + 1)?;
        Ok(Type::Pointer(Arc::new(Pointer::new(kind, to_const, to))))
    }

    fn member_pointer(&mut self, depth: usize) -> Result<Type, String> {
        let class = self.any_type(depth + 1)?;
        self.expect(") ")?;
        let member = self.any_type(depth + 1)?;
        Ok(Type::MemberPointer(Arc::new((class, member))))
    }

    fn array(&mut self, depth: usize) -> Result<Array, String> {
        let element = self.any_type(depth + 1)?;
        let mut length = None;
        if self.eat("; ") {
            let (digits, rest) = self.rest.split_at(self.rest.find(']').unwrap_or(0));
            length = Some(digits.parse().map_err(|_| self.unexpected("a length"))?);
            self.rest = rest;
        }
        self.expect("]")?;
        Ok(Array::new(element, length))
    }

    /// Reads on to just past the `fn(` that follows it.
    fn convention(&mut self) -> Result<(Option<String>, CallFlags), String> {
        let Some((words, rest)) = self.rest.split_once(") fn(") else {
            return Err(self.unexpected("`fn(`"));
        };
        let mut convention = None;
        let mut flags = CallFlags::default();
        for word in words.split(", ") {
            if !flags.add_word(word) && convention.replace(word.to_owned()).is_some() {
                return Err(self.unexpected("one calling convention"));
            }
        }
        self.rest = rest;
        Ok((convention, flags))
    }

    fn function(
        &mut self,
        convention: Option<String>,
        flags: CallFlags,
        depth: usize,
    ) -> Result<Type, String> {
        let mut signature = Signature {
            written_result: Written::default(),
            parameters: Vec::new(),
            variadic: false,
            unprototyped: self.eat("unspecified)"),
            returns: Type::Void,
            convention,
            flags,
        };
        if !signature.unprototyped {
            self.parameters(&mut signature, depth)?;
        }
        if self.eat(" -> ") {
            signature.returns = self.any_type(depth + 1)?;
        }
        Ok(Type::Function(Arc::new(signature)))
    }

    /// Reads on to just past the closing parenthesis.
    fn parameters(&mut self, signature: &mut Signature, depth: usize) -> Result<(), String> {
        while !self.eat(")") {
            if !signature.parameters.is_empty() {
                self.expect(", ")?;
            }
            if self.eat("...)") {
                signature.variadic = true;
                break;
            }
            let name = self.parameter_name();
            let ty = self.any_type(depth + 1)?;
            signature.parameters.push(Parameter::new(name, ty));
        }
        Ok(())
    }

    /// Eats `name: `, if the parameter has a name.
    fn parameter_name(&mut self) -> Option<Box<str>> {
        let end = self.rest.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '$')?;
        let (name, rest) = self.rest.split_at(end);
        self.rest = rest.strip_prefix(": ")?;
        Some(name.into())
    }

    /// A backtick within the name is doubled.
    fn quoted_name(&mut self) -> Result<Type, String> {
        let mut name = String::new();
        loop {
            let Some((part, rest)) = self.rest.split_once('`') else {
                return Err(self.unexpected("a closing backtick"));
            };
            name.push_str(part);
            self.rest = rest;
            if !self.eat("`") {
                return look_up(&name, self.names).map(Type::Named);
            }
            name.push('`');
        }
    }

    fn bare_name(&mut self) -> Result<Type, String> {
        let Some(length @ 1..) = bare_name_length(self.rest) else {
            return Err(self.unexpected("a type"));
        };
        let (name, rest) = self.rest.split_at(length);
        self.rest = rest;
        match Scalar::named(name) {
            Some(scalar) => Ok(Type::Scalar(scalar)),
            None if name == "void" => Ok(Type::Void),
            None => look_up(name, self.names).map(Type::Named),
        }
    }

    /// Steps over the token if it comes next.
    fn eat(&mut self, token: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(token) else {
            return false;
        };
        self.rest = rest;
        true
    }

    fn expect(&mut self, token: &str) -> Result<(), String> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    fn unexpected(&self, expected: &str) -> String {
        format!("expected {expected} before `{}`", shortened(self.rest, 40))
    }
}
