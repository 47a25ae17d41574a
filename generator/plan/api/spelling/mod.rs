//! How types and signatures are written as Rust. Besides the templates and the lowering of programs, nothing else
//! writes any.
//!
//! The marks `«`, `»` and `¦` say where a long line may be broken; `render::lines` takes them out.

mod signature;
mod state;

pub use self::state::State;
use super::{Gives, Presence, Reading, Wrapper};
use crate::plan::{Direction, Path, Plan, Ty};

/// How the names within a type are written in some place.
pub trait Spelling {
    /// Whether the text is a crate's source. It then names traits by their whole path, and marks where a type may break.
    const IS_SOURCE: bool = false;

    /// Appends a generated item.
    fn item(&self, path: &Path, text: &mut String);

    /// What goes before a type of the standard prelude: `String`, `Vec`, `Option` or `Box`.
    fn prelude(&self) -> &'static str {
        ""
    }

    /// What goes before a type or trait of the runtime.
    fn runtime(&self) -> &'static str {
        ""
    }
}

/// The spelling for people: items by their path in the crate, everything else by its name.
pub struct Readable;

impl Spelling for Readable {
    fn item(&self, path: &Path, text: &mut String) {
        text.push_str(&path.to_string());
    }
}

/// The spelling for a place that shows the module already: everything by its name.
pub struct ByName;

impl Spelling for ByName {
    fn item(&self, path: &Path, text: &mut String) {
        text.push_str(&path.name);
    }
}

impl Plan<'_> {
    /// The Rust type of `ty`: as it is read, or as a setter's argument has to fit it.
    pub fn spell(&self, ty: &Ty, direction: Direction, names: &impl Spelling) -> String {
        Writer::text(self, names, |writer| writer.ty(ty, direction))
    }

    /// The type of a value that is read, within the runtime's `wrapper` if one is given.
    pub fn spell_reading(&self, wrapper: Option<Wrapper>, reading: Reading<'_>, names: &impl Spelling) -> String {
        Writer::text(self, names, |writer| match wrapper {
            Some(wrapper) => writer.gives(Gives::Value(wrapper, reading)),
            None => writer.reading(reading),
        })
    }
}

/// Appends Rust to one string.
struct Writer<'w, N> {
    plan: &'w Plan<'w>,
    names: &'w N,
    text: String,
}

impl<'w, N: Spelling> Writer<'w, N> {
    fn text(plan: &'w Plan<'w>, names: &'w N, write: impl FnOnce(&mut Self)) -> String {
        let mut writer = Self { plan, names, text: String::with_capacity(160) };
        write(&mut writer);
        writer.text
    }

    fn push(&mut self, text: &str) -> &mut Self {
        self.text.push_str(text);
        self
    }

    fn item(&mut self, path: &Path) -> &mut Self {
        self.names.item(path, &mut self.text);
        self
    }

    fn prelude(&mut self, name: &str) -> &mut Self {
        self.push(self.names.prelude()).push(name)
    }

    fn runtime(&mut self, name: &str) -> &mut Self {
        self.push(self.names.runtime()).push(name)
    }

    /// Text that only a crate's source has.
    fn in_source(&mut self, text: &str) -> &mut Self {
        if N::IS_SOURCE { self.push(text) } else { self }
    }

    /// The type argument of the name that was just written.
    fn of(&mut self, argument: impl FnOnce(&mut Self)) {
        argument(self.push("<").in_source("«"));
        self.in_source("»").push(">");
    }

    fn ty(&mut self, ty: &Ty, direction: Direction) {
        let outer = match ty {
            Ty::Bool => self.push("bool"),
            Ty::Integer => self.push("i64"),
            Ty::Number => self.push("f64"),
            Ty::String => self.prelude("String"),
            Ty::Any => self.runtime("Value"),
            Ty::Asset => self.runtime("Asset"),
            Ty::Archive => self.runtime("Archive"),
            Ty::List(_) => self.prelude("Vec"),
            Ty::Map(_) => self.runtime("Map"),
            Ty::Set(_) if direction == Direction::Input => self.prelude("Vec"),
            Ty::Set(_) => self.runtime("SetOf"),
            Ty::Plain(_) if direction == Direction::Input => self.runtime("Plain"),
            Ty::Plain(inner) => return self.ty(inner, direction),
            Ty::Tuple(items) => return self.tuple(items, direction),
            Ty::Union(id) if direction == Direction::Input && self.plan[*id].takes_anything() => self.runtime("Value"),
            Ty::Object(_) | Ty::Enum(_) | Ty::Union(_) | Ty::Resource(_) => {
                self.item(self.plan.path_of(ty, direction).expect("an object has each struct that something reaches"))
            }
        };
        if let Ty::List(inner) | Ty::Map(inner) | Ty::Set(inner) | Ty::Plain(inner) = ty {
            outer.of(|writer| writer.ty(inner, direction));
        }
    }

    fn tuple(&mut self, items: &[Ty], direction: Direction) {
        // A tuple of one needs its comma, which a mark would take away.
        let (open, gap, close) =
            if N::IS_SOURCE && items.len() > 1 { ("(«", ",¦", ",»)") } else { ("(", ", ", ",)") };
        for (index, item) in items.iter().enumerate() {
            self.push(if index == 0 { open } else { gap }).ty(item, direction);
        }
        self.push(close);
    }

    fn reading(&mut self, reading: Reading<'_>) {
        let bare = |writer: &mut Self| match reading.ty {
            Some(ty) => writer.ty(ty, Direction::Output),
            None => _ = writer.push("()"),
        };
        let held = |writer: &mut Self| if reading.boxed { writer.prelude("Box").of(bare) } else { bare(writer) };
        match reading.presence {
            Presence::Always => held(self),
            Presence::Optional => self.prelude("Option").of(held),
            Presence::LikeItsObject => self.push("M::Of").of(held),
        }
    }
}
