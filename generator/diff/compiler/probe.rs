//! Crates that make the compiler name every use of them: generated from use, with every item deprecated.
//!
//! An attribute at the top of each file deprecates all that the file defines, and its note names the file. The
//! compiler's warning adds the names of the type and the member.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;
use semver::Version;

use super::super::inventory::{Inventory, Owner};
use crate::Result;
use crate::docs::Examples;
use crate::model::Engine;
use crate::plan::api::Form;
use crate::plan::{Plan, Source, Ty};
use crate::render::layout::{Content, Layout, Unit};
use crate::render::{self, CrateOptions, Location};
use crate::usage::Usage;

/// Stands before a crate's name and a file's in each note.
const NOTE: &str = "`: cratewright ";

pub struct Probe {
    pub engine: Engine,
    /// The other SDK crates that it names.
    pub uses: Vec<String>,
    /// The text of each source file, by its path.
    pub sources: Vec<(String, String)>,
    /// The paths of the items in each file. A type that has several names has several paths.
    items: HashMap<String, Vec<Vec<String>>>,
}

/// What a warning says is used.
pub struct Used {
    pub krate: String,
    /// The item's path below the crate. Only a type that has several names has more than one.
    pub paths: Vec<String>,
    pub member: Option<String>,
}

/// A probe for each of `sources`, by its crate's name.
pub fn all(sources: &[Source<'_>], usage: &Usage) -> Result<BTreeMap<String, Probe>> {
    let sources: Vec<_> = sources.iter().map(|source| Source { only: &[], used_by: Some(usage), ..*source }).collect();
    // Only the manifest would need these, and the mirror writes its own.
    let nowhere = || Location::Registry(String::new());
    let crates = sources.iter().map(|source| (source.crate_name(), nowhere())).collect();
    let options = CrateOptions {
        version: Version::new(0, 0, 0),
        license: None,
        runtime: nowhere(),
        crates,
        module_folder: Some(String::new()),
    };
    let probe = |plan: Result<Plan<'_>>| plan.map(|plan| (plan.crate_name.clone(), Probe::new(&plan, &options)));
    Plan::of_crates(&sources).into_iter().map(probe).collect()
}

impl Probe {
    fn new(plan: &Plan<'_>, options: &CrateOptions) -> Self {
        let items = items_by_file(plan);
        let files = render::crate_files(plan, &Examples::new(plan), options);
        let sources = files.iter().filter(|(path, _)| path.ends_with(".rs")).map(|(path, text)| {
            let note = format!("{}{} {path}", NOTE.trim_start_matches("`: "), plan.crate_name);
            let mark =
                if items.contains_key(path) { format!("#![deprecated(note = {note:?})]\n") } else { String::new() };
            (path.to_owned(), mark + &signatures(text))
        });
        Self {
            engine: plan.package.engine,
            uses: plan.uses.keys().cloned().collect(),
            sources: sources.collect(),
            items,
        }
    }

    /// Whether it has an item of that name.
    pub fn has(&self, name: &str) -> bool {
        self.items.values().flatten().flatten().any(|path| last(path) == name)
    }
}

/// A generated file without the schema's deprecations, which would take the place of our note, and without the docs
/// and the bodies of functions, which are most of the compiler's work.
fn signatures(text: &str) -> String {
    static PARTS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        let function = |indent| format!(r"(?ms)^({indent}(?:pub )?fn [^{{;]*\{{)\n.*?^{indent}\}}");
        let unwanted = r#"(?m)^ *(?://.*\n|#\[deprecated\(\s*note = "(?:[^"\\]|\\.)*",?\s*\)\])"#.to_owned();
        [unwanted, function(""), function("    ")].map(|pattern| Regex::new(&pattern).expect("the pattern is valid"))
    });
    let [unwanted, functions, methods] = &*PARTS;
    let text = unwanted.replace_all(text, "");
    methods.replace_all(&functions.replace_all(&text, "$1 loop {} }"), "$1 loop {} }").into_owned()
}

fn items_by_file(plan: &Plan<'_>) -> HashMap<String, Vec<Vec<String>>> {
    let (layout, inventory) = (Layout::new(plan), Inventory::new(plan));
    let mut twins: HashMap<String, BTreeSet<String>> = HashMap::default();
    for (twin, defined) in &layout.twins.paths {
        twins.entry(defined.in_crate()).or_default().insert(twin.in_crate());
    }
    let mut items: HashMap<Owner<'_>, Vec<Vec<String>>> = HashMap::default();
    for entry in &inventory.entries {
        let paths = [entry.path.clone()].into_iter().chain(twins.remove(&entry.path).unwrap_or_default());
        items.entry(entry.owner).or_default().push(paths.collect());
    }
    let in_unit = |unit| owners(plan, unit).iter().filter_map(|owner| items.get(owner)).flatten().cloned().collect();
    layout.units().map(|unit| (unit.path.clone(), in_unit(unit))).collect()
}

fn owners<'p>(plan: &'p Plan<'p>, unit: &Unit<'p, 'p>) -> Vec<Owner<'p>> {
    let form = |ty: &Ty| match *ty {
        Ty::Object(id) => Some(Form::Output(id)),
        Ty::Enum(id) => Some(Form::Enum(id)),
        Ty::Union(id) => Some(Form::Union(id)),
        _ => None,
    };
    match &unit.content {
        Content::Resource(item) => {
            let methods = item.methods.iter().map(|method| Owner::Function(method.token));
            methods.chain([Owner::Resource(item.token)]).collect()
        }
        Content::Function(item) => vec![Owner::Function(item.token)],
        Content::Config(_) => vec![Owner::Config],
        Content::Types(types) => types.iter().filter_map(form).map(|form| Owner::of(plan, form)).collect(),
    }
}

/// Reads a warning such as ``use of deprecated method `pulumi_gcp::storage::BucketArgs::<S>::name`: NOTE``.
///
/// The compiler spells the shortest path that it sees, which may lead through a user's library and its own names. So
/// only the last two segments count.
pub fn used(probes: &BTreeMap<String, Probe>, usage: &Usage, warning: &str) -> Option<Used> {
    let (words, note) = warning.rsplit_once(NOTE)?;
    let ((kind, path), (krate, file)) = (words.split_once('`')?, note.split_once(' ')?);
    let items = probes.get(krate)?.items.get(file)?;
    let path = without_generics(path);
    let mut names = path.rsplit("::").filter(|name| !name.is_empty());
    let (name, outer) = (names.next()?, names.next().unwrap_or_default());
    let named = |name: &str| {
        let find = |name: &str| items.iter().find(|paths| paths.iter().any(|path| last(path) == last(name)));
        find(name).or_else(|| usage.originals(name).find_map(find))
    };
    let is_member = ["method", "associated", "field", "variant"].iter().any(|word| kind.contains(word));
    let (paths, member) = match (is_member, &items[..]) {
        _ if kind.contains("module") => return None,
        (true, _) => {
            // A resource's method is an item of its own.
            let holder = named(outer)?;
            let method = items.iter().find(|paths| paths[0] == format!("{}::{name}", holder[0]));
            method.map_or((holder, Some(name)), |method| (method, None))
        }
        // The functions of `config` are members of that module.
        (false, [only]) if named(name).is_none() => (only, Some(name)),
        (false, _) => (named(name)?, None),
    };
    Some(Used { krate: krate.to_owned(), paths: paths.clone(), member: member.map(str::to_owned) })
}

fn without_generics(path: &str) -> String {
    let mut depth = 0;
    let is_outside = |c: &char| {
        depth += i32::from(*c == '<') - i32::from(*c == '>');
        depth == 0 && *c != '>'
    };
    path.chars().filter(is_outside).collect()
}

/// The last segment of a path, without `r#`.
pub fn last(path: &str) -> &str {
    path.rsplit([':', '#']).next().unwrap_or_default()
}
