//! Changes to the crate as a whole: its name and its plugin.

use super::finding::{Finding, Findings, Subject, Trigger};
use super::inventory::Owner;
use super::{Class, Kind, Phrase};
use crate::model::{Package, SchemaKind};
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
}

/// Which program serves the package, whatever its version.
fn plugin(package: &Package) -> String {
    let base = package.plugin.parameterization.as_ref().map(|base| format!(" through {}", base.base_name));
    let source = package.plugin.source.as_ref().map(|source| match (package.kind, &package.version) {
        // The address of a module in git or in an archive has its version in it.
        (SchemaKind::Module, Some(version)) => format!(" from {}", source.replace(&version.to_string(), "{version}")),
        _ => format!(" from {source}"),
    });
    format!("{}{}{}", package.name, base.unwrap_or_default(), source.unwrap_or_default())
}
