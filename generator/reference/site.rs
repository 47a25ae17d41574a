//! Where each page lives, and the links between and within pages.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::docs::{Item, Medium, Text};
use crate::plan::names::{self, Scope};
use crate::plan::{Direction, Field, Function, Module, Object, ObjectId, Path, Placement, Plan, Resource, Ty};

/// The name under which GitHub, Jekyll and MkDocs all show a folder's index.
pub const INDEX: &str = "README.md";

/// A type that more pages than this would show gets one of its own, so that the site grows only as the schema does.
const MOST_COPIES: usize = 4;

pub struct Site<'p, 'a> {
    pub plan: &'p Plan<'a>,
    pub text: &'p Text<'p, 'a>,
    /// The file of each resource and function.
    files: HashMap<&'p Path, String>,
    /// The file of each type that has a page of its own. So has every type that such a type holds.
    pub shared: HashMap<Ty, String>,
    /// The modules directly within each one, with their names.
    pub children: HashMap<&'p str, Vec<(&'p str, &'p Module)>>,
}

impl<'p, 'a> Site<'p, 'a> {
    pub fn new(text: &'p Text<'p, 'a>) -> Self {
        let plan = text.plan;
        // A page may not take the permalink of a module beside it.
        let mut scopes: BTreeMap<&str, Scope> = BTreeMap::new();
        let mut children: HashMap<_, Vec<_>> = HashMap::new();
        for module in plan.modules.iter().filter(|module| !module.path.is_empty()) {
            let (parent, name) = module.path.rsplit_once("::").unwrap_or(("", &module.path));
            scopes.entry(parent).or_default().derive(name.to_owned());
            children.entry(parent).or_default().push((name, module));
        }
        let mut file = |prefix: &str, path: &'p Path| {
            let module = if path.is_local() { path.placement.module.as_str() } else { "" };
            let stem = format!("{prefix}{}", names::ident(&names::file_stem(&path.name), &["index", "readme"]));
            format!("{}{}.md", folder(module), scopes.entry(module).or_default().derive(stem))
        };
        let paths = plan.resources.iter().map(|item| &item.path).chain(plan.functions.iter().map(|item| &item.path));
        let files = paths.map(|path| (path, file("", path))).collect();
        let shared = shared_types(plan).into_iter().map(|ty| (ty.clone(), file("type-", shared_path(plan, ty))));
        Self { plan, text, files, shared: shared.collect(), children }
    }

    pub fn file(&self, path: &Path) -> &str {
        &self.files[path]
    }
}

/// The item that the page of a shared type is about.
pub fn shared_path<'p>(plan: &'p Plan<'_>, ty: &'p Ty) -> &'p Path {
    let path = plan.path_of(ty, Direction::Input).or_else(|| plan.path_of(ty, Direction::Output));
    path.expect("a type that is reached is written or read")
}

/// The types that more than [`MOST_COPIES`] pages reach. No type is looked into again once it is known to be one.
fn shared_types<'p>(plan: &'p Plan<'_>) -> Vec<&'p Ty> {
    let pages = plan.resources.iter().map(Uses::of_resource).chain(plan.functions.iter().map(Uses::of_function));
    let mut copies: HashMap<Ty, usize> = HashMap::new();
    for Uses { inputs, outputs } in pages.chain([Uses::of_config(plan.config.as_ref().map(|(id, _)| *id))]) {
        let mut seen = HashSet::new();
        let is_new = |ty: &Ty| copies.get(ty).is_none_or(|count| *count <= MOST_COPIES) && seen.insert(ty.clone());
        for ty in plan.reach(inputs.iter().chain(&outputs), is_new) {
            *copies.entry(ty).or_default() += 1;
        }
    }
    // In the plan's order, so that the same type always gets a file name that two want.
    let (mut shared, results) = (Vec::new(), plan.callables().filter_map(|function| function.returns.as_ref()));
    for holder in plan.composites().flat_map(|holder| plan.parts(&holder)).chain(results) {
        holder.each_leaf(&mut |ty| shared.extend(copies.remove(ty).filter(|count| *count > MOST_COPIES).map(|_| ty)));
    }
    shared
}

/// The types that a page's own item writes and reads.
#[derive(Default)]
pub struct Uses {
    inputs: Vec<Ty>,
    outputs: Vec<Ty>,
}

impl Uses {
    pub fn of_resource(item: &Resource<'_>) -> Self {
        let inputs = [item.inputs].into_iter().chain(item.methods.iter().map(|method| method.inputs));
        let results = item.methods.iter().filter_map(|method| method.returns.clone());
        Self { inputs: inputs.map(Ty::Object).collect(), outputs: results.chain([Ty::Object(item.outputs)]).collect() }
    }

    pub fn of_function(item: &Function<'_>) -> Self {
        Self { inputs: vec![Ty::Object(item.inputs)], outputs: item.returns.iter().cloned().collect() }
    }

    pub fn of_config(variables: Option<ObjectId>) -> Self {
        Self { inputs: Vec::new(), outputs: variables.map(Ty::Object).into_iter().collect() }
    }
}

/// The folder of a module's pages, with a closing slash unless it is the root.
pub fn folder(module: &str) -> String {
    module.split("::").filter(|segment| !segment.is_empty()).flat_map(|segment| [segment, "/"]).collect()
}

/// The place that links start from: one page, and the nested types that it shows.
pub struct Here<'s> {
    pub site: &'s Site<'s, 's>,
    placement: Option<&'s Placement>,
    folder: String,
    /// In the order that they are reached.
    pub types: Vec<Ty>,
    /// Those of them that something on this page writes.
    written: HashSet<Ty>,
    anchors: HashMap<Ty, String>,
}

impl<'s> Here<'s> {
    pub fn new(site: &'s Site<'s, 's>, module: &str, placement: Option<&'s Placement>, uses: Uses) -> Self {
        let mut seen = HashSet::new();
        let mut shown =
            |roots: &[Ty]| site.plan.reach(roots, |ty| !site.shared.contains_key(ty) && seen.insert(ty.clone()));
        let mut types = shown(&uses.inputs);
        let written = types.iter().cloned().collect();
        types.extend(shown(&uses.outputs));
        let mut here =
            Self { site, placement, folder: folder(module), types: Vec::new(), written, anchors: HashMap::new() };
        let mut scope = Scope::default();
        for ty in types {
            if let Some(path) = here.path(&ty).filter(|_| !site.plan.is_own_list(&ty)) {
                let anchor = scope.derive(format!("type-{}", path.name.to_lowercase()));
                here.anchors.insert(ty.clone(), anchor);
                here.types.push(ty);
            }
        }
        here
    }

    /// Whether a type is shown as it is written or as it is read.
    pub fn direction(&self, ty: &Ty) -> Direction {
        let has_input = || self.site.plan.path_of(ty, Direction::Input).is_some();
        if (self.written.contains(ty) || self.site.shared.contains_key(ty)) && has_input() {
            Direction::Input
        } else {
            Direction::Output
        }
    }

    pub fn path<'t>(&self, ty: &'t Ty) -> Option<&'t Path>
    where
        's: 't,
    {
        self.site.plan.path_of(ty, self.direction(ty))
    }

    pub fn anchor(&self, ty: &Ty) -> &str {
        &self.anchors[ty]
    }

    /// The link to what a type is or holds.
    pub fn link(&self, ty: &Ty) -> Option<String> {
        let mut link = None;
        ty.each_leaf(&mut |leaf| {
            link = link.take().or_else(|| match leaf {
                Ty::Resource(target) => self.item(Item::Resource(&target.path)),
                _ if self.site.shared.contains_key(leaf) => Some(self.to(&self.site.shared[leaf])),
                _ => self.anchors.get(leaf).map(|anchor| format!("#{anchor}")),
            });
        });
        link
    }

    /// The link to a file, given by its path within the output folder.
    pub fn to(&self, file: &str) -> String {
        file.strip_prefix(&self.folder)
            .map_or_else(|| "../".repeat(self.folder.matches('/').count()) + file, str::to_owned)
    }
}

impl Medium for Here<'_> {
    const HEADING_LEVEL: usize = 2;

    fn placement(&self) -> Option<&Placement> {
        self.placement
    }

    fn item(&self, item: Item<'_>) -> Option<String> {
        self.site.files.get(item.path()).map(|file| self.to(file))
    }

    fn first_program(&self) -> Option<String> {
        Some(self.to(INDEX) + "#a-first-program")
    }

    fn field(&self, _: &Object<'_>, _: &Field<'_>) -> Option<String> {
        None
    }
}
