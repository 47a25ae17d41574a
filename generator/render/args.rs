//! Argument structs, and the type parameter that records which required properties are set.

use askama::Template;

use super::append;
use super::docs::Member;
use super::file::File;
use super::syntax::{self, alias, deprecated, literal};
use crate::docs::bare;
use crate::plan::{Field, Helper, Object, Path, Role, Side, Space, Spelling};

#[derive(Template)]
#[template(path = "rust/args.rs.j2", escape = "none")]
struct Args<'t, 'p, 'a> {
    file: &'t File<'p, 'a>,
    object: &'t Object<'a>,
    name: &'t str,
    state: State,
    /// The function that gives the table of its properties.
    shape: String,
}

pub fn render<'a>(text: &mut String, file: &File<'_, 'a>, object: &Object<'a>, shape: String) {
    if let Some(path) = object.args.as_ref().filter(|path| path.is_local()) {
        append(text, &Args { file, object, name: &path.name, state: State::new(file, object), shape });
    }
}

impl<'a> Args<'_, '_, 'a> {
    fn optional(&self) -> impl Iterator<Item = &Field<'a>> {
        self.object.fields_on(Side::Input).filter(|field| !field.required_input)
    }

    /// The reading half, if another crate has it, and so could not name this one.
    fn foreign_output(&self) -> Option<&Path> {
        self.object.output.as_ref().filter(|path| !path.is_local())
    }
}

fn helper_attributes(field: &Field<'_>, helper: &Helper) -> String {
    let setter = bare(&field.name);
    let (action, other_prefix) = if helper.appends {
        (format!("Appends to [`{setter}`](Self::{setter}()) an item that the closure builds."), "with")
    } else {
        (format!("Adds to [`{setter}`](Self::{setter}()): the closure is given what is set so far."), "add")
    };
    // With this alias, the compiler suggests the method to one who guessed the other prefix.
    let guess = format!("{other_prefix}_{}", helper.name.split_once('_').unwrap_or_default().1);
    let docs = format!("    /// {action}\n") + &alias(&guess, &helper.name, 4);
    docs + &deprecated(field.property.docs.deprecation.as_deref(), 4)
}

/// A place for each required property, which holds its marker in `missing` until it is set.
pub struct State {
    markers: Vec<String>,
}

impl State {
    pub fn new(file: &File<'_, '_>, object: &Object<'_>) -> Self {
        let marker = |args: &Path, field: &Field<'_>| {
            file.item(&Path { space: Space::Missing, scope: None, ..args.sibling(&field.name) })
        };
        Self {
            markers: object.args.iter().flat_map(|args| object.required().map(|field| marker(args, field))).collect(),
        }
    }

    pub fn has_required(&self) -> bool {
        !self.markers.is_empty()
    }

    pub fn empty(&self) -> String {
        tuple(self.markers.clone())
    }

    fn finished(&self) -> String {
        tuple(vec!["rt::Set".to_owned(); self.markers.len()])
    }

    fn parameters(&self) -> String {
        self.generic().join(", ")
    }

    fn any(&self) -> String {
        tuple(self.generic())
    }

    /// Any state, once the required property at `index` is set.
    fn after(&self, index: usize) -> String {
        let mut places = self.generic();
        places[index] = "rt::Set".to_owned();
        tuple(places)
    }

    fn generic(&self) -> Vec<String> {
        (0..self.markers.len()).map(|index| format!("S{index}")).collect()
    }
}

fn tuple(items: Vec<String>) -> String {
    syntax::tuple(
        items,
        |items| if let [item] = items { format!("({item},)") } else { format!("({})", items.join(", ")) },
    )
}
