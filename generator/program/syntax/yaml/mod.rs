//! The front end for Pulumi YAML: doc examples, and whole projects.

mod interpolation;
mod node;
#[cfg(feature = "convert")]
mod project;
mod value;

use std::collections::BTreeMap;

#[cfg(feature = "convert")]
pub(crate) use self::project::{is_section, project, top_level};
use super::tree::{
    Comments, Config, Declared, Expr, ExprKind, Fault, Field, Fields, Item, ItemKind, Origin, Program, Resource,
};

const SECTIONS: &[&str] = &["config", "configuration", "variables", "resources", "outputs"];

/// Top-level keys that describe the project and not the program.
const PROJECT: &[&str] = &["name", "runtime", "description"];

/// The name of the one input of `properties: ${object}`. Only a schema knows the inputs that it stands for.
pub(crate) const ALL_INPUTS: &str = "all properties";

const OPTIONS: &[&str] = &[
    "additionalSecretOutputs",
    "aliases",
    "customTimeouts",
    "deleteBeforeReplace",
    "deletedWith",
    "dependsOn",
    "hideDiffs",
    "ignoreChanges",
    "import",
    "parent",
    "pluginDownloadURL",
    "protect",
    "provider",
    "providers",
    "replaceOnChanges",
    "replaceWith",
    "replacementTrigger",
    "retainOnDelete",
    "version",
];

/// Whether `text` is meant as a Pulumi program. Descriptions hold other YAML too, such as Kubernetes manifests.
pub fn is_program(text: &str) -> bool {
    text.lines().filter_map(|line| line.split_once(':')).any(|(key, _)| SECTIONS.contains(&key))
}

/// Reads a program. The result is equal to that of any text that differs only in order, comments or spelling.
pub fn parse(text: &str) -> crate::Result<Program> {
    Ok(read(text)?)
}

pub(crate) fn read(text: &str) -> Result<Program, Fault> {
    let items = items(settings(node::parse(text, node::Document::Example)?, &[SECTIONS, PROJECT].concat())?)?;
    Ok(Program { items: items.into_iter().collect(), ..Program::default() })
}

/// What the sections of a document declare.
fn items(document: Fields) -> Result<Vec<Item>, Fault> {
    let (mut items, mut default_providers) = (Vec::new(), Vec::new());
    for section in document.0 {
        let Some(heading) = SECTIONS.iter().find(|name| section.name().is_some_and(|it| it.eq_ignore_ascii_case(name)))
        else {
            continue;
        };
        let mut opening = section.comments.0;
        for Field { key, value, comments } in object(section.value)?.0 {
            let name = key.as_text().ok_or_else(|| key.at.fault("a name must be a string"))?;
            opening.extend(comments.0);
            let comments = Comments(std::mem::take(&mut opening));
            let item = |kind| Item::new(name, kind, comments, key.at);
            items.push(match *heading {
                "variables" => item(ItemKind::Local(value::lower(value)?)),
                "outputs" => item(ItemKind::Output(value::lower(value)?)),
                "resources" => resource(value, item, &mut default_providers)?,
                _ => config(value, item)?,
            });
        }
    }
    let mut stacks = BTreeMap::new();
    for item in &items {
        item.references(&mut |_, name| stacks.extend(name.strip_prefix(value::STACK).map(|it| (it, (name, item.at)))));
    }
    let references = stacks.into_iter().map(|(stack, (name, at))| {
        let (token, none) = ("pulumi:pulumi:StackReference".to_owned(), Fields::default());
        let kind = ItemKind::Resource(Resource { origin: Origin::Managed, token, inputs: none.clone(), options: none });
        Item { logical_name: stack.to_owned(), ..Item::new(name, kind, Comments::default(), at) }
    });
    let references: Vec<_> = references.collect();
    items.extend(references);
    for (package, provider) in default_providers {
        items.iter_mut().for_each(|item| use_provider(item, &package, &provider));
    }
    Ok(items)
}

/// Gives `provider` to a resource of `package` that has none, or to a variable that is a call. Pulumi leaves other calls
/// to the engine's default provider.
fn use_provider(item: &mut Item, package: &str, provider: &Expr) {
    let (token, options) = match &mut item.kind {
        ItemKind::Resource(resource) => (resource.token.as_str(), &mut resource.options),
        ItemKind::Local(value) => {
            let call = match &mut value.kind {
                ExprKind::Index(call, returned) if returned.as_text().is_some() => &mut call.kind,
                call => call,
            };
            let ExprKind::Call { name, arguments, .. } = call else { return };
            if name != "invoke" {
                return;
            }
            arguments.resize(3, ExprKind::Object(Fields::default()).at(item.at));
            let [token, _, Expr { kind: ExprKind::Object(options), .. }] = &mut arguments[..] else { return };
            (token.as_text().unwrap_or_default(), options)
        }
        _ => return,
    };
    if token.split(':').next() == Some(package) && options.get("provider").is_none() {
        options.0.push(Field::new("provider", provider.clone()));
    }
}

fn object(node: Expr) -> Result<Fields, Fault> {
    match node.kind {
        ExprKind::Object(fields) => Ok(fields),
        ExprKind::Null => Ok(Fields::default()),
        _ => Err(node.at.fault("expected a mapping")),
    }
}

/// A mapping whose keys are among `known`. Older releases capitalised them differently; they get today's spelling.
fn settings(node: Expr, known: &[&str]) -> Result<Fields, Fault> {
    let mut fields = object(node)?;
    for field in &mut fields.0 {
        let name = field.name().unwrap_or_default();
        let spelling = known.iter().find(|known| known.eq_ignore_ascii_case(name));
        let spelling = spelling.ok_or_else(|| field.key.at.fault(format!("`{name}` has no meaning here")))?;
        field.key = Expr::text(*spelling, field.key.at);
    }
    Ok(fields)
}

/// A provider that is marked as the default is added to `defaults`, with its package.
fn resource(
    node: Expr,
    item: impl FnOnce(ItemKind) -> Item,
    defaults: &mut Vec<(String, Expr)>,
) -> Result<Item, Fault> {
    let at = node.at;
    let mut given = settings(node, &["type", "name", "properties", "options", "get", "defaultProvider"])?;
    let comments: Vec<String> = given.iter().flat_map(|field| field.comments.0.clone()).collect();
    let text = |name| given.get(name).and_then(Expr::as_text).map(str::to_owned);
    let (token, logical_name) = (text("type").ok_or_else(|| at.fault("a resource needs a `type`"))?, text("name"));
    let options = given.take("options").map_or(Ok(Fields::default()), |options| settings(options, OPTIONS))?;
    let (origin, inputs) = match (given.take("get"), given.take("properties")) {
        (Some(_), Some(_)) => return Err(at.fault("a resource cannot have both `get` and `properties`")),
        (Some(get), None) => {
            let mut get = settings(get, &["id", "state"])?;
            let state = get.take("state").map_or(Ok(Fields::default()), object)?;
            (Origin::Read, get.0.into_iter().chain(state.0).collect())
        }
        (None, Some(whole @ Expr { kind: ExprKind::Text(_), .. })) => {
            (Origin::Managed, [Field::new(ALL_INPUTS, whole)].into_iter().collect())
        }
        (None, properties) => (Origin::Managed, properties.map_or(Ok(Fields::default()), object)?),
    };
    let (inputs, options) = (value::lower_fields(inputs)?, value::lower_fields(options)?);
    let provided = token.strip_prefix("pulumi:providers:").map(str::to_owned);
    let mut item = item(ItemKind::Resource(Resource { origin, token, inputs, options }));
    if let Some(flag) = given.get("defaultProvider").filter(|flag| flag.kind == ExprKind::Bool(true)) {
        let package = provided.ok_or_else(|| flag.at.fault("only a provider can be the default provider"))?;
        defaults.push((package, ExprKind::Variable(item.name.clone()).at(flag.at)));
    }
    item.logical_name = logical_name.unwrap_or(item.logical_name);
    item.comments.0.extend(comments);
    Ok(item)
}

fn config(node: Expr, item: impl FnOnce(ItemKind) -> Item) -> Result<Item, Fault> {
    const KEYS: &[&str] = &["type", "items", "default", "value", "secret", "name", "description"];
    let mut given = match node.kind {
        ExprKind::Object(_) | ExprKind::Null => settings(node, KEYS)?,
        _ => [Field::new("default", node)].into_iter().collect(),
    };
    let default = given.take("default").or_else(|| given.take("value")).map(value::lower).transpose()?;
    let ty = match (given.get("type").and_then(Expr::as_text), default.as_ref().map(|default| &default.kind)) {
        (Some("array"), _) => {
            let items = given.get("items").and_then(|items| items.literal_fields().ok()?.get("type")?.as_text());
            Declared::List(Box::new(items.map_or(Declared::Any, declared)))
        }
        (Some(name), _) => declared(&name.to_ascii_lowercase()),
        (None, Some(ExprKind::Text(_))) => Declared::String,
        (None, Some(ExprKind::Number(_))) => Declared::Number,
        (None, Some(ExprKind::Bool(_))) => Declared::Bool,
        (None, _) => Declared::Any,
    };
    let secret = given.get("secret").is_some_and(|secret| secret.kind == ExprKind::Bool(true));
    let mut item = item(ItemKind::Config(Config { ty, default, nullable: false, secret }));
    let text = |name| given.get(name).and_then(Expr::as_text);
    item.comments.0.extend(text("description").unwrap_or_default().lines().map(str::to_owned));
    item.logical_name = text("name").map_or(item.logical_name, str::to_owned);
    Ok(item)
}

fn declared(name: &str) -> Declared {
    let scalar = |name| match name {
        "string" => Declared::String,
        "number" => Declared::Number,
        "int" | "integer" => Declared::Integer,
        "bool" | "boolean" => Declared::Bool,
        _ => Declared::Any,
    };
    match name.trim_end_matches(['>', ')']).split_once(['<', '(']) {
        Some(("list", item)) => Declared::List(Box::new(scalar(item))),
        Some(("map", item)) => Declared::Map(Box::new(scalar(item))),
        _ => scalar(name),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn order_comments_and_old_spellings_make_no_difference() {
        let new = "resources:\n  a:\n    type: p:A\n    properties: {x: 1, y: [2, 3]}\nvariables:\n  v:\n    \
                   fn::invoke: {function: p:f, arguments: {k: '${a.id}'}, return: r}\n";
        let old = "variables:\n  # Looked up.\n  v:\n    Fn::Invoke: {Return: r, Function: p:f, Arguments: \
                   {k: '${[\"a\"].id}'}}\nresources:\n  a:\n    properties: {y: [2, 3], x: 1.0}\n    type: p:A\n";
        assert_eq!(parse(new).unwrap(), parse(old).unwrap());
        for (from, to) in [("[2, 3]", "[3, 2]"), ("x: 1", "x: '1'"), ("a.id", "a.urn"), ("p:A", "p:B")] {
            assert_ne!(parse(new).unwrap(), parse(&new.replace(from, to)).unwrap(), "{to}");
        }
    }

    #[test]
    fn numbers_are_read_as_pulumi_reads_them_but_identifiers_stay_text() {
        let read = |scalars| parse(&format!("outputs:\n  a: [{scalars}]\n")).unwrap();
        assert_eq!(read("0644, 1_000, 0b11, -0x1"), read("420, 1000, 3, -1"));
        assert_eq!(read("012345678901, -_2605"), read("'012345678901', '-_2605'"));
    }

    #[test]
    fn dollars_are_escaped_by_doubling() {
        let program = parse("outputs:\n  a: $${x} costs $5\n").unwrap();
        assert_eq!(program.items[0].kind, ItemKind::Output(Expr::text("${x} costs $5", Default::default())));
    }

    #[test]
    fn faults_name_their_place() {
        let error = parse("resources:\n  a:\n    type: p:A\n    propertys: {}\n").unwrap_err();
        assert_eq!(error.to_string(), "line 4, column 5: `propertys` has no meaning here");
        assert!(parse(&format!("outputs:\n  a: {}", "[".repeat(5000))).is_err());
    }

    #[test]
    fn random_interpolations_never_panic() {
        let pieces = ["$", "${", "}", "[", "]", "\"", ".", "a", "é", "0", "\\", " ", "[\"", "\"]"];
        let mut random = fastrand::Rng::with_seed(5);
        let read = (0..20_000).filter(|_| {
            let text: String = (0..random.usize(..10)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            interpolation::parse(&text, Default::default()).is_ok()
        });
        assert!((1..20_000).contains(&read.count()));
    }
}
