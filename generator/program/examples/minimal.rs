//! The smallest program that uses a resource or a function: its required inputs, with placeholders for values.

use super::START;
use crate::model::{Engine, Literal};
use crate::plan::{Function, ObjectId, Plan, Resource, Ty, names};
use crate::program::syntax::tree::{self, Expr, ExprKind, Field, Fields, Item, ItemKind, Origin, Program};

/// The name of what the example declares.
const NAME: &str = "example";

/// Required objects can nest without end, or multiply. Past this many, they are read from configuration.
const MAX_OBJECTS: usize = 40;

pub fn program(plan: &Plan<'_>, token: &str) -> Option<Program> {
    let mut builder = Builder { plan, open: Vec::new(), objects: 0 };
    let items = if let Some(resource) = plan.resource(token) {
        vec![builder.resource(resource)]
    } else if let Some(function) = plan.function(token) {
        builder.call(function, "invoke", vec![Expr::text(token, START)])
    } else {
        let (resource, method) = plan
            .resources
            .iter()
            .find_map(|item| Some((item, item.methods.iter().find(|method| method.token == token)?)))?;
        let (name, _) = resource.model.methods.iter().find(|(_, method)| *method == token)?;
        let receiver = vec![ExprKind::Variable(NAME.to_owned()).at(START), Expr::text(name, START)];
        [vec![builder.resource(resource)], builder.call(method, "call", receiver)].concat()
    };
    Some(Program { items: items.into_iter().collect(), ..Program::default() })
}

struct Builder<'p, 'a> {
    plan: &'p Plan<'a>,
    /// The objects that are being filled in.
    open: Vec<ObjectId>,
    objects: usize,
}

impl Builder<'_, '_> {
    fn resource(&mut self, resource: &Resource<'_>) -> Item {
        let (token, inputs) = (resource.token.to_owned(), self.required(resource.inputs));
        let kind =
            ItemKind::Resource(tree::Resource { origin: Origin::Managed, token, inputs, options: Fields::default() });
        Item::new(NAME, kind, Default::default(), START)
    }

    fn call(&mut self, function: &Function<'_>, built_in: &str, mut arguments: Vec<Expr>) -> Vec<Item> {
        arguments.push(ExprKind::Object(self.required(function.inputs)).at(START));
        let call = Expr::call(built_in, arguments, START);
        let item = |name, kind| Item::new(name, kind, Default::default(), START);
        // A whole result may hold credentials that the schema does not mark, so only its id is exported.
        let has_id = matches!(function.returns, Some(Ty::Object(result)) if self.plan[result].field("id").is_some());
        let id = ExprKind::Variable("result".to_owned()).at(START).index(Expr::text("id", START));
        match function.returns {
            _ if has_id => vec![item("result", ItemKind::Local(call)), item("id", ItemKind::Output(id))],
            None | Some(Ty::Object(_)) => vec![item("result", ItemKind::Local(call))],
            Some(_) => vec![item("result", ItemKind::Output(call))],
        }
    }

    fn required(&mut self, object: ObjectId) -> Fields {
        self.open.push(object);
        self.objects += 1;
        let fields = self.plan[object].required().map(|field| {
            // A secret is not written into a program, even as a placeholder.
            let is_secret = field.property.secret && self.plan.package.engine == Engine::Pulumi;
            let value = (!is_secret).then(|| self.placeholder(&field.ty, field.wire())).flatten();
            Field::new(field.wire(), value.unwrap_or_else(|| ExprKind::Variable(field.wire().to_owned()).at(START)))
        });
        let fields = fields.collect();
        self.open.pop();
        fields
    }

    /// `None` if no literal will do. The name that stands for it then becomes a configuration value.
    fn placeholder(&mut self, ty: &Ty, property: &str) -> Option<Expr> {
        let text = || format!("my-{}", names::snake(property).replace('_', "-"));
        let kind = match ty {
            Ty::Bool => ExprKind::Bool(true),
            Ty::Integer | Ty::Number => ExprKind::Number(1.0),
            Ty::String | Ty::Any => ExprKind::Text(text()),
            Ty::Asset => return Some(Expr::call("fileAsset", vec![Expr::text(text(), START)], START)),
            Ty::Archive => return Some(Expr::call("fileArchive", vec![Expr::text(text(), START)], START)),
            Ty::Plain(inner) => return self.placeholder(inner, property),
            Ty::List(item) | Ty::Set(item) => ExprKind::List(self.placeholder(item, property).into_iter().collect()),
            Ty::Map(item) => ExprKind::Object(
                self.placeholder(item, property).map(|value| Field::new("key", value)).into_iter().collect(),
            ),
            Ty::Tuple(items) => {
                ExprKind::List(items.iter().map(|item| self.placeholder(item, property)).collect::<Option<_>>()?)
            }
            Ty::Object(id) if self.open.contains(id) || self.objects >= MAX_OBJECTS => return None,
            Ty::Object(id) => ExprKind::Object(self.required(*id)),
            Ty::Union(id) => {
                // Beside an enum, a string is only there for values that the schema does not list yet.
                let mut members: Vec<_> = self.plan[*id].members.iter().map(|member| &member.ty).collect();
                members.sort_by_key(|ty| !matches!(ty.unplain(), Ty::Enum(_)));
                return members.into_iter().find_map(|ty| self.placeholder(ty, property));
            }
            Ty::Resource(_) => return None,
            Ty::Enum(id) => match &self.plan[*id]
                .variants
                .iter()
                .min_by_key(|value| value.model.docs.deprecation.is_some())?
                .model
                .value
            {
                Literal::Bool(value) => ExprKind::Bool(*value),
                Literal::Integer(value) => ExprKind::Number(*value as f64),
                Literal::Number(value) => ExprKind::Number(*value),
                Literal::String(value) => ExprKind::Text(value.clone()),
            },
        };
        Some(kind.at(START))
    }
}
