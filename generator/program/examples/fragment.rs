//! Makes a whole configuration of an example from a provider's page, which often leaves out what it builds on.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::model::{Package, Property, Shape, Type};
use crate::program::syntax::hcl::{Block, Configuration};
use crate::program::syntax::tree::{Comments, Expr, ExprKind, Fault, Field, Place, Source};

/// The names that the language itself gives.
const BUILT_IN: &[&str] = &["count", "each", "path", "self", "terraform", "tofu"];

/// Blocks and arguments that hold names which only look like references.
const NOT_VALUES: &[&str] =
    &["depends_on", "provider", "providers", "ignore_changes", "replace_triggered_by", "iterator"];

/// What is left in examples that were cut from a provider's tests or shortened by hand, and the HCL that it stands for.
static REPAIRS: LazyLock<[(Regex, &str); 3]> = LazyLock::new(|| {
    [
        // A test's placeholder, as in `"bucket-%{suffix}"`. The directives `else`, `endif` and `endfor` are left alone.
        (r"([^%])%\{((?:[a-df-z]|e[a-kmo-z]|env)[0-9A-Za-z_]*)\}", "${1}$${var.${2}}"),
        (r#"(?m)= ""([^" \n]+)""$"#, r#"= "$1""#),
        (r"(?m)^( *)\.\.\.$", "$1# ..."),
    ]
    .map(|(pattern, with)| (Regex::new(pattern).expect("the pattern is a constant that tests have compiled"), with))
});

/// Reads an example. One that is not valid as it stands is repaired, and keeps its own fault if that does not help.
pub fn parse(text: &str) -> Result<Configuration, Fault> {
    Configuration::parse(text).or_else(|fault| {
        let repaired =
            REPAIRS.iter().fold(text.to_owned(), |text, (damage, with)| damage.replace_all(&text, *with).into());
        Configuration::parse(&repaired).map_err(|_| fault)
    })
}

/// Declares a variable for each value that the example takes from something undeclared, and takes out the settings
/// that name such a thing. Says whether there is any such variable.
pub fn complete(package: &Package, example: &mut Configuration) -> bool {
    // The crate pins its provider, and a backend or a version of the engine is not the example's point.
    example.blocks.retain(|block| block.keyword != "terraform");
    one_provider(package, example);
    let declared = example.blocks.iter().flat_map(addresses).collect();
    let mut fragment = Fragment { package, declared, variables: Vec::new(), bound: Vec::new() };
    for block in example.blocks.iter_mut().filter(|block| !matches!(&*block.keyword, "variable" | "moved" | "removed"))
    {
        fragment.settings(block);
        // Most blocks need nothing, and finding that out is cheaper than following their types.
        let mut may_assume = false;
        block.walk(&mut |expr, _| may_assume |= fragment.undeclared(expr).is_some());
        if may_assume {
            let item = package.resources.get(&block.token());
            fragment.block(block, item.map_or(&[], |item| &item.inputs));
        }
    }
    let assumes = !fragment.variables.is_empty();
    example.blocks.splice(0..0, fragment.variables.into_iter().map(|(_, variable)| variable));
    assumes
}

/// What references call the things that a block declares.
fn addresses(block: &Block) -> Vec<String> {
    match &*block.keyword {
        "locals" => block.attributes.iter().filter_map(Field::name).map(|name| format!("local.{name}")).collect(),
        "provider" if block.alias().is_none() => Vec::new(),
        _ => Vec::from_iter(block.address()),
    }
}

/// `google` and `google-beta` share their pages, so an example for the one is shown with the other.
fn one_provider(package: &Package, example: &mut Configuration) {
    let is_twin = |name: &str| name != package.name && name.split('-').next() == package.name.split('-').next();
    let mut twin = None;
    for block in &mut example.blocks {
        let setting = block.attributes.0.iter_mut().find(|field| field.name() == Some("provider"));
        let name = match (setting.map(|field| &mut field.value.kind), block.labels.first_mut()) {
            (_, Some(name)) if block.keyword == "provider" => name,
            (Some(ExprKind::Variable(name) | ExprKind::Text(name)), _) => name,
            (Some(ExprKind::Index(base, _)), _) => match &mut base.kind {
                ExprKind::Variable(name) => name,
                _ => continue,
            },
            _ => continue,
        };
        if is_twin(name) {
            twin = Some(std::mem::replace(name, package.name.clone()));
        }
    }
    let mut headers = HashSet::new();
    example.blocks.retain(|block| block.keyword != "provider" || headers.insert(block.header()));
    if let (Some(twin), Some(first)) = (twin, example.blocks.first_mut()) {
        first.comments.0.insert(0, format!("The original uses the provider `{twin}`."));
    }
}

struct Fragment<'p> {
    package: &'p Package,
    declared: HashSet<String>,
    /// Those that were added, each with the reference that it stands for.
    variables: Vec<(String, Block)>,
    /// The names that the `for` expressions and `dynamic` blocks around this place give.
    bound: Vec<String>,
}

impl<'p> Fragment<'p> {
    /// Takes out of `provider` and `depends_on` what is not declared.
    fn settings(&self, block: &mut Block) {
        let name = |expr: &Expr| expr.as_text().map_or_else(|| names(expr).join("."), str::to_owned);
        if let Some(provider) = block.attributes.get("provider").map(name)
            && !self.declared.contains(&format!("provider.{provider}"))
        {
            block.attributes.take("provider");
            block
                .comments
                .0
                .extend(provider.contains('.').then(|| format!("The original uses the provider `{provider}`.")));
        }
        let setting = block.attributes.0.iter_mut().find(|field| field.name() == Some("depends_on"));
        if let Some(Expr { kind: ExprKind::List(others), source, .. }) = setting.map(|field| &mut field.value) {
            for other in others.extract_if(.., |other| !names(other).is_empty() && self.undeclared(other).is_some()) {
                block.comments.0.push(format!("The original also depends on `{}`.", name(&other)));
                *source = Source::default();
            }
            if others.is_empty() {
                block.attributes.take("depends_on");
            }
        }
    }

    fn block(&mut self, block: &mut Block, properties: &'p [Property]) {
        let ty = |name: &str| properties.iter().find(|property| property.name == name).map(|property| &property.ty);
        for field in
            block.attributes.0.iter_mut().filter(|field| !NOT_VALUES.contains(&field.name().unwrap_or_default()))
        {
            let wanted = field.name().and_then(ty);
            self.expression(&mut field.value, wanted);
        }
        let outer = self.bound.len();
        if block.keyword == "dynamic" {
            self.bound.push(block.iterator().to_owned());
        }
        for inner in &mut block.blocks {
            let members = if block.keyword == "dynamic" { properties } else { self.members(ty(inner.property())) };
            self.block(inner, members);
        }
        self.bound.truncate(outer);
    }

    /// The properties of the object that a type is, or is a collection of.
    fn members(&self, ty: Option<&'p Type>) -> &'p [Property] {
        match ty {
            Some(Type::List(item) | Type::Set(item) | Type::Map(item)) => self.members(Some(item)),
            Some(Type::Named(target)) => match self.package.types.get(&target.token).map(|ty| &ty.shape) {
                Some(Shape::Object(properties)) => properties,
                _ => &[],
            },
            _ => &[],
        }
    }

    /// `wanted` is the type that its place takes, if that is known. Says whether the expression changed.
    fn expression(&mut self, expr: &mut Expr, wanted: Option<&'p Type>) -> bool {
        if let Some(names) = self.undeclared(expr) {
            let names: Vec<_> = names.into_iter().map(str::to_owned).collect();
            *expr = self.variable(&names, wanted, expr.at);
            return true;
        }
        let outer = self.bound.len();
        let wanted = match (&expr.kind, wanted) {
            (ExprKind::Template(_), _) => Some(&Type::String),
            (ExprKind::List(_) | ExprKind::Object(_), Some(Type::List(item) | Type::Set(item) | Type::Map(item))) => {
                Some(&**item)
            }
            (ExprKind::For(each), _) => {
                self.bound.extend(each.key_name.iter().chain([&each.value_name]).cloned());
                None
            }
            _ => None,
        };
        let changed = expr.parts_mut().into_iter().fold(false, |changed, part| self.expression(part, wanted) | changed);
        self.bound.truncate(outer);
        if changed {
            expr.source = Source::default();
        }
        changed
    }

    /// The names in a reference to something that the example does not declare.
    fn undeclared<'e>(&self, expr: &'e Expr) -> Option<Vec<&'e str>> {
        let names = names(expr);
        let length = if matches!(*names.first()?, "data" | "ephemeral") { 3 } else { 2 };
        let is_known = BUILT_IN.contains(&names[0])
            || self.bound.iter().any(|name| name == names[0])
            || self.declared.contains(&names.get(..length)?.join("."));
        (!is_known).then_some(names)
    }

    /// A reference to the variable that stands for `names`.
    fn variable(&mut self, names: &[String], wanted: Option<&'p Type>, at: Place) -> Expr {
        let reference = names.join(".");
        let index = self.variables.iter().position(|(other, _)| *other == reference).unwrap_or_else(|| {
            let (owner, path) = names.split_at(if matches!(&*names[0], "data" | "ephemeral") { 2 } else { 1 });
            let mut name = path.join("_").replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            let is_reserved = |name: &str| NOT_VALUES.contains(&name) || ["count", "source", "version"].contains(&name);
            while is_reserved(&name)
                || !self.declared.insert(format!("assumed.{name}"))
                || self.declared.contains(&format!("var.{name}"))
            {
                name.push('_');
            }
            let item = self.package.resources.get(&owner.join("."));
            let mut properties = item.map_or(&[][..], |item| &item.outputs);
            let given = path[1..].iter().fold(None, |_, name| {
                let ty = properties.iter().find(|property| property.name == *name).map(|property| &property.ty);
                properties = self.members(ty);
                ty
            });
            let ty = wanted.or(given).and_then(|ty| constraint(ty, at)).map(|ty| Field::new("type", ty));
            let comment = (owner != ["var"]).then(|| format!("In the original, this is `{reference}`."));
            let (attributes, comments) = (ty.into_iter().collect(), Comments(comment.into_iter().collect()));
            let variable =
                Block { keyword: "variable".into(), labels: vec![name], attributes, comments, at, ..Block::default() };
            self.variables.push((reference, variable));
            self.variables.len() - 1
        });
        let name = self.variables[index].1.label(0);
        let key = Expr { source: Source::whole(name), ..Expr::text(name, at) };
        Expr { source: Source::whole(&format!("var.{name}")), ..ExprKind::Variable("var".into()).at(at).index(key) }
    }
}

/// The names in a reference such as `a.b[0].c`. There are none if it is no reference, or has a computed step.
fn names(expr: &Expr) -> Vec<&str> {
    let (start, steps) = expr.traversal();
    match &start.kind {
        ExprKind::Variable(name)
            if steps.iter().all(|it| matches!(it.kind, ExprKind::Text(_) | ExprKind::Number(_))) =>
        {
            [name.as_str()].into_iter().chain(steps.into_iter().filter_map(Expr::as_text)).collect()
        }
        _ => Vec::new(),
    }
}

/// The `type` of a variable, unless it would hold objects.
fn constraint(ty: &Type, at: Place) -> Option<Expr> {
    let word = |word: &str| Some(ExprKind::Variable(word.to_owned()).at(at));
    let of = |name, item| Some(Expr::call(name, vec![constraint(item, at)?], at));
    match ty {
        Type::String => word("string"),
        Type::Number => word("number"),
        Type::Bool => word("bool"),
        Type::List(item) => of("list", item),
        Type::Set(item) => of("set", item),
        Type::Map(item) => of("map", item),
        _ => None,
    }
}
