//! A sentence goes only to the property that it is about, in every style of page. Each sentence here is its own path.

use std::fmt::Write;

use cratewright::{Package, read};
use serde_json::{Map, Value, json};

use crate::{descriptions, merge};

/// Few enough that one resource has many blocks of one name, and many properties too.
const BLOCKS: &[&str] = &["rule", "filter", "config", "target"];
const ATTRIBUTES: &[&str] = &["name", "enabled", "size", "kind", "value", "zone"];

struct Block {
    path: Vec<&'static str>,
    attributes: Vec<&'static str>,
    blocks: Vec<Block>,
    /// The page has it, and the schema does not.
    is_beta: bool,
}

impl Block {
    fn random(random: &mut fastrand::Rng, path: Vec<&'static str>) -> Self {
        let attributes = ATTRIBUTES.iter().copied().filter(|_| random.bool()).collect();
        let names: Vec<_> = BLOCKS.iter().filter(|_| random.usize(..6) > 2 + path.len()).collect();
        let blocks = names.into_iter().map(|name| Self::random(random, [&path[..], &[name]].concat())).collect();
        Self { is_beta: !path.is_empty() && random.usize(..6) == 0, path, attributes, blocks }
    }

    fn schema(&self) -> Value {
        let attribute = |name: &&str| ((*name).to_owned(), json!({ "type": "string", "optional": true }));
        let block = |it: &Self| (it.name().to_owned(), json!({ "nesting_mode": "list", "block": it.schema() }));
        let blocks = self.blocks.iter().filter(|block| !block.is_beta).map(block);
        json!({ "attributes": Map::from_iter(self.attributes.iter().map(attribute)), "block_types": Map::from_iter(blocks) })
    }

    fn name(&self) -> &str {
        self.path.last().unwrap()
    }

    fn all(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.blocks.iter().flat_map(Self::all)).collect()
    }

    /// Each property's name and sentence, and its block if it is one.
    fn properties(&self) -> impl Iterator<Item = (&str, String, Option<&Self>)> {
        let all =
            self.attributes.iter().map(|name| (*name, None)).chain(self.blocks.iter().map(|it| (it.name(), Some(it))));
        all.map(|(name, block)| {
            (name, format!("It is pots_kiln.{} here.", [&self.path[..], &[name]].concat().join(".")), block)
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Style {
    /// As Google's generator writes them.
    Anchors,
    /// As `tfplugindocs` does.
    Paths,
    /// A block's entries are indented under its own.
    Indented,
    /// A sentence names each block, and nothing else does.
    Sentences,
    /// A heading does.
    Headings,
}

fn page(root: &Block, style: Style) -> String {
    fn entries(block: &Block, style: Style, page: &mut String) {
        for (name, sentence, inner) in block.properties() {
            let link = inner.map(|it| format!(" Structure is [documented below](#nested_{}).", it.path.join("_")));
            let indent = " ".repeat(4 * block.path.len());
            match style {
                Style::Anchors => {
                    writeln!(page, "* `{name}` -\n  (Optional)\n  {sentence}{}", link.unwrap_or_default())
                }
                Style::Paths => writeln!(page, "- `{name}` (List of String, Sensitive) {sentence}"),
                Style::Indented => writeln!(page, "{indent}* `{name}` - (Optional) {sentence}\n"),
                Style::Sentences | Style::Headings => writeln!(page, "* `{name}` - (Optional) {sentence}\n"),
            }
            .unwrap();
            inner.filter(|_| style == Style::Indented).into_iter().for_each(|inner| entries(inner, style, page));
        }
    }
    let mut page =
        format!("# pots_kiln\n\n## {}\n\n", if style == Style::Paths { "Schema" } else { "Argument Reference" });
    entries(root, style, &mut page);
    for block in root.all().into_iter().skip(1).filter(|_| style != Style::Indented) {
        let (name, path) = (block.name(), &block.path);
        page += &match style {
            // With no blank line, Markdown takes this for more of the entry above.
            Style::Anchors => format!("<a name=\"nested_{}\"></a>The `{name}` block supports:\n\n", path.join("_")),
            Style::Paths => format!("\n### Nested Schema for `{}`\n\nOptional:\n\n", path.join(".")),
            Style::Sentences => format!("---\n\nA `{name}` block supports the following:\n\n"),
            _ => {
                format!("### {} Configuration Block\n\nThe following arguments are supported:\n\n", name.to_uppercase())
            }
        };
        entries(block, style, &mut page);
    }
    page
}

fn package(root: &Block) -> Package {
    let provider =
        json!({ "provider": { "block": {} }, "resource_schemas": { "pots_kiln": { "block": root.schema() } } });
    read::parse("pots.json", &json!({ "provider_schemas": { "acme/pots": provider } }).to_string()).unwrap().package
}

#[test]
fn no_sentence_goes_to_another_property() {
    for style in [Style::Anchors, Style::Paths, Style::Indented, Style::Sentences, Style::Headings] {
        let (mut all, mut found) = (0, 0);
        for seed in 0..200 {
            let root = Block::random(&mut fastrand::Rng::with_seed(seed), Vec::new());
            let (mut package, page) = (package(&root), page(&root, style));
            assert_eq!(merge(&mut package, "r/kiln.md", &page), Ok(Vec::new()));
            for (path, text) in descriptions(&package) {
                let is_right = text.starts_with(&format!("It is {path} here.")) && text.matches("It is").count() == 1;
                assert!(is_right || text.is_empty(), "{style:?}, seed {seed}: {path} has {text:?}\n{page}");
                (all, found) = (all + 1, found + usize::from(is_right));
            }
        }
        // Where only a name introduces a list, some blocks cannot be told from their namesakes.
        let least = if matches!(style, Style::Sentences | Style::Headings) { all * 3 / 4 } else { all };
        assert!(found >= least, "{style:?}: {found} of {all}");
    }
}
