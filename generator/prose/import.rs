//! Import instructions: Terraform's, and Pulumi's, which are a line-by-line rewrite of them.

use super::tree::{Block, Inline};

pub(super) fn is_heading(block: &Block) -> bool {
    let is_import = |text: &str| text.starts_with("Import") && !text.starts_with("Important");
    matches!(block, Block::Heading(_, text) if matches!(text.first(), Some(Inline::Text(text)) if is_import(text)))
}

/// The first id that a description imports a resource of that Terraform type by, in a command or an `import` block.
pub fn id<'d>(description: &'d str, type_name: &str) -> Option<&'d str> {
    let (_, section) = description.split_once("# Import")?;
    let address = format!("{type_name}.");
    let in_command = |line: &'d str| {
        let line = line.trim_start_matches(['$', '%', ' ']);
        let rest = line.strip_prefix("terraform import ").or_else(|| line.strip_prefix("tofu import "))?;
        Some(rest.trim_start().strip_prefix(&address)?.split_once(' ')?.1)
    };
    let in_block = |block: &'d str| {
        let block = block.split("\n}").next().filter(|block| block.contains(&address))?;
        block.lines().find_map(|line| line.trim_start().strip_prefix("id ")?.trim_start().strip_prefix('='))
    };
    let id = section.lines().find_map(in_command).or_else(|| section.split("\nimport {").skip(1).find_map(in_block))?;
    let unquoted = ['"', '\''].into_iter().find_map(|quote| id.trim().strip_prefix(quote)?.strip_suffix(quote));
    Some(unquoted.unwrap_or(id.trim()))
}

/// Keeps the explanation and the valid commands, the latter gathered into as few blocks as they allow.
pub(super) fn tidy(blocks: &mut Vec<Block>) {
    let Some(start) = blocks.iter().position(is_heading) else { return };
    for mut block in blocks.split_off(start + 1) {
        if is_debris(&block) {
            continue;
        }
        if let Block::Code { text, .. } = &mut block
            && text.trim_start().starts_with("$ ")
        {
            *text = text.trim_start().to_owned();
        }
        match (blocks.last_mut(), block) {
            (Some(Block::Code { text: commands, .. }), Block::Code { text, .. })
                if commands.starts_with("$ ") && text.starts_with("$ ") =>
            {
                commands.push_str(&text);
            }
            (Some(Block::Paragraph(first)), Block::Paragraph(second)) if is_one_sentence(first, &second) => {
                Inline::push_text(first, " ");
                Inline::extend(first, second);
            }
            (_, block) => blocks.push(block),
        }
    }
}

/// The remains of Terraform's `import` block, and prose that was taken for a command.
fn is_debris(block: &Block) -> bool {
    match block {
        Block::Code { text, .. } => text.contains("pulumi import") && (text.contains("](http") || text.contains("`")),
        Block::Paragraph(text) => {
            let text = Inline::plain(text);
            ["tf", "terraform", "hcl", "}", "!/bin/bash"].contains(&text.as_str())
                || ["id = ", "to = ", "In Terraform v1."].iter().any(|start| text.starts_with(start))
                || text.contains("import block (Terraform v1.5.0")
                || text.ends_with("import {")
        }
        _ => false,
    }
}

/// Whether a blank line was put in the middle of a sentence.
fn is_one_sentence(first: &[Inline], second: &[Inline]) -> bool {
    matches!(first.last(), Some(Inline::Text(text)) if text.ends_with(|c: char| c.is_alphanumeric() || c == ','))
        && matches!(second.first(), Some(Inline::Text(text)) if text.starts_with(char::is_lowercase))
}
