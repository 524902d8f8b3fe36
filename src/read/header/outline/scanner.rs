//! The walk over the declarations of namespaces and classes. It skips the bodies of functions.

use super::declarator::{Function, declared_names};
use super::{FreeFunction, FreeName, Outline, Prototype};
use crate::limits;
use crate::model::declared::FunctionName;
use crate::read::header::lexer::{
    Token, after_brackets, after_template_arguments, is_scope_keyword, text_at,
};
use crate::read::header::preprocessed::Preprocessed;
use crate::read::header::text::vocabulary_of;

pub fn scan(unit: &Preprocessed) -> Outline {
    let tokens = without_attributes(&unit.tokens);
    let outline = Outline { vocabulary: vocabulary_of(&unit.tokens), ..Outline::default() };
    let mut scanner = Scanner { unit, outline, scopes: Vec::new() };
    let mut at = 0;
    while at < tokens.len() {
        at = scanner.declaration(&tokens, at).max(at + 1);
    }
    scanner.outline
}

/// Leaves only the parentheses that belong to declarators and expressions.
fn without_attributes<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut kept = Vec::with_capacity(tokens.len());
    let mut at = 0;
    while let Some(&token) = tokens.get(at) {
        let next = text_at(tokens, at + 1);
        let after_arguments = if next == "(" { at + 1 } else { at };
        match token.text {
            "[" if next == "[" => {}
            "__attribute__" | "__attribute" | "__declspec" | "alignas" | "_Alignas"
            | "__extension__" | "noexcept" | "throw" | "explicit" => at = after_arguments,
            "asm" | "__asm" | "__asm__" => {
                kept.push(Token { text: "__asm__", ..token });
                at = after_arguments;
            }
            "decltype" | "typeof" | "__typeof" | "__typeof__" | "_Atomic" => {
                kept.push(token);
                at = after_arguments;
            }
            _ => {
                kept.push(token);
                at += 1;
                continue;
            }
        }
        at = after_brackets(tokens, at);
    }
    kept
}

struct Scanner<'u, 'a> {
    unit: &'u Preprocessed<'a>,
    outline: Outline,
    /// The open braces, outermost first.
    scopes: Vec<Scope>,
}

#[derive(Clone, Default)]
struct Scope {
    /// Empty, or the qualified name with `::` after it.
    prefix: String,
    /// Its unqualified name. Empty at the top.
    name: String,
    is_class: bool,
    /// It is a template or has no name, or lies in such a scope.
    cannot_be_named: bool,
    /// It lies in a private section of a class.
    is_private: bool,
    /// The present section of a class is private.
    is_in_private_section: bool,
}

/// A declaration up to its `;` or its body.
struct Head<'t, 'a> {
    tokens: &'t [Token<'a>],
    is_template: bool,
    has_body: bool,
}

impl Scope {
    fn child(&self, names: &[&str]) -> Self {
        Self {
            prefix: format!("{}{}::", self.prefix, names.join("::")),
            name: names.last().copied().unwrap_or_default().to_owned(),
            cannot_be_named: self.cannot_be_named || names.is_empty(),
            is_private: self.hides_members(),
            ..Self::default()
        }
    }

    fn hides_members(&self) -> bool {
        self.is_private || self.is_in_private_section
    }

    fn qualified_name(&self) -> &str {
        self.prefix.trim_end_matches("::")
    }
}

impl Head<'_, '_> {
    fn has(&self, word: &str) -> bool {
        self.tokens.iter().any(|token| token.text == word)
    }
}

impl<'a> Scanner<'_, 'a> {
    /// Reads what starts at a position, and returns the position after it.
    fn declaration(&mut self, tokens: &[Token<'a>], mut start: usize) -> usize {
        if tokens[start].text == "}" {
            self.scopes.pop();
            return start + 1;
        }
        if let access @ ("public" | "protected" | "private") = tokens[start].text
            && text_at(tokens, start + 1) == ":"
            && let Some(scope) = self.scopes.last_mut()
        {
            scope.is_in_private_section = access == "private";
            return start + 2;
        }
        let mut is_template = false;
        while text_at(tokens, start) == "template" && text_at(tokens, start + 1) == "<" {
            is_template = true;
            start = after_template_arguments(tokens, start + 1);
        }
        let end = end_of_head(tokens, start);
        let has_body = text_at(tokens, end) == "{";
        let head = Head { tokens: &tokens[start..end], is_template, has_body };
        let scope = self.scopes.last().cloned().unwrap_or_default();

        if scope.is_class && matches!(text_at(head.tokens, 0), "typedef" | "using") && !has_body {
            self.typedef_in_class(&scope, &head);
        } else if let Some(function) = Function::find(head.tokens) {
            self.function(&scope, &head, &function);
        } else if !has_body {
            self.variables(&scope, &head);
        } else if self.scopes.len() < limits::TYPE_DEPTH
            && let Some(inner) = self.inner_scope(&scope, &head)
        {
            self.scopes.push(inner);
            return end + 1;
        }
        if has_body && head.has("enum") && scope.is_class {
            let body_end = after_brackets(tokens, end);
            let is_anonymous = head.tokens[0].text == "enum"
                && matches!(text_at(head.tokens, 1), "" | ":")
                && text_at(tokens, body_end) == ";";
            self.enumerators_in_class(&scope, &tokens[end..body_end], is_anonymous);
        }
        if head.has("extern") && head.has("template") {
            self.note_extern_template(head.tokens);
        }
        if text_at(tokens, end) == "}" { end } else { after_brackets(tokens, end) }
    }

    /// The scope that a body opens. `None` for one that holds no declarations.
    fn inner_scope(&mut self, scope: &Scope, head: &Head) -> Option<Scope> {
        let Some(keyword) = head.tokens.iter().position(|token| is_scope_keyword(token.text))
        else {
            // The braces of `extern "C"` open no scope of their own.
            return if head.has("extern") { Some(scope.clone()) } else { None };
        };
        let mut names = Vec::new();
        for token in head.tokens[keyword..].iter().take_while(|t| !matches!(t.text, ":" | "<")) {
            if token.is_word() && !is_scope_keyword(token.text) && token.text != "final" {
                names.push(token.text);
            }
        }
        let mut inner = scope.child(&names);
        let keyword = head.tokens[keyword].text;
        if keyword == "namespace" {
            // What is in an anonymous one is named as if it stood outside.
            return Some(if names.is_empty() { scope.clone() } else { inner });
        }
        if inner.is_private && !names.is_empty() {
            self.outline.private_names.insert(inner.qualified_name().to_owned());
        }
        if scope.is_class && !inner.is_private && !inner.cannot_be_named && !head.is_template {
            self.outline.nested_types.insert(inner.qualified_name().to_owned());
        }
        if keyword == "enum" {
            return None;
        }
        inner.is_class = true;
        inner.is_in_private_section = keyword == "class";
        if head.is_template {
            inner.cannot_be_named = true;
            self.outline.templates.insert(inner.name.clone());
        }
        if !inner.cannot_be_named {
            let class = self.outline.classes.entry(inner.qualified_name().to_owned()).or_default();
            class.is_final = head.has("final");
        }
        Some(inner)
    }

    fn function(&mut self, scope: &Scope, head: &Head, function: &Function) {
        if matches!(text_at(head.tokens, 0), "typedef" | "using" | "static_assert" | "template")
            || head.has("template") && head.has("extern")
        {
            return;
        }
        let is_defined = head.has_body || function.is_assigned("default");
        let is_member = scope.is_class && !head.has("friend");
        let owner = function.qualifier.unwrap_or(&scope.name);
        let name = FunctionName { owner: owner.to_owned(), name: function.name.clone() };
        let overloads = self.outline.functions.entry(name).or_default();
        if is_defined && is_member {
            overloads.tally.definitions_in_class += 1;
        } else if is_defined {
            overloads.tally.definitions += 1;
        } else if !function.is_assigned("delete") {
            overloads.tally.declarations += 1;
            self.outline
                .files_with_code
                .insert(self.unit.files[head.tokens[0].file as usize].clone());
        }
        overloads.prototypes.push(Prototype {
            line: function.line,
            parameter_names: function.parameter_names(),
            is_pure: function.is_assigned("0"),
        });

        if is_member || function.qualifier.is_some() {
            self.member_function(scope, head, function, is_defined);
        } else if !scope.is_class && !head.is_template {
            self.free_function(scope, head, function);
        }
    }

    fn member_function(&mut self, scope: &Scope, head: &Head, function: &Function, defined: bool) {
        let class_name = match function.qualifier {
            Some(qualifier) => format!("{}{qualifier}", scope.prefix),
            None => scope.qualified_name().to_owned(),
        };
        let Some(class) = self.outline.classes.get_mut(&class_name) else { return };
        class.needs_construction |= head.has("virtual");
        if function.name == function.qualifier.unwrap_or(&scope.name) {
            class.declares_constructor = true;
            class.has_inline_constructor |= defined && !scope.is_in_private_section;
        }
    }

    fn free_function(&mut self, scope: &Scope, head: &Head, function: &Function) {
        if !head.has_body {
            let name = FreeName { scope: scope.prefix.clone(), name: function.name.clone() };
            let location = self.unit.location(head.tokens[0].file, function.line);
            let prototype = FreeFunction { parameters: function.parameter_source(), location };
            self.outline.free_functions.entry(name).or_default().push(prototype);
        }
        if function.name.starts_with("operator") && head.has("operator") {
            self.add_free_name(scope, head, &function.name, &head.tokens[0]);
            return;
        }
        for token in declared_names(head.tokens) {
            self.add_free_name(scope, head, token.text, token);
        }
    }

    fn variables(&mut self, scope: &Scope, head: &Head) {
        let is_no_variable =
            ["typedef", "using", "friend", "namespace", "template"].iter().any(|w| head.has(w));
        let only_declares_type = matches!(head.tokens, [first, _] if is_scope_keyword(first.text));
        if is_no_variable || only_declares_type || head.is_template || scope.cannot_be_named {
            return;
        }
        let has_value = head.has("=") || head.has("{");
        if scope.is_class && !head.has("static") {
            if let Some(class) = self.outline.classes.get_mut(scope.qualified_name()) {
                class.needs_construction |= has_value;
            }
            return;
        }
        let is_constant = has_value && (head.has("const") || head.has("constexpr"));
        for token in declared_names(head.tokens) {
            if is_constant && self.reaches_programs(scope, token.text) {
                let location = self.unit.location(token.file, token.line);
                self.outline.constants.insert(format!("{}{}", scope.prefix, token.text), location);
            }
            if !scope.is_class {
                self.add_free_name(scope, head, token.text, token);
            }
        }
    }

    fn typedef_in_class(&mut self, scope: &Scope, head: &Head) {
        if !head.has("(") || head.is_template || scope.cannot_be_named {
            return;
        }
        for token in declared_names(head.tokens) {
            let name = format!("{}{}", scope.prefix, token.text);
            if scope.hides_members() {
                self.outline.private_names.insert(name);
            } else {
                self.outline.nested_types.insert(name);
            }
        }
    }

    /// A private constant is compiled into programs by the inline code that uses it.
    fn reaches_programs(&self, scope: &Scope, name: &str) -> bool {
        !scope.hides_members()
            || self.outline.vocabulary.words.get(name).is_some_and(|&uses| uses > 1)
    }

    /// `body` is an enum's, with its braces.
    fn enumerators_in_class(&mut self, scope: &Scope, body: &[Token], is_anonymous: bool) {
        for token in declared_names(body.get(1..body.len() - 1).unwrap_or_default()) {
            let name = format!("{}{}", scope.prefix, token.text);
            if !self.reaches_programs(scope, token.text) {
                self.outline.private_names.insert(name);
            } else if (is_anonymous || scope.hides_members()) && !scope.cannot_be_named {
                self.outline.constants.insert(name, self.unit.location(token.file, token.line));
            }
        }
    }

    fn add_free_name(&mut self, scope: &Scope, head: &Head, name: &str, place: &Token) {
        if scope.cannot_be_named || name == "__asm__" {
            return;
        }
        let name = FreeName { scope: scope.prefix.clone(), name: name.to_owned() };
        if head.has("__asm__") {
            self.outline.labelled.insert(name.clone());
        }
        let location = self.unit.location(place.file, place.line);
        self.outline.free_names.entry(name).or_insert(location);
    }

    /// The name of a template is the word before a bracket.
    fn note_extern_template(&mut self, tokens: &[Token]) {
        for pair in tokens.windows(2) {
            if matches!(pair[1].text, "<" | "(") {
                self.outline.extern_templates.insert(pair[0].text.to_owned());
            }
        }
    }
}

/// The position of the `;` that ends a declaration, or of the `{` that opens its body.
fn end_of_head(tokens: &[Token], start: usize) -> usize {
    let mut has_keyword = false;
    let mut has_parameters = false;
    let mut has_member_initializers = false;
    let mut has_value = false;
    let mut at = start;
    while let Some(token) = tokens.get(at) {
        let previous = if at > start { tokens[at - 1].text } else { "" };
        match token.text {
            ";" | "}" => break,
            // In `Box() : size{1} {}`, the body is the brace that follows no member's name.
            "{" if has_member_initializers && !matches!(previous, ")" | "}" | ".") => {}
            "{" if has_parameters || (has_keyword && !has_value) => break,
            "(" => has_parameters |= !has_value,
            ":" => has_member_initializers |= has_parameters,
            "=" => has_value |= !has_parameters,
            "operator" => has_parameters = true,
            word => has_keyword |= is_scope_keyword(word) || previous == "extern",
        }
        at = after_brackets(tokens, at);
    }
    at
}
