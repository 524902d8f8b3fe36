//! Lines of C or C++ whose answers the compiler writes into an object. Each stands on a line of its
//! own, so that one which does not compile can be dropped.
//!
//! All names in them come from the headers, which the compiler reads anyway. The name of an
//! export only selects among those.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::Language;
use super::outline::{FreeFunction, FreeName, Outline};

/// What the compiler's messages call the file that the questions stand in.
pub const QUESTIONS_FILE: &str = "symgate-questions";

/// The attributes that change how a function is called, which gcc leaves out of DWARF.
const CONVENTIONS: [&str; 5] = ["ms_abi", "sysv_abi", "stdcall", "fastcall", "thiscall"];

/// The questions about one group of headers.
pub struct Questions {
    language: Language,
    /// Starts the name of each answer. The objects of all groups are read together.
    prefix: String,
    /// Lines that go before the questions.
    preamble: BTreeSet<String>,
    /// `None` for one that was dropped, so that the others keep their numbers.
    lines: Vec<Option<Question>>,
}

#[derive(Debug)]
pub(super) enum Question {
    /// The type of a function or variable. In C++, with its symbol.
    Declaration(FreeName),
    /// The symbol that an `asm` label sends a name to.
    Address(FreeName),
    /// The symbol and type of one C++ function. For a `using` declaration, clang describes only
    /// the first of a name.
    Overload(FreeName, FreeFunction),
    HasConvention(FreeName, &'static str),
    /// Whether a derived class puts its members into the tail padding of this one.
    TailIsReused(String),
    /// Whether the copy constructor and the destructor of a class are trivial.
    IsTrivial(String),
    /// Makes clang describe a type within a class, which it does only if something uses it.
    NestedType(String),
    /// Instantiates a class template, of which the headers only name this instance.
    Instance(String),
    Value(String),
}

impl Questions {
    /// `export_names` are the unqualified names of the library's exports.
    pub fn new(
        group: usize,
        language: Language,
        outline: &Outline,
        export_names: &FxHashSet<String>,
    ) -> Self {
        let mut questions = Vec::new();
        let mut preamble = BTreeSet::new();
        let conventions = conventions_in(outline);
        for name in outline.free_names.keys() {
            if outline.labelled.contains(name) {
                questions.push(Question::Address(name.clone()));
            } else if !export_names.contains(&name.name) {
                continue;
            }
            // A later header may turn the name into a macro, as one for plugins does.
            if outline.constants.contains_key(&name.name) {
                preamble.insert(format!("#undef {}\n", name.name));
            }
            questions.push(Question::Declaration(name.clone()));
            if language == Language::Cxx
                && let Some(prototypes) = outline.free_functions.get(name)
            {
                for prototype in prototypes {
                    questions.push(Question::Overload(name.clone(), prototype.clone()));
                }
            }
            for convention in &conventions {
                questions.push(Question::HasConvention(name.clone(), convention));
            }
        }
        for (name, class) in &outline.classes {
            if language == Language::Cxx && !outline.private_names.contains(name) {
                questions.push(Question::IsTrivial(name.clone()));
                if !class.is_final {
                    questions.push(Question::TailIsReused(name.clone()));
                }
            }
        }
        if language == Language::Cxx {
            questions.extend(outline.nested_types.iter().cloned().map(Question::NestedType));
        }
        // These fail most often, and come last so that they cannot disturb the others.
        questions.extend(outline.constants.keys().cloned().map(Question::Value));
        let lines = questions.into_iter().map(Some).collect();
        Self { language, prefix: format!("symgate_answer_{group}_"), preamble, lines }
    }

    /// Asks for the layouts of these instances of templates too, named as debug info has them.
    pub fn add_instances(&mut self, names: Vec<String>) {
        self.lines.extend(names.into_iter().map(|name| Some(Question::Instance(name))));
    }

    /// The text to put after the includes.
    pub fn source(&self) -> String {
        self.source_of_first(self.lines.len())
    }

    /// How many lines it has, dropped ones included.
    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    /// As `source`, with only so many lines.
    pub fn source_of_first(&self, count: usize) -> String {
        let mut source: String = self.preamble.iter().map(String::as_str).collect();
        // With nothing to describe, a compiler writes no debug info at all.
        source += &format!("int {}anchor;\n#line 1 \"{QUESTIONS_FILE}\"\n", self.prefix);
        for (index, line) in self.lines.iter().enumerate().take(count) {
            if let Some(question) = line {
                source += &question.source(self.language, &self.answer_name(index));
            }
            source.push('\n');
        }
        source
    }

    /// gcc reports an undeclared name once, however many macros use it. As the name of a type, it
    /// is an error in each.
    pub fn declare_as_type(&mut self, name: &str) {
        self.preamble.insert(format!("typedef struct symgate_undeclared {name};\n"));
    }

    /// Drops the questions on these lines, counted from 1. Returns whether there were any.
    pub fn drop_lines(&mut self, numbers: &BTreeSet<usize>) -> bool {
        let mut dropped_any = false;
        for (index, line) in self.lines.iter_mut().enumerate() {
            if numbers.contains(&(index + 1)) {
                dropped_any |= line.take().is_some();
            }
        }
        dropped_any
    }

    /// The questions that are left, each with the symbol that holds its answer.
    pub(super) fn asked(&self) -> impl Iterator<Item = (&Question, String)> {
        let lines = self.lines.iter().enumerate();
        lines.filter_map(|(index, line)| Some((line.as_ref()?, self.answer_name(index))))
    }

    fn answer_name(&self, index: usize) -> String {
        format!("{}{index}", self.prefix)
    }
}

fn conventions_in(outline: &Outline) -> Vec<&'static str> {
    let words = &outline.vocabulary.words;
    let mut used = CONVENTIONS.to_vec();
    used.retain(|&name| words.contains_key(name) || words.contains_key(&format!("__{name}__")));
    used
}

impl Question {
    fn source(&self, language: Language, answer: &str) -> String {
        // In C++, a constant has a symbol only if it is declared `extern`.
        let constant = match language {
            Language::C => "const",
            Language::Cxx => "extern constexpr",
        };
        match self {
            Self::Declaration(name) if language == Language::Cxx => {
                format!("namespace {answer} {{ using ::{}; }}", name.qualified())
            }
            Self::Declaration(name) => format!("__typeof__({}) *{answer} = 0;", name.name),
            Self::Address(name) => {
                let name = name.qualified();
                format!("__typeof__({name}) *{answer} = &{name};")
            }
            // The parameters mean what they do only in the function's own namespace. With C++
            // linkage, an ABI tag of the function's would change the answer's symbol.
            Self::Overload(name, FreeFunction { parameters, .. }) => {
                let namespaces: Vec<&str> = name.scope.split_terminator("::").collect();
                let opening: String =
                    namespaces.iter().map(|name| format!("namespace {name} {{ ")).collect();
                format!(
                    "{opening}template <class R> \
                     constexpr auto {answer}_f(R (*symgate_f)({parameters})) \
                     -> decltype(symgate_f) {{ return symgate_f; }} {} \
                     extern \"C\" {{ auto {answer} = ::{}{answer}_f(&::{}); }}",
                    "}".repeat(namespaces.len()),
                    name.scope,
                    name.qualified(),
                )
            }
            Self::HasConvention(name, convention) => {
                let name = name.qualified();
                format!("{constant} int {answer} = __builtin_has_attribute({name}, {convention});")
            }
            Self::TailIsReused(class) => format!(
                "struct {answer}_t : ::{class} {{ char symgate_own; }}; \
                 extern const int {answer} = \
                 __builtin_offsetof({answer}_t, symgate_own) < sizeof(::{class});"
            ),
            Self::IsTrivial(class) => format!(
                "{constant} int {answer} = \
                 __has_trivial_copy(::{class}) && __has_trivial_destructor(::{class});"
            ),
            Self::NestedType(name) => format!("::{name} *{answer} = 0;"),
            Self::Instance(name) => format!("::{name} *{answer}[sizeof(::{name}) > 0];"),
            // The inner parentheses keep the name of a type from passing for a value.
            Self::Value(name) => format!("{constant} __typeof__(({name})) {answer} = {name};"),
        }
    }
}
