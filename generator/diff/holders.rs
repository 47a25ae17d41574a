//! What a report says of the thing that changed: whether it is written or read, and by which resources and functions.

use foldhash::{HashMap, HashSet};

use super::Audience;
use super::inventory::{Inventory, Owner};
use crate::plan::api::Form;
use crate::plan::{Path, Ty};

/// The old crate's types, each with what holds it. A search goes up from a type that changed, so that types which
/// did not change cost nothing however many resources share them.
pub struct Holders<'p> {
    /// Whether each owner's items are written and read, and the types that it stands for.
    owners: HashMap<Owner<'p>, (Audience, Vec<Ty>)>,
    held_by: HashMap<Ty, Vec<Holder>>,
    /// The resources, then the functions.
    roots: Vec<&'p Path>,
    /// The answers so far: one owner may have thousands of changes.
    reached_by: HashMap<Owner<'p>, Vec<String>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Holder {
    Type(Ty),
    /// An index into `roots`.
    Root(usize),
}

impl<'p> Holders<'p> {
    pub fn new(inventory: &Inventory<'p>) -> Self {
        let plan = inventory.plan;
        let mut owners: HashMap<_, (Audience, Vec<Ty>)> = HashMap::default();
        for entry in &inventory.entries {
            let (users, ty) = match entry.form {
                Form::Args(id) => (Audience::WRITERS, Some(Ty::Object(id))),
                Form::Output(id) => (Audience::READERS, Some(Ty::Object(id))),
                Form::Resource(_) | Form::Config(_) => (Audience::READERS, None),
                Form::Enum(id) => (Audience::default(), Some(Ty::Enum(id))),
                Form::Union(id) => (Audience::default(), Some(Ty::Union(id))),
                Form::Function(..) | Form::Projection(_) => continue,
            };
            let (audience, types) = owners.entry(entry.owner).or_default();
            *audience = audience.or(users);
            types.extend(ty.filter(|_| matches!(entry.owner, Owner::Type(_) | Owner::Union(..))));
        }
        let mut held_by: HashMap<Ty, Vec<Holder>> = HashMap::default();
        let mut note = |holder: Holder, part: &Ty| {
            part.each_leaf(&mut |leaf| {
                if matches!(leaf, Ty::Object(_) | Ty::Enum(_) | Ty::Union(_)) {
                    held_by.entry(leaf.clone()).or_default().push(holder.clone());
                }
            });
        };
        for holder in plan.composites() {
            plan.parts(&holder).for_each(|part| note(Holder::Type(holder.clone()), part));
        }
        let resources = plan.resources.iter().map(|item| (&item.path, item.roots().collect::<Vec<_>>()));
        let functions = plan.functions.iter().map(|item| (&item.path, item.roots().collect()));
        let mut roots = Vec::new();
        for (path, types) in resources.chain(functions) {
            types.iter().for_each(|ty| note(Holder::Root(roots.len()), ty));
            roots.push(path);
        }
        Self { owners, held_by, roots, reached_by: HashMap::default() }
    }

    /// Whether `owner` is written and read; and for a type, the resources and functions that hold it at any depth.
    pub fn of(&mut self, owner: Owner<'p>) -> (Audience, Vec<String>) {
        let Some((audience, types)) = self.owners.get(&owner) else { return Default::default() };
        let paths = self.reached_by.entry(owner).or_insert_with(|| {
            let (mut pending, mut seen, mut found) = (Vec::from_iter(types), HashSet::default(), Vec::new());
            while let Some(ty) = pending.pop() {
                for holder in self.held_by.get(ty).into_iter().flatten().filter(|holder| seen.insert(*holder)) {
                    match holder {
                        Holder::Type(ty) => pending.push(ty),
                        Holder::Root(index) => found.push(*index),
                    }
                }
            }
            found.sort_unstable();
            found.into_iter().map(|index| self.roots[index].to_string()).collect()
        });
        (*audience, paths.clone())
    }
}
