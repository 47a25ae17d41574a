//! Finding an item in the pinned schemas, whether or not its crate has it yet.

use super::project::State;
use crate::Result;
use crate::docs::{bare, noun};
use crate::plan::{ObjectId, Path, Plan, Source, Ty};
use crate::prose::Description;

/// An item that a search found.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Found {
    /// The line that imports it, with its arguments.
    pub use_line: String,
    /// What it is, such as "resource" or "data source".
    pub noun: &'static str,
    /// Its name in the schema.
    pub token: String,
    /// The first sentence of its description.
    pub summary: Option<String>,
    /// What the user has to do before the line compiles, if anything.
    pub needs: Option<String>,
}

/// Why an item was found, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    /// The text is its name, or the end of its path, or its token.
    Name,
    PartOfName,
    /// The text is the name of one of its properties.
    Property,
    Description,
}

/// A resource, function or type.
struct Item<'p> {
    noun: &'static str,
    token: &'p str,
    description: &'p str,
    /// Its own path, and then that of the struct which goes with it.
    paths: Vec<&'p Path>,
    /// Its lists of properties.
    objects: Vec<ObjectId>,
    is_type: bool,
}

impl State<'_> {
    /// The `limit` items that best match `text` by Rust name, wire name or description, and how many match in all.
    pub fn search(&self, text: &str, limit: usize) -> Result<(Vec<Found>, usize)> {
        let query = Query::new(text);
        let whole: Vec<_> = self.sources().into_iter().map(|source| Source { only: &[], ..source }).collect();
        let plans = whole.iter().map(|source| Plan::new(*source, &whole)).collect::<Result<Vec<_>>>()?;
        let mut matches = Vec::new();
        for (index, plan) in plans.iter().enumerate() {
            matches.extend(items(plan).filter_map(|item| Some((query.reason(plan, &item)?, index, item))));
        }
        // A type is seldom what someone looks for, unless they give its very name.
        matches.sort_by_cached_key(|(reason, _, item)| {
            (item.is_type && *reason != Reason::Name, *reason, item.is_type, item.paths[0].in_crate().len())
        });
        let (keys, selected) = (Vec::from_iter(self.packages.keys()), self.plans()?);
        let found = matches.iter().take(limit).map(|(_, index, item)| {
            let key = keys[*index];
            let needs = if items(&selected[*index]).all(|kept| (kept.token, kept.is_type) != (item.token, item.is_type))
            {
                Some(format!(
                    "{:?} in `packages.{key}.only`",
                    item.paths[0].in_crate().replace("r#", "").replace("::", ".")
                ))
            } else {
                selected[*index].gate(&item.paths[0].placement).map(|feature| format!("the feature {feature:?}"))
            };
            let summary = Description::parse(item.description).summary();
            Found { use_line: use_line(&item.paths), noun: item.noun, token: item.token.to_owned(), summary, needs }
        });
        Ok((found.collect(), matches.len()))
    }
}

fn items<'p>(plan: &'p Plan<'_>) -> impl Iterator<Item = Item<'p>> {
    let resources = plan.resources.iter().map(|resource| Item {
        noun: noun(resource.model.kind),
        token: resource.token,
        description: &resource.model.docs.description,
        paths: [&resource.path].into_iter().chain(&plan[resource.inputs].args).collect(),
        objects: vec![resource.inputs, resource.outputs],
        is_type: false,
    });
    let functions = plan.functions.iter().map(|function| {
        let args = plan[function.inputs].args.iter().filter(|_| function.positional.is_none());
        let result = if let Some(Ty::Object(id)) = function.returns { Some(id) } else { None };
        Item {
            noun: "function",
            token: function.token,
            description: &function.model.docs.description,
            paths: [&function.path].into_iter().chain(args).collect(),
            objects: [function.inputs].into_iter().chain(result).collect(),
            is_type: false,
        }
    });
    let types = plan.named_types().filter_map(|(token, ty)| {
        let (noun, description, paths, objects): (_, &str, Vec<_>, _) = match *ty {
            Ty::Object(id) => {
                ("type", plan[id].description, plan[id].args.iter().chain(&plan[id].output).collect(), vec![id])
            }
            Ty::Enum(id) => ("enum", &plan[id].docs.description, vec![&plan[id].path], Vec::new()),
            _ => return None,
        };
        (!paths.is_empty()).then_some(Item { noun, token, description, paths, objects, is_type: true })
    });
    resources.chain(functions).chain(types)
}

fn use_line(paths: &[&Path]) -> String {
    let first = paths[0].absolute();
    let module = first.rsplit_once("::").map_or("", |(module, _)| module);
    let beside = |path: &&Path| Some(path.absolute().strip_prefix(module)?.strip_prefix("::")?.to_owned());
    match &paths.iter().filter_map(beside).collect::<Vec<_>>()[..] {
        [_] => format!("use {first};"),
        names => format!("use {module}::{{{}}};", names.join(", ")),
    }
}

/// The text to look for. Case and punctuation do not count, so that one spelling finds Rust's and the wire's alike.
struct Query {
    whole: String,
    words: Vec<String>,
}

impl Query {
    fn new(text: &str) -> Self {
        Self { whole: letters(text), words: text.split_whitespace().map(letters).collect() }
    }

    fn reason(&self, plan: &Plan<'_>, item: &Item<'_>) -> Option<Reason> {
        let has_words = |text: &str| self.words.iter().all(|word| text.contains(word));
        let paths: Vec<_> = item.paths.iter().map(|path| path.absolute()).collect();
        let is_end = |path: &String| {
            let starts = path.match_indices("::").map(|(at, _)| at).chain([0]);
            starts.into_iter().any(|start| letters(bare(path[start..].trim_start_matches(':'))) == self.whole)
        };
        let token = letters(item.token);
        let mut fields = item.objects.iter().flat_map(|id| &plan[*id].fields);
        if self.whole.is_empty() {
            None
        } else if token == self.whole || paths.iter().any(is_end) {
            Some(Reason::Name)
        } else if has_words(&token) || has_words(&letters(&paths[0])) {
            Some(Reason::PartOfName)
        } else if fields.any(|field| letters(field.wire()) == self.whole) {
            Some(Reason::Property)
        } else {
            // Examples and import instructions name many things that the item is not about.
            let ends = ["\n#", "{{%", "```"].iter().filter_map(|mark| item.description.find(mark));
            let introduction = &item.description[..ends.min().unwrap_or(item.description.len())];
            let words: Vec<_> = introduction.split_whitespace().map(letters).collect();
            has_words(&words.join(" ")).then_some(Reason::Description)
        }
    }
}

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
