//! Waiting for what a resource or a function call depends on, and listing the URNs.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Run, Severity};
use crate::resource::next_serial;
use crate::task::Promise;
use crate::typed::spec::Kind;
use crate::{Error, Resource, Result};

/// The resource or call whose dependencies are wanted.
pub(super) struct Dependent {
    pub(super) label: Arc<str>,
    /// Its place in the order in which resources are constructed.
    serial: u64,
    pub(super) parent: Option<Resource>,
    warned: AtomicBool,
}

pub(super) struct Expanded {
    /// In order, without repeats.
    pub(super) urns: Vec<String>,
    /// Whether one of them has not been created yet.
    pub(super) pending: bool,
}

/// A resource that is still to be waited for.
struct Visit {
    resource: Resource,
    /// Only resources with a lower serial number count.
    before: u64,
    /// The component in one of whose closures it was registered.
    late_in: Option<Resource>,
}

impl Dependent {
    pub(super) fn resource(resource: &Resource, parent: Option<Resource>) -> Self {
        Self { label: resource.label().clone(), serial: resource.serial(), parent, warned: AtomicBool::new(false) }
    }

    pub(super) fn other(label: Arc<str>, parent: Option<Resource>) -> Self {
        Self { label, serial: next_serial(), parent, warned: AtomicBool::new(false) }
    }

    /// Waits for dependencies and lists their URNs. A local component stands for its descendants, including those that
    /// its `apply` closures have yet to register.
    pub(super) async fn expand(&self, run: &Arc<Run>, resources: &[Resource]) -> Result<Expanded> {
        let (mut urns, mut pending) = (BTreeSet::new(), false);
        // The components whose members are in the queue: all of them, or those before the dependent.
        let (mut whole, mut in_part) = (HashSet::new(), HashSet::new());
        let direct = |resource: &Resource| Visit { resource: resource.clone(), before: u64::MAX, late_in: None };
        let mut queue: Vec<_> = resources.iter().map(direct).collect();
        while let Some(Visit { resource, before, late_in }) = queue.pop() {
            if resource.serial() >= before || resource.serial() == self.serial {
                continue;
            }
            if let Some(component) = late_in
                && !self.wait_for_part(run, &component, resource.registration()).await?
            {
                continue;
            }
            let state = resource.state().await?;
            if resource.kind() != Kind::Local {
                pending |= resource.kind().has_id() && state.id.is_none();
                urns.insert(state.urn.clone());
                continue;
            }
            // The later members of the dependent's own component may be waiting for it.
            let inside = self.parent.as_ref().is_some_and(|parent| parent.is_within(&resource));
            let before = if inside { self.serial } else { before };
            let seen = if before == u64::MAX { &mut whole } else { &mut in_part };
            if !seen.insert(resource.serial()) {
                continue;
            }
            if before == u64::MAX {
                // A closure adds those that it starts to the list before it ends.
                for closure in (0..).map_while(|index| resource.closure(index)) {
                    self.wait_for_part(run, &resource, closure.outcome()).await?;
                }
            }
            for child in resource.children() {
                queue.push(Visit { resource: child.resource, before, late_in: child.late.then(|| resource.clone()) });
            }
        }
        Ok(Expanded { urns: urns.into_iter().collect(), pending })
    }

    /// Waits for a component's closure, or for a child from one. Returns false if that waits for the dependent in turn.
    async fn wait_for_part<T>(&self, run: &Arc<Run>, component: &Resource, part: &Promise<Result<T>>) -> Result<bool> {
        let outcome = run.unless_stuck(part).await;
        if outcome.is_none() && !self.warned.swap(true, Ordering::Relaxed) {
            let (own, component) = (&self.label, component.label());
            let message =
                format!("{own} depends on {component}, but does not wait for a part of it that waits for it in turn");
            run.log(Severity::Warning, &message, "");
        }
        outcome.map_or(Ok(false), |outcome| outcome.as_ref().map(|_| true).map_err(Error::clone))
    }
}
