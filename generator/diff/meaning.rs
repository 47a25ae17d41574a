//! Changes that no compiler sees: what the SDK sends and asks for by itself, deprecations, and descriptions.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::element::ElementKind;
use super::finding::{Finding, Findings, Part, Subject, Trigger};
use super::inventory::{EntryId, Inventory, Owner, is_managed};
use super::pair::Pair;
use super::{Class, Kind, Phrase, advice};
use crate::model::{Access, Docs, Engine, Literal, Property, ResourceKind, SchemaKind, Syntax};
use crate::plan::api::{Call, Form};
use crate::plan::{EnumId, Field, Object, ObjectId, Resource, Role, UnionId};
use crate::{program, prose};

/// Compares each pair of items, given as the old one and the new.
pub fn compare<'p>(inventories: [&Inventory<'p>; 2], pairs: &[[EntryId; 2]], findings: &mut Findings<'p>) {
    // Several items stand for one object, and the first of them speaks for its properties.
    let mut seen = HashSet::default();
    let objects = |ids: [EntryId; 2]| inventories[0].object(ids[0]).zip(inventories[1].object(ids[1]));
    let work: Vec<_> = pairs.iter().map(|&ids| (ids, objects(ids).filter(|objects| seen.insert(*objects)))).collect();
    let found = work.into_par_iter().fold(Meaning::default, |mut found, (ids, objects)| {
        let pair = Pair { inventories, ids };
        found.item(&pair);
        objects.into_iter().for_each(|(old, new)| found.properties(&pair, old, new));
        found
    });
    let mut about_crate = Meaning::default();
    let [old, new] = inventories.map(|inventory| inventory.plan.package);
    let subject = Subject { owner: Owner::Crate, part: None, kind: Kind::Docs };
    about_crate.descriptions(&old.description, &new.description, || {
        Finding::new(subject, Class::Docs, String::new(), "has a new description")
    });
    findings.extend(found.collect::<Vec<_>>().into_iter().chain([about_crate]).flat_map(|found| found.findings));
}

fn same_description([old, new]: [&str; 2]) -> bool {
    prose::same(
        old,
        new,
        |old, new| matches!((program::syntax::yaml::parse(old), program::syntax::yaml::parse(new)), (Ok(old), Ok(new)) if old == new),
    )
}

#[derive(Default)]
struct Meaning<'p> {
    findings: Vec<Finding<'p>>,
    /// Whether two texts say the same. A resource's input, output and state often share one, and parsing it is slow.
    same: HashMap<[&'p str; 2], bool>,
}

/// Makes a finding about some place.
type About<'a, 'p> = &'a dyn Fn(Class, Kind, Phrase) -> Finding<'p>;

impl<'p> Meaning<'p> {
    fn item(&mut self, pair: &Pair<'_, 'p>) {
        let ([inventory, _], [id, _], plans) = (pair.inventories, pair.ids, pair.plans());
        let about = &|class, kind, summary| Finding::about(inventory, id, class, kind, summary);
        let [old, new] = [0, 1].map(|age| &pair.inventories[age].entries[pair.ids[age]]);
        match (old.form, new.form) {
            (Form::Resource(was), Form::Resource(is)) => {
                self.resource([was, is], old.path == new.path, about);
                // The aliases of a custom resource are its other versions, and those have entries of their own.
                if plans[1].package.kind != SchemaKind::CustomResources {
                    self.aliases([was, is], about);
                }
                self.docs(pair, &was.model.docs, &is.model.docs, about);
            }
            (Form::Function(was, Call::Usual | Call::Method), Form::Function(is, _)) => {
                if was.token != is.token && old.path == new.path {
                    let summary = Phrase::new("now calls {}, not {}", [is.token, was.token]);
                    self.findings.push(about(Class::Deployment, Kind::Rebound, summary));
                }
                self.docs(pair, &was.model.docs, &is.model.docs, about);
            }
            (Form::Args(was) | Form::Output(was), Form::Args(is) | Form::Output(is)) => {
                let (was, is) = (&plans[0][was], &plans[1][is]);
                if matches!(was.role, Role::Type | Role::FunctionResult) {
                    self.deprecation(pair, was.deprecation, is.deprecation, about);
                    self.descriptions(was.description, is.description, || reworded(about));
                }
            }
            (Form::Enum(was), Form::Enum(is)) => {
                self.docs(pair, plans[0][was].docs, plans[1][is].docs, about);
                self.variants(pair, was, is);
            }
            (Form::Union(was), Form::Union(is)) => self.tags(pair, was, is),
            _ => {}
        }
    }

    fn resource(&mut self, [old, new]: [&Resource<'p>; 2], same_path: bool, about: About<'_, 'p>) {
        // A data source has no state to lose, and under another path the program says itself which it reads.
        let is_stateless = !same_path && matches!(old.model.kind, ResourceKind::DataSource | ResourceKind::Ephemeral);
        if !is_stateless && !answers_to(new, old.token) {
            let words = "is now registered as {}, with no alias for {}, so what is deployed is replaced";
            self.findings.push(about(Class::Deployment, Kind::Rebound, Phrase::new(words, [new.token, old.token])));
        } else if old.token != new.token && same_path {
            let words = "is now registered as {}, with an alias that keeps what is deployed";
            self.findings.push(about(Class::Added, Kind::Rebound, Phrase::new(words, [new.token])));
        }
        let components = [old, new].map(|resource| resource.model.kind == ResourceKind::Component);
        if components[0] != components[1] {
            let words = if components[1] { "is now a component" } else { "is no longer a component" };
            self.findings.push(about(Class::Deployment, Kind::Retyped, words.into()));
        }
    }

    fn aliases(&mut self, [old, new]: [&Resource<'p>; 2], about: About<'_, 'p>) {
        let mut alias = |class, words, alias: &String| {
            let mut finding = about(class, Kind::Alias, Phrase::new(words, [alias]));
            finding.subject.part = Some(Part::Other(alias.clone()));
            self.findings.push(finding);
        };
        for lost in old.model.aliases.iter().filter(|lost| !answers_to(new, lost)) {
            alias(Class::Deployment, "loses the alias {}, so what is deployed under that type is replaced", lost);
        }
        for gained in new.model.aliases.iter().filter(|gained| !answers_to(old, gained)) {
            alias(Class::Added, "has the new alias {}", gained);
        }
    }

    fn properties(&mut self, pair: &Pair<'_, 'p>, old_id: ObjectId, new_id: ObjectId) {
        let (old, new) = (&pair.plans()[0][old_id], &pair.plans()[1][new_id]);
        let renames = pair.renames();
        let heir = |wire| new.field(renames.get(wire).copied().unwrap_or(wire));
        // The state given to `get` is a filter, to which nothing is added.
        let is_sent = old.role == Role::Config || (old.args.is_some() && old.role != Role::ResourceState);
        for was in &old.fields {
            let about =
                &|class, kind, summary| property_finding(pair.inventories[0], old_id, was, class, kind, summary);
            let Some(is) = heir(was.wire()) else {
                if let Some(value) = unasked(old, was).filter(|_| is_sent && old.role != Role::Config) {
                    let summary = Phrase::new("is no longer sent as {} when it is not set", [&value]);
                    self.findings.push(about(Class::Deployment, Kind::Default, summary));
                }
                continue;
            };
            if is_sent {
                self.values([(old, was), (new, is)], about);
                self.findings.extend(
                    computed(old, was.property, is.property)
                        .map(|words| about(Class::Deployment, Kind::Computed, words.into())),
                );
            }
            self.flags(was.property, is.property, about);
            self.docs(pair, &was.property.docs, &is.property.docs, about);
        }
        let heirs: HashSet<_> = renames.values().copied().collect();
        let is_new = |field: &&Field<'_>| old.field(field.wire()).is_none() && !heirs.contains(field.wire());
        for (is, value) in new.fields.iter().filter_map(|is| Some((is, unasked(new, is)?))) {
            if is_sent && old.role != Role::Config && is_new(&is) {
                let summary = Phrase::new("is new, and is sent as {} even if it is not set", [&value]);
                self.findings.push(property_finding(
                    pair.inventories[0],
                    old_id,
                    is,
                    Class::Deployment,
                    Kind::Added,
                    summary,
                ));
            }
        }
    }

    fn values(&mut self, fields: [(&Object<'p>, &Field<'p>); 2], about: About<'_, 'p>) {
        let mut compare = |kind, [old, new]: [Option<String>; 2], words: [&'static str; 3]| {
            let summary = match (old, new) {
                (None, Some(new)) => Phrase::new(words[0], [&new]),
                (Some(old), None) => Phrase::new(words[1], [&old]),
                (Some(old), Some(new)) if old != new => Phrase::new(words[2], [&new, &old]),
                _ => return,
            };
            self.findings.push(about(Class::Deployment, kind, summary));
        };
        let constants = fields.map(|(object, field)| constant(object, field));
        compare(Kind::Const, constants, ["is now always {}", "is no longer always {}", "is now always {}, not {}"]);
        let defaults = fields.map(|(_, field)| default(field.property).or_else(|| field.property.implied.clone()));
        compare(
            Kind::Default,
            defaults,
            ["now defaults to {}", "no longer defaults to {}", "now defaults to {}, not {}"],
        );
    }

    fn flags(&mut self, old: &Property, new: &Property, about: About<'_, 'p>) {
        let flags = [
            (
                Kind::Secret,
                old.secret,
                new.secret,
                "is now secret",
                "is no longer secret, and may be stored in the clear",
            ),
            (
                Kind::ReplaceOnChanges,
                old.replace_on_changes,
                new.replace_on_changes,
                "now makes the SDK replace the resource when it changes",
                "no longer makes the SDK replace the resource when it changes",
            ),
            (
                Kind::WillReplace,
                old.will_replace,
                new.will_replace,
                "now makes the provider replace the resource when it changes",
                "no longer makes the provider replace the resource when it changes",
            ),
        ];
        for (kind, _, is, gained, lost) in flags.into_iter().filter(|(_, was, is, ..)| was != is) {
            self.findings.push(about(Class::Deployment, kind, if is { gained } else { lost }.into()));
        }
    }

    fn variants(&mut self, pair: &Pair<'_, 'p>, old: EnumId, new: EnumId) {
        let heirs = pair.plans()[1][new].variants.iter().map(|variant| (&variant.name, &variant.model.docs));
        let heirs: HashMap<_, _> = heirs.collect();
        for was in &pair.plans()[0][old].variants {
            let part = || Part::Wire(was.model.value.to_string());
            let about = &|class, kind, summary| variant_finding(pair, &was.name, part(), class, kind, summary);
            heirs.get(&was.name).into_iter().for_each(|docs| self.docs(pair, &was.model.docs, docs, about));
        }
    }

    /// The tag that a union sends with each member.
    fn tags(&mut self, pair: &Pair<'_, 'p>, old: UnionId, new: UnionId) {
        let (old, new) = (&pair.plans()[0][old], &pair.plans()[1][new]);
        let heirs: HashMap<_, _> = new.members.iter().map(|member| (&member.name, member)).collect();
        for was in &old.members {
            let Some(&is) = heirs.get(&was.name) else { continue };
            let [before, after] = [(old, was), (new, is)].map(|(union, member)| {
                let tag = union.discriminator.zip(member.tags.first());
                tag.map_or_else(|| "no tag".to_owned(), |(property, tag)| format!("{property} = {tag:?}"))
            });
            if before != after {
                let summary = Phrase::new("is now sent with {}, not {}", [&after, &before]);
                let part = Part::Other(was.name.clone());
                let finding = variant_finding(pair, &was.name, part, Class::Deployment, Kind::Const, summary);
                self.findings.push(finding.when([Trigger::Holds(pair.ids[0])]));
            }
        }
    }

    fn docs(&mut self, pair: &Pair<'_, 'p>, old: &'p Docs, new: &'p Docs, about: About<'_, 'p>) {
        self.deprecation(pair, advice::deprecation(old), advice::deprecation(new), about);
        self.descriptions(&old.description, &new.description, || reworded(about));
    }

    fn deprecation(&mut self, pair: &Pair<'_, 'p>, old: Option<&'p str>, new: Option<&'p str>, about: About<'_, 'p>) {
        match (old, new) {
            (None, Some(message)) => {
                let message = pair.advice(message).message;
                self.findings.push(about(
                    Class::Deprecated,
                    Kind::Deprecated,
                    Phrase::new("is deprecated: {}", [&message]),
                ));
            }
            (Some(_), None) => self.findings.push(about(Class::Docs, Kind::Docs, "is no longer deprecated".into())),
            (Some(old), Some(new)) => {
                self.descriptions(old, new, || about(Class::Docs, Kind::Docs, "has a new deprecation message".into()));
            }
            (None, None) => {}
        }
    }

    fn descriptions(&mut self, old: &'p str, new: &'p str, finding: impl FnOnce() -> Finding<'p>) {
        if old != new && !*self.same.entry([old, new]).or_insert_with(|| same_description([old, new])) {
            self.findings.push(finding());
        }
    }
}

fn answers_to(resource: &Resource<'_>, token: &str) -> bool {
    resource.token == token || resource.model.aliases.iter().any(|alias| alias == token)
}

/// What to say if an optional Terraform attribute gains or loses `computed`. Only a managed resource keeps a value.
fn computed(object: &Object<'_>, old: &Property, new: &Property) -> Option<&'static str> {
    let is_optional_attribute =
        |property: &Property| !property.required && matches!(property.syntax, Syntax::Attribute | Syntax::Nested);
    if !is_managed(object.token) || ![old, new].into_iter().all(is_optional_attribute) {
        return None;
    }
    match (old.access, new.access) {
        (Access::ReadWrite, Access::Computed) => Some("is now computed, so leaving it out no longer clears it"),
        (Access::Computed, Access::ReadWrite) => Some("is no longer computed, so leaving it out now clears it"),
        _ => None,
    }
}

fn reworded<'p>(about: About<'_, 'p>) -> Finding<'p> {
    about(Class::Docs, Kind::Docs, "has a changed description or example".into())
}

/// A finding about a property of an old object.
fn property_finding<'p>(
    inventory: &Inventory<'p>,
    object: ObjectId,
    field: &Field<'p>,
    class: Class,
    kind: Kind,
    summary: Phrase,
) -> Finding<'p> {
    let member = |id: EntryId| match inventory.entries[id].form {
        Form::Function(..) => Trigger::Names(id),
        Form::Args(_) => Trigger::Uses(id, field.name.clone(), ElementKind::Setter),
        Form::Output(_) => Trigger::Uses(id, field.name.clone(), ElementKind::Field),
        _ => Trigger::Uses(id, field.getter.clone(), ElementKind::Getter),
    };
    let first = inventory.entries_of(object).next().expect("an object is compared only through an item of its own");
    let subject =
        Subject { owner: inventory.entries[first].owner, part: Some(Part::Wire(field.wire().to_owned())), kind };
    let mut finding = Finding::new(subject, class, member(first).path(inventory).unwrap_or_default(), summary);
    let is_pulumi = inventory.plan.package.engine == Engine::Pulumi;
    // A resource's flags are on its outputs, and what counts for them is whether the input is set.
    if let (Form::Resource(item), Class::Deployment) = (inventory.entries[first].form, class)
        && let Some(input) = inventory.plan[item.inputs].field(field.wire()).filter(|_| item.inputs != object)
    {
        finding.triggers = property_finding(inventory, item.inputs, input, class, kind, "".into()).triggers;
    }
    for id in inventory.entries_of(object) {
        let helper = field.helper.as_ref().map(|helper| Trigger::Uses(id, helper.name.clone(), ElementKind::Builder));
        let uses = helper.into_iter().chain([member(id)]);
        let is_written = matches!(inventory.entries[id].form, Form::Args(_) | Form::Function(..));
        finding.triggers.extend(match (kind, inventory.entries[id].form) {
            _ if class != Class::Deployment => uses.collect(),
            (_, Form::Function(..) | Form::Config(_)) => vec![member(id)],
            // The engine stores what a Pulumi resource returns, whether or not the program reads it.
            (Kind::Secret, _) if !is_written && field.property.secret && is_pulumi => vec![Trigger::Holds(id)],
            (Kind::Secret, _) => uses.chain([Trigger::Passes(id)]).collect(),
            _ if !is_written => Vec::new(),
            (Kind::ReplaceOnChanges | Kind::WillReplace, _) => uses.chain([Trigger::Passes(id)]).collect(),
            (Kind::Const, _) => vec![Trigger::Omits(id, String::new()), Trigger::Passes(id)],
            _ => vec![Trigger::Omits(id, field.name.clone()), Trigger::Passes(id)],
        });
    }
    finding
}

fn variant_finding<'p>(
    pair: &Pair<'_, 'p>,
    name: &str,
    part: Part,
    class: Class,
    kind: Kind,
    summary: Phrase,
) -> Finding<'p> {
    let item = &pair.inventories[0].entries[pair.ids[0]];
    let finding = Finding::new(
        Subject { owner: item.owner, part: Some(part), kind },
        class,
        format!("{}::{name}", item.path),
        summary,
    );
    finding.when([Trigger::Uses(pair.ids[0], name.to_owned(), ElementKind::Variant)])
}

/// What the SDK sends for a property that the program leaves out.
fn unasked(object: &Object<'_>, field: &Field<'_>) -> Option<String> {
    constant(object, field).or_else(|| default(field.property))
}

fn constant(object: &Object<'_>, field: &Field<'_>) -> Option<String> {
    object.constants.iter().find(|(wire, _)| *wire == field.wire()).map(|(_, value)| literal(value))
}

/// The variables and the value that stand in for a property, in the order that they are tried.
fn default(property: &Property) -> Option<String> {
    let variables = property.environment.iter().map(|name| format!("${name}"));
    variables.chain(property.default.iter().map(literal)).reduce(|first, next| format!("{first} or {next}"))
}

fn literal(value: &Literal) -> String {
    match value {
        Literal::String(text) => format!("{text:?}"),
        other => other.to_string(),
    }
}
