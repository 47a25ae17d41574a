//! A function's signature, and its spelling in the runtime and in the translator's table.

use anyhow::{Context, Result, bail};
use serde_json::Value as Json;

/// A type is a chain of words, outermost first: `list map string`.
///
/// Besides the engine's words there are `T` for a type that the result shares with a parameter, `optional`, `items` for
/// a list or set, and `nested` for lists and sets of any depth.
type Type = Vec<String>;

pub struct Signature {
    parameters: Vec<(String, Type)>,
    /// The last parameter is the list of the remaining arguments.
    variadic: bool,
    result: Type,
}

impl Signature {
    /// From an entry of `tofu metadata functions -json`.
    pub fn of_engine(function: &Json) -> Self {
        let parameter = |json: &Json| (json["name"].as_str().unwrap_or("value").to_owned(), words(&json["type"]));
        let rest = function.get("variadic_parameter");
        let parameters = function["parameters"].as_array().into_iter().flatten().chain(rest).map(parameter).collect();
        Self::new(parameters, rest.is_some(), words(&function["return_type"]))
    }

    /// From text such as `first: string, ...rest: list T) T`.
    pub fn parse(text: &str) -> Result<Self> {
        let words = |text: &str| text.split_whitespace().map(str::to_owned).collect();
        let (parameters, result) = text.split_once(')').context("it has no `)`")?;
        let parameter = |text: &str| {
            let (name, ty) = text.split_once(':').context("a parameter has no type")?;
            anyhow::Ok((name.trim_start_matches([' ', '.']).to_owned(), words(ty)))
        };
        Ok(Self::new(parameters.split(',').map(parameter).collect::<Result<_>>()?, text.contains("..."), words(result)))
    }

    fn new(mut parameters: Vec<(String, Type)>, variadic: bool, result: Type) -> Self {
        if let Some((_, rest)) = parameters.last_mut().filter(|_| variadic) {
            rest.insert(0, "list".to_owned());
        }
        Self { parameters, variadic, result }
    }

    /// Its line in the runtime's `functions!`. The first parameter with a `T` has the type `A`, in which `T` is found.
    pub fn for_runtime(&self, name: &str) -> Result<String> {
        let (mut bounds, mut item, mut parameters) = (String::new(), None, Vec::new());
        for (parameter, ty) in &self.parameters {
            let taken = match (ty.split_last(), &item) {
                (Some((last, around)), None) if last == "T" => {
                    let is_compared = self.parameters.iter().filter(|(_, ty)| ty.contains(last)).count() > 1;
                    let (bound, path) = find_item(around, is_compared)?;
                    (bounds, item) = (format!("[A{bound}]"), Some(path));
                    "Input<Type = A>".to_owned()
                }
                (Some((last, [])), Some(item)) if last == "T" => format!("Input<Type: Fits<Expected<{item}>>>"),
                _ => format!("IntoInput<{}>", rust(ty, "")?),
            };
            parameters.push(format!("{}: impl {taken}", identifier(parameter)));
        }
        let (how, result) =
            (if self.variadic { "spread" } else { "call" }, rust(&self.result, &item.unwrap_or_default())?);
        Ok(format!("{how} {}{bounds}({}) -> {result};", identifier(name), parameters.join(", ")))
    }

    /// Its row in the translator's table.
    pub fn for_translator(&self, name: &str) -> String {
        let parameters = Vec::from_iter(self.parameters.iter().map(|(_, ty)| variant(ty))).join(", ");
        let (variadic, result) = (self.variadic, variant(&self.result));
        format!("Function {{ name: {name:?}, parameters: &[{parameters}], variadic: {variadic}, result: {result} }},")
    }
}

fn words(ty: &Json) -> Type {
    match ty {
        Json::Array(parts) => parts.iter().flat_map(words).collect(),
        word => vec![word.as_str().map_or_else(|| word.to_string(), str::to_owned)],
    }
}

fn identifier(name: &str) -> String {
    if syn::parse_str::<syn::Ident>(name).is_ok() { name.to_owned() } else { format!("r#{name}") }
}

/// The bound that makes `A` those collections, and the path from `A` to their innermost item.
fn find_item(collections: &[String], is_compared: bool) -> Result<(String, String)> {
    let (mut bound, mut path) = (if is_compared { ": Comparable" } else { "" }.to_owned(), "A".to_owned());
    for word in collections.iter().rev() {
        let (traits, step) = match word.as_str() {
            "list" => ("ListLike", "Item"),
            "map" => ("MapLike", "Item"),
            "items" => ("ListOrSet", "Item"),
            "nested" => ("Comparable + ListOrSet", "Flattened"),
            _ => bail!("a parameter cannot be `{word} T`"),
        };
        bound = if bound.is_empty() { format!(": {traits}") } else { format!(": {traits}<Item{bound}>") };
        path = format!("{step}<{path}>");
    }
    Ok((bound, path))
}

fn rust(ty: &[String], item: &str) -> Result<String> {
    let inner = || rust(&ty[1..], item);
    Ok(match ty.first().map_or("", String::as_str) {
        "string" => "String".to_owned(),
        "number" => "f64".to_owned(),
        "bool" => "bool".to_owned(),
        "dynamic" => "Value".to_owned(),
        "T" if !item.is_empty() => item.to_owned(),
        "list" => format!("Vec<{}>", inner()?),
        "set" => format!("SetOf<{}>", inner()?),
        "map" => format!("Map<{}>", inner()?),
        "optional" => format!("Option<{}>", inner()?),
        word => bail!("`{word}` has no Rust type here"),
    })
}

fn variant(ty: &[String]) -> String {
    let name = match ty[0].as_str() {
        "dynamic" => "Any".to_owned(),
        "items" | "nested" => "ListOrSet".to_owned(),
        word => word[..1].to_uppercase() + &word[1..],
    };
    if ty.len() == 1 { name } else { format!("{name}(&{})", variant(&ty[1..])) }
}
