//! The property paths in a resource's options, such as `rules[0].port`.
//!
//! The engine knows wire names only, and ignores a path that leads nowhere. So each path is checked against the
//! resource's properties, and Rust names in it are replaced by wire names.

use super::shape::{Holds, Shape};
use super::spec::Kind;
use crate::options::Options;
use crate::{Error, Result};

/// One step of a path.
#[derive(Clone, PartialEq)]
enum Step {
    /// A property, or a map's key.
    Key(String),
    /// A list's item.
    Index(i64),
    /// Every property, key or item.
    Wildcard,
}

/// What an option sends for one of its paths.
type Respell = fn(fn() -> Shape, &str) -> Result<Vec<String>>;

/// Rewrites the paths in `options` with wire names. It fails if one of them names no property.
pub(super) fn resolve(options: &mut Options, kind: Kind, shape: fn() -> Shape, unlisted: &[String]) -> Result<()> {
    let Options { ignore_changes, replace_on_changes, hide_diffs, additional_secret_outputs, .. } = options;
    let checked =
        translate(shape, unlisted, [ignore_changes, replace_on_changes, hide_diffs], additional_secret_outputs);
    // A component may hand an option on to its children, which have other properties.
    if kind == Kind::Component { Ok(()) } else { checked }
}

/// Rewrites with wire names the paths of `ignore_changes`, `replace_on_changes` and `hide_diffs`, and those of
/// `additional_secret_outputs`. A path that names no property stays as it is, and the first of them is the error.
/// `unlisted` are further top-level properties, of which nothing is known.
pub(crate) fn translate(
    shape: fn() -> Shape,
    unlisted: &[String],
    lists: [&mut Vec<String>; 3],
    secrets: &mut Vec<String>,
) -> Result<()> {
    let mut checked = Ok(());
    let mut rewrite = |option: &str, paths: &mut Vec<String>, respell: Respell| {
        for path in std::mem::take(paths) {
            paths.extend(respell(shape, &path).unwrap_or_else(|error| {
                if !unlisted.iter().any(|name| path.split(['.', '[']).next() == Some(name)) {
                    checked = checked.clone().and(Err(error.context(format_args!("option `{option}`, path `{path}`"))));
                }
                vec![path]
            }));
        }
    };
    for (option, paths) in ["ignore_changes", "replace_on_changes", "hide_diffs"].into_iter().zip(lists) {
        rewrite(option, paths, wire_paths);
    }
    rewrite("additional_secret_outputs", secrets, outermost_properties);
    checked
}

/// The path in wire names. It is several if a wildcard or a union leads to properties that share a Rust name.
fn wire_paths(shape: fn() -> Shape, path: &str) -> Result<Vec<String>> {
    let written = parse(path)?;
    let found = follow(&[&Holds::Object(shape)], &written)?;
    Ok(found.iter().map(|steps| if *steps == written { path.to_owned() } else { spell(steps) }).collect())
}

/// The top-level properties that a path leads into. The engine marks no smaller part of an output as secret.
fn outermost_properties(shape: fn() -> Shape, path: &str) -> Result<Vec<String>> {
    // No schema lists `id`, and the engine itself explains that it cannot be secret.
    if path == "id" {
        return Ok(vec![path.to_owned()]);
    }
    let mut names = Vec::new();
    for steps in follow(&[&Holds::Object(shape)], &parse(path)?)? {
        match &steps[0] {
            Step::Key(name) => names.push(name.clone()),
            _ => {
                let reached = shape().iter().filter(|(.., holds)| follow(&[holds], &steps[1..]).is_ok());
                names.extend(reached.map(|(wire, ..)| (*wire).to_owned()));
            }
        }
    }
    Ok(names)
}

/// Every spelling in wire names that `steps` has within a value of one of these types.
fn follow(types: &[&Holds], steps: &[Step]) -> Result<Vec<Vec<Step>>> {
    let Some((step, rest)) = steps.split_first() else { return Ok(vec![Vec::new()]) };
    let types: Vec<_> = types.iter().flat_map(|holds| holds.alternatives()).collect();
    let (mut found, mut failure) = (Vec::new(), None);
    for (first, inner) in take(&types, step) {
        match follow(&inner, rest) {
            Ok(tails) => found.extend(tails.into_iter().map(|tail| [vec![first.clone()], tail].concat())),
            Err(error) => failure = Some(error),
        }
    }
    if found.is_empty() { Err(failure.unwrap_or_else(|| dead_end(&types, step))) } else { Ok(found) }
}

/// Where one step leads: each wire spelling that it has, with the types that are found there.
fn take<'a>(types: &[&'a Holds], step: &Step) -> Vec<(Step, Vec<&'a Holds>)> {
    let mut ways: Vec<(Step, Vec<&Holds>)> = Vec::new();
    let mut add = |step: Step, holds: &'a Holds| match ways.iter_mut().find(|(known, _)| *known == step) {
        Some((_, types)) if types.iter().any(|known| std::ptr::eq(*known, holds)) => {}
        Some((_, types)) => types.push(holds),
        None => ways.push((step, vec![holds])),
    };
    for holds in types {
        match (holds, step) {
            (Holds::Anything, _) => add(step.clone(), holds),
            (Holds::List(inner), Step::Index(_) | Step::Wildcard) => add(step.clone(), inner),
            (Holds::Map(inner), Step::Key(_) | Step::Wildcard) => add(step.clone(), inner),
            (Holds::Object(shape), Step::Wildcard) => shape().iter().for_each(|(.., inner)| add(Step::Wildcard, inner)),
            (Holds::Object(shape), Step::Key(name)) => {
                // One property's wire name may be another's Rust name. It then means what it means to the engine.
                let is_wire = shape().iter().any(|(wire, ..)| wire == name);
                for (wire, rust, inner) in shape() {
                    let is_meant = if is_wire { wire == name } else { bare(rust) == bare(name) };
                    if is_meant {
                        add(Step::Key((*wire).to_owned()), inner);
                    }
                }
            }
            _ => {}
        }
    }
    ways
}

/// A Rust name without the `r#` or the trailing `_` that a keyword or a reserved name gets.
fn bare(name: &str) -> &str {
    name.trim_start_matches("r#").trim_end_matches('_')
}

/// Why a step leads nowhere from a value of these types.
fn dead_end(types: &[&Holds], step: &Step) -> Error {
    let shapes = types.iter().filter_map(|holds| if let Holds::Object(shape) = holds { Some(shape()) } else { None });
    let names = shapes.flatten().flat_map(|(wire, rust, _)| [bare(rust), wire]);
    let Step::Key(name) = step else {
        return Error::new(format_args!(
            "`{}` follows a property that is not a list",
            spell(std::slice::from_ref(step))
        ));
    };
    if types.iter().any(|holds| matches!(holds, Holds::List(_))) {
        return Error::new(format_args!("`{name}` follows a list: put `[*]`, or an index such as `[0]`, before it"));
    }
    match names.min_by_key(|known| edit_distance(known, name)) {
        Some(nearest) => Error::new(format_args!("there is no property `{name}`; the nearest is `{nearest}`")),
        None => Error::new(format_args!("`{name}` follows a value that has no properties")),
    }
}

/// How many bytes must be added, removed or changed to make one text of the other. A crate for this would add to every
/// program's first build.
fn edit_distance(one: &str, other: &str) -> usize {
    let mut row: Vec<_> = (0..=other.len()).collect();
    for (done, byte) in one.bytes().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], done + 1);
        for (at, other_byte) in other.bytes().enumerate() {
            let best = (diagonal + usize::from(byte != other_byte)).min(row[at] + 1).min(row[at + 1] + 1);
            diagonal = std::mem::replace(&mut row[at + 1], best);
        }
    }
    row[other.len()]
}

/// Reads a path as the engine does: `a.b`, `a[0]`, `a["b.c"]`, `a[*]` and `a.*`.
fn parse(path: &str) -> Result<Vec<Step>> {
    if path.is_empty() || path.starts_with('.') || path.ends_with('.') {
        return Err(Error::new("a path starts and ends with a name or an index"));
    }
    let key = |name: String| if name == "*" { Step::Wildcard } else { Step::Key(name) };
    let (mut steps, mut rest) = (Vec::new(), path);
    while !rest.is_empty() {
        if let Some(quoted) = rest.strip_prefix("[\"") {
            let end = quoted.match_indices('"').map(|(at, _)| at).find(|&at| !quoted[..at].ends_with('\\'));
            let end = end.filter(|&end| quoted[end..].starts_with("\"]"));
            let end = end.ok_or_else(|| Error::new("`[\"` is not closed by `\"]`"))?;
            steps.push(key(quoted[..end].replace("\\\"", "\"")));
            rest = &quoted[end + 2..];
        } else if let Some(bracketed) = rest.strip_prefix('[') {
            let (index, after) = bracketed.split_once(']').ok_or_else(|| Error::new("`[` is not closed"))?;
            let step = if index == "*" { Ok(Step::Wildcard) } else { index.parse().map(Step::Index) };
            steps.push(step.map_err(|_| Error::new(format_args!("a key needs quotes: `[\"{index}\"]`")))?);
            rest = after;
        } else {
            let (name, after) = rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len()));
            steps.push(key(name.to_owned()));
            rest = after;
        }
        rest = rest.trim_start_matches('.');
    }
    Ok(steps)
}

fn spell(steps: &[Step]) -> String {
    let mut path = String::new();
    for step in steps {
        path += &match step {
            Step::Key(key) if key.is_empty() || key.contains(['.', '[', ']', '"']) => {
                format!("[\"{}\"]", key.replace('"', "\\\""))
            }
            Step::Key(key) if path.is_empty() => key.clone(),
            Step::Key(key) => format!(".{key}"),
            Step::Index(index) => format!("[{index}]"),
            Step::Wildcard => "[*]".to_owned(),
        };
    }
    path
}
