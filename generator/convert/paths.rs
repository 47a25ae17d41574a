//! Relative paths that lead out of a Terraform configuration's folder, and so elsewhere from the new project.

use std::path::Path;

use crate::Result;
use crate::generate::relative;
use crate::program::syntax::hcl::Configuration;
use crate::program::syntax::tree::{Expr, ExprKind, Fault};

/// Text that starts a path out of the configuration's folder, as in `"../x"` or `"${path.module}/../x"`.
pub struct OutsidePath<'c> {
    pub text: &'c Expr,
    /// Only the engine reads it. As a resource's argument it is in the state, and to change it could replace that.
    may_change: bool,
}

/// Whether a path begins by leaving the folder that it starts from.
pub fn leads_out(path: &str) -> bool {
    path.trim_start_matches("./").starts_with("../")
}

/// In the order of their lines and columns, so that editing from the last keeps the places of the rest.
pub fn outside_paths<'c>(configuration: &'c Configuration) -> Vec<OutsidePath<'c>> {
    let start_of = |path: &'c Expr| match &path.kind {
        ExprKind::Template(parts) => match &parts[..] {
            [folder, rest, ..] if matches!(&folder.traversal().0.kind, ExprKind::Variable(it) if it == "path") => {
                rest.as_text().filter(|text| text.strip_prefix('/').is_some_and(leads_out)).map(|_| rest)
            }
            _ => parts.first().filter(|first| first.as_text().is_some_and(leads_out)),
        },
        _ => path.as_text().filter(|text| leads_out(text)).map(|_| path),
    };
    let (mut paths, mut read_by_engine) = (Vec::new(), Vec::new());
    for block in &configuration.blocks {
        read_by_engine.extend(block.attributes.get("source").filter(|_| block.keyword == "module"));
        block.walk(&mut |expr, _| match &expr.kind {
            ExprKind::Call { name, arguments, .. } if name.starts_with("file") || name == "templatefile" => {
                read_by_engine.extend(arguments.first());
            }
            _ => {
                let is_new = |text: &&Expr| !paths.iter().any(|it: &OutsidePath| std::ptr::eq(it.text, *text));
                if let Some(text) = start_of(expr).filter(is_new) {
                    paths.push(OutsidePath {
                        text,
                        may_change: read_by_engine.iter().any(|it| std::ptr::eq(*it, expr)),
                    });
                }
            }
        });
    }
    paths.sort_by_key(|path| (path.text.at.line, path.text.at.column));
    paths
}

impl OutsidePath<'_> {
    /// Edits the `file` that it is in, so that it leads from `out` where it led from `dir`; or else gives a warning.
    pub fn redirect(&self, file: Option<&mut String>, dir: &Path, out: &Path) -> Result<Option<Fault>> {
        let (at, written) = (self.text.at, self.text.as_text().unwrap_or_default());
        let path = written.trim_start_matches('/').trim_start_matches("./");
        let rest = path.trim_start_matches("../");
        let way = relative(&dir.join(&path[..path.len() - rest.len()]), out)?;
        let moved =
            format!("{}{}/{rest}", &written[..written.len() - path.len()], if way.is_empty() { "." } else { &way });
        if moved == written || !dir.join(path).exists() && !self.may_change {
            return Ok(None);
        }
        if let Some(file) = file.filter(|_| self.may_change) {
            let line: usize = file.split_inclusive('\n').take(at.line - 1).map(str::len).sum();
            let start = line + file[line..].chars().take(at.column - 1).map(char::len_utf8).sum::<usize>();
            if let Some(found) = file[start..].lines().next().and_then(|line| line.find(written)) {
                file.replace_range(start + found..start + found + written.len(), &moved);
                return Ok(None);
            }
        }
        Ok(Some(
            at.fault(format!("`{path}` leads elsewhere from the new project; an `--out` beside this folder keeps it")),
        ))
    }
}
