//! Changes to the crate as a whole: its name, its plugin and its Cargo features.

use std::collections::BTreeSet;

use super::api::Owner;
use super::finding::{Finding, Findings, Part, Subject, Trigger};
use super::{Class, Kind, Phrase};
use crate::model::Package;
use crate::plan::Plan;

pub fn compare<'p>(old: &Plan<'p>, new: &Plan<'p>, findings: &mut Findings<'p>) {
    let about = |class, kind, summary| {
        let subject = Subject { owner: Owner::Crate, part: None, kind };
        Finding::new(subject, class, String::new(), summary).when([Trigger::Anything])
    };
    if old.crate_name != new.crate_name {
        findings.add(about(Class::Build, Kind::Moved, Phrase::new("was called {}", [&old.crate_name])));
    }
    let (was, is) = (plugin(old.package), plugin(new.package));
    if was != is {
        findings.add(about(
            Class::Deployment,
            Kind::Plugin,
            Phrase::new("now uses the plugin {}, not {}", [&is, &was]),
        ));
    }
    features(old, new, findings);
}

/// Which program serves the package, whatever its version.
fn plugin(package: &Package) -> String {
    let base = package.plugin.parameterization.as_ref().map(|base| format!(" through {}", base.base_name));
    let source = package.plugin.source.as_ref().map(|source| format!(" from {source}"));
    format!("{}{}{}", package.name, base.unwrap_or_default(), source.unwrap_or_default())
}

fn features<'p>(old: &Plan<'p>, new: &Plan<'p>, findings: &mut Findings<'p>) {
    let mut broken = |feature: &str, kind, summary, edit| {
        let subject = Subject { owner: Owner::Crate, part: Some(Part::Other(feature.to_owned())), kind };
        let finding = Finding::new(subject, Class::Build, format!("[features] {feature}"), summary);
        findings.add(finding.edit(edit).when([Trigger::Enables(feature.to_owned())]));
    };
    let (features, always) = (self::all(new), [old, new].map(always_compiled));
    for feature in self::all(old) {
        if !features.contains(feature) {
            broken(feature, Kind::Removed, "is removed".into(), "Take it out of Cargo.toml".into());
            continue;
        }
        let (was, is) = (enabled_by(old, feature), enabled_by(new, feature));
        let lost = was.difference(&is).filter(|other| features.contains(*other) && !always[1].contains(*other));
        let lost = lost.copied().collect::<Vec<_>>().join(", ");
        if always[0].contains(feature) && !always[1].contains(feature) {
            let edit = "Enable it to go on using its module".into();
            broken(feature, Kind::Required, "is no longer always on".into(), edit);
        }
        if !lost.is_empty() {
            let edit = "Enable what you use of those".into();
            broken(feature, Kind::Feature, Phrase::new("no longer enables {}", [&lost]), edit);
        }
    }
}

fn all<'m>(plan: &'m Plan<'_>) -> BTreeSet<&'m str> {
    plan.modules.iter().filter_map(|module| module.feature.as_deref()).collect()
}

fn always_compiled<'m>(plan: &'m Plan<'_>) -> BTreeSet<&'m str> {
    plan.modules.iter().filter(|module| !module.gated).filter_map(|module| module.feature.as_deref()).collect()
}

/// The feature, and all that it enables in turn.
fn enabled_by<'m>(plan: &'m Plan<'_>, feature: &'m str) -> BTreeSet<&'m str> {
    let (mut enabled, mut pending) = (BTreeSet::new(), vec![feature]);
    while let Some(feature) = pending.pop() {
        if enabled.insert(feature) {
            let modules = plan.modules.iter().filter(|module| module.feature.as_deref() == Some(feature));
            pending.extend(modules.flat_map(|module| &module.enables).map(String::as_str));
        }
    }
    enabled
}
