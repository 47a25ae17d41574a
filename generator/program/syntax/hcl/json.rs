//! Terraform's JSON syntax. Blocks, values, references and types all look alike in it, and their place tells them apart.

use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Block, Nesting, labels_of, looks_like_template};
use crate::program::syntax::native::File;
use crate::program::syntax::tree::{Comments, Expr, ExprKind, Fault, Field, Place, Source};

/// As deep as the native syntax may nest.
const MAX_DEPTH: usize = 64;

/// How the strings in a value are read.
#[derive(Clone, Copy, PartialEq)]
pub enum Strings {
    Template,
    /// As the native syntax: a reference, a keyword or a type.
    Expression,
    Literal,
}

/// A file, as a block with no keyword.
pub fn root(file: &File, nesting: Nesting) -> Result<Block, Fault> {
    let document: &RawValue = serde_json::from_str(&file.text).map_err(|cause| {
        let at = Place { line: cause.line(), column: cause.column().max(1), ..file.place_at(0) };
        let message = cause.to_string();
        at.fault(message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message))
    })?;
    let (reader, mut root) = (Reader { file, nesting }, Block::default());
    for (keyword, at, value) in reader.members(document)? {
        if keyword == "//" {
            root.closing.0.extend(comment(value));
        } else {
            let start = Block { keyword, at, ..Block::default() };
            reader.blocks(&start, labels_of(&start.keyword, at)?, value, &[], &mut root.blocks)?;
        }
    }
    Ok(root)
}

/// The labels of `name`, if the language itself makes it a block. `path` has the keywords of the blocks around it.
fn language_block(path: &[&str], name: &str) -> Option<usize> {
    Some(match (path, name) {
        (["resource" | "data" | "ephemeral" | "module" | "removed"] | ["check", "data"], "lifecycle")
        | (["resource" | "removed"] | ["resource" | "removed", "provisioner"], "connection")
        | ([.., "lifecycle"] | ["output"], "precondition" | "postcondition")
        | (["resource", "lifecycle"], "action_trigger")
        | (["action"], "config")
        | ([_], "_")
        | ([.., "dynamic"], "content")
        | (["variable"], "validation")
        | (["check"], "assert")
        | (["terraform"], "required_providers" | "cloud" | "encryption")
        | (["terraform", "cloud" | "backend"], "workspaces")
        | (["terraform", "encryption"], "state" | "plan" | "remote_state_data_sources")
        | (["terraform", "encryption", "remote_state_data_sources"], "default")
        | (["terraform", "encryption", _, ..], "fallback") => 0,
        (["resource" | "removed"], "provisioner")
        | (["resource" | "data" | "ephemeral" | "provider" | "check", ..], "dynamic")
        | (["terraform"], "backend" | "provider_meta")
        | (["terraform", "encryption", "remote_state_data_sources"], "remote_state_data_source") => 1,
        (["check"], "data") | (["terraform", "encryption"], "key_provider" | "method") => 2,
        _ => return None,
    })
}

/// How the strings of the attribute `name` are read, and so how a program has to write them.
pub fn strings_of(path: &[&str], name: &str) -> Strings {
    match (path, name) {
        (["resource" | "data" | "ephemeral" | "action" | "import"] | ["check", "data"], "provider")
        | (["resource" | "data" | "ephemeral" | "module" | "output"] | ["check", "data"], "depends_on")
        | (["resource" | "data", "lifecycle"], "ignore_changes" | "replace_triggered_by")
        | (["resource", "lifecycle", "action_trigger"], "events" | "actions")
        | (["resource" | "removed", "provisioner"], "when" | "on_failure")
        | ([.., "dynamic"], "iterator")
        | (["module"], "providers")
        | (["moved" | "import" | "removed"], "from" | "to")
        | (["variable" | "output"], "type")
        | (["terraform"], "experiments" | "language")
        | (["terraform", "encryption", ..], "method") => Strings::Expression,
        (["variable"], "default") | (["variable" | "output"], "description" | "deprecated") => Strings::Literal,
        _ => Strings::Template,
    }
}

/// The lines of a `"//"` member. CDKTF keeps an object of its own there, which says nothing to a reader.
fn comment(value: &RawValue) -> Vec<String> {
    let texts = serde_json::from_str::<String>(value.get()).map(|text| vec![text]);
    let texts = texts.or_else(|_| serde_json::from_str(value.get())).unwrap_or_default();
    texts.iter().flat_map(|text| text.lines()).map(str::to_owned).collect()
}

struct Reader<'a> {
    file: &'a File,
    nesting: Nesting<'a>,
}

impl Reader<'_> {
    /// A raw value is a slice of the file's text, which says where it is.
    fn place(&self, value: &RawValue) -> Place {
        self.file.place_at(value.get().as_ptr().addr() - self.file.text.as_ptr().addr())
    }

    fn decode<'v, T: serde::Deserialize<'v>>(&self, value: &'v RawValue) -> Result<T, Fault> {
        serde_json::from_str(value.get()).map_err(|_| self.place(value).fault("this is not valid JSON"))
    }

    /// The items of an array. `null` has none, and anything else is its own one item.
    fn items<'v>(&self, value: &'v RawValue) -> Result<Vec<&'v RawValue>, Fault> {
        let items = if value.get().starts_with('[') { self.decode(value)? } else { vec![value] };
        Ok(items.into_iter().filter(|item| item.get() != "null").collect())
    }

    /// The members of an object, or of an array of objects. A name may come twice.
    fn members<'v>(&self, value: &'v RawValue) -> Result<Vec<(String, Place, &'v RawValue)>, Fault> {
        let mut members = Vec::new();
        for object in self.items(value)? {
            let found = serde_json::Deserializer::from_str(object.get()).deserialize_map(Members);
            for (key, value) in found.map_err(|_| self.place(object).fault("this must be a JSON object"))? {
                members.push((self.decode(key)?, self.place(key), value));
            }
        }
        Ok(members)
    }

    /// Adds the blocks in `value` to `found`. Each starts as `start`, and has `labels` more labels.
    fn blocks(
        &self,
        start: &Block,
        labels: usize,
        value: &RawValue,
        around: &[&Block],
        found: &mut Vec<Block>,
    ) -> Result<(), Fault> {
        if around.len() > MAX_DEPTH {
            return Err(start.at.fault(format!("blocks are nested more than {MAX_DEPTH} levels deep")));
        }
        if labels == 0 {
            for body in self.items(value)? {
                found.push(self.body(body, &[around, &[start]].concat())?);
            }
            return Ok(());
        }
        for (label, at, inner) in self.members(value)? {
            let start = Block { labels: [&start.labels[..], &[label]].concat(), at, ..start.clone() };
            self.blocks(&start, labels - 1, inner, around, found)?;
        }
        Ok(())
    }

    /// The last of `headers` with its content.
    fn body(&self, body: &RawValue, headers: &[&Block]) -> Result<Block, Fault> {
        let mut block = headers[headers.len() - 1].clone();
        let path: Vec<&str> = headers.iter().map(|header| header.keyword.as_str()).collect();
        for (name, at, value) in self.members(body)? {
            if name == "//" {
                block.comments.0.extend(comment(value));
            } else if let Some(labels) = language_block(&path, &name).or_else(|| self.schema_block(headers, &name)) {
                let start = Block { keyword: name, at, ..Block::default() };
                self.blocks(&start, labels, value, headers, &mut block.blocks)?;
            } else {
                let value = self.value(value, strings_of(&path, &name), 0)?;
                block.attributes.0.push(Field { key: Expr::text(name, at), value, comments: Comments::default() });
            }
        }
        let mut names = std::collections::HashSet::new();
        match block.attributes.iter().find(|field| !names.insert(field.name())) {
            Some(again) => Err(again.key.at.fault(format!("`{}` is given twice", again.name().unwrap_or_default()))),
            None => Ok(block),
        }
    }

    /// The labels of `name`, if the provider's schema makes it a block.
    fn schema_block(&self, headers: &[&Block], name: &str) -> Option<usize> {
        let (item, inner) = headers[usize::from(headers[0].keyword == "check")..].split_first()?;
        let (mut path, mut inner) = (Vec::new(), inner.iter());
        while let Some(header) = inner.next() {
            match header.keyword.as_str() {
                // Its `content` is the block that its label names.
                "dynamic" => path.push(inner.next().map(|_| header.label(0))?),
                "_" => {}
                keyword => path.push(keyword),
            }
        }
        path.push(name);
        let has_schema = matches!(item.keyword.as_str(), "resource" | "data" | "ephemeral" | "provider");
        has_schema.then(|| (self.nesting)(&item.keyword, item.label(0), &path))?
    }

    fn value(&self, value: &RawValue, strings: Strings, depth: usize) -> Result<Expr, Fault> {
        let (text, at) = (value.get(), self.place(value));
        if depth > MAX_DEPTH {
            return Err(at.fault(format!("this value is nested more than {MAX_DEPTH} levels deep")));
        }
        let kind = match text.as_bytes()[0] {
            b'"' => return string(self.decode(value)?, strings, at),
            b'[' => {
                let items = self.decode::<Vec<&RawValue>>(value)?.into_iter();
                let items = items.map(|item| self.value(item, strings, depth + 1));
                return Ok(ExprKind::List(items.collect::<Result<_, _>>()?).at(at));
            }
            b'{' => {
                let fields = self.members(value)?.into_iter().map(|(key, at, value)| {
                    // As in the native syntax, a key that is one name is not a reference.
                    let is_name = strings == Strings::Expression && !key.contains('.');
                    let key = string(key, if is_name { Strings::Literal } else { strings }, at)?;
                    Ok(Field { key, value: self.value(value, strings, depth + 1)?, comments: Comments::default() })
                });
                return Ok(ExprKind::Object(fields.collect::<Result<_, _>>()?).at(at));
            }
            b'n' => ExprKind::Null,
            b't' | b'f' => ExprKind::Bool(text == "true"),
            _ => ExprKind::Number(self.decode(value).map_err(|_| at.fault("this number is out of range"))?),
        };
        Ok(Expr { kind, at, source: Source::whole(text) })
    }
}

fn string(text: String, strings: Strings, at: Place) -> Result<Expr, Fault> {
    match strings {
        // Older releases of CDKTF wrap references in `${}`.
        Strings::Expression if !text.starts_with("${") => File::string(&text, at).whole_expression(),
        Strings::Expression | Strings::Template if looks_like_template(&text) => {
            File::string(&text, at).whole_template()
        }
        _ => Ok(Expr::text(text, at)),
    }
}

/// Reads an object's members in order, and leaves them unparsed.
struct Members;

impl<'v> Visitor<'v> for Members {
    type Value = Vec<(&'v RawValue, &'v RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'v>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}
