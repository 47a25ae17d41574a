//! The resources that an output came from.

use std::collections::HashSet;
use std::sync::Arc;

use crate::{Resource, task};

/// Sets up to this size are merged at once. Larger ones are shared, or folding n outputs would copy n² resources.
const MERGE_LIMIT: usize = 16;

#[derive(Clone, Default)]
pub(crate) struct Dependencies(Option<Arc<Set>>);

struct Set {
    resources: Vec<Resource>,
    subsets: Vec<Arc<Set>>,
}

impl Dependencies {
    pub(crate) fn on(resources: Vec<Resource>) -> Self {
        Self((!resources.is_empty()).then(|| Arc::new(Set { resources, subsets: Vec::new() })))
    }

    /// On resources that the engine named.
    pub(crate) fn on_urns(urns: impl IntoIterator<Item = String>) -> Self {
        Self::on(urns.into_iter().map(|urn| Resource::reference(None, urn, None)).collect())
    }

    pub(crate) fn union(parts: Vec<Self>) -> Self {
        let mut subsets: Vec<_> = parts.into_iter().filter_map(|part| part.0).collect();
        subsets.dedup_by(|a, b| Arc::ptr_eq(a, b));
        if subsets.len() <= 1 {
            return Self(subsets.pop());
        }
        let flat = subsets.iter().all(|set| set.subsets.is_empty());
        let small = flat && subsets.iter().map(|set| set.resources.len()).sum::<usize>() <= MERGE_LIMIT;
        let shared = Self(Some(Arc::new(Set { resources: Vec::new(), subsets })));
        if small { Self::on(shared.resources()) } else { shared }
    }

    pub(crate) fn resources(&self) -> Vec<Resource> {
        let Some(root) = &self.0 else { return Vec::new() };
        if root.subsets.is_empty() {
            return root.resources.clone();
        }
        let (mut found, mut seen_resources, mut seen_sets) = (Vec::new(), HashSet::new(), HashSet::new());
        let mut sets = vec![root];
        while let Some(set) = sets.pop() {
            found.extend(set.resources.iter().filter(|resource| seen_resources.insert(resource.serial())).cloned());
            sets.extend(set.subsets.iter().filter(|subset| seen_sets.insert(Arc::as_ptr(subset))));
        }
        found
    }
}

impl Drop for Set {
    fn drop(&mut self) {
        if !self.subsets.is_empty() {
            task::drop_flat(std::mem::take(&mut self.subsets));
        }
    }
}
