//! The front end for Pulumi YAML, the language that doc examples are translated from.

mod interpolation;
mod node;
mod value;

use super::tree::{
    Comments, Config, Declared, Expr, ExprKind, Fault, Field, Fields, Item, ItemKind, Origin, Program, Resource,
};

const SECTIONS: &[&str] = &["config", "configuration", "variables", "resources", "outputs"];

/// Top-level keys that describe the project and not the program.
const PROJECT: &[&str] = &["name", "runtime", "description"];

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
    let mut items = Vec::new();
    for section in settings(node::parse(text)?, &[SECTIONS, PROJECT].concat())?.0 {
        let Some(heading) = SECTIONS.iter().find(|name| section.name() == Some(name)) else { continue };
        let mut opening = section.comments.0;
        for Field { key, value, comments } in object(section.value)?.0 {
            let name = key.as_text().ok_or_else(|| key.at.fault("a name must be a string"))?;
            opening.extend(comments.0);
            let comments = Comments(std::mem::take(&mut opening));
            let item = |kind| Item::new(name, kind, comments, key.at);
            items.push(match *heading {
                "variables" => item(ItemKind::Local(value::lower(value)?)),
                "outputs" => item(ItemKind::Output(value::lower(value)?)),
                "resources" => resource(value, item)?,
                _ => item(ItemKind::Config(config(value)?)),
            });
        }
    }
    Ok(Program { items: items.into_iter().collect(), ..Program::default() })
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

fn resource(node: Expr, item: impl FnOnce(ItemKind) -> Item) -> Result<Item, Fault> {
    let at = node.at;
    let mut given = settings(node, &["type", "name", "properties", "options", "get"])?;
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
        (None, properties) => (Origin::Managed, properties.map_or(Ok(Fields::default()), object)?),
    };
    let (inputs, options) = (value::lower_fields(inputs)?, value::lower_fields(options)?);
    let mut item = item(ItemKind::Resource(Resource { origin, token, inputs, options }));
    item.logical_name = logical_name.unwrap_or(item.logical_name);
    item.comments.0.extend(comments);
    Ok(item)
}

fn config(node: Expr) -> Result<Config, Fault> {
    let mut given = match node.kind {
        ExprKind::Object(_) | ExprKind::Null => settings(node, &["type", "default", "value", "secret"])?,
        _ => [Field::new("default", node)].into_iter().collect(),
    };
    let default = given.take("default").or_else(|| given.take("value")).map(value::lower).transpose()?;
    let ty = match (given.get("type").and_then(Expr::as_text), default.as_ref().map(|default| &default.kind)) {
        (Some(name), _) => declared(&name.to_ascii_lowercase()),
        (None, Some(ExprKind::Text(_))) => Declared::String,
        (None, Some(ExprKind::Number(_))) => Declared::Number,
        (None, Some(ExprKind::Bool(_))) => Declared::Bool,
        (None, _) => Declared::Any,
    };
    let secret = given.get("secret").is_some_and(|secret| secret.kind == ExprKind::Bool(true));
    Ok(Config { ty, default, nullable: false, secret })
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
