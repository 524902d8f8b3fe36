//! Streams the XML into a `Document`, keeping only what symgate compares.

use std::borrow::Cow;
use std::sync::Arc;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use rustc_hash::{FxHashMap, FxHashSet};

use super::document::{
    Base, Corpus, Declaration, Document, Entry, Function, Head, Id, Member, Method, NamedType,
    Parameter, Scope, ScopeId, Trust, Virtual,
};
use super::element::{Cause, Element};
use super::symbols;
use crate::error::{Error, Result};
use crate::limits;
use crate::model::{Location, PointerKind, TypeKeyword};

struct Parser<'a> {
    document: Document<'a>,
    corpora: Vec<Corpus<'a>>,
    ids: FxHashMap<Cow<'a, str>, Id>,
    files: FxHashMap<Cow<'a, str>, Arc<str>>,
    open: Vec<Open<'a>>,
    /// Where the present tag starts.
    offset: usize,
    /// The unit at hand is in C or C++. abidw does not record how other languages pass values.
    is_in_c_family: bool,
    /// It stems from link-time optimisation.
    is_optimised: bool,
    /// The names of the present library's symbols.
    exported: FxHashSet<Cow<'a, str>>,
    /// Of the function at hand.
    function_line: Option<u32>,
}

/// An element whose end is still to come.
struct Open<'a> {
    /// That of the elements inside it.
    scope: Option<ScopeId>,
    content: Content<'a>,
}

enum Content<'a> {
    /// A type that its children complete.
    Type(Id, Entry<'a>),
    /// `None` for a static one.
    DataMember {
        bit_offset: Option<u64>,
    },
    MemberFunction {
        slot: Option<i64>,
    },
    Other,
}

/// Text after the end of the first element is left alone.
pub fn parse(text: &str) -> Result<(Document<'_>, Vec<Corpus<'_>>)> {
    let mut parser = Parser {
        document: Document { text, version: (1, 0), pointer_size: 8, ..Document::default() },
        corpora: Vec::new(),
        ids: FxHashMap::default(),
        files: FxHashMap::default(),
        open: Vec::new(),
        offset: 0,
        is_in_c_family: true,
        is_optimised: false,
        exported: FxHashSet::default(),
        function_line: None,
    };
    let mut reader = Reader::from_str(text);
    loop {
        parser.offset = reader.buffer_position() as usize;
        let read = match reader.read_event() {
            Ok(Event::Start(tag)) => parser.start(&tag),
            Ok(Event::Empty(tag)) => parser.start(&tag).map(|()| parser.end()),
            Ok(Event::End(_)) => {
                parser.end();
                Ok(())
            }
            Ok(Event::Eof) => Err("it ends inside an element".to_owned()),
            Ok(_) => continue,
            Err(error) => Err(error.to_string()),
        };
        read.map_err(|cause| parser.malformed(&cause))?;
        if parser.open.len() > limits::TYPE_DEPTH {
            return Err(limits::exceeded("the nesting of its elements", limits::TYPE_DEPTH));
        }
        if parser.open.is_empty() {
            parser.refuse_second_document(reader.buffer_position() as usize)?;
            return Ok((parser.document, parser.corpora));
        }
    }
}

impl<'a> Parser<'a> {
    fn malformed(&self, cause: &str) -> Error {
        let message = format!("the XML is cut or malformed: {cause}");
        self.document.error_at(self.offset, message).help("run abidw again")
    }

    fn refuse_second_document(&mut self, end: usize) -> Result<()> {
        let Some(start) = self.document.text[end..].find("<abi-corpus") else { return Ok(()) };
        self.offset = end + start;
        Err(self.malformed("a second document follows the first"))
    }

    fn start(&mut self, tag: &BytesStart) -> Result<(), Cause> {
        // From the text and not from the event, so that it lives as long as the document.
        let text = self.document.text.get(self.offset + 1..self.offset + 1 + tag.len());
        let element = Element::parse(text.unwrap_or_default(), tag.name().0.len())?;
        let mut scope = self.scope();
        let content = match element.tag {
            "namespace-decl" => {
                let name = element.required("name")?;
                let is_anonymous = name.is_empty() || name.starts_with("__anonymous");
                let name = if is_anonymous { "(anonymous namespace)".into() } else { name };
                scope = Some(self.add_scope(Some(name)));
                Content::Other
            }
            "class-decl" | "union-decl" | "enum-decl" => {
                let named = self.named_type(&element)?;
                scope = Some(self.add_scope(named.head.name.clone()));
                Content::Type(self.id(&element, "id")?, Entry::Named(Box::new(named)))
            }
            "data-member" if element.is("static") => Content::DataMember { bit_offset: None },
            "data-member" => {
                let bit_offset = element.number("layout-offset-in-bits")?.unwrap_or(0);
                Content::DataMember { bit_offset: Some(bit_offset) }
            }
            "member-function" => Content::MemberFunction { slot: element.number("vtable-offset")? },
            "function-decl" => self.function(&element)?,
            _ if element.get("id").is_some() && element.tag != "subrange" => {
                Content::Type(self.id(&element, "id")?, self.other_type(&element)?)
            }
            _ => {
                self.add_to_corpus(&element)?;
                self.add_to_type(&element)?;
                Content::Other
            }
        };
        self.open.push(Open { scope, content });
        Ok(())
    }

    fn end(&mut self) {
        let Some(Open { content: Content::Type(id, entry), .. }) = self.open.pop() else { return };
        // A type is written again in each unit that adds something to it.
        match (&mut self.document.entries[id.0], entry) {
            (Entry::Named(known), Entry::Named(again)) if !known.is_only_declared => {
                known.virtuals.extend(again.virtuals);
                known.methods.extend(again.methods);
                known.has_destructor |= again.has_destructor;
            }
            (known, entry) => *known = entry,
        }
    }

    fn scope(&self) -> Option<ScopeId> {
        self.open.last()?.scope
    }

    fn add_scope(&mut self, name: Option<Cow<'a, str>>) -> ScopeId {
        let parent = self.scope();
        self.document.scopes.push(Scope { parent, name });
        ScopeId(self.document.scopes.len() - 1)
    }

    fn id(&mut self, element: &Element<'a>, key: &str) -> Result<Id, Cause> {
        let next = Id(self.document.entries.len());
        let id = *self.ids.entry(element.required(key)?).or_insert(next);
        if id == next {
            self.document.entries.push(Entry::Missing { mentioned_at: self.offset });
        }
        Ok(id)
    }

    fn location(&mut self, element: &Element<'a>) -> Result<Option<Location>, Cause> {
        let Some(path) = element.get("filepath") else { return Ok(None) };
        self.document.has_locations = true;
        let file = self.files.entry(path.clone());
        let file = file.or_insert_with(|| path.trim_start_matches("./").into()).clone();
        Ok(Some(Location { file, line: element.number("line")?.unwrap_or(0) }))
    }

    fn head(&mut self, element: &Element<'a>) -> Result<Head<'a>, Cause> {
        // Since 2.0, a type without a tag bears the name of its typedef.
        let is_anonymous = element.is("is-anonymous") || element.get("naming-typedef-id").is_some();
        let name = element.get("name").filter(|name| !is_anonymous && !name.is_empty()).cloned();
        Ok(Head { name, scope: self.scope(), location: self.location(element)? })
    }

    fn named_type(&mut self, element: &Element<'a>) -> Result<NamedType<'a>, Cause> {
        Ok(NamedType {
            head: self.head(element)?,
            keyword: match element.tag {
                "union-decl" => TypeKeyword::Union,
                "enum-decl" => TypeKeyword::Enum,
                _ => TypeKeyword::Struct,
            },
            is_class: element.tag == "class-decl" && !element.is("is-struct"),
            is_only_declared: element.is("is-declaration-only"),
            bits: element.number("size-in-bits")?.unwrap_or(0),
            bases: Vec::new(),
            members: Vec::new(),
            virtuals: Vec::new(),
            has_destructor: false,
            methods: Vec::new(),
            underlying: None,
            enumerators: Vec::new(),
        })
    }

    fn other_type(&mut self, element: &Element<'a>) -> Result<Entry<'a>, Cause> {
        Ok(match element.tag {
            "type-decl" => Entry::BuiltIn {
                name: element.required("name")?,
                bits: element.number("size-in-bits")?.unwrap_or(0),
            },
            "qualified-type-def" => Entry::Qualified {
                of: self.id(element, "type-id")?,
                is_const: element.is("const"),
                is_volatile: element.is("volatile"),
            },
            "pointer-type-def" | "reference-type-def" => {
                let kind = match element.text("kind") {
                    None => PointerKind::Pointer,
                    Some("rvalue") => PointerKind::RvalueReference,
                    Some(_) => PointerKind::Reference,
                };
                Entry::Pointer { to: self.id(element, "type-id")?, kind }
            }
            "pointer-to-member-type" => Entry::MemberPointer {
                class: self.id(element, "containing-type-id")?,
                member: self.id(element, "member-type-id")?,
            },
            "array-type-def" => {
                Entry::Array { element: self.id(element, "type-id")?, lengths: Vec::new() }
            }
            "typedef-decl" => {
                Entry::Typedef { head: self.head(element)?, of: self.id(element, "type-id")? }
            }
            "function-type" => {
                self.function_line = None;
                Entry::Function(Function::default())
            }
            _ => Entry::Unknown,
        })
    }

    /// Before 3.0 a function has its parameters inside it, and so no id for its type.
    fn function(&mut self, element: &Element<'a>) -> Result<Content<'a>, Cause> {
        let (name, mangled) = (element.required("name")?, element.get("mangled-name").cloned());
        self.function_line = element.number("line")?;
        let (line, mut slot) = (self.function_line, None);
        if let Some(Open { content: Content::MemberFunction { slot: stated }, .. }) =
            self.open.last()
        {
            slot = *stated;
            if let Some(class) = self.named_type_above(2) {
                class.has_destructor |= name.starts_with('~');
                if let (Some(line), Some(mangled)) = (line, mangled.clone()) {
                    class.methods.push(Method { line, name: name.clone(), mangled });
                }
            }
        }
        if slot.is_none() && self.symbol_of(element).is_none() {
            return Ok(Content::Other);
        }
        let (ty, content) = if element.get("type-id").is_some() {
            (self.id(element, "type-id")?, Content::Other)
        } else {
            let id = Id(self.document.entries.len());
            self.document.entries.push(Entry::Unknown);
            (id, Content::Type(id, Entry::Function(Function::default())))
        };
        self.declare(element, ty)?;
        if let Some(slot) = slot
            && (slot >= 0 || name.starts_with('~'))
            && let Some(class) = self.named_type_above(2)
        {
            let slot = if name.starts_with('~') { None } else { u64::try_from(slot).ok() };
            class.virtuals.push(Virtual { name, mangled, slot, ty });
        }
        Ok(content)
    }

    fn variable(&mut self, element: &Element<'a>) -> Result<(), Cause> {
        let ty = self.id(element, "type-id")?;
        self.declare(element, ty)?;
        if let Some(Open {
            content: Content::DataMember { bit_offset: Some(bit_offset) }, ..
        }) = self.open.last()
        {
            let member = Member { name: element.required("name")?, ty, bit_offset: *bit_offset };
            if let Some(record) = self.named_type_above(2) {
                record.members.push(member);
            }
        }
        Ok(())
    }

    /// The symbol that a function or variable stands for, if that is exported.
    fn symbol_of(&self, element: &Element<'a>) -> Option<(Cow<'a, str>, Trust)> {
        if !self.is_in_c_family {
            return None;
        }
        if let Some(symbol) = element.get("elf-symbol-id") {
            let trust = if self.is_optimised { Trust::Optimised } else { Trust::Definition };
            return Some((symbol.clone(), trust));
        }
        let plain_name = if self.scope().is_none() { element.get("name") } else { None };
        let name = element.get("mangled-name").or(plain_name)?;
        Some((self.exported.get(name)?.clone(), Trust::ByName))
    }

    fn declare(&mut self, element: &Element<'a>, ty: Id) -> Result<(), Cause> {
        let Some((symbol, trust)) = self.symbol_of(element) else { return Ok(()) };
        let (name, location) = (element.required("name")?, self.location(element)?);
        self.corpus()?.declarations.push(Declaration { name, symbol, ty, location, trust });
        Ok(())
    }

    /// Newer files give all functions of one type the parameter names of one of them.
    fn parameter_name(&self, element: &Element<'a>) -> Result<Option<Cow<'a, str>>, Cause> {
        const MOST_LINES: u32 = 12;
        let is_own = match (self.function_line, element.number::<u32>("line")?) {
            _ if self.document.version <= (2, 1) => true,
            (Some(start), Some(line)) => line.checked_sub(start).is_some_and(|n| n <= MOST_LINES),
            _ => false,
        };
        Ok(if is_own { element.get("name").cloned() } else { None })
    }

    /// The type that is this many elements up.
    fn named_type_above(&mut self, levels: usize) -> Option<&mut NamedType<'a>> {
        let index = self.open.len().checked_sub(levels)?;
        match &mut self.open[index].content {
            Content::Type(_, Entry::Named(named)) => Some(named),
            _ => None,
        }
    }

    fn corpus(&mut self) -> Result<&mut Corpus<'a>, Cause> {
        self.corpora.last_mut().ok_or_else(|| "this stands outside any <abi-corpus>".to_owned())
    }

    fn add_to_corpus(&mut self, element: &Element<'a>) -> Result<(), Cause> {
        match element.tag {
            "abi-corpus" => {
                let numbers = element.text("version").and_then(|text| text.split_once('.'));
                let (major, minor) = numbers.unwrap_or(("1", "0"));
                self.document.version = (major.parse().unwrap_or(1), minor.parse().unwrap_or(0));
                self.exported.clear();
                self.is_in_c_family = true;
                self.corpora.push(Corpus {
                    soname: element.text("soname").map(str::to_owned),
                    architecture: element.text("architecture").map(str::to_owned),
                    ..Corpus::default()
                });
            }
            "elf-symbol" if element.text("is-defined") != Some("no") => {
                let symbol = symbols::read(element)?;
                self.exported.insert(element.required("name")?);
                let corpus = self.corpus()?;
                if let Some(aliases) = element.text("alias") {
                    let others = aliases.split(',').map(str::to_owned);
                    corpus.aliases.push([symbol.spelled()].into_iter().chain(others).collect());
                }
                corpus.symbols.push(symbol);
            }
            "abi-instr" => self.start_unit(element)?,
            "var-decl" => self.variable(element)?,
            _ => {}
        }
        Ok(())
    }

    fn start_unit(&mut self, element: &Element<'a>) -> Result<(), Cause> {
        if element.number::<u64>("address-size")? == Some(32) {
            self.document.pointer_size = 4;
        }
        let language = element.text("language").unwrap_or("LANG_C");
        self.is_in_c_family = language.starts_with("LANG_C") && !language.starts_with("LANG_Cobol");
        self.document.has_cxx |= language.starts_with("LANG_C_plus_plus");
        let path = element.text("path").unwrap_or_default();
        self.is_optimised = path.contains("<artificial>");
        let sources = &mut self.corpus()?.source_files;
        sources.push(path.to_owned());
        sources.extend(element.text("comp-dir-path").map(|folder| format!("{folder}/{path}")));
        Ok(())
    }

    /// Adds a part to the type that is open.
    fn add_to_type(&mut self, element: &Element<'a>) -> Result<(), Cause> {
        let is_variadic = element.is("is-variadic");
        let ty = match element.tag {
            "parameter" | "return" | "base-class" | "underlying-type" if !is_variadic => {
                Some(self.id(element, "type-id")?)
            }
            _ => None,
        };
        let name = if element.tag == "parameter" { self.parameter_name(element)? } else { None };
        let Some(Open { content: Content::Type(_, entry), .. }) = self.open.last_mut() else {
            return Ok(());
        };
        match (element.tag, entry, ty) {
            ("parameter", Entry::Function(function), None) => function.is_variadic = true,
            ("parameter", Entry::Function(function), Some(ty)) => {
                let is_artificial = element.is("is-artificial");
                function.parameters.push(Parameter { name, ty, is_artificial });
            }
            ("return", Entry::Function(function), _) => function.returns = ty,
            ("subrange", Entry::Array { lengths, .. }, _) => {
                // It may be `infinite` or `unknown`.
                let length = element.text("length").and_then(|length| length.parse().ok());
                lengths.push(length.filter(|&length| length != 0));
            }
            ("base-class", Entry::Named(class), Some(ty)) => {
                let offset = element.number("layout-offset-in-bits")?.unwrap_or(0);
                let bit_offset = if element.is("is-virtual") { None } else { Some(offset) };
                class.bases.push(Base { ty, bit_offset });
            }
            ("underlying-type", Entry::Named(named), _) => named.underlying = ty,
            ("enumerator", Entry::Named(named), _) => {
                let value = element.number("value")?.ok_or("this <enumerator> has no value")?;
                named.enumerators.push((element.required("name")?, value));
            }
            _ => {}
        }
        Ok(())
    }
}
