//! The tables from which the runtime applies consts, defaults and secrets.

use askama::Template;

use crate::model::Literal;
use crate::plan::{Field, Function, Object, ObjectId, Ty, Union};
use crate::render::append;
use crate::render::file::File;
use crate::render::syntax::{literal, value};

/// Which rules a table needs.
#[derive(Clone, Copy, PartialEq)]
pub enum Applied {
    All,
    /// Nothing is added to what is read, or to the state given to `get`.
    Secrets,
}

/// The runtime's `Rules`: each rule with the wire name of its property.
#[derive(Template, Default)]
#[template(path = "pulumi/rules.rs.j2", escape = "none")]
pub struct Rules<'p> {
    rows: Vec<(&'p str, Rule<'p>)>,
}

enum Rule<'p> {
    Const(&'p Literal),
    Env(Scalar, &'p [String]),
    Default(&'p Literal),
    Nested(Nested<'p>),
    Secret,
}

/// The kind of a literal, or what the text of an environment variable is parsed as. The runtime has the same names.
#[derive(Debug)]
enum Scalar {
    Bool,
    Integer,
    Number,
    String,
}

/// The runtime's `Nested`: the way from a value to the tables within it.
#[derive(Template, Clone)]
#[template(path = "pulumi/nested.rs.j2", escape = "none")]
enum Nested<'p> {
    /// The name of the object's table.
    Object(String),
    /// A member of a union with no rules. A value may be that member, and then gets no other member's default.
    NoRules,
    List(Box<Self>),
    Map(Box<Self>),
    Tagged(&'p str, Vec<(&'p str, Self)>),
    Any(Vec<Self>),
}

/// The static that holds the rules of a named type.
#[derive(Template)]
#[template(path = "pulumi/type_rules.rs.j2", escape = "none")]
struct TypeRules<'p> {
    name: &'p str,
    rules: Rules<'p>,
}

/// The static that describes a function or method to the runtime.
#[derive(Template)]
#[template(path = "pulumi/function_spec.rs.j2", escape = "none")]
pub struct FunctionSpec<'p> {
    token: &'p str,
    /// The tables that are not empty, by their field.
    tables: Vec<(&'static str, Rules<'p>)>,
    returns: Returns,
}

/// The runtime has the same names.
#[derive(Debug)]
enum Returns {
    Nothing,
    Object,
    Single,
}

/// An expression for the wire form of an object, with the object's tags put in. The runtime finds a union member's
/// table by its tag, so that has to be there before any table applies.
#[derive(Template)]
#[template(path = "pulumi/tagged.rs.j2", escape = "none")]
pub struct Tagged<'t> {
    untagged: &'t str,
    tags: Vec<(&'t str, &'t str)>,
}

/// Appends the table of a named type, if this crate has one for it.
pub fn render(text: &mut String, file: &File<'_>, id: ObjectId) {
    if let Some(path) = file.plan[id].rules.as_ref().filter(|path| path.is_local()) {
        append(text, &TypeRules { name: &path.name, rules: Rules::of(file, id, Applied::All) });
    }
}

impl<'p> Rules<'p> {
    pub fn of(file: &File<'p>, id: ObjectId, applied: Applied) -> Self {
        let object = &file.plan[id];
        let constants = object.constants.iter().filter(|_| applied == Applied::All);
        let constants = constants.map(|(wire, constant)| (*wire, Rule::Const(constant)));
        let fields =
            object.fields.iter().flat_map(|field| Rule::of(file, field, applied).map(|rule| (field.wire(), rule)));
        Self { rows: constants.chain(fields).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }
}

impl<'p> Rule<'p> {
    /// In the order that they apply: a value is marked secret last, whatever supplied it.
    fn of(file: &File<'p>, field: &Field<'p>, applied: Applied) -> impl Iterator<Item = Self> + use<'p> {
        let property = field.property;
        let supplies = applied == Applied::All && property.constant.is_none();
        let reads_environment = supplies && !property.environment.is_empty();
        let environment = reads_environment.then(|| Self::Env(Scalar::parsed(file, field), &property.environment));
        let default = property.default.as_ref().filter(|_| supplies).map(Self::Default);
        let nested = Nested::of(file, &field.ty).map(Self::Nested);
        [environment, default, nested, property.secret.then_some(Self::Secret)].into_iter().flatten()
    }
}

impl Scalar {
    fn of(literal: &Literal) -> Self {
        match literal {
            Literal::Bool(_) => Self::Bool,
            Literal::Integer(_) => Self::Integer,
            Literal::Number(_) => Self::Number,
            Literal::String(_) => Self::String,
        }
    }

    fn parsed(file: &File<'_>, field: &Field<'_>) -> Self {
        let ty = match field.ty.unplain() {
            Ty::Enum(id) => &file.plan[*id].base,
            other => other,
        };
        match (ty, &field.property.default) {
            (Ty::Bool, _) => Self::Bool,
            (Ty::Integer, _) => Self::Integer,
            (Ty::Number, _) => Self::Number,
            (Ty::Union(_), Some(default)) => Self::of(default),
            _ => Self::String,
        }
    }
}

impl<'p> Nested<'p> {
    /// The way to the tables within `ty`, if there are any.
    fn of(file: &File<'p>, ty: &Ty) -> Option<Self> {
        match ty {
            Ty::Plain(inner) => Self::of(file, inner),
            Ty::List(item) => Some(Self::List(Self::of(file, item)?.into())),
            Ty::Map(item) => Some(Self::Map(Self::of(file, item)?.into())),
            Ty::Object(id) => Some(Self::Object(file.name(file.plan[*id].rules.as_ref()?))),
            Ty::Union(id) => Self::of_union(file, &file.plan[*id]),
            _ => None,
        }
    }

    fn of_union(file: &File<'p>, union: &Union<'p>) -> Option<Self> {
        let arms: Vec<_> = union.members.iter().map(|member| (member, Self::of(file, &member.ty))).collect();
        arms.iter().find(|(_, nested)| nested.is_some())?;
        let without_rules = |ty: &Ty| matches!(ty, Ty::Object(_) | Ty::Map(_) | Ty::Any).then_some(Self::NoRules);
        let arms =
            arms.into_iter().filter_map(|(member, nested)| Some((member, nested.or(without_rules(&member.ty))?)));
        let arms: Vec<_> = arms.collect();
        Some(match union.discriminator.filter(|_| arms.iter().all(|(member, _)| !member.tags.is_empty())) {
            Some(property) => {
                let tagged = arms.iter().flat_map(|(member, arm)| member.tags.iter().map(|tag| (*tag, arm.clone())));
                Self::Tagged(property, tagged.collect())
            }
            None => Self::Any(arms.into_iter().map(|(_, arm)| arm).collect()),
        })
    }
}

impl<'p> FunctionSpec<'p> {
    pub fn of(file: &File<'p>, function: &Function<'p>) -> Self {
        let (outputs, returns) = match &function.returns {
            None => (Rules::default(), Returns::Nothing),
            Some(Ty::Object(id)) => (Rules::of(file, *id, Applied::Secrets), Returns::Object),
            Some(ty) => {
                let rows = Nested::of(file, ty).map(|nested| ("", Rule::Nested(nested)));
                (Rules { rows: rows.into_iter().collect() }, Returns::Single)
            }
        };
        let tables = [("inputs", Rules::of(file, function.inputs, Applied::All)), ("outputs", outputs)];
        Self {
            token: function.token,
            tables: tables.into_iter().filter(|(_, rules)| !rules.is_empty()).collect(),
            returns,
        }
    }
}

impl<'t> Tagged<'t> {
    pub fn new(object: &'t Object<'_>, untagged: &'t str) -> Self {
        let tags = object.constants.iter().filter_map(|(wire, constant)| match constant {
            Literal::String(tag) => Some((*wire, tag.as_str())),
            _ => None,
        });
        Self { untagged, tags: tags.collect() }
    }
}
