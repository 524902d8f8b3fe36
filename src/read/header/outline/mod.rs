//! The declarations in preprocessed headers, by their shape alone. It finds what to ask the
//! compiler about, and the few facts that compilers leave out of DWARF or disagree on.

mod declarator;
mod scanner;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::preprocessed::Preprocessed;
use crate::model::Location;
use crate::model::declared::{FunctionName, FunctionTally, Vocabulary};

/// Names are qualified as in `gfx::Box`, unless a field says otherwise.
#[derive(Debug, Default)]
pub struct Outline {
    pub(super) vocabulary: Vocabulary,
    /// What may be a function or variable outside any class. It errs towards too many.
    pub(super) free_names: BTreeMap<FreeName, Location>,
    /// The functions and variables that an `asm` label gives another symbol.
    pub(super) labelled: BTreeSet<FreeName>,
    /// The prototypes of those that are functions without a body.
    pub(super) free_functions: BTreeMap<FreeName, Vec<FreeFunction>>,
    pub(super) functions: FxHashMap<FunctionName, Overloads>,
    /// Without templates, and what is inside those.
    pub(super) classes: BTreeMap<String, Class>,
    /// The unqualified names of class templates.
    pub(super) templates: FxHashSet<String>,
    /// The classes, enums and callback typedefs within a class that programs can name.
    pub(super) nested_types: BTreeSet<String>,
    /// The classes, enums and enumerators in a private section of a class.
    pub(super) private_names: FxHashSet<String>,
    /// Macros that may be constants, `const` or `constexpr` variables with a value, and the
    /// enumerators of anonymous or private enums in classes.
    pub(super) constants: BTreeMap<String, Location>,
    /// The headers that declare a function without defining it.
    pub(super) files_with_code: FxHashSet<Arc<str>>,
    /// The unqualified names in `extern template` declarations.
    pub(super) extern_templates: FxHashSet<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FreeName {
    /// Empty, or the namespaces with a `::` after each.
    pub scope: String,
    /// An identifier, or an operator as in `operator<<`.
    pub name: String,
}

#[derive(Debug, Clone)]
pub(super) struct FreeFunction {
    /// As source code, without default arguments.
    pub parameters: String,
    pub location: Location,
}

/// All functions of one name in one class or namespace.
#[derive(Debug, Default)]
pub(super) struct Overloads {
    pub tally: FunctionTally,
    pub prototypes: Vec<Prototype>,
}

#[derive(Debug)]
pub(super) struct Prototype {
    pub line: u32,
    /// Without `...`.
    pub parameter_names: Vec<Option<Box<str>>>,
    pub is_pure: bool,
}

#[derive(Debug, Default)]
pub(super) struct Class {
    pub is_final: bool,
    pub declares_constructor: bool,
    /// One that is not private has its body in a header, or is defaulted there.
    pub has_inline_constructor: bool,
    /// It has a default member initializer or a virtual function.
    pub needs_construction: bool,
}

impl Outline {
    pub fn of(unit: &Preprocessed) -> Self {
        let mut outline = scanner::scan(unit);
        for (name, location) in unit.macros.candidates() {
            outline.constants.insert(name.to_owned(), location);
        }
        outline
    }

    /// Whether a type is an instance of a class template that it defines, as `gfx::Box<int>` is.
    pub fn has_template_of(&self, name: &str) -> bool {
        let Some((template, _)) = name.split_once('<') else { return false };
        self.templates.contains(template.rsplit("::").next().unwrap_or(template))
    }
}

impl FreeName {
    pub fn qualified(&self) -> String {
        format!("{}{}", self.scope, self.name)
    }
}

impl Class {
    /// Whether programs have a constructor compiled into them, be it the implicit one.
    pub fn is_constructed_inline(&self) -> bool {
        self.has_inline_constructor || (!self.declares_constructor && self.needs_construction)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(source: &str) -> Outline {
        let text = format!("# 1 \"a.h\"\n{source}");
        Outline::of(&Preprocessed::parse(&text, |path, _| Some(path.into())))
    }

    fn overloads<'a>(outline: &'a Outline, owner: &str, name: &str) -> &'a Overloads {
        &outline.functions[&FunctionName { owner: owner.into(), name: name.into() }]
    }

    #[test]
    fn parameters_have_names_only_where_they_are_written() {
        let outline = outline(
            "__attribute__((x(1))) extern int (wrapped)(const size_t, struct s, unsigned n,
                 char *const p[4], void (*done)(int code), std::map<a, b> m = f(1, 2), ...);
             void (*handler(int signal))(int code); int none(void);",
        );
        let names = &overloads(&outline, "", "wrapped").prototypes[0].parameter_names;
        let names: Vec<&str> = names.iter().map(|name| name.as_deref().unwrap_or("-")).collect();
        assert_eq!(names, ["-", "-", "n", "p", "done", "m"]);
        let handler = &overloads(&outline, "", "handler").prototypes[0];
        assert_eq!(handler.parameter_names, [Some("signal".into())]);
        assert!(overloads(&outline, "", "none").prototypes[0].parameter_names.is_empty());
    }

    #[test]
    fn scopes_and_classes_are_followed() {
        let outline = outline(
            "namespace a::b { extern \"C\" { int f(int) __asm__(\"g\"); extern int v[2], w; }
             constexpr int limit{4}; bool operator==(A, A);
             class Box final : public Base<int> {
                 enum Hidden { X }; static const int secret = 1;
             public:
                 static constexpr auto shown = 2; const int member = 3;
                 Box() : x{1}, y(2) { if (x) {} }
                 virtual void run() const = 0;
                 std::function<void(int)> callback;
             };
             template <class T = Pair<int, int>> struct Stack { static const int size = 1; };
             struct Late { Late(); }; inline Late::Late() {} }",
        );
        let free: Vec<String> = outline.free_names.keys().map(FreeName::qualified).collect();
        assert_eq!(free, ["a::b::f", "a::b::limit", "a::b::operator==", "a::b::v", "a::b::w"]);
        assert_eq!(outline.labelled.first().unwrap().name, "f");
        assert_eq!(Vec::from_iter(outline.constants.keys()), ["a::b::Box::shown", "a::b::limit"]);
        assert_eq!(Vec::from_iter(outline.classes.keys()), ["a::b::Box", "a::b::Late"]);
        assert!(outline.classes["a::b::Box"].is_final);
        assert!(outline.classes.values().all(Class::is_constructed_inline));
        assert!(outline.private_names.contains("a::b::Box::Hidden"));
        assert!(overloads(&outline, "Box", "run").prototypes[0].is_pure);
    }
}
