//! Collects the paths that one module's code names, as they are written.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, ImplItem, Item, ItemMod, UseTree};

/// A path, such as `["std", "fs", "File"]`.
pub type Segments = Vec<String>;

/// What a module declares and names.
#[derive(Default)]
pub struct Contents {
    /// Its `mod` items, whose code is not counted here.
    pub children: Vec<ItemMod>,
    /// The names of its other items.
    pub definitions: BTreeSet<String>,
    /// For each name that a `use` brings in, the path that it stands for.
    pub imports: BTreeMap<String, Segments>,
    /// The paths of its `use …::*`.
    pub globs: Vec<Segments>,
    /// Every path in a `use`, a type, an expression, an attribute or a macro call.
    pub paths: BTreeSet<Segments>,
    /// The macros that it calls, without their paths.
    pub macros: BTreeSet<String>,
    /// The methods that it calls.
    pub methods: BTreeSet<String>,
}

impl Contents {
    pub fn of(items: &[Item]) -> Self {
        let mut contents = Self::default();
        for item in items {
            contents.visit_item(item);
            if let Some(name) = defined_name(item) {
                contents.definitions.insert(name.to_string());
            }
        }
        contents
    }

    fn add_path(&mut self, path: Segments) {
        // A lone name in lower case may be a variable that is named like a module.
        let may_be_variable = path.len() == 1 && !path[0].starts_with(char::is_uppercase);
        if !may_be_variable {
            self.paths.insert(path);
        }
    }

    fn add_use(&mut self, prefix: &[String], tree: &UseTree) {
        match tree {
            UseTree::Path(path) => self.add_use(&joined(prefix, &path.ident), &path.tree),
            UseTree::Group(group) => {
                for item in &group.items {
                    self.add_use(prefix, item);
                }
            }
            UseTree::Name(name) => {
                let path = joined(prefix, &name.ident);
                self.add_import(path[path.len() - 1].clone(), path);
            }
            UseTree::Rename(rename) => {
                self.add_import(rename.rename.to_string(), joined(prefix, &rename.ident));
            }
            UseTree::Glob(_) => {
                self.globs.push(prefix.to_vec());
                self.paths.insert(prefix.to_vec());
            }
        }
    }

    fn add_import(&mut self, name: String, path: Segments) {
        self.paths.insert(path.clone());
        self.imports.insert(name, path);
    }

    /// The arguments of a macro have no grammar, so any names joined by `::` count as a path.
    fn add_tokens(&mut self, stream: TokenStream) {
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        let mut path = Segments::new();
        for (index, token) in tokens.iter().enumerate() {
            if let TokenTree::Group(group) = token {
                self.add_tokens(group.stream());
            }
            let TokenTree::Ident(name) = token else { continue };
            let after = &tokens[index + 1..];
            if is_punctuation(after.first(), '!') && is_group(after.get(1)) {
                self.macros.insert(name.to_string());
            }
            if is_punctuation(tokens[..index].last(), '.') && is_group(after.first()) {
                self.methods.insert(name.to_string());
            }
            path.push(name.to_string());
            if !continues_path(after) {
                self.add_path(std::mem::take(&mut path));
            }
        }
    }
}

impl Visit<'_> for Contents {
    fn visit_item(&mut self, item: &Item) {
        if is_exempt(attributes(item)) {
            return;
        }
        match item {
            Item::Mod(child) => self.children.push(child.clone()),
            Item::Use(import) => self.add_use(&[], &import.tree),
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_impl_item(&mut self, item: &ImplItem) {
        match item {
            ImplItem::Fn(method) if is_exempt(&method.attrs) => {}
            ImplItem::Const(constant) if is_exempt(&constant.attrs) => {}
            _ => visit::visit_impl_item(self, item),
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.add_path(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        if let Some(last) = call.path.segments.last() {
            self.macros.insert(last.ident.to_string());
        }
        self.visit_path(&call.path);
        self.add_tokens(call.tokens.clone());
    }

    fn visit_meta_list(&mut self, attribute: &syn::MetaList) {
        self.visit_path(&attribute.path);
        self.add_tokens(attribute.tokens.clone());
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        self.methods.insert(call.method.to_string());
        visit::visit_expr_method_call(self, call);
    }
}

/// The prefix followed by the name. In `use a::{self}`, the name stands for the prefix.
fn joined(prefix: &[String], name: &syn::Ident) -> Segments {
    let mut path = prefix.to_vec();
    if name != "self" || path.is_empty() {
        path.push(name.to_string());
    }
    path
}

/// Whether the tokens start with `::` and a name.
fn continues_path(tokens: &[TokenTree]) -> bool {
    is_punctuation(tokens.first(), ':')
        && is_punctuation(tokens.get(1), ':')
        && matches!(tokens.get(2), Some(TokenTree::Ident(_)))
}

fn is_punctuation(token: Option<&TokenTree>, wanted: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punctuation)) if punctuation.as_char() == wanted)
}

fn is_group(token: Option<&TokenTree>) -> bool {
    matches!(token, Some(TokenTree::Group(_)))
}

fn is_exempt(attributes: &[Attribute]) -> bool {
    for attribute in attributes {
        if attribute.path().is_ident("cfg")
            && let Ok(condition) = attribute.parse_args::<syn::Ident>()
            && (condition == "test" || condition == "fuzzing")
        {
            return true;
        }
    }
    false
}

fn attributes(item: &Item) -> &[Attribute] {
    match item {
        Item::Const(item) => &item.attrs,
        Item::Enum(item) => &item.attrs,
        Item::Fn(item) => &item.attrs,
        Item::Impl(item) => &item.attrs,
        Item::Macro(item) => &item.attrs,
        Item::Mod(item) => &item.attrs,
        Item::Static(item) => &item.attrs,
        Item::Struct(item) => &item.attrs,
        Item::Trait(item) => &item.attrs,
        Item::Type(item) => &item.attrs,
        Item::Use(item) => &item.attrs,
        _ => &[],
    }
}

fn defined_name(item: &Item) -> Option<&syn::Ident> {
    match item {
        Item::Const(item) => Some(&item.ident),
        Item::Enum(item) => Some(&item.ident),
        Item::Fn(item) => Some(&item.sig.ident),
        Item::Mod(item) => Some(&item.ident),
        Item::Static(item) => Some(&item.ident),
        Item::Struct(item) => Some(&item.ident),
        Item::Trait(item) => Some(&item.ident),
        Item::Type(item) => Some(&item.ident),
        _ => None,
    }
}
