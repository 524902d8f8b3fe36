//! Tells apart the functions of one name, where no linkage name does.

use std::sync::Arc;

use super::outline::{Outline, Prototype};
use crate::model::declared::FunctionName;
use crate::model::{Parameter, Signature, Type, Types};
use crate::names::demangle::parameters_of;
use crate::read::dwarf::Entity;

/// The prototypes that may be those of a function with this signature.
pub fn prototypes<'a>(
    outlines: &[&'a Outline],
    function: &FunctionName,
    signature: &Signature,
) -> Vec<&'a Prototype> {
    let count = written_parameters(signature).len();
    let mut found = Vec::new();
    for overloads in outlines.iter().filter_map(|outline| outline.functions.get(function)) {
        found.extend(overloads.prototypes.iter().filter(|p| p.parameter_names.len() == count));
    }
    found
}

/// Gives the parameters the names that they have in the header. Debug info has none for a function
/// that is only declared.
pub fn name_parameters(outlines: &[&Outline], entity: &mut Entity) {
    let Type::Function(signature) = &mut entity.declaration.ty else { return };
    let function = FunctionName::in_scope(&entity.scope, &entity.name);
    let candidates = prototypes(outlines, &function, signature);
    let line = entity.declaration.location.as_ref().map(|location| location.line);
    let on_its_line: Vec<_> = candidates.iter().filter(|p| Some(p.line) == line).collect();
    let prototype = match (&on_its_line[..], &candidates[..]) {
        ([only], _) => **only,
        (_, [only]) => *only,
        _ => return,
    };
    let parameters = Arc::make_mut(signature).parameters.iter_mut().rev();
    for (parameter, name) in parameters.zip(prototype.parameter_names.iter().rev()) {
        parameter.name = name.clone();
    }
}

/// Which of the members of one name has this symbol.
pub fn with_symbol<'a>(
    candidates: &[&'a Entity],
    symbol: &str,
    types: &Types,
) -> Option<&'a Entity> {
    if let [only] = candidates
        && !matches!(only.declaration.ty, Type::Function(_))
    {
        return Some(only);
    }
    let mut wanted = parameters_of(symbol)?;
    wanted.retain(|parameter| parameter != "...");
    let mut fitting = Vec::new();
    for &candidate in candidates {
        if let Type::Function(signature) = &candidate.declaration.ty
            && written_parameters(signature).len() == wanted.len()
        {
            fitting.push((candidate, written_parameters(signature)));
        }
    }
    if fitting.len() > 1 {
        fitting.retain(|(_, parameters)| {
            let mut pairs = parameters.iter().zip(&wanted);
            pairs.all(|(have, wanted)| essentials(&types.show(&have.ty)) == essentials(wanted))
        });
    }
    if fitting.len() > 1 {
        fitting.retain(|(_, parameters)| {
            let mut pairs = parameters.iter().zip(&wanted);
            pairs.all(|(have, wanted)| has_arguments_of(wanted, &types.show(&have.ty)))
        });
    }
    match fitting[..] {
        [(only, _)] => Some(only),
        _ => None,
    }
}

/// Without `this`.
fn written_parameters(signature: &Signature) -> &[Parameter] {
    match &signature.parameters[..] {
        [this, rest @ ..] if this.name.as_deref() == Some("this") => rest,
        all => all,
    }
}

/// What the demangler's spelling of a type has in common with a baseline's: its words and its
/// pointers, in no order. The two differ most in template arguments, so those are left out.
fn essentials(spelled: &str) -> Vec<&str> {
    const DIFFERING: [&str; 7] = ["", "struct", "union", "enum", "fn", "void", "volatile"];
    let head = spelled.split('<').next().unwrap_or(spelled);
    let tail = spelled.rsplit_once('>').map_or("", |(_, tail)| tail);
    let mut essentials = Vec::new();
    for part in [head, tail] {
        essentials.extend(words(part).map(|word| word.trim_start_matches("basic_")));
        essentials.extend(part.matches(['*', '&']));
    }
    essentials.retain(|word| !DIFFERING.contains(word));
    essentials.sort_unstable();
    essentials
}

/// Whether the demangler's spelling has all template arguments of a baseline's, which leaves the
/// default ones out.
fn has_arguments_of(demangled: &str, spelled: &str) -> bool {
    let arguments = spelled.split_once('<').map_or("", |(_, arguments)| arguments);
    // It abbreviates the streams and the string of `char`.
    let written = demangled.split_once('<').map_or("char", |(_, arguments)| arguments);
    words(arguments).all(|word| word.is_empty() || words(written).any(|other| other == word))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}
