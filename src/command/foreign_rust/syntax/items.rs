//! Summarizes a file's top-level items from the `syn` tree.

use std::ops::Range;

use syn::spanned::Spanned;
use syn::{FnArg, Meta, ReturnType, UseTree, Visibility};

use super::types::TypeExpr;

pub struct Item {
    pub kind: ItemKind,
    pub name: String,
    /// Includes the attributes.
    pub bytes: Range<usize>,
    pub attributes: Vec<Attribute>,
    pub is_private: bool,
}

pub enum ItemKind {
    Function(Signature),
    Use {
        names: Vec<String>,
        has_glob: bool,
    },
    /// `mod name;`
    ModuleFile,
    InlineModule,
    Alias(TypeExpr),
    StructOrEnum {
        has_lifetime: bool,
    },
    /// `header` holds the identifiers in the implementing type, and the trait's name.
    Impl {
        header: Vec<String>,
    },
    MacroCall {
        name: String,
    },
    MacroDefinition,
    ExternCrate,
    Other,
}

pub struct Signature {
    pub parameters: Vec<TypeExpr>,
    /// The empty tuple if the function has no return type.
    pub output: TypeExpr,
    pub is_unsafe_or_async: bool,
}

pub struct Attribute {
    pub name: String,
    /// The text inside the parentheses, or after the `=`.
    pub arguments: String,
    pub bytes: Range<usize>,
}

impl Attribute {
    pub(super) fn of(attribute: &syn::Attribute) -> Self {
        let arguments = match &attribute.meta {
            Meta::Path(_) => String::new(),
            Meta::List(list) => list.tokens.to_string(),
            Meta::NameValue(pair) => pair.value.span().source_text().unwrap_or_default(),
        };
        Self {
            name: last_segment(attribute.path()),
            arguments,
            bytes: attribute.span().byte_range(),
        }
    }
}

impl Item {
    pub(super) fn of(item: &syn::Item) -> Self {
        use syn::Item::*;
        let has_lifetime = |generics: &syn::Generics| generics.lifetimes().next().is_some();
        let (kind, name, attributes, visibility) = match item {
            Fn(f) => (function_kind(&f.sig), Some(&f.sig.ident), &f.attrs[..], Some(&f.vis)),
            Use(u) => (use_kind(&u.tree), None, &u.attrs[..], Some(&u.vis)),
            Mod(m) => {
                let kind =
                    if m.content.is_some() { ItemKind::InlineModule } else { ItemKind::ModuleFile };
                (kind, Some(&m.ident), &m.attrs[..], Some(&m.vis))
            }
            Type(t) => {
                let kind = ItemKind::Alias(TypeExpr::of(&t.ty));
                (kind, Some(&t.ident), &t.attrs[..], Some(&t.vis))
            }
            Struct(s) => {
                let kind = ItemKind::StructOrEnum { has_lifetime: has_lifetime(&s.generics) };
                (kind, Some(&s.ident), &s.attrs[..], Some(&s.vis))
            }
            Enum(e) => {
                let kind = ItemKind::StructOrEnum { has_lifetime: has_lifetime(&e.generics) };
                (kind, Some(&e.ident), &e.attrs[..], Some(&e.vis))
            }
            Impl(i) => (impl_kind(i), None, &i.attrs[..], None),
            Macro(m) if m.ident.is_some() => {
                (ItemKind::MacroDefinition, m.ident.as_ref(), &m.attrs[..], None)
            }
            Macro(m) => {
                (ItemKind::MacroCall { name: last_segment(&m.mac.path) }, None, &m.attrs[..], None)
            }
            ExternCrate(e) => (ItemKind::ExternCrate, Some(&e.ident), &e.attrs[..], None),
            Const(c) => (ItemKind::Other, Some(&c.ident), &c.attrs[..], Some(&c.vis)),
            Static(s) => (ItemKind::Other, Some(&s.ident), &s.attrs[..], Some(&s.vis)),
            Trait(t) => (ItemKind::Other, Some(&t.ident), &t.attrs[..], Some(&t.vis)),
            _ => (ItemKind::Other, None, &[][..], None),
        };
        Self {
            kind,
            name: name.map(ToString::to_string).unwrap_or_default(),
            bytes: item.span().byte_range(),
            attributes: attributes.iter().map(Attribute::of).collect(),
            is_private: matches!(visibility, Some(Visibility::Inherited)),
        }
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    pub fn is_for_tests(&self) -> bool {
        let is_only_in_tests = |a: &Attribute| a.name == "cfg" && a.arguments == "test";
        self.attribute("test").is_some() || self.attributes.iter().any(is_only_in_tests)
    }

    pub fn calls_macro(&self, wanted: &str) -> bool {
        matches!(&self.kind, ItemKind::MacroCall { name } if name == wanted)
    }
}

fn function_kind(signature: &syn::Signature) -> ItemKind {
    let mut parameters = Vec::new();
    for input in &signature.inputs {
        if let FnArg::Typed(parameter) = input {
            parameters.push(TypeExpr::of(&parameter.ty));
        }
    }
    let output = match &signature.output {
        ReturnType::Type(_, output) => TypeExpr::of(output),
        ReturnType::Default => TypeExpr::Tuple(Vec::new()),
    };
    let is_unsafe_or_async =
        matches!(signature.safety, syn::Safety::Unsafe(_)) || signature.asyncness.is_some();
    ItemKind::Function(Signature { parameters, output, is_unsafe_or_async })
}

fn impl_kind(block: &syn::ItemImpl) -> ItemKind {
    let mut text = block.self_ty.span().source_text().unwrap_or_default();
    if let Some((path, _)) = &block.trait_ {
        text += &format!(" {}", last_segment(path));
    }
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    ItemKind::Impl { header: words.filter(|word| !word.is_empty()).map(str::to_owned).collect() }
}

fn use_kind(tree: &UseTree) -> ItemKind {
    let mut names = Vec::new();
    let mut has_glob = false;
    let mut pending = vec![(tree, String::new())];
    while let Some((tree, parent)) = pending.pop() {
        match tree {
            UseTree::Path(path) => pending.push((&path.tree, path.ident.to_string())),
            UseTree::Group(group) => {
                pending.extend(group.items.iter().map(|tree| (tree, parent.clone())));
            }
            UseTree::Name(name) if name.ident == "self" => names.push(parent),
            UseTree::Name(name) => names.push(name.ident.to_string()),
            UseTree::Rename(rename) => names.push(rename.rename.to_string()),
            UseTree::Glob(_) => has_glob = true,
        }
    }
    ItemKind::Use { names, has_glob }
}

fn last_segment(path: &syn::Path) -> String {
    path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default()
}
