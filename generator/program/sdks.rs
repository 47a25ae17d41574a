//! The crates that a program may use, and how its tokens find their items.

use std::collections::HashMap;

use crate::model::{ItemName, ResourceKind};
use crate::plan::{Field, Function, ObjectId, Plan, Resource};
use crate::program::syntax::package_of;

/// An index into [`Sdks`].
pub type SdkId = usize;

/// Package, module and name.
type Key = (String, String, String);

/// A resource or function: its crate, and its place in that plan's list.
pub type ItemId = (SdkId, usize);

/// A property: its crate, its object, and its place among that object's fields.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FieldId {
    pub sdk: SdkId,
    pub object: ObjectId,
    pub index: usize,
}

/// The plans of the crates that a program may use.
pub struct Sdks<'p> {
    plans: Vec<&'p Plan<'p>>,
    resources: HashMap<Key, ItemId>,
    functions: HashMap<Key, ItemId>,
}

impl<'p> Sdks<'p> {
    /// `plans`, in that order, and then the plans that they depend on.
    pub fn new(plans: impl IntoIterator<Item = &'p Plan<'p>>) -> Self {
        let mut plans: Vec<_> = plans.into_iter().collect();
        let mut next = 0;
        while let Some(plan) = plans.get(next) {
            for dependency in &plan.dependencies {
                if plans.iter().all(|known| known.package.name != dependency.package.name) {
                    plans.push(dependency);
                }
            }
            next += 1;
        }
        let (mut resources, mut functions) = (HashMap::new(), HashMap::new());
        for (sdk, plan) in plans.iter().enumerate().rev() {
            let key = |token: &str, name: &ItemName| {
                let part = |part: Option<&str>| part.unwrap_or_default().to_owned();
                (part(token.split(':').next()), name.module.join("/"), part(token.rsplit(':').next()))
            };
            let own = plan.resources.iter().enumerate().filter(|(_, item)| item.model.kind != ResourceKind::Provider);
            resources.extend(own.map(|(index, item)| (key(item.token, &item.model.name), (sdk, index))));
            let own = plan.functions.iter().enumerate();
            functions.extend(own.map(|(index, item)| (key(item.token, &item.model.name), (sdk, index))));
        }
        Self { plans, resources, functions }
    }

    pub fn plan(&self, sdk: SdkId) -> &'p Plan<'p> {
        self.plans[sdk]
    }

    pub fn plans(&self) -> &[&'p Plan<'p>] {
        &self.plans
    }

    pub fn resource(&self, (sdk, index): ItemId) -> &'p Resource<'p> {
        &self.plans[sdk].resources[index]
    }

    pub fn function(&self, (sdk, index): ItemId) -> &'p Function<'p> {
        &self.plans[sdk].functions[index]
    }

    pub fn field(&self, id: FieldId) -> &'p Field<'p> {
        &self.plans[id.sdk][id.object].fields[id.index]
    }

    /// The property that has this wire name.
    pub fn find_field(&self, sdk: SdkId, object: ObjectId, name: &str) -> Option<FieldId> {
        let index = self.plans[sdk][object].fields.binary_search_by(|field| field.wire().cmp(name)).ok()?;
        Some(FieldId { sdk, object, index })
    }

    pub fn find_resource(&self, token: &str) -> Option<ItemId> {
        self.exact(|plan| plan.resources.binary_search_by(|item| item.token.cmp(token)).ok())
            .or_else(|| abbreviated(&self.resources, token))
    }

    pub fn find_function(&self, token: &str) -> Option<ItemId> {
        self.exact(|plan| plan.functions.binary_search_by(|item| item.token.cmp(token)).ok())
            .or_else(|| abbreviated(&self.functions, token))
    }

    fn exact(&self, find: impl Fn(&Plan<'_>) -> Option<usize>) -> Option<ItemId> {
        self.plans.iter().enumerate().find_map(|(sdk, plan)| Some((sdk, find(plan)?)))
    }

    /// Why `token` was not found.
    pub fn explain(&self, what: &str, token: &str) -> String {
        let package = package_of(token);
        if self.plans.iter().any(|plan| plan.package.name == package) {
            format!("the crate for `{package}` has no {what} `{token}`")
        } else {
            format!("it uses the package `{package}`, whose schema was not supplied")
        }
    }
}

/// Programs write `aws:s3:Bucket` for `aws:s3/bucket:Bucket`, and `random:Id` for `random:index/id:Id`.
fn abbreviated(index: &HashMap<Key, ItemId>, token: &str) -> Option<ItemId> {
    let (package, rest) = token.split_once(':')?;
    let (middle, name) = rest.split_once(':').unwrap_or(("", rest));
    [Some(middle), middle.rsplit_once('/').map(|(module, _)| module)].into_iter().flatten().find_map(|module| {
        let module = if module == "index" { "" } else { module };
        index.get(&(package.to_owned(), module.to_owned(), name.to_owned())).copied()
    })
}
