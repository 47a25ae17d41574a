//! Finds the property that each entry of a page is about. Where that is in doubt, the entry goes to none.
//!
//! A page introduces a nested block by its name alone, and one resource can have many blocks of one name. They are told
//! apart by the page's own links, by the blocks that it says they are in, and by which properties each has.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry::{Occupied, Vacant};

use foldhash::HashMap;

use super::entry::Entry;
use super::lists::{Block, List, Subject};
use super::page::Links;
use crate::model::{Package, Property, Shape, Type};

/// A description for a property that has none.
pub struct Sentence {
    /// The token of the nested type that has the property, unless the item itself has it.
    pub object: Option<String>,
    pub property: String,
    pub text: String,
}

pub fn sentences(package: &Package, token: &str, lists: &[List<'_>], links: &Links) -> Vec<Sentence> {
    let mut item = Objects::of(package, token);
    let lists = item.with_subjects(lists);
    for list in lists.iter().filter(|list| list.block.is_none()) {
        item.describe(0, &list.entries);
    }
    let mut by_name: HashMap<_, Vec<_>> = HashMap::default();
    for list in &lists {
        let names = list.block.iter().flat_map(|block| &block.names).filter_map(|name| segments(name).next_back());
        names.for_each(|name| by_name.entry(name).or_default().push(list));
    }
    // Outer blocks come first, so that the entry of each block is known before its list is looked for. Those that have
    // no entry come last, since a list is more likely for a namesake that has one.
    let mut pending: Vec<_> = (1..item.objects.len()).collect();
    for is_last in [false, true] {
        pending.retain(|&index| {
            let (name, entry) = (item.objects[index].name(), item.entry_of(&item.objects[index]));
            if !is_last && entry.is_none() {
                return true;
            }
            // "`link1` - A `link` block" says which list is meant, unless that is a sentence about another block.
            let alias = entry
                .and_then(Entry::block_name)
                .filter(|it| !item.namesakes.contains_key(it) || !by_name.contains_key(name));
            let alias = alias.filter(|alias| *alias != name && by_name.contains_key(alias));
            let Some(lists) = by_name.get(alias.unwrap_or(name)) else { return false };
            for is_attributes in [false, true] {
                let mut lists: Vec<_> = lists.iter().copied().filter(|it| it.is_attributes == is_attributes).collect();
                let object = &item.objects[index];
                match alias {
                    Some(_) => lists.retain(|list| 2 * object.hits(&list.entries) > list.entries.len()),
                    None => item.keep_those_for(object, &mut lists),
                }
                item.describe(index, &sure_entries(object, lists));
            }
            false
        });
    }
    item.sentences(links)
}

/// The entries of the list that fits a block best, and of any other that adds to it without overlapping.
fn sure_entries<'a>(object: &Object<'_, 'a>, lists: Vec<&Known<'a>>) -> Vec<Entry<'a>> {
    let fit = |list: &Known<'_>| object.hits(&list.entries);
    let Some(best) = lists.iter().copied().rev().max_by_key(|list| fit(list)) else { return Vec::new() };
    let is_addition = |list: &Known<'_>| {
        list.entries.iter().all(|entry| object.has(entry) && best.entries.iter().all(|it| it.names != entry.names))
    };
    let lists: Vec<_> = lists.iter().filter(|list| fit(list) == fit(best) || is_addition(list)).collect();
    // Where two of those say different things of one property, one of them is about another block.
    let is_disputed = |entry: &Entry<'_>, own: usize| {
        let others = lists.iter().enumerate().filter(|(index, _)| *index != own).flat_map(|(_, list)| &list.entries);
        others.into_iter().any(|other| other.names == entry.names && !other.lines().eq(entry.lines()))
    };
    let entries = lists.iter().enumerate().flat_map(|(index, list)| list.entries.iter().map(move |it| (index, it)));
    entries.filter(|(index, entry)| !is_disputed(entry, *index)).map(|(_, entry)| entry.clone()).collect()
}

/// The token of the object that a type is, or is a collection of.
pub fn object_in(ty: &Type) -> Option<&str> {
    match ty {
        Type::List(item) | Type::Set(item) | Type::Map(item) => object_in(item),
        Type::Named(target) => Some(&target.token),
        _ => None,
    }
}

/// The names in a path such as `disk.0.size` or `disk[*].size`.
fn segments(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split(['.', '[', ']']).filter(|name| name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_'))
}

/// A list whose subject is known.
struct Known<'a> {
    /// `None` for the item itself.
    block: Option<Block>,
    is_attributes: bool,
    entries: Vec<Entry<'a>>,
}

/// The item, or one of its blocks.
struct Object<'p, 'a> {
    token: Option<&'p str>,
    path: Vec<&'p str>,
    /// The index of the object that holds it.
    parent: usize,
    /// Each with the index of its own object, if it has one.
    properties: HashMap<&'p str, (&'p Property, Option<usize>)>,
    described: HashMap<&'p str, Entry<'a>>,
}

impl<'p> Object<'p, '_> {
    fn name(&self) -> &'p str {
        self.path.last().copied().unwrap_or_default()
    }

    fn has(&self, entry: &Entry<'_>) -> bool {
        entry.names.iter().filter_map(|name| segments(name).next()).any(|name| self.properties.contains_key(name))
    }

    /// How many of the entries name one of its properties.
    fn hits(&self, entries: &[Entry<'_>]) -> usize {
        entries.iter().filter(|entry| self.has(entry)).count()
    }

    fn is_named_by(&self, block: &Block) -> bool {
        block.names.iter().any(|name| {
            let names: Vec<_> = segments(name).collect();
            !names.is_empty() && if block.is_exact { self.path == names } else { self.path.ends_with(&names) }
        })
    }
}

struct Objects<'p, 'a> {
    /// Breadth first, from the item itself.
    objects: Vec<Object<'p, 'a>>,
    /// The indexes of the blocks of each name.
    namesakes: HashMap<&'p str, Vec<usize>>,
}

impl<'p, 'a> Objects<'p, 'a> {
    fn of(package: &'p Package, token: &str) -> Self {
        let object = |token, path, parent| {
            let (properties, described) = Default::default();
            Object { token, path, parent, properties, described }
        };
        let mut all = Self { objects: vec![object(None, Vec::new(), 0)], namesakes: HashMap::default() };
        let mut index = 0;
        while let Some(Object { token: nested, path, .. }) = all.objects.get(index) {
            let lists: [&[Property]; 2] = match nested.map(|token| package.types.get(token).map(|ty| &ty.shape)) {
                Some(Some(Shape::Object(properties))) => [properties, &[]],
                Some(_) => [&[], &[]],
                None => match (package.resources.get(token), package.functions.get(token)) {
                    (Some(resource), _) => [&resource.inputs, &resource.outputs],
                    (_, function) => [function.map_or(&[], |function| &function.inputs), &[]],
                },
            };
            let path = path.clone();
            for property in lists.into_iter().flatten() {
                let name = property.name.as_str();
                if !all.objects[index].properties.contains_key(name) {
                    let inner = object_in(&property.ty).map(|token| {
                        all.namesakes.entry(name).or_default().push(all.objects.len());
                        all.objects.push(object(Some(token), [&path[..], &[name]].concat(), index));
                        all.objects.len() - 1
                    });
                    all.objects[index].properties.insert(name, (property, inner));
                }
            }
            index += 1;
        }
        all
    }

    /// The objects that an introduction could mean.
    fn named(&self, block: Option<&Block>) -> Vec<&Object<'p, 'a>> {
        let Some(block) = block else { return vec![&self.objects[0]] };
        let namesakes = block.names.iter().filter_map(|name| self.namesakes.get(segments(name).next_back()?));
        let is_within = |object: &Object<'_, '_>| {
            block.within.iter().all(|outer| object.path.contains(&&**outer) || !self.namesakes.contains_key(&**outer))
        };
        let objects = namesakes.flatten().map(|&index| &self.objects[index]);
        objects.filter(|object| object.is_named_by(block) && is_within(object)).collect()
    }

    /// Joins each list that names no subject to the one that it fits best: the list before it, the block whose entry
    /// comes before it, or the item.
    fn with_subjects(&self, lists: &[List<'a>]) -> Vec<Known<'a>> {
        let mut known: Vec<Known<'a>> = Vec::new();
        // The indexes of the list before, and of the item's latest.
        let (mut current, mut top) = (0, 0);
        for List { subject, is_attributes, entries } in lists {
            let new = |block| Known { block, is_attributes: *is_attributes, entries: entries.clone() };
            let after_rule = match subject {
                Subject::Unsaid { after_rule } if !known.is_empty() => *after_rule,
                _ => {
                    current = known.len();
                    known.push(new(if let Subject::Block(block) = subject { Some(block.clone()) } else { None }));
                    top = if known[current].block.is_none() { current } else { top };
                    continue;
                }
            };
            let fit = |block: Option<&Block>, earlier: &[Entry<'_>]| {
                let is_new = |entry: &&Entry<'_>| earlier.iter().all(|other| other.names != entry.names);
                let hits = |it: &Object<'_, '_>| entries.iter().filter(is_new).filter(|entry| it.has(entry)).count();
                self.named(block).into_iter().map(hits).max().unwrap_or(0)
            };
            let last = known[current].entries.last().map(|it| Block { names: it.names.clone(), ..Block::default() });
            let [same, outer] = [current, top].map(|index| fit(known[index].block.as_ref(), &known[index].entries));
            let inner = last.as_ref().map_or(0, |block| fit(Some(block), &[]));
            let is_most = |hits: usize| 2 * hits > entries.len();
            if inner > same && inner >= outer && is_most(inner) {
                current = known.len();
                known.push(new(last));
                continue;
            } else if outer > same && is_most(outer) {
                current = top;
            } else if !after_rule && !is_most(same) {
                continue;
            }
            known[current].entries.extend_from_slice(entries);
        }
        known.retain(|list| !list.entries.is_empty());
        known
    }

    /// The entry of the property that holds a block.
    fn entry_of(&self, object: &Object<'p, 'a>) -> Option<&Entry<'a>> {
        self.objects[object.parent].described.get(object.name())
    }

    /// Of the lists that are introduced by a block's name, keeps those that can be about this block.
    fn keep_those_for(&self, object: &Object<'p, 'a>, lists: &mut Vec<&Known<'a>>) {
        let rivals = |list: &Known<'_>| self.named(list.block.as_ref());
        lists.retain(|list| rivals(list).iter().any(|rival| rival.path == object.path));
        let is_meant = |list: &Known<'_>, object: &Object<'p, 'a>| {
            let Some(block) = &list.block else { return false };
            let has_anchor = block.anchor.as_deref().is_some_and(|anchor| {
                let link = format!("(#{anchor})");
                anchor.strip_prefix("nested_") == Some(&object.path.join("_"))
                    || self.entry_of(object).is_some_and(|entry| entry.lines().any(|line| line.contains(&link)))
            });
            has_anchor || block.is_exact || !block.within.is_empty() || block.names.iter().any(|it| it.contains('.'))
        };
        if lists.iter().any(|list| is_meant(list, object)) {
            lists.retain(|list| is_meant(list, object));
            return;
        }
        let outer: String = object.path[..object.path.len() - 1].iter().map(|name| format!("{name}_")).collect();
        lists.retain(|list| {
            // An anchor that spells out a path is for that block alone, which this schema may not have.
            let anchor = list.block.as_ref().and_then(|block| block.anchor.as_deref()?.strip_prefix("nested_"));
            let is_elsewhere =
                anchor.and_then(|it| it.strip_suffix(object.name())).is_some_and(|it| !outer.ends_with(it));
            // A block that has no entry takes only a list that no namesake could have.
            let could_have = |rival: &&Object<'p, 'a>| {
                rival.path != object.path
                    && (rival.hits(&list.entries) >= object.hits(&list.entries) || self.entry_of(rival).is_some())
            };
            !is_elsewhere && (self.entry_of(object).is_some() || !rivals(list).iter().any(could_have))
        });
        let fits_best = |list: &Known<'_>| {
            let hits = object.hits(&list.entries);
            rivals(list).iter().all(|rival| rival.hits(&list.entries) <= hits)
        };
        // Namesakes may share one list, of which this block has only a part.
        let is_shared = |list: &Known<'_>| object.hits(&list.entries) == object.properties.len();
        let has_own = lists.iter().any(|list| fits_best(list) && is_shared(list));
        lists.retain(|list| fits_best(list) || (is_shared(list) && !has_own));
    }

    /// Gives each entry to the properties that it names, unless an earlier entry has.
    fn describe(&mut self, index: usize, entries: &[Entry<'a>]) {
        for (entry, path) in entries.iter().flat_map(|entry| entry.names.iter().map(move |name| (entry, name))) {
            let mut names: Vec<_> = segments(path).collect();
            let Some(name) = names.pop() else { continue };
            let holder = names.iter().try_fold(index, |index, name| self.objects[index].properties.get(name)?.1);
            let Some(holder) = holder else { continue };
            let Some(&(property, inner)) = self.objects[holder].properties.get(name) else { continue };
            // Entries under this one are for its members, or else for its neighbours and indented by mistake.
            let target = inner.unwrap_or(holder);
            let is_under = |under: Entry<'_>| {
                let (is_known, is_marked) = (self.objects[target].has(&under), under.is_marked());
                if inner.is_some() { is_known || is_marked } else { is_known && is_marked }
            };
            let end = entry.body.iter().position(|line| Entry::starting(*line).is_some_and(is_under));
            let (body, under) = entry.body.split_at(end.unwrap_or(entry.body.len()));
            // A note after the last of those could be about any of them.
            let notes = if under.is_empty() { entry.notes.clone() } else { Vec::new() };
            let described = &mut self.objects[holder].described;
            if !described.contains_key(name) {
                described.insert(&property.name, Entry { body, notes, ..entry.clone() });
            } else if inner.is_none() || entry.names.len() > 1 {
                continue;
            }
            self.describe(target, &Entry::all_in(under));
        }
    }

    fn sentences(&self, links: &Links) -> Vec<Sentence> {
        let mut texts = BTreeMap::new();
        for object in &self.objects {
            for (name, entry) in &object.described {
                if !object.properties[name].0.docs.description.is_empty() {
                    continue;
                }
                // In a huge resource blocks share types, which can only have what is said of them all.
                match texts.entry((object.token, *name)) {
                    Vacant(place) => _ = place.insert(entry.text(links)),
                    Occupied(mut place) if *place.get() != entry.text(links) => place.get_mut().clear(),
                    Occupied(_) => {}
                }
            }
        }
        let sentence = |((object, property), text): ((Option<&str>, &str), _)| Sentence {
            object: object.map(str::to_owned),
            property: property.to_owned(),
            text,
        };
        texts.into_iter().map(sentence).filter(|sentence| !sentence.text.is_empty()).collect()
    }
}
