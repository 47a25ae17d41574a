//! The two structs that are alike for both engines: an object's arguments, and its projection.

use askama::Template;

use super::append;
use super::file::{File, Method};
use super::syntax::Header;
use crate::model::Engine;
use crate::plan::api::{ByName, Purpose, State};
use crate::plan::{Direction, Field, ObjectId};

#[derive(Template)]
#[template(path = "rust/args.rs.j2", escape = "none")]
struct Args<'t, 'p> {
    file: &'t File<'p>,
    id: ObjectId,
    name: &'t str,
    header: Header,
    /// The alias of the struct with nothing set.
    unset: String,
    new: Method<'p>,
    required: Vec<Setter<'p>>,
    optional: Vec<Setter<'p>>,
    /// The name of each `with_x` that is a mistake for `add_x`, and what its closure is given.
    wrong_guesses: Vec<(String, String)>,
}

/// A setter or a helper.
struct Setter<'p> {
    method: Method<'p>,
    /// It is for a required property, and so changes the struct's type.
    is_required: bool,
    body: Body<'p>,
}

/// What a setter does. A helper's has the argument struct that its closure is given.
enum Body<'p> {
    Require,
    Set,
    Push(String),
    /// Pulumi: the closure goes on from what is set, and its result goes to that property's setter.
    Reopen(String, &'p Field<'p>),
    /// Terraform: the closure starts from nothing, and its result is merged into what is set.
    Merge(String),
}

/// Appends the object's argument struct and gives its name, if this crate defines one.
pub fn args<'p>(text: &mut String, file: &File<'p>, id: ObjectId) -> Option<&'p str> {
    let (plan, object) = (file.plan, &file.plan[id]);
    let path = object.args.as_ref().filter(|path| path.is_local())?;
    let (mut required, mut optional) = (Vec::new(), Vec::new());
    for signature in file.api.setters(id) {
        let is_required = signature.field().is_some_and(|field| field.required_input);
        let body = match (signature.purpose, plan.package.engine) {
            (Purpose::Append(_, helper), _) => Body::Push(file.args(helper.object)),
            (Purpose::Build(field, helper), Engine::Pulumi) => Body::Reopen(file.args(helper.object), field),
            (Purpose::Build(_, helper), Engine::Terraform) => Body::Merge(file.args(helper.object)),
            _ if is_required => Body::Require,
            _ => Body::Set,
        };
        let setters = if is_required { &mut required } else { &mut optional };
        setters.push(Setter { method: file.accessor(id, &signature), is_required, body });
    }
    let header = Header::new(file.docs.object(id, Direction::Input)).deprecated(object.deprecation);
    let (unset, new) = (plan.spell_unset(id, &ByName), file.built_in(&file.api.begin()));
    let wrong_guesses = file.api.wrong_guesses(id).into_iter();
    let wrong_guesses = wrong_guesses.map(|(name, built)| (name, plan.spell_unset(built, file))).collect();
    append(text, &Args { file, id, name: &path.name, header, unset, new, required, optional, wrong_guesses });
    Some(&path.name)
}

impl Args<'_, '_> {
    fn state(&self, state: State<'_>) -> String {
        self.file.plan.spell_state(self.id, state, self.file)
    }

    fn parameters(&self) -> String {
        self.file.plan.spell_state_parameters(self.id, self.file)
    }
}

/// The struct with the getters of an object that is not known yet.
#[derive(Template)]
#[template(path = "rust/projection.rs.j2", escape = "none")]
pub struct Projection<'t, 'p> {
    file: &'t File<'p>,
    id: ObjectId,
    /// The type that the object is read as.
    pub of: &'p str,
    pub name: &'p str,
    /// What dereferences to it, in words.
    holder: &'static str,
}

impl<'t, 'p> Projection<'t, 'p> {
    /// It is there if this crate defines the type that the object is read as.
    pub fn new(file: &'t File<'p>, id: ObjectId) -> Option<Self> {
        let object = &file.plan[id];
        let (of, name) =
            (&object.output.as_ref().filter(|path| path.is_local())?.name, &object.projection.as_ref()?.name);
        let holder = if file.plan.package.engine == Engine::Terraform { "A reference to" } else { "An output of" };
        Some(Self { file, id, of, name, holder })
    }

    fn getters(&self) -> impl Iterator<Item = Method<'p>> {
        self.file.getters(self.id)
    }
}
