//! Override files, whose blocks change those of the other files.

use super::Block;
use crate::program::syntax::tree::{Fault, Field};

/// Merges a block of an override file into the module's `blocks`.
pub fn apply(block: Block, blocks: &mut Vec<Block>) -> Result<(), Fault> {
    let nothing = |name: &str| format!("there is no `{name}` in the other files to override");
    match block.keyword.as_str() {
        "locals" => {
            for local in block.attributes.0 {
                let name = local.name().unwrap_or_default();
                let defines = |base: &&mut Block| base.keyword == "locals" && base.attributes.get(name).is_some();
                let missing = || local.key.at.fault(nothing(&format!("local.{name}")));
                set(blocks.iter_mut().find(defines).ok_or_else(missing)?, local);
            }
        }
        "terraform" => {
            for base in blocks.iter_mut().filter(|base| base.keyword == "terraform") {
                yield_settings(base, &block);
            }
            blocks.push(block);
        }
        "check" | "import" | "moved" | "removed" => {
            return Err(block.at.fault(format!("an override file cannot hold a `{}` block", block.keyword)));
        }
        _ => {
            let header = block.header();
            match blocks.iter_mut().find(|base| base.labels == block.labels && base.header() == header) {
                Some(base) => merge(base, block),
                // A provider has a default configuration even if no block gives one.
                None if block.keyword == "provider" && block.attributes.get("alias").is_none() => blocks.push(block),
                None => return Err(block.at.fault(nothing(&header))),
            }
        }
    }
    Ok(())
}

/// Removes from a `terraform` block what `new` sets. Providers are overridden one by one.
fn yield_settings(base: &mut Block, new: &Block) {
    let remove = |base: &mut Block, new: &Block| {
        base.attributes.0.retain(|field| field.name().and_then(|name| new.attributes.get(name)).is_none());
    };
    remove(base, new);
    for setting in &new.blocks {
        match setting.keyword.as_str() {
            "backend" | "cloud" => base.blocks.retain(|old| !matches!(old.keyword.as_str(), "backend" | "cloud")),
            "required_providers" => {
                let lists = base.blocks.iter_mut().filter(|old| old.keyword == setting.keyword);
                lists.for_each(|old| remove(old, setting));
            }
            "provider_meta" => base.blocks.retain(|old| old.header() != setting.header()),
            _ => {}
        }
    }
}

/// An attribute replaces the one of its name, and nested blocks replace all of their kind. `lifecycle` is merged too.
fn merge(base: &mut Block, new: Block) {
    let is_replaced = |name: &str| name != "lifecycle" && new.blocks.iter().any(|block| block.property() == name);
    base.blocks.retain(|old| !is_replaced(old.property()) && new.attributes.get(old.property()).is_none());
    base.attributes.0.retain(|old| !old.name().is_some_and(is_replaced));
    new.attributes.0.into_iter().for_each(|field| set(base, field));
    for block in new.blocks {
        match base.blocks.iter_mut().find(|old| old.keyword == "lifecycle" && block.keyword == "lifecycle") {
            Some(lifecycle) => merge(lifecycle, block),
            None => base.blocks.push(block),
        }
    }
    base.comments.0.extend(new.comments.0);
    base.closing.0.extend(new.closing.0);
}

fn set(block: &mut Block, field: Field) {
    match block.attributes.0.iter_mut().find(|old| old.name() == field.name()) {
        Some(old) => {
            old.value = field.value;
            old.comments.0.extend(field.comments.0);
        }
        None => block.attributes.0.push(field),
    }
}
