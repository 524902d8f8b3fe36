//! Reads the objects that the compiler made of the headers and the questions.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{FreeName, Outline};
use super::overloads;
use super::questions::{Question, Questions};
use crate::error::{Error, Result};
use crate::heuristics::cxx_runtime::is_cxx_runtime;
use crate::model::declared::{Access, Declaration, Declared, FunctionName};
use crate::model::raw::Export;
use crate::model::{
    Body, Class, Constant, ConstantValue, Location, Record, Target, Type, TypeId, Types,
};
use crate::names::demangle::source_path;
use crate::names::mangling;
use crate::read::dwarf::{self, Entity, Selection};
use crate::read::elf::{self, Initializer};
use crate::read::{Context, Detail};

/// One group of headers, compiled.
pub struct Probe {
    pub outline: Outline,
    pub questions: Questions,
    pub object: Vec<u8>,
}

/// What the headers declare, and the machine that they were compiled for. `exports` are the
/// library's, and `own_file` is as `Selection::own_file`.
pub fn read_answers(
    probes: &[Probe],
    exports: &[Export],
    own_file: &dyn Fn(&str) -> Option<Arc<str>>,
) -> Result<(Declared, Option<Target>)> {
    let objects: Vec<&[u8]> = probes.iter().map(|probe| &probe.object[..]).collect();
    if !objects.iter().all(|object| object.starts_with(elf::MAGIC)) {
        return Err(Error::tool("the compiler did not make an ELF object of the headers")
            .help("give a compiler for the library's system with --cc"));
    }
    let mut binary = elf::read_objects(&objects, &Context::bare("headers", Detail::Types))?;
    let outlines: Vec<&Outline> = probes.iter().map(|probe| &probe.outline).collect();
    let is_cxx_runtime = is_cxx_runtime(exports.iter().map(|export| &export.symbol));
    let exports = &exports.iter().map(|export| export.symbol.name.as_str()).collect();
    let selection = LibrarySelection { exports, own_file, outlines: &outlines };
    let (types, found) = dwarf::read_declarations(&mut binary, &selection, is_cxx_runtime)?;

    let mut reader = AnswerReader {
        initializers: elf::initializers(&binary),
        answer_types: FxHashMap::default(),
        is_big_endian: binary.abi().target.as_ref().is_some_and(Target::is_big_endian),
        classes: classes_by_name(&types.types),
        entities: found.entities,
        conventions: FxHashMap::default(),
        declared: Declared {
            types,
            constants: found.enumerators,
            callbacks: found.callbacks,
            ..Declared::default()
        },
    };
    for export in &binary.exports {
        if let Some(ty) = &export.symbol.ty {
            reader.answer_types.insert(&export.symbol.name, ty);
        }
    }
    for probe in probes {
        reader.add_outline(&probe.outline, &outlines);
        for (question, answer) in probe.questions.asked() {
            reader.add_answer(question, &answer, &probe.outline);
        }
    }
    reader.add_exports(exports, &outlines);
    let mut declared = reader.declared;
    for id in declared.types.types.ids() {
        if let Some(location) = &mut declared.types.types[id].location
            && let Some(file) = own_file(&location.file)
        {
            location.file = file;
        }
    }
    Ok((declared, binary.abi().target.clone()))
}

struct LibrarySelection<'a> {
    exports: &'a FxHashSet<&'a str>,
    own_file: &'a dyn Fn(&str) -> Option<Arc<str>>,
    outlines: &'a [&'a Outline],
}

impl Selection for LibrarySelection<'_> {
    fn own_file(&self, path: &str) -> Option<Arc<str>> {
        (self.own_file)(path)
    }

    fn is_export(&self, symbol: &str) -> bool {
        self.exports.contains(symbol)
    }

    fn is_private_name(&self, name: &str) -> bool {
        self.outlines.iter().any(|outline| outline.private_names.contains(name))
    }
}

fn classes_by_name(types: &Types) -> FxHashMap<String, TypeId> {
    let own = types.ids().filter(|&id| types[id].in_headers);
    own.map(|id| (types[id].bare_name().to_owned(), id)).collect()
}

struct AnswerReader<'a> {
    initializers: FxHashMap<&'a str, Initializer<'a>>,
    answer_types: FxHashMap<&'a str, &'a Type>,
    is_big_endian: bool,
    classes: FxHashMap<String, TypeId>,
    entities: Vec<Entity>,
    /// By the qualified name of the function.
    conventions: FxHashMap<String, &'static str>,
    declared: Declared,
}

impl AnswerReader<'_> {
    fn add_outline(&mut self, outline: &Outline, all: &[&Outline]) {
        self.declared.vocabulary.merge(&outline.vocabulary);
        self.declared.extern_templates.extend(outline.extern_templates.iter().cloned());
        self.declared.files_with_code.extend(outline.files_with_code.iter().cloned());
        for (name, overloads) in &outline.functions {
            self.declared.functions.entry(name.clone()).or_insert(overloads.tally);
        }
        for (name, class) in &outline.classes {
            let Some(record) = self.record(name) else { continue };
            record.is_final = class.is_final;
            record.inline_constructor = class.is_constructed_inline();
            for method in &mut record.virtuals {
                let Some(Type::Function(signature)) = &method.ty else { continue };
                let function = FunctionName::in_scope(name, &method.name);
                let prototypes = overloads::prototypes(all, &function, signature);
                method.is_pure = !prototypes.is_empty() && prototypes.iter().all(|p| p.is_pure);
            }
            if class.is_final {
                self.state_tail_reuse(name, false);
            }
        }
    }

    fn record(&mut self, name: &str) -> Option<&mut Record> {
        match &mut self.declared.types.types[*self.classes.get(name)?].body {
            Body::Record(record) => Some(record),
            _ => None,
        }
    }

    fn state_tail_reuse(&mut self, class: &str, is_reused: bool) {
        let Some(record) = self.record(class) else { return };
        record.tail_reused = is_reused;
        self.declared.types.facts[self.classes[class]].tail_reuse_is_stated = true;
    }

    fn add_answer(&mut self, question: &Question, answer: &str, outline: &Outline) {
        let value = self.value(answer);
        let is_true = value == Some(ConstantValue::Integer(1));
        let is_false = value == Some(ConstantValue::Integer(0));
        match question {
            Question::Declaration(name) => {
                self.add_entity(name, &name.name, answer, outline.free_names.get(name))
            }
            Question::Address(name) => {
                if let Some(&Initializer::Address(symbol)) = self.initializers.get(answer) {
                    self.add_entity(name, symbol, answer, outline.free_names.get(name));
                }
            }
            Question::Overload(name, prototype) => {
                if let Some(&Initializer::Address(symbol)) = self.initializers.get(answer) {
                    self.add_entity(name, symbol, answer, Some(&prototype.location));
                }
            }
            Question::HasConvention(name, convention) if is_true => {
                self.conventions.insert(name.qualified(), convention);
            }
            Question::TailIsReused(class) if value.is_some() => {
                self.state_tail_reuse(class, is_true)
            }
            Question::IsTrivial(class) if is_false => {
                let facts = &self.declared.types.facts;
                let is_stated =
                    self.classes.get(class).is_some_and(|&id| facts[id].passing_is_stated);
                if !is_stated && let Some(record) = self.record(class) {
                    record.by_reference = true;
                }
            }
            Question::Value(name) => {
                if let Some(value) = value {
                    let location = outline.constants.get(name).cloned();
                    self.declared.constants.push(Constant { name: name.clone(), value, location });
                }
            }
            Question::HasConvention(..)
            | Question::TailIsReused(_)
            | Question::IsTrivial(_)
            | Question::NestedType(_)
            | Question::Instance(_) => {}
        }
    }

    /// For an answer that is a pointer to the function or variable.
    fn add_entity(
        &mut self,
        name: &FreeName,
        symbol: &str,
        answer: &str,
        location: Option<&Location>,
    ) {
        let Some(Type::Pointer(pointer)) = self.answer_types.get(answer) else { return };
        let location = location.cloned();
        self.entities.push(Entity {
            symbol: Some(symbol.to_owned()),
            scope: name.scope.trim_end_matches("::").to_owned(),
            name: name.name.clone(),
            declaration: Declaration { ty: pointer.to.clone(), location, access: Access::Public },
        });
    }

    /// `None` for anything but a number or a string.
    fn value(&self, answer: &str) -> Option<ConstantValue> {
        let Initializer::Bytes(bytes) = self.initializers.get(answer)? else { return None };
        let class = match self.answer_types.get(answer)? {
            Type::Scalar(scalar) => scalar.class,
            // A special pointer such as `(void *)-1`.
            Type::Pointer(_) => Class::Signed,
            Type::Named(id) => match &self.declared.types.types[*id].body {
                Body::Enum(body) if body.has_negative_value() => Class::Signed,
                Body::Enum(_) => Class::Unsigned,
                _ => return None,
            },
            Type::Array(array) if matches!(array.element, Type::Scalar(s) if s.name == "char") => {
                let text = bytes.strip_suffix(b"\0").unwrap_or(bytes);
                return Some(ConstantValue::Text(String::from_utf8_lossy(text).into_owned()));
            }
            _ => return None,
        };
        number(bytes, class, self.is_big_endian)
    }

    fn add_exports(&mut self, exports: &FxHashSet<&str>, outlines: &[&Outline]) {
        for entity in &mut self.entities {
            overloads::name_parameters(outlines, entity);
            let qualified = [entity.scope.as_str(), &entity.name].join("::");
            if let Some(convention) = self.conventions.get(qualified.trim_start_matches("::"))
                && let Type::Function(signature) = &mut entity.declaration.ty
            {
                Arc::make_mut(signature).convention = Some((*convention).to_owned());
            }
        }
        let mut by_symbol = FxHashMap::default();
        let mut unnamed: FxHashMap<String, Vec<&Entity>> = FxHashMap::default();
        for entity in &self.entities {
            match &entity.symbol {
                Some(symbol) => {
                    by_symbol.insert(symbol.as_str(), entity);
                }
                None => unnamed
                    .entry(format!("{}::{}", entity.scope, entity.name))
                    .or_default()
                    .push(entity),
            }
        }
        for &symbol in exports {
            let variant_at = mangling::parts_of(symbol).and_then(|parts| parts.variant_at);
            let described_as = match variant_at {
                Some(at) => mangling::with_variant(symbol, at, '4'),
                None => symbol.to_owned(),
            };
            let mut entity = by_symbol.get(described_as.as_str()).copied();
            if entity.is_none()
                && let Some(path) = source_path(symbol)
                && let Some(candidates) = unnamed.get(&path.join("::"))
                && !mangling::is_generated(symbol)
            {
                entity = overloads::with_symbol(candidates, symbol, &self.declared.types.types);
            }
            if let Some(entity) = entity {
                self.declared.exports.insert(symbol.to_owned(), entity.declaration.clone());
            }
        }
    }
}

fn number(bytes: &[u8], class: Class, is_big_endian: bool) -> Option<ConstantValue> {
    let mut little_endian = [0; 8];
    let used = little_endian.get_mut(..bytes.len())?;
    used.copy_from_slice(bytes);
    if is_big_endian {
        used.reverse();
    }
    let bits = u64::from_le_bytes(little_endian);
    let float = match (class, bytes.len()) {
        (Class::Float, 4) => f64::from(f32::from_bits(bits as u32)),
        (Class::Float, 8) => f64::from_bits(bits),
        (Class::Signed, 1..) => {
            let spare_bits = 64 - 8 * bytes.len();
            return Some(ConstantValue::Integer(
                ((bits << spare_bits) as i64 >> spare_bits).into(),
            ));
        }
        _ if class.is_integer() => return Some(ConstantValue::Integer(bits.into())),
        _ => return None,
    };
    // JSON has no number for these, and NaN equals nothing.
    Some(if float.is_finite() {
        ConstantValue::Float(float)
    } else {
        ConstantValue::Text(float.to_string())
    })
}
