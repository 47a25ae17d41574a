//! The names of a package's modules and items. They are settled for the whole schema, whatever is selected.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashMap;

use super::names::{self, Claim, Scope};
use super::{Home, Path, Space};
use crate::model::{Engine, ItemName, Package};

/// The module in which a crate supplies the halves that other packages' crates lack.
const EXTERNAL: &str = "external";

/// The module of the configuration variables.
pub(super) const CONFIG: &str = "config";

/// Names that every module has, and those that the root has besides.
const RESERVED_MODULES: &[&str] = &["types", "state", "missing", EXTERNAL, "pulumi", "terraform"];
const RESERVED_BELOW_ROOT: usize = 3;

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
    homes: HashMap<Vec<String>, Arc<Home>>,
    paths: HashMap<(Namespace, &'a str), Path>,
    scopes: HashMap<(Place, Namespace), Scope>,
}

/// A module, and the one within its `types` if there is any.
type Place = (Arc<Home>, Option<Arc<str>>);

impl<'a> Catalog<'a> {
    /// Names for `package` in the crate `krate`: its own crate, or else one that depends on it.
    pub fn new(package: &'a Package, krate: &str, own: bool) -> Self {
        let root =
            if own { Vec::new() } else { vec![EXTERNAL.to_owned(), names::module(&names::snake(&package.name), &[])] };
        let homes = homes(package, krate, root);
        let mut catalog = Self { package, homes, paths: HashMap::default(), scopes: HashMap::default() };
        let type_name = |name: &str| names::type_name(&names::camel(name));
        let types = package.types.iter().map(|(token, item)| (token, &item.name));
        catalog.declare(Namespace::Types(Space::Types), types, type_name);
        let resources = package.resources.iter().map(|(token, item)| (token, &item.name));
        catalog.declare(Namespace::Types(Space::Items), resources, type_name);
        let functions = package.functions.iter().filter(|(_, item)| !item.is_method);
        let functions = functions.map(|(token, item)| (token, &item.name));
        catalog.declare(Namespace::Functions, functions, |name| names::ident(&names::snake(name), &[]));
        for token in package.resources.keys() {
            let path = catalog.resource(token);
            catalog.derive_type(&path.home, Space::Items, args_name(&path));
        }
        catalog
    }

    fn declare(
        &mut self,
        namespace: Namespace,
        items: impl Iterator<Item = (&'a String, &'a ItemName)>,
        convert: impl Fn(&str) -> String,
    ) {
        let mut places: BTreeMap<Place, (Vec<&str>, Vec<Claim<'_>>)> = BTreeMap::new();
        for (token, item) in items {
            let wanted = convert(&item.name);
            let is_provider = token.starts_with("pulumi:providers:");
            let is_own = token.strip_prefix(&self.package.name).is_some_and(|rest| rest.starts_with(':'));
            let as_usual =
                if namespace == Namespace::Functions { names::is_usual(&item.name) } else { wanted == item.name };
            let usual = is_provider || (is_own && as_usual && !(item.module.is_empty() && wanted == "Provider"));
            let (tokens, claims) = places.entry(self.place(item, namespace)).or_default();
            tokens.push(token);
            claims.push(Claim { wanted, key: token.into(), usual });
        }
        let space = if let Namespace::Types(space) = namespace { space } else { Space::Items };
        for (place, (tokens, claims)) in places {
            let declared = self.scopes.entry((place.clone(), namespace)).or_default().declare(claims);
            let path = |name| Path { home: place.0.clone(), space, scope: place.1.clone(), name };
            self.paths.extend(tokens.into_iter().map(|token| (namespace, token)).zip(declared.into_iter().map(path)));
        }
    }

    pub fn home(&self, module: &[String]) -> &Arc<Home> {
        &self.homes[module]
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

    fn place(&self, item: &ItemName, namespace: Namespace) -> Place {
        let is_type = namespace == Namespace::Types(Space::Types);
        let (module, owner) = if is_type { type_module(self.package, item) } else { (&item.module[..], None) };
        (self.home(module).clone(), owner.map(|owner| names::file_stem(owner).into()))
    }

    /// A path for a type that we add.
    pub fn derive_type(&mut self, home: &Arc<Home>, space: Space, name: String) -> Path {
        self.derive_path(Path { home: home.clone(), space, scope: None, name })
    }

    /// A path for a type that we add: `wanted`, unless that is taken.
    pub fn derive_path(&mut self, wanted: Path) -> Path {
        let place = (wanted.home.clone(), wanted.scope.clone());
        Path {
            name: self.scopes.entry((place, Namespace::Types(wanted.space))).or_default().derive(wanted.name),
            ..wanted
        }
    }

    /// The namespace of a module's functions.
    pub fn functions_in(&mut self, home: &Arc<Home>) -> &mut Scope {
        self.scopes.entry(((home.clone(), None), Namespace::Functions)).or_default()
    }
}

/// The name of the argument struct for a resource or a named type. No declared name ends this way.
pub(super) fn args_name(path: &Path) -> String {
    format!("{}Args", names::stem(&path.name))
}

/// The module of a named type and, in a Terraform schema, the item that it belongs to.
fn type_module<'n>(package: &Package, item: &'n ItemName) -> (&'n [String], Option<&'n String>) {
    match item.module.split_last() {
        Some((owner, module)) if package.engine == Engine::Terraform => (module, Some(owner)),
        _ => (&item.module, None),
    }
}

/// A home for each module of the schema, by the schema's segments.
fn homes(package: &Package, krate: &str, root: Vec<String>) -> HashMap<Vec<String>, Arc<Home>> {
    let config = [CONFIG.to_owned()];
    let modules = (package.types.values().map(|item| type_module(package, &item.name).0))
        .chain(package.resources.values().map(|item| &item.name.module[..]))
        .chain(package.functions.values().map(|item| &item.name.module[..]))
        .chain([&config[..]]);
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
    // The data sources of a Terraform module come with its resources.
    let depth = if package.engine == Engine::Terraform { 1 } else { usize::MAX };
    let home = |path: Vec<String>| Home {
        krate: krate.to_owned(),
        foreign: false,
        module: path.join("::"),
        feature: feature(&path[..path.len().min(depth)]),
    };
    paths.into_iter().map(|(module, path)| (module, Arc::new(home(path)))).collect()
}

fn feature(path: &[String]) -> Option<String> {
    let name = path.iter().map(|segment| names::stem(segment)).collect::<Vec<_>>().join("-");
    match name.as_str() {
        "" => None,
        "default" | "full" | "pulumi" | "terraform" => Some(name + "_"),
        _ => Some(name),
    }
}
