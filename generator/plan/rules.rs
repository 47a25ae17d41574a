//! What the SDK adds to the values that a program gives: consts, tags, defaults, secrets and replacement paths.

use std::collections::{HashMap, HashSet};

use super::catalog::Catalogs;
use super::{ObjectId, Plan, Role, Ty, names};
use crate::model::{Literal, Property};
use crate::{Error, Result};

/// Paths multiply in densely recursive types. Real resources have a few dozen.
const MOST_REPLACEMENT_PATHS: usize = 10_000;

pub(super) fn assign<'a>(plan: &mut Plan<'a>, catalogs: &mut Catalogs<'a>) -> Result<()> {
    tags_from_consts(plan);
    constants(plan);
    let holders = Holders::new(plan);
    let has_rule =
        |property: &Property| property.secret || property.default.is_some() || !property.environment.is_empty();
    let with_rules = holders
        .of(plan, |id| !plan[id].constants.is_empty() || plan[id].fields.iter().any(|field| has_rule(field.property)));
    for (index, object) in plan.objects.iter_mut().enumerate() {
        if object.rules.is_none() && object.role == Role::Type && with_rules.contains(&Ty::Object(ObjectId(index))) {
            let path = catalogs[object.package].named_type(object.token);
            object.rules = Some(path.sibling(format!("{}_RULES", names::shouted(&path.name))));
        }
    }
    let replaced = holders.of(plan, |id| plan[id].fields.iter().any(|field| field.property.replace_on_changes));
    for index in 0..plan.resources.len() {
        let resource = &plan.resources[index];
        let mut search = Replacements { plan, replaced: &replaced, within: Vec::new(), paths: Vec::new(), steps: 0 };
        search
            .visit(&Ty::Object(resource.outputs), "")
            .map_err(|error| error.at(format!("#/resources/{}", resource.token)))?;
        plan.resources[index].replace_on_changes = search.paths;
    }
    Ok(())
}

/// A member that the discriminator's mapping leaves out is tagged by its const. A union with no discriminator gets
/// the first property on which all its objects have different consts.
fn tags_from_consts<'a>(plan: &mut Plan<'a>) {
    let objects = &plan.objects;
    let constant = |ty: &Ty, wire: &str| -> Option<&'a str> {
        let Ty::Object(id) = ty else { return None };
        if let Some(Literal::String(tag)) = &objects[id.0].field(wire)?.property.constant { Some(tag) } else { None }
    };
    for union in &mut plan.unions {
        let members: Vec<_> = union
            .members
            .iter()
            .filter_map(|member| if let Ty::Object(id) = member.ty { Some(id) } else { None })
            .collect();
        let tells_apart = |wire: &&str| {
            members.iter().filter_map(|id| constant(&Ty::Object(*id), wire)).collect::<HashSet<_>>().len()
                == members.len()
        };
        if let (None, [first, _, ..]) = (union.discriminator, &members[..]) {
            union.discriminator = objects[first.0].fields.iter().map(|field| field.wire()).find(tells_apart);
        }
        for member in &mut union.members {
            if let Some(tag) = union.discriminator.and_then(|wire| constant(&member.ty, wire)) {
                member.tags.retain(|other| *other != tag);
                member.tags.insert(0, tag);
            }
        }
    }
}

fn constants(plan: &mut Plan<'_>) {
    // An object that is only ever a member of unions, all of which give it the same tag, can carry that tag itself.
    let mut tags: HashMap<ObjectId, Option<(&str, &str)>> = HashMap::new();
    let mut note = |ty: &Ty, tag| {
        ty.each_leaf(&mut |leaf| {
            if let Ty::Object(id) = leaf {
                let known = tags.entry(*id).or_insert(tag);
                *known = known.filter(|_| *known == tag);
            }
        });
    };
    if plan.unions.iter().any(|union| union.discriminator.is_some()) {
        plan.objects.iter().flat_map(|object| &object.fields).for_each(|field| note(&field.ty, None));
        for (union, member) in
            plan.unions.iter().flat_map(|union| union.members.iter().map(move |member| (union, member)))
        {
            note(
                &member.ty,
                if let [tag] = member.tags[..] { union.discriminator.map(|property| (property, tag)) } else { None },
            );
        }
    }
    for (index, object) in plan.objects.iter_mut().enumerate() {
        let declared = object.fields.iter().filter_map(|field| Some((field.wire(), field.property.constant.clone()?)));
        object.constants = declared.collect();
        if let Some(&Some((property, tag))) = tags.get(&ObjectId(index))
            && object.constants.iter().all(|(wire, _)| *wire != property)
            && object.args.as_ref().is_some_and(super::Path::is_local)
        {
            object.constants.push((property, Literal::String(tag.to_owned())));
            object
                .fields
                .iter_mut()
                .filter(|field| field.wire() == property)
                .for_each(|field| field.required_input = false);
        }
    }
}

/// For each object and union, those that hold it directly.
struct Holders(HashMap<Ty, Vec<Ty>>);

impl Holders {
    fn new(plan: &Plan<'_>) -> Self {
        let mut holders: HashMap<Ty, Vec<Ty>> = HashMap::new();
        for holder in plan.composites() {
            for part in plan.parts(&holder) {
                part.each_leaf(&mut |leaf| {
                    if matches!(leaf, Ty::Object(_) | Ty::Union(_)) {
                        holders.entry(leaf.clone()).or_default().push(holder.clone());
                    }
                });
            }
        }
        Self(holders)
    }

    /// The objects that pass the test, and whatever holds one of them at any depth.
    fn of(&self, plan: &Plan<'_>, test: impl Fn(ObjectId) -> bool) -> HashSet<Ty> {
        let mut pending: Vec<Ty> =
            (0..plan.objects.len()).map(ObjectId).filter(|id| test(*id)).map(Ty::Object).collect();
        let mut found: HashSet<Ty> = pending.iter().cloned().collect();
        while let Some(ty) = pending.pop() {
            pending.extend(
                self.0.get(&ty).into_iter().flatten().filter(|holder| found.insert((*holder).clone())).cloned(),
            );
        }
        found
    }
}

/// The search for one resource's `replaceOnChanges` paths.
struct Replacements<'p, 'a> {
    plan: &'p Plan<'a>,
    replaced: &'p HashSet<Ty>,
    /// The objects that the search is inside of: it stops at recursion.
    within: Vec<ObjectId>,
    paths: Vec<String>,
    steps: usize,
}

impl Replacements<'_, '_> {
    fn visit(&mut self, ty: &Ty, path: &str) -> Result<()> {
        match ty {
            Ty::Plain(inner) => self.visit(inner, path),
            Ty::List(item) => self.visit(item, &format!("{path}[*]")),
            Ty::Map(value) => self.visit(value, &format!("{path}.*")),
            Ty::Object(id) if self.replaced.contains(ty) && !self.within.contains(id) => self.object(*id, path),
            _ => Ok(()),
        }
    }

    fn object(&mut self, id: ObjectId, path: &str) -> Result<()> {
        self.steps += 1;
        if self.steps > MOST_REPLACEMENT_PATHS || self.within.len() > 100 {
            return Err(Error::new("`replaceOnChanges` is reached through too many paths, or too long a one"));
        }
        self.within.push(id);
        for field in &self.plan[id].fields {
            let path = joined(path, field.wire());
            if field.property.replace_on_changes {
                self.paths.push(path);
            } else {
                self.visit(&field.ty, &path)?;
            }
        }
        self.within.pop();
        Ok(())
    }
}

/// A property path as the engine parses it.
fn joined(path: &str, key: &str) -> String {
    if key.is_empty() || key.contains(['.', '[', ']', '"', '*']) {
        format!("{path}[\"{}\"]", key.replace('"', "\\\""))
    } else if path.is_empty() {
        key.to_owned()
    } else {
        format!("{path}.{key}")
    }
}
