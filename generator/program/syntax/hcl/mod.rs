//! The front end for Terraform: one module's `.tf` and `.tf.json` files as blocks.

mod json;
mod overrides;

use std::collections::{BTreeMap, HashMap};

use hcl_edit::Decorate;
use hcl_edit::structure::{Body, Structure};

pub use self::json::{Strings, strings_of};
use super::native::{File, comments, comments_around};
use super::tree::{Comments, Expr, ExprKind, Fault, Field, Fields, Place};
use super::with_deep_stack;
use crate::{Error, read};

/// Says whether a name in a JSON file is a nested block, and then how many labels it takes. Only a provider's schema
/// knows. It is given the keyword (`resource`, `data`, `ephemeral` or `provider`), the first label, and the path of names.
pub type Nesting<'a> = &'a (dyn Fn(&str, &str, &[&str]) -> Option<usize> + Sync);

/// The blocks that a file may hold, and the number of labels of each.
const KEYWORDS: [(&str, usize); 14] = [
    ("action", 2),
    ("check", 1),
    ("data", 2),
    ("ephemeral", 2),
    ("import", 0),
    ("locals", 0),
    ("module", 1),
    ("moved", 0),
    ("output", 1),
    ("provider", 1),
    ("removed", 0),
    ("resource", 2),
    ("terraform", 0),
    ("variable", 1),
];

/// One module. It is the same whichever syntax its files are in.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Configuration {
    /// The names that places refer to.
    pub files: Vec<String>,
    /// In the order of the files, with what override files say merged in.
    pub blocks: Vec<Block>,
    /// The licence notices that files begin with, each once. They are not among the comments of a block.
    pub notices: Vec<Comments>,
    /// Comments that follow the last block of a file.
    pub closing: Comments,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Block {
    pub keyword: String,
    pub labels: Vec<String>,
    pub attributes: Fields,
    pub blocks: Vec<Block>,
    /// Those above it, and on its first line.
    pub comments: Comments,
    /// Those that follow the last thing in it.
    pub closing: Comments,
    pub at: Place,
}

/// A file's name without its extension, if the engine reads that file as part of a module.
pub fn stem(name: &str) -> Option<&str> {
    let native = name.strip_suffix(".json").unwrap_or(name);
    native
        .strip_suffix(".tf")
        .or(native.strip_suffix(".tofu"))
        .filter(|_| !name.starts_with('.') && !name.contains('/'))
}

/// The token of a resource, data source, ephemeral resource or provider, which is also how its address begins.
pub fn token(keyword: &str, ty: &str) -> String {
    if keyword == "resource" { ty.to_owned() } else { format!("{keyword}.{ty}") }
}

/// Whether the engine finds an interpolation or a directive in `text`, where it reads that as a template.
pub fn looks_like_template(text: &str) -> bool {
    text.contains("${") || text.contains("%{")
}

impl Configuration {
    /// Reads a module from the text of its files, by name. Other files are passed over.
    pub fn read(files: &BTreeMap<String, String>, nesting: Nesting) -> crate::Result<Self> {
        // OpenTofu reads `a.tofu` in place of `a.tf`.
        let is_hidden = |name: &str, stem: &str| {
            name[stem.len()..].strip_prefix(".tf").is_some_and(|end| files.contains_key(&format!("{stem}.tofu{end}")))
        };
        let named = files.keys().filter_map(|name| Some((name, stem(name).filter(|stem| !is_hidden(name, stem))?)));
        let (overriding, plain): (Vec<_>, Vec<_>) =
            named.partition(|(_, stem)| *stem == "override" || stem.ends_with("_override"));
        let names = plain.iter().chain(&overriding).map(|(name, _)| (*name).clone());
        let mut whole = Self { files: names.collect(), ..Self::default() };
        let outcome = with_deep_stack(|| {
            for (index, name) in whole.files.iter().enumerate() {
                let file = File::new(&files[name], index);
                let mut root = if name.ends_with(".json") { json::root(&file, nesting)? } else { native_root(&file)? };
                if let Some(notice) = notice(&file.text) {
                    let first = root.blocks.first_mut().map_or(&mut root.closing, |first| &mut first.comments);
                    first.0.drain(..notice.0.len().min(first.0.len()));
                    let is_new = whole.notices.iter().all(|known| known.0 != notice.0);
                    whole.notices.extend(is_new.then_some(notice));
                }
                whole.closing.0.extend(root.closing.0);
                if index < plain.len() {
                    whole.blocks.extend(root.blocks);
                } else {
                    root.blocks.into_iter().try_for_each(|block| overrides::apply(block, &mut whole.blocks))?;
                }
            }
            whole.declared_once()
        });
        outcome.map_err(|fault| whole.error(fault)).map(|()| whole)
    }

    /// Reads one text in the native syntax, such as an example or a lock file. It may declare a name twice.
    pub fn parse(text: &str) -> Result<Self, Fault> {
        let root = with_deep_stack(|| native_root(&File::new(text, 0)))?;
        Ok(Self { blocks: root.blocks, closing: root.closing, ..Self::default() })
    }

    /// The blocks of one kind.
    pub fn all<'a>(&'a self, keyword: &str) -> impl Iterator<Item = &'a Block> {
        self.blocks.iter().filter(move |block| block.keyword == keyword)
    }

    /// The entries of every `required_providers` block.
    pub fn required_providers(&self) -> impl Iterator<Item = &Field> {
        let lists = self.all("terraform").flat_map(|settings| settings.all("required_providers"));
        lists.flat_map(|list| list.attributes.iter())
    }

    /// Names the file of a fault.
    pub fn error(&self, fault: Fault) -> Error {
        let file = self.files.get(fault.at.file).cloned();
        Error { file, ..fault.into() }
    }

    fn declared_once(&self) -> Result<(), Fault> {
        let mut seen = HashMap::new();
        for block in &self.blocks {
            let names = match block.keyword.as_str() {
                "locals" => {
                    let locals = block.attributes.iter();
                    locals.map(|local| (format!("local.{}", local.name().unwrap_or_default()), local.key.at)).collect()
                }
                _ if block.labels.is_empty() => vec![],
                _ => vec![(block.header(), block.at)],
            };
            for (name, at) in names {
                if let Some(first) = seen.insert(name.clone(), at) {
                    let file = &self.files[first.file];
                    return Err(at.fault(format!("`{name}` is declared already, at {file}:{}", first.line)));
                }
            }
        }
        Ok(())
    }
}

impl Block {
    /// The nested blocks of one kind.
    pub fn all<'a>(&'a self, keyword: &str) -> impl Iterator<Item = &'a Block> {
        self.blocks.iter().filter(move |block| block.keyword == keyword)
    }

    /// Empty if it has no such label.
    pub fn label(&self, index: usize) -> &str {
        self.labels.get(index).map_or("", String::as_str)
    }

    /// The property that a nested block is for.
    pub fn property(&self) -> &str {
        if self.keyword == "dynamic" { self.label(0) } else { &self.keyword }
    }

    /// The name by which the content of a `dynamic` block knows each item.
    pub fn iterator(&self) -> &str {
        match self.attributes.get("iterator").map(|iterator| &iterator.kind) {
            Some(ExprKind::Variable(name)) => name,
            _ => self.label(0),
        }
    }

    /// The `alias` of a provider.
    pub fn alias(&self) -> Option<&str> {
        self.attributes.get("alias")?.as_text().filter(|_| self.keyword == "provider")
    }

    /// The [`token`] of what it declares.
    pub fn token(&self) -> String {
        token(&self.keyword, self.label(0))
    }

    /// What others refer to it by, if they can.
    pub fn address(&self) -> Option<String> {
        Some(match (&*self.keyword, self.alias()) {
            ("resource" | "data" | "ephemeral" | "action", _) => format!("{}.{}", self.token(), self.label(1)),
            ("variable", _) => format!("var.{}", self.label(0)),
            (_, Some(alias)) => format!("{}.{alias}", self.token()),
            ("module" | "provider", _) => self.token(),
            _ => return None,
        })
    }

    /// What tells it from the other blocks of its module, such as `resource "null_resource" "a"`.
    pub fn header(&self) -> String {
        let labels = self.labels.iter().map(String::as_str).chain(self.alias());
        labels.fold(self.keyword.clone(), |header, label| format!("{header} {label:?}"))
    }

    /// Visits every expression in the block, with the names that `for` and `dynamic` bind there.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr, &[&'a str])) {
        self.walk_within(&mut Vec::new(), visit);
    }

    fn walk_within<'a>(&'a self, bound: &mut Vec<&'a str>, visit: &mut dyn FnMut(&'a Expr, &[&'a str])) {
        let outer = bound.len();
        if self.keyword == "dynamic" {
            self.attributes.get("for_each").into_iter().for_each(|each| each.walk(bound, visit));
            bound.push(self.iterator());
        }
        let rest = self.attributes.iter().filter(|field| self.keyword != "dynamic" || field.name() != Some("for_each"));
        rest.for_each(|field| field.value.walk(bound, visit));
        self.blocks.iter().for_each(|block| block.walk_within(bound, visit));
        bound.truncate(outer);
    }
}

/// The first comment of a file, if it is about its licence.
fn notice(text: &str) -> Option<Comments> {
    let text = text.trim_start();
    let length = match text.starts_with("/*") {
        true => text.find("*/")? + 2,
        false => {
            text.split_inclusive('\n').take_while(|it| it.starts_with('#') || it.starts_with("//")).map(str::len).sum()
        }
    };
    let is_legal =
        ["copyright", "license", "licence", "spdx"].iter().any(|it| text[..length].to_lowercase().contains(it));
    let stands_alone = text.starts_with("/*") || text[length..].starts_with('\n');
    (is_legal && stands_alone).then(|| comments([Some(&text[..length].into())]))
}

/// The number of labels of a block at the top of a file.
fn labels_of(keyword: &str, at: Place) -> Result<usize, Fault> {
    KEYWORDS.iter().find(|(known, _)| *known == keyword).map(|(_, labels)| *labels).ok_or_else(|| {
        let nearest = read::nearest(keyword, KEYWORDS.map(|(known, _)| known)).unwrap_or_default();
        at.fault(format!("Terraform has no `{keyword}` block; the nearest is `{nearest}`"))
    })
}

/// A file in the native syntax, as a block with no keyword.
fn native_root(file: &File) -> Result<Block, Fault> {
    let root = native_body(file, &file.body()?)?;
    if let Some(field) = root.attributes.first() {
        return Err(field.key.at.fault(format!("`{}` must be inside a block", field.name().unwrap_or_default())));
    }
    for block in &root.blocks {
        let (keyword, labels) = (&block.keyword, labels_of(&block.keyword, block.at)?);
        if block.labels.len() != labels {
            let labels = ["no label", "one label", "two labels"][labels];
            return Err(block.at.fault(format!("a `{keyword}` block takes {labels}")));
        }
    }
    Ok(root)
}

fn native_body(file: &File, body: &Body) -> Result<Block, Fault> {
    let mut block = Block { closing: comments([body.decor().suffix()]), ..Block::default() };
    for structure in body.iter() {
        match structure {
            Structure::Attribute(attribute) => block.attributes.0.push(file.attribute(attribute)?),
            Structure::Block(inner) => {
                let mut above = comments_around(structure.decor());
                above.0.extend(comments([inner.body.decor().prefix()]).0);
                block.blocks.push(Block {
                    keyword: inner.ident.as_str().to_owned(),
                    labels: inner.labels.iter().map(|label| label.as_str().to_owned()).collect(),
                    comments: above,
                    at: file.place(structure),
                    ..native_body(file, &inner.body)?
                });
            }
        }
    }
    Ok(block)
}
