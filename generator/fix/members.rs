//! Edits to the uses of setters, helpers, getters, fields and variants, and to property paths.
//!
//! That a change is certain does not make each of its edits so: a value may be absent, or a property may be set twice.
//! Where the tokens do not rule that out, the use stays as it is, and goes on failing until a person looks at it.

use std::collections::HashMap;
use std::ops::Range;

use proc_macro2::Delimiter::{Brace, Bracket};

use super::chain::{self, Chain};
use super::file::Edit;
use super::{Site, last_name};
use crate::diff::{Role, Shape};
use crate::model::Engine;
use crate::plan::{Object, Plan, names};
use crate::usage::File;
use crate::usage::tokens::Token;

/// What an edit has to know beyond its own file.
pub struct Surroundings<'s> {
    pub files: &'s [&'s File],
    /// The new crate.
    pub plan: &'s Plan<'s>,
}

impl Surroundings<'_> {
    /// The edits for one use, if they are certain.
    pub fn edits(&self, site: &Site<'_>) -> Option<Vec<Edit>> {
        let (file, at) = (self.files[site.file], site.at);
        if file.token(at) == Some(&Token::Literal) {
            return property_path(file, site).map(|edit| vec![edit]);
        }
        if self.may_serve_another_type(site) {
            return None;
        }
        let mut edits = match site.repair.role {
            Role::Setter | Role::Helper => self.setting(site)?,
            Role::Getter => self.getter(site)?,
            Role::Field => field(file, site)?,
            Role::Variant | Role::Item => (site.shape == Shape::Same).then(Vec::new)?,
        };
        if site.is_renamed() && !is_shorthand(file, site) {
            edits.push(file.replace(at..at + 1, site.new_name()));
        }
        Some(edits).filter(|edits| !edits.is_empty())
    }

    /// A name in a macro's definition, or one that is handed to a macro, may be used on several types.
    fn may_serve_another_type(&self, site: &Site<'_>) -> bool {
        let (file, name) = (self.files[site.file], self.files[site.file].word(site.at));
        let is_defined = file.ancestors(site.at).any(|open| file.word(open.wrapping_sub(3)) == "macro_rules");
        let is_handed = file.is_given_to_macro(site.at);
        let has_name = |object: &&Object<'_>| {
            object.fields.iter().any(|field| chain::sets(name, field.name.trim_start_matches("r#")))
        };
        let is_own = |object: &Object<'_>| {
            let owner = site.repair.to.rsplit("::").nth(1);
            [&object.args, &object.output, &object.projection]
                .into_iter()
                .flatten()
                .any(|path| Some(&*path.name) == owner)
        };
        (is_defined || is_handed)
            && !Chain::around(file, site.at).is_some_and(|chain| chain.is_fresh())
            && self.plan.objects.iter().filter(has_name).any(|object| !is_own(object))
    }

    /// What a setter or a helper needs besides its new name.
    fn setting(&self, site: &Site<'_>) -> Option<Vec<Edit>> {
        let (file, repair) = (self.files[site.file], site.repair);
        if repair.was_there && self.may_set_successor(site) {
            return None;
        }
        if site.shape == Shape::Same {
            return Some(Vec::new());
        }
        let argument = chain::arguments(file, site.at).filter(|argument| !argument.is_empty())?;
        if repair.role == Role::Helper {
            // A second `with_x` adds to the first one's object, and a second `add_x` makes another.
            let chain = Chain::around(file, site.at)?;
            let is_alone = chain.is_fresh() && chain.settings_of(setter_of(site, &repair.path)) == 1;
            return (is_alone && (site.shape == Shape::ToOne || chain::is_present(file, argument))).then(Vec::new);
        }
        if site.shape == Shape::ToOne {
            return only_item(file, argument);
        }
        // A required input was never absent. If its name stays, only an error shows that it is no list yet.
        let last = argument.end - 1 - usize::from(file.is(argument.end - 1, ','));
        let is_list = file.group(argument.start, Bracket).is_some();
        let was_required = !repair.optional[0] && (site.is_renamed() || (site.fails && !is_list));
        (was_required || chain::is_present(file, argument.clone()))
            .then(|| vec![file.insert(file.bytes(argument.start).start, "["), file.insert(file.bytes(last).end, "]")])
    }

    /// Whether the same arguments may have the successor set too, so that one value would replace the other.
    fn may_set_successor(&self, site: &Site<'_>) -> bool {
        let successor = setter_of(site, &site.repair.to);
        let Some(own) = Chain::around(self.files[site.file], site.at) else { return true };
        let meets = |file: &File| {
            let calls = file.all().filter(|&at| chain::sets(file.word(at), successor));
            let mut settings = calls.filter(|&at| chain::arguments(file, at).is_some_and(|given| !given.is_empty()));
            settings.any(|at| !own.is_fresh() || !Chain::around(file, at).is_some_and(|other| other.is_fresh()))
        };
        own.settings_of(successor) > 0 || self.files.iter().copied().any(meets)
    }

    /// What a getter needs besides its new name: the step to the only item, or the loss of that step.
    fn getter(&self, site: &Site<'_>) -> Option<Vec<Edit>> {
        let (file, repair) = (self.files[site.file], site.repair);
        if site.shape == Shape::Same {
            return Some(Vec::new());
        }
        let close = chain::arguments(file, site.at)?.end;
        let step = chain::arguments(file, close + 2).filter(|given| match file.word(close + 2) {
            "at" => given.len() == 1 && file.spelling(given.start) == "0",
            name => given.is_empty() && ["first", "one"].contains(&name),
        });
        let added = match (site.shape, self.plan.package.engine, &step) {
            (Shape::ToOne, _, _) => {
                let bytes = file.bytes(close).end..file.bytes(step?.end).end;
                return (!file.text[bytes.clone()].contains('/')).then(|| vec![Edit { bytes, text: String::new() }]);
            }
            (_, _, Some(_)) => return None,
            (_, Engine::Terraform, None) => ".one()",
            // `at` fails on a list that is there and empty, where the old getter gave nothing.
            (_, Engine::Pulumi, None) if repair.optional == [true, false] => return None,
            (_, Engine::Pulumi, None) => ".at(0)",
        };
        Some(vec![file.insert(file.bytes(close).end, added)])
    }
}

/// Where a getter is handed straight to a setter and both change in the same way, they need only their new names.
pub fn pass_along(files: &[&File], sites: &mut [Site<'_>]) {
    let getters = sites.iter().enumerate().filter(|(_, site)| site.repair.role == Role::Getter);
    let getters: HashMap<_, _> = getters.map(|(index, site)| ((site.file, site.at), index)).collect();
    for setter in 0..sites.len() {
        let Site { file, at, repair, .. } = sites[setter];
        let end = chain::arguments(files[file], at).filter(|_| repair.role == Role::Setter).map(|given| given.end);
        let name = end.map(|end| end - 3 - usize::from(files[file].is(end - 1, ',')));
        if let Some(&getter) = name.and_then(|name| getters.get(&(file, name)))
            && sites[getter].shape == repair.shape
        {
            (sites[setter].shape, sites[getter].shape) = (Shape::Same, Shape::Same);
        }
    }
}

/// The setter that goes with the setter or helper at `path`.
fn setter_of<'p>(site: &Site<'_>, path: &'p str) -> &'p str {
    let name = last_name(path).trim_start_matches("r#");
    if site.repair.role == Role::Helper { name.split_once('_').map_or(name, |(_, setter)| setter) } else { name }
}

/// The edits that leave `x` of `[x]`, `&[x]`, `vec![x]` or `list![x]`.
fn only_item(file: &File, argument: Range<usize>) -> Option<Vec<Edit>> {
    let close = argument.end - 1 - usize::from(file.is(argument.end - 1, ','));
    let open = file.opening(close)?;
    let items = file.group(open, Bracket).filter(|items| !items.is_empty())?;
    let is_macro = file.is(open - 1, '!') && ["list", "vec"].contains(&file.word(open - 2));
    let start = if is_macro { file.path_start(open - 2) } else { open };
    let is_one =
        file.find(items.clone(), ',').all(|comma| comma + 1 == close) && file.find(items, ';').next().is_none();
    // Two commas would meet.
    let end = if file.is(close - 1, ',') { argument.end } else { close + 1 };
    (is_one && start == argument.start + usize::from(file.is(argument.start, '&')))
        .then(|| vec![file.replace(argument.start..open + 1, ""), file.replace(close..end, "")])
}

/// Whether it is the `size` of the pattern `Disk { size, .. }`, which names a variable too.
fn is_shorthand(file: &File, site: &Site<'_>) -> bool {
    let is_in_struct = |open: usize| file.group(open, Brace).is_some() && !file.word(open.wrapping_sub(1)).is_empty();
    site.repair.role == Role::Field
        && file.parent(site.at).is_some_and(is_in_struct)
        && !file.is(site.at - 1, '.')
        && !file.is(site.at + 1, ':')
}

/// What a field needs besides its new name.
fn field(file: &File, site: &Site<'_>) -> Option<Vec<Edit>> {
    let at = site.at;
    if site.shape == Shape::Same {
        let start =
            (0..=at).rev().take_while(|&word| word == at || ["mut", "ref"].contains(&file.word(word))).last()?;
        let label =
            is_shorthand(file, site).then(|| file.insert(file.bytes(start).start, format!("{}: ", site.new_name())));
        return Some(Vec::from_iter(label));
    }
    if !file.is(at.wrapping_sub(1), '.') || site.repair.optional != [false, false] {
        return None;
    }
    match (site.shape, file.group(at + 1, Bracket)) {
        (Shape::ToOne, Some(index)) if index.len() == 1 && file.spelling(index.start) == "0" => {
            Some(vec![file.replace(at + 1..index.end + 1, "")])
        }
        (Shape::ToList, None) => Some(vec![file.insert(file.bytes(at).end, "[0]")]),
        _ => None,
    }
}

/// The edit to a path in an option, such as `"rules[0].portRange"`, in the spelling that it has.
fn property_path(file: &File, site: &Site<'_>) -> Option<Edit> {
    let (text, [old, new]) = (file.spelling(site.at), site.repair.wires.as_ref()?);
    let spellings = [(old.clone(), new.clone()), (names::snake(old), names::snake(new))];
    let path_start = text.find('"')? + 1;
    let mut found =
        spellings.iter().flat_map(|(old, new)| text.match_indices(old).map(move |(at, old)| (at..at + old.len(), new)));
    let is_step = |(bytes, _): &(Range<usize>, _)| {
        (bytes.start == path_start || text[..bytes.start].ends_with('.'))
            && text[bytes.end..].starts_with(['.', '[', '"'])
    };
    let (mut bytes, new) = found.find(is_step)?;
    // The name is at two depths, and the report does not say at which it changed.
    if found.filter(is_step).any(|(other, _)| other != bytes) {
        return None;
    }
    let (rest, mut new) = (&text[bytes.end..], new.clone());
    match site.shape {
        Shape::ToList if rest.starts_with('.') => new += "[0]",
        Shape::ToOne if rest.starts_with("[0]") || rest.starts_with("[*]") => bytes.end += 3,
        Shape::ToList | Shape::ToOne if rest.starts_with('[') => return None,
        _ => {}
    }
    let start = file.bytes(site.at).start;
    (text[bytes.clone()] != new).then(|| Edit { bytes: start + bytes.start..start + bytes.end, text: new })
}
