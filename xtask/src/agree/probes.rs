//! A program that uses every public item of a crate with all its types spelled out, one use to a line.

use anyhow::Result;
use cratewright::write::Files;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Attribute, FnArg, ImplItem, ImplItemFn, Item, ItemImpl, ReturnType, Signature, Type};

use super::exports::{self, SourceFile, is_public};

/// One use of the crate, which the program knows as `sdk`.
pub struct Probe {
    /// The path below the crate of what it uses.
    pub path: String,
    /// A function, from after its name.
    pub code: String,
    /// It checks that a union takes some kind of value, which may change only along with the union's members.
    pub follows_members: bool,
    /// It calls a function that is no method.
    pub is_function: bool,
}

pub fn probes(files: &Files) -> Result<Vec<Probe>> {
    let mut probes = Vec::new();
    let sources = exports::sources(files)?;
    for source in sources.values() {
        let mut writer = Writer { source, probes: &mut probes };
        source.items.iter().for_each(|item| writer.item(item));
    }
    // A type's further names get the same probes.
    let defined = probes.len();
    for (module, source) in &sources {
        for [first, twin] in
            source.items.iter().filter_map(exports::twin).map(|names| names.map(|it| format!("{module}::{it}")))
        {
            let renamed = |text: &str| {
                let words = text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
                let is_first = |word: &str| {
                    word.split_once(&first).is_some_and(|(_, rest)| !rest.starts_with(char::is_alphanumeric))
                };
                words
                    .map(|word| if is_first(word) { word.replace(&first, &twin) } else { word.to_owned() })
                    .collect::<String>()
            };
            let own = probes[..defined].iter().filter(|it| it.path.starts_with(&first) && renamed(&it.path) != it.path);
            let copies =
                Vec::from_iter(own.map(|it| Probe { path: renamed(&it.path), code: renamed(&it.code), ..*it }));
            probes.extend(copies);
        }
    }
    Ok(probes)
}

struct Writer<'w> {
    source: &'w SourceFile,
    probes: &'w mut Vec<Probe>,
}

/// An exported type.
struct Owner {
    path: String,
    /// As the program spells it: finished, if it is an argument struct.
    ty: String,
}

impl Writer<'_> {
    fn add(&mut self, path: String, code: String) {
        self.probes.push(Probe { path, code, follows_members: false, is_function: false });
    }

    fn owner(&self, name: &syn::Ident) -> Option<Owner> {
        let path = self.source.paths.get(&name.to_string())?.clone();
        // Only a projection has a parameter with no default.
        let is_projection = self.source.items.iter().any(|item| {
            matches!(item, Item::Struct(item) if item.ident == *name && item.generics.type_params().any(|param| param.ident == "M"))
        });
        // What stands for the items of a union's lists can only be inferred, never named.
        let is_marker = path.ends_with("_Item") || path.ends_with("_Value");
        (!is_marker)
            .then(|| Owner { ty: format!("sdk::{path}{}", if is_projection { "<rt::Always>" } else { "" }), path })
    }

    fn item(&mut self, item: &Item) {
        match item {
            Item::Struct(item) => {
                let Some(Owner { path, ty }) = self.owner(&item.ident) else { return };
                self.add(path.clone(), format!("(_: {ty}) {{}}"));
                let public = item.fields.iter().filter(|field| is_public(&field.vis));
                for (name, field) in public.filter_map(|field| Some((field.ident.as_ref()?, &field.ty))) {
                    self.add(
                        format!("{path}::{name}"),
                        format!("(this: {ty}) -> {} {{ this.{name} }}", self.spell(field)),
                    );
                }
            }
            Item::Enum(item) => {
                let Some(Owner { path, ty }) = self.owner(&item.ident) else { return };
                self.add(path.clone(), format!("(_: {ty}) {{}}"));
                for variant in &item.variants {
                    let name = &variant.ident;
                    self.add(
                        format!("{path}::{name}"),
                        match variant.fields.iter().next() {
                            Some(held) => format!("(held: {}) -> {ty} {{ {ty}::{name}(held) }}", self.spell(&held.ty)),
                            None => format!("() -> {ty} {{ {ty}::{name} }}"),
                        },
                    );
                }
            }
            Item::Fn(item) => {
                if let Some(path) = self.source.paths.get(&item.sig.ident.to_string()).filter(|_| is_public(&item.vis))
                {
                    let code = self.call(&item.sig, &format!("sdk::{path}"), None);
                    self.probes.push(Probe { path: path.clone(), code, follows_members: false, is_function: true });
                }
            }
            Item::Impl(block) => self.implementation(block),
            _ => {}
        }
    }

    fn implementation(&mut self, block: &ItemImpl) {
        let Some(owner) = implemented(block).and_then(|name| self.owner(&name)) else { return };
        if let Some((bound, _)) = &block.trait_ {
            let bound = self.spell(bound);
            // Either of an object's structs may carry its table, which only the runtime reads.
            if bound.ends_with("Shaped") {
                return;
            }
            let code = format!("() {{ fn check<T: {bound}>() {{}} check::<{}>() }}", owner.ty);
            self.probes.push(Probe {
                path: owner.path,
                code,
                follows_members: bound.contains("Accepts"),
                is_function: false,
            });
            return;
        }
        for method in methods(block) {
            let name = &method.sig.ident;
            let code = match (name == "new" && method.sig.inputs.is_empty(), method.sig.receiver()) {
                (true, _) => format!("() -> {0} {{ {0}::new(){1} }}", owner.ty, self.requirements(block)),
                (_, Some(_)) => self.call(&method.sig, &format!("any::<{}>().{name}", owner.ty), Some(&owner)),
                (_, None) => self.call(&method.sig, &format!("<{}>::{name}", owner.ty), Some(&owner)),
            };
            self.add(format!("{}::{name}", owner.path), code);
        }
    }

    /// The calls that finish an argument struct. A dynamic value fits them whatever their type.
    fn requirements(&self, block: &ItemImpl) -> String {
        let blocks =
            self.source.items.iter().filter_map(|item| if let Item::Impl(other) = item { Some(other) } else { None });
        let setters = blocks.filter(|other| implemented(other) == implemented(block)).flat_map(methods);
        let required = setters.filter(|setter| setter.block.to_token_stream().to_string().contains("rt :: require ("));
        required.map(|setter| format!(".{}(any::<rt::Value>())", setter.sig.ident)).collect()
    }

    /// A function with the same signature, which passes everything on to `callee`.
    fn call(&self, signature: &Signature, callee: &str, owner: Option<&Owner>) -> String {
        let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
        for (index, input) in signature.inputs.iter().enumerate() {
            match input {
                FnArg::Typed(input) if self.spell(&input.ty).starts_with("impl FnOnce") => {
                    arguments.push("|_| any::<V>()".to_owned())
                }
                FnArg::Typed(input) => {
                    parameters.push(format!("a{index}: {}", self.spell(&input.ty)));
                    arguments.push(format!("a{index}"));
                }
                FnArg::Receiver(_) => {}
            }
        }
        let result = match (&signature.output, owner) {
            (ReturnType::Default, _) => "()".to_owned(),
            (ReturnType::Type(_, ty), Some(owner)) if self.is_own(ty, owner) => owner.ty.clone(),
            (ReturnType::Type(_, ty), _) => self.spell(ty),
        };
        let (generics, parameters, arguments) =
            (self.spell(&signature.generics), parameters.join(", "), arguments.join(", "));
        format!("{generics}({parameters}) {{ let _: {result} = {callee}({arguments}); }}")
    }

    fn is_own(&self, ty: &Type, owner: &Owner) -> bool {
        let spelled = self.spell(ty).replace(' ', "");
        spelled == "Self" || spelled.starts_with(&format!("sdk::{}<", owner.path))
    }

    /// Tokens of the crate, as a program outside it spells them.
    fn spell(&self, tokens: &impl ToTokens) -> String {
        self.respell(tokens.to_token_stream())
    }

    fn respell(&self, tokens: TokenStream) -> String {
        let mut words: Vec<String> = Vec::new();
        for token in tokens {
            let word = match &token {
                TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis => {
                    format!("({})", self.respell(group.stream()))
                }
                TokenTree::Ident(_) if words.last().is_some_and(|last| last == "::") => token.to_string(),
                TokenTree::Ident(name) if name == "crate" => "sdk".to_owned(),
                TokenTree::Ident(name) if name == "M" => "<rt::Always as rt::Presence>".to_owned(),
                _ => self
                    .source
                    .paths
                    .get(&token.to_string())
                    .map_or_else(|| token.to_string(), |path| format!("sdk::{path}").trim_end_matches(':').to_owned()),
            };
            match words.last_mut() {
                Some(last) if [(":", ":"), ("-", ">")].contains(&(last, &word)) => *last += &word,
                _ => words.push(word),
            }
        }
        words.join(" ")
    }
}

/// The type that a block is for. An argument struct's `new` is in a block for its alias.
fn implemented(block: &ItemImpl) -> Option<syn::Ident> {
    let Type::Path(ty) = &*block.self_ty else { return None };
    let name = ty.path.segments.last()?.ident.to_string();
    Some(quote::format_ident!("{}", name.trim_end_matches("_Unset")))
}

/// The methods that are part of the API. A hidden one is only there to give a better error.
fn methods(block: &ItemImpl) -> impl Iterator<Item = &ImplItemFn> {
    let is_hidden = |attribute: &Attribute| attribute.meta.to_token_stream().to_string() == "doc (hidden)";
    block
        .items
        .iter()
        .filter_map(|item| if let ImplItem::Fn(method) = item { Some(method) } else { None })
        .filter(move |method| is_public(&method.vis) && !method.attrs.iter().any(is_hidden))
}
