//! A simplified model of types, enough to match a return type against a parameter.

use std::collections::BTreeMap;
use std::fmt;

use syn::spanned::Spanned;
use syn::{GenericArgument, PathArguments};

/// Limits alias expansion, which never ends for `type Result<T> = Result<T, Error>`.
const MAX_ALIAS_DEPTH: usize = 6;

pub type Aliases = BTreeMap<String, TypeExpr>;

#[derive(Clone, Debug, PartialEq)]
pub enum TypeExpr {
    Reference(Box<TypeExpr>),
    MutableReference(Box<TypeExpr>),
    Slice(Box<TypeExpr>),
    Array(Box<TypeExpr>, String),
    Tuple(Vec<TypeExpr>),
    Named {
        path: String,
        lifetimes: usize,
        arguments: Vec<TypeExpr>,
    },
    /// The source text of any other type, or of a const generic argument.
    Other(String),
}

impl TypeExpr {
    pub(super) fn of(ty: &syn::Type) -> Self {
        let boxed = |inner: &syn::Type| Box::new(Self::of(inner));
        match ty {
            syn::Type::Reference(r) if r.mutability.is_some() => {
                Self::MutableReference(boxed(&r.elem))
            }
            syn::Type::Reference(r) => Self::Reference(boxed(&r.elem)),
            syn::Type::Slice(slice) => Self::Slice(boxed(&slice.elem)),
            syn::Type::Array(array) => Self::Array(boxed(&array.elem), text_of(&array.len)),
            syn::Type::Tuple(tuple) => Self::Tuple(tuple.elems.iter().map(Self::of).collect()),
            syn::Type::Paren(inner) => Self::of(&inner.elem),
            syn::Type::Path(named) if named.qself.is_none() => Self::named(&named.path),
            _ => Self::Other(text_of(ty)),
        }
    }

    fn named(path: &syn::Path) -> Self {
        let mut names = Vec::new();
        let mut lifetimes = 0;
        let mut arguments = Vec::new();
        for segment in &path.segments {
            names.push(segment.ident.to_string());
            let PathArguments::AngleBracketed(list) = &segment.arguments else { continue };
            for argument in &list.args {
                match argument {
                    GenericArgument::Lifetime(_) => lifetimes += 1,
                    GenericArgument::Type(inner) => arguments.push(Self::of(inner)),
                    other => arguments.push(Self::Other(text_of(other))),
                }
            }
        }
        Self::Named { path: names.join("::"), lifetimes, arguments }
    }

    /// Returns the last path segment, such as `Result` for `io::Result<u8>`, or "" for non-paths.
    pub fn name(&self) -> &str {
        match self {
            Self::Named { path, .. } => path.rsplit("::").next().unwrap_or(path),
            _ => "",
        }
    }

    pub fn nested_types(&self) -> &[TypeExpr] {
        match self {
            Self::Reference(inner)
            | Self::MutableReference(inner)
            | Self::Slice(inner)
            | Self::Array(inner, _) => std::slice::from_ref(inner),
            Self::Tuple(members) | Self::Named { arguments: members, .. } => members,
            Self::Other(_) => &[],
        }
    }

    pub fn contains(&self, test: &impl Fn(&TypeExpr) -> bool) -> bool {
        test(self) || self.nested_types().iter().any(|member| member.contains(test))
    }

    /// Expands type aliases, except those with generic arguments.
    pub fn resolved<'a>(&'a self, aliases: &'a Aliases) -> &'a Self {
        let mut current = self;
        for _ in 0..MAX_ALIAS_DEPTH {
            match aliases.get(current.name()) {
                Some(target) if current.nested_types().is_empty() => current = target,
                _ => break,
            }
        }
        current
    }

    /// Returns the type without aliases, module paths or lifetimes, for comparison.
    pub fn normalized(&self, aliases: &Aliases) -> String {
        self.normalize(aliases, MAX_ALIAS_DEPTH)
    }

    fn normalize(&self, aliases: &Aliases, depth: usize) -> String {
        let ty = self.resolved(aliases);
        let Some(depth) = depth.checked_sub(1) else { return ty.name().to_owned() };
        let members = ty.nested_types().iter().map(|member| member.normalize(aliases, depth));
        let members = members.collect::<Vec<_>>().join(",");
        match ty {
            Self::Reference(_) => format!("&{members}"),
            Self::MutableReference(_) => format!("&mut {members}"),
            Self::Slice(_) => format!("[{members}]"),
            Self::Array(_, length) => format!("[{members};{length}]"),
            Self::Tuple(_) => format!("({members})"),
            Self::Named { .. } if members.is_empty() => ty.name().to_owned(),
            Self::Named { .. } => format!("{}<{members}>", ty.name()),
            Self::Other(text) => text.clone(),
        }
    }
}

/// Writes every lifetime as `'static`, because tinsel's input is `'static`.
impl fmt::Display for TypeExpr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut members: Vec<_> = self.nested_types().iter().map(ToString::to_string).collect();
        if let Self::Named { lifetimes, .. } = self {
            members.splice(..0, vec!["'static".to_owned(); *lifetimes]);
        }
        let list = members.join(", ");
        match self {
            Self::Reference(_) => write!(f, "&'static {list}"),
            Self::MutableReference(_) => write!(f, "&'static mut {list}"),
            Self::Slice(_) => write!(f, "[{list}]"),
            Self::Array(_, length) => write!(f, "[{list}; {length}]"),
            Self::Tuple(_) if members.len() == 1 => write!(f, "({list},)"),
            Self::Tuple(_) => write!(f, "({list})"),
            Self::Named { path, .. } if members.is_empty() => f.write_str(path),
            Self::Named { path, .. } => write!(f, "{path}<{list}>"),
            Self::Other(text) => f.write_str(text),
        }
    }
}

fn text_of(node: &impl Spanned) -> String {
    node.span().source_text().unwrap_or_default()
}
