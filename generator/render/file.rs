//! One source file: how it names things, and the items in it.

use std::cell::Cell;
use std::fmt::Write;

use super::docs::{Docs, Member};
use super::layout::{Content, Unit};
use super::syntax::{alias, deprecated};
use super::{args, items, terraform, union};
use crate::model::Engine;
use crate::plan::{Field, Function, Home, Object, ObjectId, Path, Plan, Side, Space, Spelling, Ty};

/// What the templates of one file share.
///
/// A schema may define a `String` or an `Output`, so a file imports only modules: the runtime's `rt`, and its own
/// module's `types` and `missing`. The names of the prelude go through `rt` where the file itself defines one.
pub struct File<'p, 'a> {
    pub plan: &'p Plan<'a>,
    pub docs: &'p Docs<'p, 'a>,
    unit: &'p Unit<'p, 'a>,
    shadows_prelude: bool,
    names_types: Cell<bool>,
    names_missing: Cell<bool>,
}

pub fn render<'p, 'a>(plan: &'p Plan<'a>, docs: &'p Docs<'p, 'a>, unit: &'p Unit<'p, 'a>) -> String {
    let is_prelude = |path: &Path| ["String", "Vec", "Option", "Box"].contains(&path.name.as_str());
    let shadows_prelude = match &unit.content {
        Content::Resource(item) => is_prelude(&item.path),
        Content::Types(types) => types.iter().filter_map(|ty| plan.path_of(ty, Side::Output)).any(is_prelude),
        Content::Function(_) | Content::Config(_) => false,
    };
    let file =
        File { plan, docs, unit, shadows_prelude, names_types: Cell::new(false), names_missing: Cell::new(false) };
    let body = file.body();
    let mut text = format!("\nuse ::{}::rt;\n", plan.package.engine.name());
    for (space, named) in [(Space::Missing, &file.names_missing), (Space::Types, &file.names_types)] {
        if named.get() {
            let _ = writeln!(text, "use crate::{};", submodule(unit.home, space));
        }
    }
    text.reserve_exact(body.len());
    text + &body
}

/// The path below the crate of a module's `types` or `missing`.
fn submodule(home: &Home, space: Space) -> String {
    let name = space.module().unwrap_or_default();
    if home.module.is_empty() { name.to_owned() } else { format!("{}::{name}", home.module) }
}

impl File<'_, '_> {
    fn body(&self) -> String {
        let mut text = String::new();
        match &self.unit.content {
            Content::Resource(item) if self.is_terraform() => terraform::resource(&mut text, self, item),
            Content::Function(item) if self.is_terraform() => terraform::function(&mut text, self, item),
            Content::Resource(item) => items::resource(&mut text, self, item),
            Content::Function(item) => items::function(&mut text, self, item),
            Content::Config(id) => items::config(&mut text, self, &self.plan[*id]),
            Content::Types(types) => {
                types.iter().for_each(|ty| self.named_type(&mut text, ty));
                return text;
            }
        }
        self.unit.objects(self.plan).into_iter().for_each(|id| self.object(&mut text, id));
        text
    }

    fn named_type(&self, text: &mut String, ty: &Ty) {
        match ty {
            Ty::Object(id) => self.object(text, *id),
            Ty::Enum(id) => items::enumeration(text, self, &self.plan[*id]),
            Ty::Union(id) => union::render(text, self, &self.plan[*id]),
            _ => {}
        }
    }

    fn object(&self, text: &mut String, id: ObjectId) {
        let object = &self.plan[id];
        if self.is_terraform() {
            args::render(text, self, object, String::new());
            return terraform::output(text, self, object);
        }
        // A resource's state is described by the table of its inputs.
        let resource = if let Content::Resource(item) = self.unit.content { Some(item) } else { None };
        let described = resource.filter(|item| item.state == Some(id)).map_or(id, |item| item.inputs);
        args::render(text, self, object, self.shape(&self.plan[described]));
        items::output(text, self, object);
        if described == id {
            let related = resource
                .iter()
                .filter(|item| item.inputs == id)
                .flat_map(|item| item.state.into_iter().chain([item.outputs]));
            self.shape_table(text, object, &related.map(|id| &self.plan[id]).collect::<Vec<_>>());
        }
        self.rules_table(text, object);
    }

    pub fn is_terraform(&self) -> bool {
        self.plan.package.engine == Engine::Terraform
    }

    /// The type that a setter's argument has to fit.
    pub fn slot(&self, ty: &Ty) -> String {
        self.plan.spell(ty, Side::Input, self)
    }

    /// An object's argument struct, finished.
    pub fn args(&self, id: &ObjectId) -> String {
        self.slot(&Ty::Object(*id))
    }

    /// An object's argument struct, as its `new` gives it.
    pub fn empty_args(&self, id: &ObjectId) -> String {
        let state = args::State::new(self, &self.plan[*id]);
        if state.has_required() { format!("{}<{}>", self.args(id), state.empty()) } else { self.args(id) }
    }

    /// What the output of a function holds.
    pub fn returned(&self, function: &Function<'_>) -> String {
        function.returns.as_ref().map_or_else(|| "()".to_owned(), |ty| self.plan.spell(ty, Side::Output, self))
    }

    /// The lines above the item that stands for a property.
    pub fn attributes(&self, object: &Object<'_>, field: &Field<'_>, member: Member) -> String {
        let (name, indent) = match member {
            Member::Setter | Member::Field => (&field.name, 4),
            Member::Getter => (&field.getter, 4),
            Member::Variable => (&field.getter, 0),
        };
        let docs = self.docs.field(object, field, member, indent);
        docs + &alias(field.wire(), name, indent) + &deprecated(field.property.docs.deprecation.as_deref(), indent)
    }

    /// Whether `path`, which is outside `types`, is defined in this file.
    fn defines(&self, path: &Path) -> bool {
        let is_own_resource = matches!(self.unit.content, Content::Resource(item) if item.path == *path);
        let is_struct_of =
            |id: ObjectId| [Side::Input, Side::Output].into_iter().any(|side| self.plan[id].path(side) == Some(path));
        is_own_resource || self.unit.objects(self.plan).into_iter().any(is_struct_of)
    }
}

impl Spelling for File<'_, '_> {
    fn item(&self, path: &Path) -> String {
        if !path.is_local() {
            return format!("::{}", path.absolute());
        }
        match path.space {
            _ if *path.home != *self.unit.home => {}
            // Only its own item and its own file name a scoped type.
            Space::Types if path.scope.is_some() && matches!(self.unit.content, Content::Types(_)) => {
                return format!("self::{}", path.name);
            }
            Space::Types => {
                self.names_types.set(true);
                let scope = path.scope.as_ref().map(|scope| format!("{scope}::")).unwrap_or_default();
                return format!("types::{scope}{}", path.name);
            }
            Space::Missing => {
                self.names_missing.set(true);
                return format!("missing::{}", path.name);
            }
            Space::Items | Space::State if self.defines(path) => return path.name.clone(),
            Space::Items | Space::State => {}
        }
        format!("crate::{}", path.in_crate())
    }

    fn prelude(&self, name: &str) -> String {
        if self.shadows_prelude { self.runtime(name) } else { name.to_owned() }
    }

    fn runtime(&self, name: &str) -> String {
        format!("rt::{name}")
    }
}
