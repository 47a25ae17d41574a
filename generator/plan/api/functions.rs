//! The signature of every function that a crate has.

use foldhash::HashSet;

use super::{Api, Call, Gives, Parameter, Presence, Purpose, Reading, Receiver, Signature, Takes, Wrapper};
use crate::model::{Engine, ResourceKind};
use crate::plan::{Direction, Enum, Field, Function, ObjectId, Resource, Role, Ty, names};

/// A parameter that we name ourselves.
type Fixed<'p> = (&'static str, Takes<'p>);

const CONTEXT: Fixed<'_> = ("ctx", Takes::Context);
const STACK: Fixed<'_> = ("stack", Takes::Stack);

impl<'p> Api<'p> {
    /// An argument struct's `new`.
    pub fn begin(self) -> Signature<'p> {
        signature("new", Purpose::Begin, None, &[], Gives::Own)
    }

    /// The setter of one of the object's properties.
    pub fn setter(self, object: ObjectId, field: &'p Field<'p>) -> Signature<'p> {
        let parameters = [("value", Takes::Property(field))];
        signature(&field.name, Purpose::Set(field), Some(Receiver::Owned), &parameters, once_set(object, field))
    }

    /// `with_x` or `add_x`, if the property holds an object or a list of them.
    pub fn helper(self, object: ObjectId, field: &'p Field<'p>) -> Option<Signature<'p>> {
        let helper = field.helper.as_ref()?;
        let purpose = if helper.appends { Purpose::Append(field, helper) } else { Purpose::Build(field, helper) };
        let parameters = [("build", Takes::Closure(field, helper))];
        Some(signature(&helper.name, purpose, Some(Receiver::Owned), &parameters, once_set(object, field)))
    }

    /// Every setter of an argument struct in the order of wire names, each followed by its helper.
    pub fn setters(self, object: ObjectId) -> impl Iterator<Item = Signature<'p>> {
        let both = move |field| [Some(self.setter(object, field)), self.helper(object, field)];
        self.plan[object].fields_for(Direction::Input).flat_map(both).flatten()
    }

    /// The `with_x` that a user may guess for each `add_x`, where that name is free, and the object that it would build.
    ///
    /// These are no part of the API: each is hidden and cannot be called, and exists so that the error names `add_x`.
    pub fn wrong_guesses(self, object: ObjectId) -> Vec<(String, ObjectId)> {
        let fields = &self.plan[object].fields;
        let helpers = fields.iter().filter_map(|field| field.helper.as_ref());
        let names = fields.iter().map(|field| &field.name).chain(helpers.clone().map(|helper| &helper.name));
        let taken: HashSet<_> = names.filter(|name| name.starts_with("with_")).collect();
        let guesses = helpers.filter(|helper| helper.appends);
        let guesses = guesses.map(|helper| (helper.name.replacen("add_", "with_", 1), helper.object));
        guesses.filter(|(name, _)| !taken.contains(name)).collect()
    }

    /// The ways to get a resource: to declare it, with options or without, and to read one that exists.
    pub fn constructors(self, resource: &Resource<'_>) -> Vec<Signature<'p>> {
        let make = |name, purpose, parameters: &[Fixed<'p>]| signature(name, purpose, None, parameters, Gives::Own);
        let (args, options) = (("args", Takes::Args(resource.inputs)), ("options", Takes::ResourceOptions));
        let (scope, name) = match (self.engine(), resource.model.kind) {
            (Engine::Pulumi, _) => (CONTEXT, ("name", Takes::Name)),
            (Engine::Terraform, ResourceKind::Provider) => {
                return vec![
                    make("new", Purpose::Configure, &[STACK, args]),
                    make("aliased", Purpose::ConfigureAliased, &[STACK, ("alias", Takes::Name), args]),
                ];
            }
            (Engine::Terraform, _) => (STACK, ("label", Takes::Name)),
        };
        let mut constructors = vec![
            make("new", Purpose::Declare, &[scope, name, args]),
            make("new_with", Purpose::DeclareWith, &[scope, name, args, options]),
        ];
        if let Some(state) = resource.state {
            let (id, state) = (("id", Takes::Id), ("state", Takes::State(state)));
            constructors.push(make("get", Purpose::Look, &[scope, name, id, state]));
            constructors.push(make("get_with", Purpose::LookWith, &[scope, name, id, state, options]));
        }
        constructors
    }

    /// A Pulumi resource's `id` and `urn`. A component has no `id`, and to Terraform that is a property like any other.
    pub fn identifiers(self, resource: &Resource<'_>) -> Vec<Signature<'p>> {
        let text = Gives::Value(Wrapper::Output, Reading::of(Some(&Ty::String)));
        let getter = |name, purpose| signature(name, purpose, Some(Receiver::Borrowed), &[], text);
        match (self.engine(), resource.model.kind) {
            (Engine::Terraform, _) => Vec::new(),
            (Engine::Pulumi, ResourceKind::Component) => vec![getter("urn", Purpose::Urn)],
            (Engine::Pulumi, _) => vec![getter("id", Purpose::Id), getter("urn", Purpose::Urn)],
        }
    }

    /// What reads a property that may not be known yet: a method of the resource or the projection, or a function in
    /// `config`. The latter waits for the value, unless that would take a secret out of its output.
    pub fn getter(self, object: ObjectId, field: &'p Field<'p>) -> Signature<'p> {
        let role = self.plan[object].role;
        let presence = match (field.required_output, role) {
            (false, _) => Presence::Optional,
            (true, Role::ResourceOutputs | Role::Config) => Presence::Always,
            (true, _) => Presence::LikeItsObject,
        };
        let reading = Reading { presence, ..Reading::of(Some(&field.ty)) };
        if role == Role::Config {
            let gives = Gives::Value(self.wrapper(!self.plan.holds_secret(field)), reading);
            return signature(&field.getter, Purpose::Get(field), None, &[CONTEXT], gives);
        }
        let gives = Gives::Value(self.wrapper(false), reading);
        signature(&field.getter, Purpose::Get(field), Some(Receiver::Borrowed), &[], gives)
    }

    /// Every getter of an object, in the order of wire names.
    pub fn getters(self, object: ObjectId) -> impl Iterator<Item = Signature<'p>> {
        self.plan[object].fields_for(Direction::Output).map(move |field| self.getter(object, field))
    }

    /// Every form of a function, the usual one first; or the one form of a method.
    pub fn calls(self, function: &'p Function<'p>) -> impl Iterator<Item = Signature<'p>> {
        Call::ALL.into_iter().filter_map(move |call| self.call(function, call))
    }

    /// That form of a function, if it has it.
    pub fn call(self, function: &'p Function<'p>, call: Call) -> Option<Signature<'p>> {
        let (args, options) = (("args", Takes::Args(function.inputs)), ("options", Takes::InvokeOptions));
        let make = |name, receiver, parameters: &[Fixed<'p>], waits| {
            let gives = Gives::Value(self.wrapper(waits), Reading::of(function.returns.as_ref()));
            signature(name, Purpose::Call(call), receiver, parameters, gives)
        };
        let name = &function.path.name;
        Some(match (call, function.model.is_method) {
            (Call::Method, true) => make(name, Some(Receiver::Borrowed), &[CONTEXT, args], function.model.direct),
            (Call::Usual, false) => {
                let parameters = self.positional(function);
                let usual = make(name, None, &[CONTEXT, args], false);
                if let Some(parameters) = parameters { Signature { parameters, ..usual } } else { usual }
            }
            (Call::WithOptions, _) => make(function.with_options.as_ref()?, None, &[CONTEXT, args, options], false),
            (Call::Blocking, _) => make(function.blocking.as_ref()?, None, &[CONTEXT, args, options], true),
            (Call::Method, false) | (Call::Usual, true) => return None,
        })
    }

    /// The parameters of a function that takes each input by itself. A Terraform function is given no stack.
    fn positional(self, function: &Function<'_>) -> Option<Vec<Parameter<'p>>> {
        let context = (self.engine() == Engine::Pulumi).then_some(CONTEXT);
        let taken = context.map(|(name, _)| name);
        let inputs = function.positional.as_ref()?.iter().map(|&index| {
            let field = &self.plan[function.inputs].fields[index];
            Parameter { name: names::ident(&field.name, taken.as_slice()).into(), takes: Takes::Property(field) }
        });
        Some(context.iter().map(parameter).chain(inputs).collect())
    }

    /// An enum's `value` and `from_value`.
    pub fn conversions(self, item: &'p Enum<'p>) -> [Signature<'p>; 2] {
        [
            signature("value", Purpose::ToWire, Some(Receiver::Borrowed), &[], Gives::Wire(&item.base)),
            signature("from_value", Purpose::FromWire, None, &[("value", Takes::Wire(&item.base))], Gives::Own),
        ]
    }

    fn wrapper(self, waits: bool) -> Wrapper {
        match self.engine() {
            _ if waits => Wrapper::Result,
            Engine::Pulumi => Wrapper::Output,
            Engine::Terraform => Wrapper::Ref,
        }
    }
}

/// What a setter gives: an argument struct's type records its required properties, and no others.
fn once_set<'p>(object: ObjectId, field: &'p Field<'p>) -> Gives<'p> {
    if field.required_input { Gives::ArgsWith(object, field) } else { Gives::Own }
}

fn signature<'p>(
    name: &'p str,
    purpose: Purpose<'p>,
    receiver: Option<Receiver>,
    parameters: &[Fixed<'p>],
    gives: Gives<'p>,
) -> Signature<'p> {
    Signature { name, purpose, receiver, parameters: parameters.iter().map(parameter).collect(), gives }
}

fn parameter<'p>(&(name, takes): &Fixed<'p>) -> Parameter<'p> {
    Parameter { name: name.into(), takes }
}
