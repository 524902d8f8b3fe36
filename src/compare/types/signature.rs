//! Functions and callbacks: parameters, the return value, and the convention.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use super::passing::{self, Passing};
use super::value::Place;
use super::{Change, Comparer, Harm};
use crate::model::{Class, Convention, Parameter, Signature, Type};

/// The side that calls a function. The other one implements it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    Program,
    Library,
    /// A virtual function, or a pointer in a struct.
    Either,
}

impl Caller {
    /// Whoever receives a callback is the one to call it.
    pub fn flipped(self) -> Self {
        match self {
            Self::Program => Self::Library,
            Self::Library => Self::Program,
            Self::Either => Self::Either,
        }
    }
}

impl<'a> Comparer<'a> {
    pub fn signature(
        &mut self,
        old: &'a Signature,
        new: &'a Signature,
        caller: Caller,
    ) -> Vec<Change> {
        self.signature_from(0, old, new, caller)
    }

    /// An override has another `this` than what it overrides, and the same slot.
    pub fn method_signature(&mut self, old: &'a Signature, new: &'a Signature) -> Vec<Change> {
        self.signature_from(1, old, new, Caller::Either)
    }

    fn signature_from(
        &mut self,
        first: usize,
        old: &'a Signature,
        new: &'a Signature,
        caller: Caller,
    ) -> Vec<Change> {
        let mut changes = Vec::new();
        if !old.unprototyped && !new.unprototyped {
            self.parameters(first, old, new, caller, &mut changes);
        }
        if matches!(self.current.0, super::Source::Root(_)) {
            self.current.1 = "return value";
        }
        changes.extend(self.return_value(&old.returns, &new.returns, caller));
        let is_stated = match (&old.convention, &new.convention) {
            (None, _) => !self.hides_conventions.0,
            (_, None) => !self.hides_conventions.1,
            _ => true,
        };
        if old.convention != new.convention && is_stated {
            let [was, is] =
                [old, new].map(|signature| signature.convention.as_deref().unwrap_or("default"));
            changes.push(Change::new(Harm::Break, format!("calling convention: {was} -> {is}")));
        }
        changes
    }

    fn parameters(
        &mut self,
        first: usize,
        old: &'a Signature,
        new: &'a Signature,
        caller: Caller,
        changes: &mut Vec<Change>,
    ) {
        let (olds, news) = (&old.parameters[..], &new.parameters[..]);
        let positions = LazyCell::new(|| [olds, news].map(positions_by_name));
        for (position, (was, is)) in olds.iter().zip(news).enumerate().skip(first) {
            if matches!(self.current.0, super::Source::Root(_)) {
                self.current.1 = was.name.as_deref().unwrap_or("a parameter");
            }
            // Between parameters of one type, only their names show that they changed places.
            let has_shifted = || {
                let elsewhere = [(&positions[1], was), (&positions[0], is)].map(|(others, own)| {
                    own.name
                        .as_deref()
                        .and_then(|name| others.get(name))
                        .is_some_and(|&at| at != position)
                });
                if olds.len() == news.len() {
                    elsewhere == [true; 2]
                } else {
                    elsewhere.contains(&true)
                }
            };
            if was.name != is.name && has_shifted() {
                let [was, is] =
                    [(&self.old, was), (&self.new, is)].map(|(side, p)| show(side.types, p));
                changes.push(Change::new(
                    Harm::Break,
                    format!("parameter {}: {was} -> {is}", position + 1),
                ));
                continue;
            }
            let verdict = self.relate(&was.ty, &is.ty, Place::Argument(caller));
            changes.extend(self.explain(verdict, || label(position, was), &was.ty, &is.ty));
        }

        // Where the caller cleans up and arguments fill registers in order, one that the callee
        // does not read does no harm.
        let forgives_extras = self.old.target.convention() != Convention::Unknown
            && self.differ_only_at_the_end(olds, news);
        let harmless_for = |extra_sender| {
            if forgives_extras && caller == extra_sender { Harm::Source } else { Harm::Break }
        };
        for (position, removed) in olds.iter().enumerate().skip(news.len()) {
            let harm = if new.variadic { Harm::Break } else { harmless_for(Caller::Program) };
            changes.push(Change::new(
                harm,
                format!("parameter {} removed: {}", position + 1, show(self.old.types, removed)),
            ));
        }
        for (position, added) in news.iter().enumerate().skip(olds.len()) {
            let harm = if old.variadic { Harm::Break } else { harmless_for(Caller::Library) };
            changes.push(Change::new(
                harm,
                format!("parameter {} added: {}", position + 1, show(self.new.types, added)),
            ));
        }
        match (old.variadic, new.variadic) {
            (false, true) => changes.push(Change::new(Harm::Break, "it became variadic")),
            (true, false) => {
                changes.push(Change::new(harmless_for(Caller::Program), "it is no longer variadic"))
            }
            _ => {}
        }
    }

    /// Whether the extra parameters of the longer list are sure to be its last ones. A parameter
    /// put in front of one of its own kind looks the same, unless there are names to go by.
    fn differ_only_at_the_end(&self, olds: &[Parameter], news: &[Parameter]) -> bool {
        let shared = olds.len().min(news.len());
        let Some(last) = shared.checked_sub(1) else { return true };
        let (side, longer) =
            if olds.len() > news.len() { (&self.old, olds) } else { (&self.new, news) };
        let kind = |parameter: &Parameter| {
            (side.size(&parameter.ty), side.class(&parameter.ty).map(Class::is_integer))
        };
        (olds[last].name.is_some() && olds[last].name == news[last].name)
            || longer[shared..].iter().all(|extra| kind(extra) != kind(&longer[last]))
    }

    fn return_value(&mut self, old: &'a Type, new: &'a Type, caller: Caller) -> Option<Change> {
        let is_ignorable = |side, ty| match passing::of(side, ty, true) {
            Some(Passing::Registers(_)) => true,
            Some(_) => false,
            None => {
                matches!(ty, Type::Pointer(_))
                    || side.class(ty).is_some_and(|class| class.is_integer())
            }
        };
        let verdict = match (old, new) {
            (Type::Void, Type::Void) => None,
            (Type::Void, _) if caller == Caller::Program && is_ignorable(&self.new, new) => {
                Some((Harm::Extended, None))
            }
            (_, Type::Void) if caller == Caller::Library && is_ignorable(&self.old, old) => {
                Some((Harm::Source, None))
            }
            (Type::Void, _) | (_, Type::Void) => Some((Harm::Break, None)),
            _ => self.relate(old, new, Place::Returned),
        };
        self.explain(verdict, || "return value".to_owned(), old, new)
    }
}

fn positions_by_name(parameters: &[Parameter]) -> FxHashMap<&str, usize> {
    parameters
        .iter()
        .enumerate()
        .rev()
        .filter_map(|(at, p)| Some((p.name.as_deref()?, at)))
        .collect()
}

fn label(position: usize, parameter: &Parameter) -> String {
    match &parameter.name {
        Some(name) => format!("parameter {} ({name})", position + 1),
        None => format!("parameter {}", position + 1),
    }
}

fn show(types: &crate::model::Types, parameter: &Parameter) -> String {
    let ty = types.show(&parameter.ty);
    parameter.name.as_ref().map_or_else(|| ty.clone(), |name| format!("{name}: {ty}"))
}
