//! The edits that a report is certain of: those after which a program compiles again, and deploys what it did.
//!
//! A likeness of names proves nothing. A property lives on only under the same wire name, as the list or the only item
//! that its plural or singular stands for in Pulumi, or as the successor that its deprecation named.
//!
//! A Terraform schema does not say what forces replacement, so what is written for a managed resource or a module has to
//! stay as it was.

use foldhash::HashMap;

use super::advice::deprecation;
use super::element::{Element, ElementKind};
use super::finding::{Finding, Findings, Trigger};
use super::inventory::{Entry, Owner, is_managed};
use super::pair::Pair;
use super::{Kind, namesake};
use crate::model::{Engine, SchemaKind};
use crate::plan::api::{Call, Form};
use crate::plan::{Field, Plan, Ty};

/// What takes the place of one old path.
#[derive(Debug, Clone, PartialEq)]
pub struct Repair {
    /// The old Rust path below the crate.
    pub path: String,
    /// The path that takes its place.
    pub to: String,
    /// What the path stands for.
    pub role: Role,
    /// What happens to its value.
    pub shape: Shape,
    /// A property's old wire name, and its new one.
    pub wires: Option<[String; 2]>,
    /// Whether it may be absent, before and after.
    pub optional: [bool; 2],
    /// The old crate had the successor too, so a program may use both.
    pub was_there: bool,
}

/// How a program uses a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    /// A type or a function, named by a path.
    Item,
    /// A setter.
    Setter,
    /// `with_x` or `add_x`.
    Helper,
    /// A getter, or a resource's method.
    Getter,
    /// A field of a struct.
    Field,
    /// A variant of an enum.
    Variant,
}

/// Whether a value gains or loses a list around it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// Neither.
    Same,
    /// It becomes a list of one.
    ToList,
    /// A list becomes its only item.
    ToOne,
}

impl Repair {
    /// For an item that lives on under another path. A method that only follows its resource needs no edit.
    pub(super) fn of_item(old: &Entry<'_>, new: &Entry<'_>) -> Option<Self> {
        let role = if matches!(old.form, Form::Function(_, Call::Method)) { Role::Getter } else { Role::Item };
        let (path, to) = (old.path.clone(), new.path.clone());
        let repair = Self { path, to, role, shape: Shape::Same, wires: None, optional: [false; 2], was_there: false };
        (role == Role::Item || old.name() != new.name()).then_some(repair)
    }
}

/// Takes the repairs from each change to another wire name that only the user can vouch for. The advice stays.
///
/// Those are the inputs of what Terraform manages, and a configuration variable, whose value is still under the old name
/// in each stack's settings.
pub(super) fn leave_to_the_user(engine: Engine, findings: &mut Findings<'_>) {
    for (subject, finding) in findings.0.iter_mut().filter(|(it, _)| matches!(it.kind, Kind::Renamed | Kind::Removed)) {
        let is_managed = engine == Engine::Terraform && subject.owner.token().is_some_and(is_managed);
        if (is_managed && finding.breaks.writers) || subject.owner == Owner::Config {
            finding.repairs.clear();
        }
    }
}

/// The two types without the list that only one of them is, if what is left has the same form.
pub(super) fn reshaped<'t>(old: &'t Ty, new: &'t Ty) -> Option<(Shape, [&'t Ty; 2])> {
    fn item(ty: &Ty) -> Option<&Ty> {
        if let Ty::List(item) | Ty::Set(item) = ty.unplain() { Some(item) } else { None }
    }
    fn is_alike(old: &Ty, new: &Ty) -> bool {
        match (old.unplain(), new.unplain()) {
            (Ty::Map(old), Ty::Map(new)) => is_alike(old, new),
            (old, new) => match (item(old), item(new)) {
                (Some(old), Some(new)) => is_alike(old, new),
                _ => std::mem::discriminant(old) == std::mem::discriminant(new),
            },
        }
    }
    let forms = [
        (Shape::Same, Some(old), Some(new)),
        (Shape::ToList, Some(old), item(new)),
        (Shape::ToOne, item(old), Some(new)),
    ];
    let mut forms = forms.into_iter().filter_map(|(shape, old, new)| Some((shape, [old?, new?])));
    // Where the item may be a list itself, the source does not show whether it has been edited.
    let is_single = |ty: &Ty| item(ty).is_none() && *ty.unplain() != Ty::Any;
    forms.find(|(shape, [old, new])| is_alike(old, new) && (*shape == Shape::Same || is_single(old)))
}

/// How the values of two fields differ, if they hold the same things.
pub(super) fn shape(plans: [&Plan<'_>; 2], old: &Field<'_>, new: &Field<'_>) -> Option<Shape> {
    let (shape, [old, new]) = reshaped(&old.ty, &new.ty)?;
    let is_same =
        matches!((old, new), (Ty::Object(old), Ty::Object(new)) if plans[0][*old].token == plans[1][*new].token);
    (is_same || namesake::alike(plans, old, new)).then_some(shape)
}

impl<'p> Pair<'_, 'p> {
    /// Whether a value can go from one property to the other, or get another shape, with no replacement and no leak.
    fn is_harmless(&self, old: &Field<'_>, new: &Field<'_>) -> bool {
        let [old, new] = [old.property, new.property];
        let is_within = |age: usize| {
            let inventory = self.inventories[age];
            inventory.object(self.ids[age]).is_some_and(|object| inventory.forces_replacement(object))
        };
        let replaces = old.forces_replacement() || new.forces_replacement();
        !replaces && !is_within(0) && !is_within(1) && (new.secret || !old.secret)
    }

    /// Whether one value can surely become a list of it, or the reverse. Of the inputs of what Terraform manages, that
    /// holds only for a block, which is written the same however many there may be.
    fn may_reshape(&self, old: &Field<'_>, new: &Field<'_>) -> bool {
        let may_replace = self.plans()[0].package.engine == Engine::Terraform
            && self.inventories[0].entries[self.ids[0]].owner.token().is_some_and(is_managed)
            && old.property.is_written();
        self.is_harmless(old, new)
            && (!may_replace || (old.property.syntax.is_block() && new.property.syntax.is_block()))
    }

    /// The new wire name by the old one, for each property that is gone and surely lives on under another.
    pub(super) fn successors(&self) -> HashMap<&'p str, &'p str> {
        let plans = self.plans();
        let [Some(old), Some(new)] = [0, 1].map(|age| Some(&plans[age][self.inventories[age].object(self.ids[age])?]))
        else {
            return HashMap::default();
        };
        // Pulumi's bridge gives one attribute the plural while it is a list. Elsewhere, those are two attributes.
        let has_plurals = (plans[1].package.engine, plans[1].package.kind) == (Engine::Pulumi, SchemaKind::Provider);
        let as_list = |gone: &Field<'_>| {
            let mut forms =
                namesake::other_numbers(gone.wire()).filter(|(wire, _)| has_plurals && old.field(wire).is_none());
            forms.find_map(|(wire, form)| new.field(&wire).filter(|fresh| shape(plans, gone, fresh) == Some(form)))
        };
        let as_advised = |gone: &Field<'_>| {
            let advice = self.advice(deprecation(&gone.property.docs)?);
            let heir = new.fields.iter().find(|field| Some(&*field.name) == advice.successor())?;
            (shape(plans, gone, heir).is_some() && !namesake::differ_in_sense(gone.wire(), heir.wire())).then_some(heir)
        };
        let gone = old.fields.iter().filter(|field| new.field(field.wire()).is_none());
        let found = gone.filter_map(|gone| Some((gone, as_advised(gone).or_else(|| as_list(gone))?)));
        let found =
            found.filter(|(gone, heir)| self.is_harmless(gone, heir)).map(|(gone, heir)| (gone.wire(), heir.wire()));
        let mut found: HashMap<_, _> = found.collect();
        // Two properties cannot both become one.
        let mut claims = HashMap::<_, usize>::default();
        found.values().for_each(|heir| *claims.entry(*heir).or_default() += 1);
        found.retain(|_, heir| claims[heir] == 1);
        found
    }

    /// Gives each finding the repairs of the elements that it breaks.
    pub(super) fn repair(&self, [olds, news]: [&[Element<'p>]; 2], findings: &mut [Finding<'p>]) {
        let is_mendable = |finding: &&mut Finding<'_>| {
            matches!(finding.subject.kind, Kind::Moved | Kind::Renamed | Kind::Removed | Kind::Retyped)
                && !finding.is_guess
        };
        let mut findings = findings.iter_mut().filter(is_mendable).peekable();
        if findings.peek().is_none() {
            return;
        }
        let olds: HashMap<_, _> = olds.iter().map(|old| ((old.kind, &*old.name), old)).collect();
        let news: HashMap<_, _> =
            news.iter().rev().filter_map(|new| Some(((role(new)?, new.wire.as_deref()?), new))).collect();
        let successors = self.successors();
        let repair = |trigger: &Trigger| {
            let Trigger::Uses(_, name, kind) = trigger else { return None };
            let old = olds.get(&(*kind, &**name))?;
            let wire = old.wire.as_deref()?;
            let new = news.get(&(role(old)?, successors.get(wire).copied().unwrap_or(wire)))?;
            self.repair_of(old, new, new.name != old.name && olds.contains_key(&(new.kind, &*new.name)))
        };
        for finding in findings {
            finding.repairs = finding.triggers.iter().filter_map(repair).collect();
        }
    }

    /// `is_reused` says that the new name stood for something else in the old crate.
    fn repair_of(&self, old: &Element<'p>, new: &Element<'p>, is_reused: bool) -> Option<Repair> {
        let wires = [old.wire.as_deref()?, new.wire.as_deref()?];
        let field = |age: usize, wire| self.plans()[age][self.inventories[age].object(self.ids[age])?].field(wire);
        let shape = match field(0, wires[0]).zip(field(1, wires[1])) {
            Some((old, new)) => {
                shape(self.plans(), old, new).filter(|&it| it == Shape::Same || self.may_reshape(old, new))?
            }
            None => Shape::Same,
        };
        let [path, to] = [(0, old), (1, new)].map(|(age, it)| self.inventories[age].entries[self.ids[age]].path_of(it));
        (shape != Shape::Same || old.name != new.name).then_some(Repair {
            path,
            to,
            role: role(old)?,
            shape,
            wires: Some(wires.map(str::to_owned)),
            optional: [old.optional, new.optional],
            was_there: (wires[0] != wires[1] && field(0, wires[1]).is_some()) || is_reused,
        })
    }
}

fn role(element: &Element<'_>) -> Option<Role> {
    Some(match element.kind {
        ElementKind::Setter => Role::Setter,
        ElementKind::Builder | ElementKind::Appender => Role::Helper,
        ElementKind::Getter => Role::Getter,
        ElementKind::Field => Role::Field,
        ElementKind::Variant => Role::Variant,
        ElementKind::Constructor | ElementKind::Parameter | ElementKind::Result => return None,
    })
}
