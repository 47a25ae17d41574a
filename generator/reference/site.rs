//! Where each page lives, and the links between and within pages.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::docs::{Item, Medium, Text};
use crate::plan::names::{self, Scope};
use crate::plan::{Field, Home, Object, Path, Plan, Role, Side, Ty};

/// The name under which GitHub, Jekyll and MkDocs all show a folder's index.
pub const INDEX: &str = "README.md";

/// Leaves room below the usual limit on a file's name.
const LONGEST_STEM: usize = 100;

pub struct Site<'p, 'a> {
    pub plan: &'p Plan<'a>,
    pub text: &'p Text<'p, 'a>,
    /// The file of each resource and function.
    files: HashMap<&'p Path, String>,
}

impl<'p, 'a> Site<'p, 'a> {
    pub fn new(text: &'p Text<'p, 'a>) -> Self {
        let plan = text.plan;
        // A page may not take the permalink of a module beside it.
        let mut scopes: BTreeMap<&str, Scope> = BTreeMap::new();
        for module in &plan.modules {
            let (parent, name) = module.path.rsplit_once("::").unwrap_or(("", &module.path));
            scopes.entry(parent).or_default().derive(name.to_owned());
        }
        let paths = plan.resources.iter().map(|item| &item.path).chain(plan.functions.iter().map(|item| &item.path));
        let files = paths.map(|path| {
            let mut stem = names::snake(names::stem(&path.name));
            stem.truncate(LONGEST_STEM);
            let stem = scopes.entry(&path.home.module).or_default().derive(names::module(&stem, &["index", "readme"]));
            (path, format!("{}{stem}.md", folder(&path.home.module)))
        });
        Self { plan, text, files: files.collect() }
    }

    pub fn file(&self, path: &Path) -> &str {
        &self.files[path]
    }
}

/// The folder of a module's pages, with a closing slash unless it is the root.
pub fn folder(module: &str) -> String {
    module.split("::").filter(|segment| !segment.is_empty()).flat_map(|segment| [segment, "/"]).collect()
}

/// The place that links start from: one page, and the nested types that it shows.
pub struct Here<'s> {
    pub site: &'s Site<'s, 's>,
    home: Option<&'s Home>,
    folder: String,
    /// In the order that they are reached.
    pub types: Vec<Ty>,
    /// Those of them that something on this page writes.
    written: HashSet<Ty>,
    anchors: HashMap<Ty, String>,
}

impl<'s> Here<'s> {
    /// `inputs` and `outputs` are the types that the page's own item writes and reads.
    pub fn new(
        site: &'s Site<'s, 's>,
        module: &str,
        home: Option<&'s Home>,
        inputs: Vec<Ty>,
        outputs: Vec<Ty>,
    ) -> Self {
        let mut seen = HashSet::new();
        let mut types = site.plan.reach(inputs, &mut seen);
        let written = seen.clone();
        types.extend(site.plan.reach(outputs, &mut seen));
        let mut here = Self { site, home, folder: folder(module), types: Vec::new(), written, anchors: HashMap::new() };
        let mut scope = Scope::default();
        for ty in types {
            if let Some(path) = here.path(&ty).filter(|_| !is_own_list(site.plan, &ty)) {
                let anchor = scope.derive(format!("type-{}", path.name.to_lowercase()));
                here.anchors.insert(ty.clone(), anchor);
                here.types.push(ty);
            }
        }
        here
    }

    /// The half of a type that this page shows.
    pub fn side(&self, ty: &Ty) -> Side {
        let has_input = || self.site.plan.path_of(ty, Side::Input).is_some();
        if self.written.contains(ty) && has_input() { Side::Input } else { Side::Output }
    }

    pub fn path<'t>(&self, ty: &'t Ty) -> Option<&'t Path>
    where
        's: 't,
    {
        self.site.plan.path_of(ty, self.side(ty))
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

/// Whether `ty` is the arguments or outputs of an item, which have sections of their own.
fn is_own_list(plan: &Plan<'_>, ty: &Ty) -> bool {
    matches!(ty, Ty::Object(id) if plan[*id].role != Role::Type)
}

impl Medium for Here<'_> {
    const HEADING_LEVEL: usize = 2;

    fn home(&self) -> Option<&Home> {
        self.home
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
