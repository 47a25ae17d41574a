//! One fact shows in several places: a property is a setter, a field and a getter. Each place gives a finding, and
//! the findings about one subject become one change.

use std::collections::{BTreeMap, BTreeSet};

use super::element::{Element, ElementKind};
use super::inventory::{EntryId, Inventory, Owner};
use super::{Audience, Class, Kind, Phrase, Repair};

/// What identifies a change.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Subject<'p> {
    pub owner: Owner<'p>,
    /// Which part of the owner, if not all of it.
    pub part: Option<Part>,
    pub kind: Kind,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// A property's name or an enum's value.
    Wire(String),
    /// Anything that has no name on the wire.
    Other(String),
}

/// What a program has to do to be touched by a change. Items are those of the old crate.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trigger {
    /// It names the item.
    Names(EntryId),
    /// It uses the element of the item that has this name.
    Uses(EntryId, String, ElementKind),
    /// It finishes an argument struct without calling the setter that has this name.
    Builds(EntryId, String),
    /// It builds an argument struct, and may leave the setter that has this name without a value.
    Omits(EntryId, String),
    /// It gives or takes a whole value that is the item or holds it, so that no use shows which properties it has.
    Passes(EntryId),
    /// It uses something that holds the item at any depth.
    Holds(EntryId),
    /// It enables this Cargo feature.
    Enables(String),
    /// It uses the crate at all.
    Anything,
}

impl Trigger {
    pub fn element(item: EntryId, element: &Element<'_>) -> Self {
        if element.kind.is_named() {
            Self::Uses(item, element.name.to_string(), element.kind)
        } else {
            Self::Names(item)
        }
    }

    pub fn path(&self, inventory: &Inventory<'_>) -> Option<String> {
        match self {
            Self::Names(item) => Some(inventory.entries[*item].path.clone()),
            Self::Uses(item, name, _) => Some(format!("{}::{name}", inventory.entries[*item].path)),
            Self::Builds(item, _) => Some(format!("{}::new", inventory.entries[*item].path)),
            Self::Omits(..) | Self::Passes(_) | Self::Holds(_) | Self::Enables(_) | Self::Anything => None,
        }
    }
}

/// One place in which a change shows. Most of its fields become those of a [`Change`](super::Change).
#[derive(Debug, Clone)]
pub struct Finding<'p> {
    pub subject: Subject<'p>,
    pub class: Class,
    pub path: String,
    pub likewise: Option<String>,
    pub summary: Phrase,
    pub edit: Option<Phrase>,
    pub is_guess: bool,
    pub repairs: Vec<Repair>,
    pub breaks: Audience,
    pub triggers: Vec<Trigger>,
    /// Old items that may be gone because of this, and new ones that may be there because of it.
    pub explains: [Vec<EntryId>; 2],
}

impl<'p> Finding<'p> {
    pub fn new(subject: Subject<'p>, class: Class, path: String, summary: impl Into<Phrase>) -> Self {
        let (summary, breaks) = (summary.into(), Audience::default());
        Self {
            subject,
            class,
            path,
            likewise: None,
            summary,
            edit: None,
            is_guess: false,
            repairs: Vec::new(),
            breaks,
            triggers: Vec::new(),
            explains: Default::default(),
        }
    }

    /// A finding about an old item as a whole, which touches those who name it.
    pub fn about(
        inventory: &Inventory<'p>,
        item: EntryId,
        class: Class,
        kind: Kind,
        summary: impl Into<Phrase>,
    ) -> Self {
        let subject = Subject { owner: inventory.entries[item].owner, part: None, kind };
        Self::new(subject, class, inventory.entries[item].path.clone(), summary).when([Trigger::Names(item)])
    }

    pub fn when(mut self, triggers: impl IntoIterator<Item = Trigger>) -> Self {
        self.triggers.extend(triggers);
        self
    }

    pub fn edit(self, edit: Phrase) -> Self {
        Self { edit: Some(edit), ..self }
    }
}

/// Findings by subject. Those about one subject merge, and keep the words of the first that is most serious.
#[derive(Default)]
pub struct Findings<'p>(pub BTreeMap<Subject<'p>, Finding<'p>>);

impl<'p> Findings<'p> {
    pub fn add(&mut self, mut finding: Finding<'p>) {
        let Some(known) = self.0.get_mut(&finding.subject) else {
            self.0.insert(finding.subject.clone(), finding);
            return;
        };
        if finding.class < known.class {
            std::mem::swap(known, &mut finding);
        }
        known.breaks = known.breaks.or(finding.breaks);
        // The triggers of a milder finding are dropped, since those uses are not broken.
        if finding.class == known.class {
            known.triggers.append(&mut finding.triggers);
            known.repairs.append(&mut finding.repairs);
        }
        for (known, more) in known.explains.iter_mut().zip(finding.explains) {
            known.extend(more);
        }
    }

    /// Merges each change to a configuration variable into the same change to the provider's input of that name.
    pub fn fold_config_into(&mut self, provider: Owner<'p>) {
        let variables: Vec<_> = self.0.keys().filter(|subject| subject.owner == Owner::Config).cloned().collect();
        for subject in variables {
            let (variable, twin) = (&self.0[&subject], Subject { owner: provider, ..subject.clone() });
            let agrees = |input: &Finding<'_>| {
                input.class == variable.class && (input.summary == variable.summary || subject.kind == Kind::Added)
            };
            if self.0.get(&twin).is_some_and(agrees)
                && let Some(variable) = self.0.remove(&subject)
            {
                self.0.entry(twin.clone()).and_modify(|input| input.likewise = Some(variable.path.clone()));
                self.add(Finding { subject: twin, ..variable });
            }
        }
    }
}

impl<'p> Extend<Finding<'p>> for Findings<'p> {
    fn extend<I: IntoIterator<Item = Finding<'p>>>(&mut self, findings: I) {
        findings.into_iter().for_each(|finding| self.add(finding));
    }
}

/// The Rust paths that a finding says no longer compile.
pub fn broken_paths(inventory: &Inventory<'_>, finding: &Finding<'_>) -> Vec<String> {
    if finding.subject.kind == Kind::Shadowed {
        return vec![finding.path.clone()];
    }
    let triggers = finding.triggers.iter().filter(|_| finding.class == Class::Build);
    triggers.filter_map(|trigger| trigger.path(inventory)).collect::<BTreeSet<_>>().into_iter().collect()
}
