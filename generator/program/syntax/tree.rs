//! A program as a front end reads it, before any schema is consulted.
//!
//! Two programs are equal if they mean the same: places, comments and the order of named things do not count.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// Where something stands in the source, counted from 1.
#[derive(Debug, Clone, Copy, Default)]
pub struct Place {
    /// An index into the files that the program was read from.
    pub file: usize,
    pub line: usize,
    pub column: usize,
}

impl PartialEq for Place {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}

/// Why a program cannot be read or translated.
#[derive(Debug, Clone)]
pub struct Fault {
    pub at: Place,
    pub message: String,
}

impl Place {
    pub(crate) fn fault(self, message: impl fmt::Display) -> Fault {
        Fault { at: self, message: message.to_string() }
    }
}

impl From<Fault> for crate::Error {
    fn from(fault: Fault) -> Self {
        Self::new(fault.message).at(fault.at)
    }
}

/// Lines of comment, without their markers.
#[derive(Debug, Clone, Default)]
pub struct Comments(pub Vec<String>);

impl PartialEq for Comments {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// Things that are kept in the source's order, though it has no meaning.
#[derive(Debug, Clone)]
pub struct Unordered<T>(pub Vec<T>);

impl<T> Default for Unordered<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: PartialEq> PartialEq for Unordered<T> {
    fn eq(&self, other: &Self) -> bool {
        // Comparing each pair once keeps deep nesting from costing exponential time.
        let mut unmatched: Vec<&T> = other.0.iter().collect();
        self.0.len() == other.0.len()
            && self.0.iter().all(|item| {
                unmatched.iter().position(|other| item == *other).map(|found| unmatched.remove(found)).is_some()
            })
    }
}

impl<T> std::ops::Deref for Unordered<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> FromIterator<T> for Unordered<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(items.into_iter().collect())
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Program {
    pub items: Unordered<Item>,
    pub packages: Unordered<PackageBlock>,
    /// Only PCL passes inputs by position to a function whose schema says so. YAML names them all the same.
    pub invokes_by_position: bool,
    /// Comments that follow the last item.
    pub closing: Comments,
}

/// A declaration. Outputs have a namespace of their own; the rest share one.
#[derive(Debug, Clone, PartialEq)]
pub struct Item {
    /// What references call it.
    pub name: String,
    /// What the engine calls it.
    pub logical_name: String,
    pub kind: ItemKind,
    pub comments: Comments,
    pub at: Place,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ItemKind {
    Local(Expr),
    Config(Config),
    Resource(Resource),
    Output(Expr),
    Hook(Hook),
    /// The range of engine versions that may run the program.
    RequiredVersion(Expr),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Config {
    pub ty: Declared,
    pub default: Option<Expr>,
    pub nullable: bool,
    pub secret: bool,
}

/// A type as a program spells it.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Declared {
    Bool,
    Integer,
    Number,
    String,
    #[default]
    Any,
    List(Box<Declared>),
    Map(Box<Declared>),
    Optional(Box<Declared>),
    Object(Vec<(String, Declared)>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Resource {
    pub origin: Origin,
    /// A token; for a local component, its directory.
    pub token: String,
    pub inputs: Fields,
    /// In PCL's spelling; `range` among them.
    pub options: Fields,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Origin {
    /// The program creates it.
    Managed,
    /// It exists already; `id` is among the inputs.
    Read,
    /// A component whose body is another directory's program.
    Component,
    /// A component that has no body.
    Marker,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Hook {
    pub on_error: bool,
    pub settings: Fields,
}

/// Tells the loader which plugin serves a package.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[warn(missing_docs)]
pub struct PackageBlock {
    /// The plugin's name.
    pub name: String,
    /// The plugin's version, if the program pins one.
    pub version: Option<String>,
    /// Where to get the plugin, if not from the usual place.
    pub download_url: Option<String>,
    /// Present if the package is not the plugin's own.
    pub parameterization: Option<Parameter>,
}

/// The package that a plugin serves when it is given `value`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[warn(missing_docs)]
pub struct Parameter {
    /// That package's name.
    pub name: String,
    /// That package's version.
    pub version: String,
    /// Bytes that only the plugin can read.
    pub value: Vec<u8>,
}

pub type Fields = Unordered<Field>;

#[derive(Debug, Clone, PartialEq)]
pub struct Field {
    pub key: Expr,
    pub value: Expr,
    pub comments: Comments,
}

impl Field {
    pub fn new(name: &str, value: Expr) -> Self {
        Self { key: Expr::text(name, value.at), value, comments: Comments::default() }
    }

    /// The key, unless it is computed.
    pub fn name(&self) -> Option<&str> {
        self.key.as_text()
    }
}

impl Fields {
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.iter().find(|field| field.name() == Some(name))
    }

    pub fn get(&self, name: &str) -> Option<&Expr> {
        self.field(name).map(|field| &field.value)
    }

    pub(crate) fn take(&mut self, name: &str) -> Option<Expr> {
        let position = self.iter().position(|field| field.name() == Some(name))?;
        Some(self.0.remove(position).value)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    pub at: Place,
    pub(crate) source: Source,
}

/// The HCL that an expression was read from, if any: a text, and the part of it.
#[derive(Clone, Default)]
pub(crate) struct Source(pub Option<(Arc<str>, Range<usize>)>);

impl Source {
    #[cfg(feature = "convert")]
    pub fn whole(text: &str) -> Self {
        Self(Some((text.into(), 0..text.len())))
    }
}

impl PartialEq for Source {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

/// The literal part of a template, as it is written between HCL's quotes.
pub(crate) fn escaped(text: &str) -> String {
    let escape = |character: char| match character {
        '"' | '\\' | '\n' | '\r' | '\t' => character.escape_default().to_string(),
        _ if character.is_control() => format!("\\u{:04x}", character as u32),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}

#[derive(Debug, Clone, PartialEq)]
pub enum ExprKind {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    /// Parts that are joined as text.
    Template(Vec<Expr>),
    List(Vec<Expr>),
    Object(Fields),
    Variable(String),
    /// `a.b`, `a["b"]` and `a[0]` alike.
    Index(Box<Expr>, Box<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(Box<Expr>, Operator, Box<Expr>),
    /// A condition and its two branches.
    Conditional(Box<[Expr; 3]>),
    For(Box<For>),
    /// A built-in function under its PCL name. `spread` passes the last argument's items one by one.
    Call {
        name: String,
        arguments: Vec<Expr>,
        spread: bool,
    },
}

/// A comprehension, or a splat.
#[derive(Debug, Clone, PartialEq)]
pub struct For {
    pub key_name: Option<String>,
    pub value_name: String,
    pub collection: Expr,
    /// Present if the result is a map.
    pub key: Option<Expr>,
    pub value: Expr,
    pub condition: Option<Expr>,
    /// Values that share a key are gathered into a list.
    pub grouped: bool,
    /// A collection that is not a list stands for a list of itself.
    pub splat: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl ExprKind {
    pub(crate) fn at(self, at: Place) -> Expr {
        Expr { kind: self, at, source: Source::default() }
    }
}

impl Expr {
    pub(crate) fn text(text: impl Into<String>, at: Place) -> Self {
        ExprKind::Text(text.into()).at(at)
    }

    pub(crate) fn call(name: &str, arguments: Vec<Expr>, at: Place) -> Self {
        ExprKind::Call { name: name.to_owned(), arguments, spread: false }.at(at)
    }

    pub(crate) fn index(self, key: Expr) -> Self {
        let at = self.at;
        ExprKind::Index(Box::new(self), Box::new(key)).at(at)
    }

    /// Joins `parts` as text. A part that stands alone keeps its own type.
    pub(crate) fn template(parts: Vec<Expr>, at: Place) -> Self {
        let mut joined: Vec<Expr> = Vec::new();
        for part in parts {
            match (joined.last_mut().map(|last| &mut last.kind), part.as_text()) {
                (_, Some("")) => {}
                (Some(ExprKind::Text(last)), Some(text)) => last.push_str(text),
                _ => joined.push(part),
            }
        }
        match joined.len() {
            0 => Self::text("", at),
            1 => joined.remove(0),
            _ => ExprKind::Template(joined).at(at),
        }
    }

    /// HCL that means the same between `${` and `}`. What the reader made up, such as the inside of a splat, has none.
    pub fn source(&self) -> Option<String> {
        if let Some((text, span)) = &self.source.0 {
            let text = text.get(span.clone())?;
            // A heredoc's last line must end.
            return Some(if text.contains("<<") && text.contains('\n') {
                format!("{text}\n")
            } else {
                text.to_owned()
            });
        }
        let joined = |parts: Option<Vec<String>>| parts.map(|parts| parts.join(", "));
        Some(match &self.kind {
            ExprKind::Text(text) => format!("\"{}\"", escaped(text).replace("${", "$${").replace("%{", "%%{")),
            ExprKind::List(items) => format!("[{}]", joined(items.iter().map(Self::source).collect())?),
            ExprKind::Object(fields) => {
                let entry = |field: &Field| {
                    let (key, value) = (field.key.source()?, field.value.source()?);
                    let key = if field.name().is_some() { key } else { format!("({key})") };
                    // In braces, only parentheses let an expression go on over several lines.
                    Some(if value.contains('\n') { format!("{key} = ({value})") } else { format!("{key} = {value}") })
                };
                format!("{{{}}}", joined(fields.iter().map(entry).collect())?)
            }
            _ => return None,
        })
    }

    pub fn as_text(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The start of a traversal, and its steps: `a`, `"b"` and `0` for `a.b[0]`.
    pub(crate) fn traversal(&self) -> (&Self, Vec<&Self>) {
        let (mut start, mut steps) = (self, Vec::new());
        while let ExprKind::Index(base, key) = &start.kind {
            steps.push(&**key);
            start = base;
        }
        steps.reverse();
        (start, steps)
    }

    /// The items of a list that is written out.
    pub(crate) fn literal_items(&self) -> Result<&[Self], Fault> {
        match &self.kind {
            ExprKind::List(items) => Ok(items),
            _ => Err(self.at.fault("this must be a literal list")),
        }
    }

    /// The fields of an object that is written out.
    pub(crate) fn literal_fields(&self) -> Result<&Fields, Fault> {
        match &self.kind {
            ExprKind::Object(fields) => Ok(fields),
            _ => Err(self.at.fault("this must be a literal object")),
        }
    }

    /// The expressions directly inside this one. A comprehension's collection comes first.
    pub fn parts(&self) -> Vec<&Expr> {
        match &self.kind {
            ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Text(_) | ExprKind::Variable(_) => {
                vec![]
            }
            ExprKind::Template(parts) | ExprKind::List(parts) | ExprKind::Call { arguments: parts, .. } => {
                parts.iter().collect()
            }
            ExprKind::Conditional(parts) => parts.iter().collect(),
            ExprKind::Object(fields) => fields.iter().flat_map(|field| [&field.key, &field.value]).collect(),
            ExprKind::Not(operand) | ExprKind::Negate(operand) => vec![operand],
            ExprKind::Index(left, right) | ExprKind::Binary(left, _, right) => vec![left, right],
            ExprKind::For(each) => {
                [&each.collection, &each.value].into_iter().chain(&each.key).chain(&each.condition).collect()
            }
        }
    }

    /// The same, to be changed.
    pub(crate) fn parts_mut(&mut self) -> Vec<&mut Expr> {
        match &mut self.kind {
            ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Text(_) | ExprKind::Variable(_) => {
                vec![]
            }
            ExprKind::Template(parts) | ExprKind::List(parts) | ExprKind::Call { arguments: parts, .. } => {
                parts.iter_mut().collect()
            }
            ExprKind::Conditional(parts) => parts.iter_mut().collect(),
            ExprKind::Object(fields) => fields.0.iter_mut().flat_map(|it| [&mut it.key, &mut it.value]).collect(),
            ExprKind::Not(operand) | ExprKind::Negate(operand) => vec![operand],
            ExprKind::Index(left, right) | ExprKind::Binary(left, _, right) => vec![left, right],
            ExprKind::For(each) => {
                let For { collection, value, key, condition, .. } = &mut **each;
                [collection, value].into_iter().chain(key).chain(condition).collect()
            }
        }
    }

    pub(crate) fn depth(&self) -> usize {
        1 + self.parts().into_iter().map(Self::depth).max().unwrap_or(0)
    }

    /// Visits this expression and all within it, with the names that comprehensions bind there.
    pub fn walk<'a>(&'a self, bound: &mut Vec<&'a str>, visit: &mut dyn FnMut(&'a Expr, &[&'a str])) {
        visit(self, bound);
        let outer = bound.len();
        for (position, part) in self.parts().into_iter().enumerate() {
            if let (ExprKind::For(each), 1) = (&self.kind, position) {
                bound.extend(each.key_name.as_deref().into_iter().chain([each.value_name.as_str()]));
            }
            part.walk(bound, visit);
        }
        bound.truncate(outer);
    }
}

impl Item {
    pub(crate) fn new(name: &str, kind: ItemKind, comments: Comments, at: Place) -> Self {
        Self { name: name.to_owned(), logical_name: name.to_owned(), kind, comments, at }
    }

    /// Its outermost expressions.
    pub(crate) fn values_mut(&mut self) -> Vec<&mut Expr> {
        match &mut self.kind {
            ItemKind::Local(value) | ItemKind::Output(value) | ItemKind::RequiredVersion(value) => vec![value],
            ItemKind::Config(config) => config.default.iter_mut().collect(),
            ItemKind::Hook(hook) => hook.settings.0.iter_mut().map(|field| &mut field.value).collect(),
            ItemKind::Resource(Resource { inputs, options, .. }) => {
                inputs.0.iter_mut().chain(&mut options.0).map(|field| &mut field.value).collect()
            }
        }
    }

    /// Visits the names that it refers to, with the input that each is part of, if any.
    pub fn references<'a>(&'a self, visit: &mut impl FnMut(Option<usize>, &'a str)) {
        self.walk(&mut |input, expr, bound| match &expr.kind {
            ExprKind::Variable(name) if !bound.contains(&name.as_str()) => visit(input, name),
            _ => {}
        });
    }

    /// Visits every expression of the item as [`Expr::walk`] does, with the input that it is part of, if any.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(Option<usize>, &'a Expr, &[&'a str])) {
        let values = |fields: &'a Fields| fields.iter().map(|field| &field.value);
        let (mut bound, inputs, others): (_, Vec<&Expr>, Vec<&Expr>) = match &self.kind {
            ItemKind::Local(value) | ItemKind::Output(value) | ItemKind::RequiredVersion(value) => {
                (vec![], vec![], vec![value])
            }
            ItemKind::Config(config) => (vec![], vec![], config.default.iter().collect()),
            ItemKind::Hook(hook) => (vec!["args"], vec![], values(&hook.settings).collect()),
            ItemKind::Resource(resource) => {
                // These options list property paths, which only look like references.
                let is_reference = |option: &&Field| !PATH_OPTIONS.contains(&option.name().unwrap_or_default());
                let options = resource.options.iter().filter(is_reference).map(|option| &option.value);
                let range = resource.options.get("range").map(|_| "range");
                (range.into_iter().collect(), values(&resource.inputs).collect(), options.collect())
            }
        };
        let inputs = inputs.into_iter().enumerate().map(|(input, root)| (Some(input), root));
        for (input, root) in inputs.chain(others.into_iter().map(|root| (None, root))) {
            root.walk(&mut bound, &mut |expr, bound| visit(input, expr, bound));
        }
    }
}

/// The resource options whose values are property paths.
pub const PATH_OPTIONS: &[&str] = &["additionalSecretOutputs", "hideDiffs", "ignoreChanges", "replaceOnChanges"];
