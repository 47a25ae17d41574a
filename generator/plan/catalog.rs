//! The names of a package's modules and items. They are settled for the whole schema, whatever is selected.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::zip;
use std::sync::Arc;

use foldhash::HashMap;

use super::names::{self, Claim, Scope};
use super::{Path, Placement, Space};
use crate::model::{Engine, ItemName, Package, ResourceKind, SchemaKind};

/// The module in which a crate supplies the structs that other packages' crates lack.
const EXTERNAL: &str = "external";

/// The module of the configuration variables.
pub(super) const CONFIG: &str = "config";

/// Names that a schema's module cannot have, since the crate uses them. Only the first few are used below the root.
const RESERVED_MODULES: &[&str] = &["types", "state", "missing", EXTERNAL, "pulumi", "terraform"];
const RESERVED_BELOW_ROOT: usize = 3;

/// The modules of a Terraform crate, whose names a module of blocks therefore cannot have.
const RESERVED_BY_TERRAFORM: &[&str] = &["data", "ephemeral", "items", "types", "missing", "terraform"];

/// A Terraform provider with at most this many resources and data sources compiles quickly, and has no features.
const SMALL_PROVIDER: usize = 50;

/// A catalog for each package in the plan, by name.
pub(super) type Catalogs<'a> = BTreeMap<&'a str, Catalog<'a>>;

/// The namespaces that names are unique in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Namespace {
    Types(Space),
    Functions,
}

pub(super) struct Catalog<'a> {
    pub package: &'a Package,
    /// By the segments of the module's name in SDKs.
    placements: HashMap<Vec<String>, Arc<Placement>>,
    paths: HashMap<(Namespace, &'a str), Path>,
    scopes: HashMap<ScopeKey, Scope>,
}

/// A module's path, the module of blocks within it if there is one, and a namespace there.
type ScopeKey = (String, Option<Arc<str>>, Namespace);

/// An item that needs a name: its token, its name in the schema, and its path with the name that it wants.
type Declaration<'a> = (&'a str, &'a ItemName, Path);

impl<'a> Catalog<'a> {
    /// Names for `package` in the crate `krate`: its own crate, or else one that depends on it.
    pub fn new(package: &'a Package, krate: &str, own: bool, has_features: bool) -> Self {
        let root =
            if own { Vec::new() } else { vec![EXTERNAL.to_owned(), names::module(&names::snake(&package.name), &[])] };
        let is_terraform = package.engine == Engine::Terraform;
        let placements = placements(package, krate, root, has_features && !is_terraform);
        let mut catalog = Self { package, placements, paths: HashMap::default(), scopes: HashMap::default() };
        // The provider is among the resources.
        catalog.declare_items(has_features && is_terraform && package.resources.len() > SMALL_PROVIDER + 1);
        catalog.declare_types();
        for token in package.resources.keys() {
            let path = catalog.resource(token);
            catalog.derive_type(&path.placement, Space::Items, args_name(&path));
        }
        catalog
    }

    fn declare_items(&mut self, gated_by_first_word: bool) {
        let resources = self.package.resources.iter().map(|(token, item)| {
            let mut path = self.wanted(&item.name, Space::Items, names::type_name(&names::camel(&item.name.name)));
            if gated_by_first_word && item.kind != ResourceKind::Provider {
                let word = names::snake(first_word(&item.name.name));
                path.placement = Arc::new(Placement { feature: feature(&[word]), ..Placement::clone(&path.placement) });
            }
            (token.as_str(), &item.name, path)
        });
        self.declare(Namespace::Types(Space::Items), resources.collect());
        let functions = self.package.functions.iter().filter(|(_, item)| !item.is_method).map(|(token, item)| {
            let name = names::ident(&names::snake(&item.name.name), &[]);
            (token.as_str(), &item.name, self.wanted(&item.name, Space::Items, name))
        });
        self.declare(Namespace::Functions, functions.collect());
    }

    fn declare_types(&mut self) {
        let block_modules = self.block_modules();
        let types = self.package.types.iter().map(|(token, item)| {
            let mut path = self.wanted(&item.name, Space::Types, names::type_name(&names::camel(&item.name.name)));
            if let Some((placement, module)) = item.owner.as_deref().and_then(|owner| block_modules.get(owner)) {
                (path.placement, path.scope) = (placement.clone(), Some(module.clone()));
            }
            if path.scope.is_some() || self.package.kind == SchemaKind::CustomResources {
                path.name = names::shortened(path.name, token);
            }
            (token.as_str(), &item.name, path)
        });
        self.declare(Namespace::Types(Space::Types), types.collect());
    }

    /// For each item of a Terraform crate, by token: where it is, and the name of the module beside it for its blocks.
    fn block_modules(&self) -> HashMap<&'a str, (Arc<Placement>, Arc<str>)> {
        if self.package.engine != Engine::Terraform {
            return HashMap::default();
        }
        let resources = self.package.resources.iter().map(|(token, item)| (token, &item.name, self.resource(token)));
        let functions = self.package.functions.iter().map(|(token, item)| (token, &item.name, self.function(token)));
        let mut modules: BTreeMap<_, (Vec<_>, Vec<_>)> = BTreeMap::new();
        for (token, name, path) in resources.chain(functions) {
            let (owners, claims) = modules.entry(&name.module).or_default();
            let wanted = names::ident(&names::file_stem(&name.name), RESERVED_BY_TERRAFORM);
            claims.push(Claim { wanted, key: token.into(), usual: self.is_provider(token) });
            owners.push((token.as_str(), path.placement));
        }
        let named = modules.into_values().flat_map(|(owners, claims)| zip(owners, Scope::default().declare(claims)));
        named.map(|((token, placement), module)| (token, (placement, module.into()))).collect()
    }

    fn wanted(&self, item: &ItemName, space: Space, name: String) -> Path {
        Path { placement: self.placement(&item.module).clone(), space, scope: None, name }
    }

    fn is_provider(&self, token: &str) -> bool {
        token.strip_prefix("pulumi:providers:").or(token.strip_prefix("provider.")) == Some(&self.package.name)
    }

    fn declare(&mut self, namespace: Namespace, items: Vec<Declaration<'a>>) {
        let mut scopes: BTreeMap<ScopeKey, (Vec<_>, Vec<_>)> = BTreeMap::new();
        for (token, item, mut path) in items {
            let wanted = std::mem::take(&mut path.name);
            let is_own = token.strip_prefix(&self.package.name).is_some_and(|rest| rest.starts_with(':'));
            let as_usual =
                if namespace == Namespace::Functions { names::is_usual(&item.name) } else { wanted == item.name };
            let usual = self.is_provider(token)
                || (is_own && as_usual && !(path.placement.module.is_empty() && wanted == "Provider"));
            let (paths, claims) =
                scopes.entry((path.placement.module.clone(), path.scope.clone(), namespace)).or_default();
            paths.push((token, path));
            claims.push(Claim { wanted, key: token.into(), usual });
        }
        for (key, (paths, claims)) in scopes {
            let declared = zip(paths, self.scopes.entry(key).or_default().declare(claims));
            self.paths.extend(declared.map(|((token, path), name)| ((namespace, token), Path { name, ..path })));
        }
    }

    pub fn placement(&self, module: &[String]) -> &Arc<Placement> {
        &self.placements[self.package.sdk_module(module)]
    }

    /// The path of an enum, or of an object's output struct.
    pub fn named_type(&self, token: &'a str) -> Path {
        self.paths[&(Namespace::Types(Space::Types), token)].clone()
    }

    pub fn resource(&self, token: &'a str) -> Path {
        self.paths[&(Namespace::Types(Space::Items), token)].clone()
    }

    pub fn function(&self, token: &'a str) -> Path {
        self.paths[&(Namespace::Functions, token)].clone()
    }

    /// A path for a type that we add.
    pub fn derive_type(&mut self, placement: &Arc<Placement>, space: Space, name: String) -> Path {
        self.derive_path(Path { placement: placement.clone(), space, scope: None, name })
    }

    /// A path for a type that we add: `wanted`, unless that is taken.
    pub fn derive_path(&mut self, wanted: Path) -> Path {
        let key = (wanted.placement.module.clone(), wanted.scope.clone(), Namespace::Types(wanted.space));
        Path { name: self.scopes.entry(key).or_default().derive(wanted.name), ..wanted }
    }

    /// The namespace of a module's functions.
    pub fn functions_in(&mut self, placement: &Placement) -> &mut Scope {
        self.scopes.entry((placement.module.clone(), None, Namespace::Functions)).or_default()
    }
}

/// The name of the argument struct for a resource or a named type. No declared name ends this way.
pub(super) fn args_name(path: &Path) -> String {
    format!("{}Args", names::stem(&path.name))
}

/// The word of a Terraform item's name that its feature is named for.
pub(super) fn first_word(name: &str) -> &str {
    name.split('_').next().unwrap_or(name)
}

/// Each module of the schema, by the segments of its name in SDKs.
fn placements(
    package: &Package,
    krate: &str,
    root: Vec<String>,
    has_features: bool,
) -> HashMap<Vec<String>, Arc<Placement>> {
    let config = [CONFIG.to_owned()];
    let modules = (package.types.values().map(|item| &item.name.module[..]))
        .chain(package.resources.values().map(|item| &item.name.module[..]))
        .chain(package.functions.values().map(|item| &item.name.module[..]))
        .chain([&config[..]])
        .map(|module| package.sdk_module(module));
    let mut children: BTreeMap<&[String], BTreeSet<&String>> = BTreeMap::new();
    for module in modules {
        for (depth, segment) in module.iter().enumerate() {
            children.entry(&module[..depth]).or_default().insert(segment);
        }
    }
    // A parent sorts before its children, so its path is there when they need it.
    let mut paths = HashMap::from_iter([(Vec::new(), root)]);
    for (parent, segments) in children {
        let reserved = if parent.is_empty() { RESERVED_MODULES } else { &RESERVED_MODULES[..RESERVED_BELOW_ROOT] };
        let claims = segments.iter().map(|&segment| {
            let wanted = names::module(&names::snake(segment), reserved);
            Claim { usual: names::stem(&wanted) == segment, wanted, key: segment.into() }
        });
        for (segment, name) in segments.iter().zip(Scope::default().declare(claims.collect())) {
            let path = [&paths[parent][..], &[name]].concat();
            paths.insert([parent, std::slice::from_ref(*segment)].concat(), path);
        }
    }
    let placement = |path: Vec<String>| Placement {
        krate: krate.to_owned(),
        foreign: false,
        module: path.join("::"),
        feature: feature(&path).filter(|_| has_features),
    };
    paths.into_iter().map(|(module, path)| (module, Arc::new(placement(path)))).collect()
}

fn feature(path: &[String]) -> Option<String> {
    let name = path.iter().map(|segment| names::stem(segment)).collect::<Vec<_>>().join("-");
    match name.as_str() {
        "" => None,
        "default" | "full" | "pulumi" | "terraform" => Some(name + "_"),
        _ => Some(name),
    }
}
