//! Links that rustdoc resolves, whichever features are enabled.

use crate::docs::{Item, Medium, bare};
use crate::plan::{Field, Object, Path, Placement, Plan};
use crate::program::Example;
use crate::prose;

const UNFOLDED_LINES: usize = 30;

/// One doc comment.
pub struct Rustdoc<'p> {
    pub plan: &'p Plan<'p>,
    /// The module that it is compiled with, if that is known.
    pub placement: Option<&'p Placement>,
    /// The argument struct that `Self` stands for in it.
    pub arguments: Option<&'p Path>,
    /// A reader of outputs is not sent to setters.
    pub links_setters: bool,
}

impl Rustdoc<'_> {
    /// The path of an item, if it is compiled whenever this comment is.
    fn path(&self, path: &Path) -> Option<String> {
        let feature = self.placement.and_then(|placement| placement.feature.as_ref());
        let is_compiled = path.placement.feature.as_ref() == feature || self.plan.gate(&path.placement).is_none();
        (path.is_local() && is_compiled).then(|| format!("crate::{}", path.in_crate().replace("r#", "")))
    }
}

impl Medium for Rustdoc<'_> {
    const HEADING_LEVEL: usize = 1;

    fn placement(&self) -> Option<&Placement> {
        self.placement
    }

    /// Long examples after the first are folded, since the methods come below them.
    fn example(&self, example: &Example, is_first: bool) -> String {
        let block = prose::fenced(
            "no_run",
            &example.doctest(self.placement.and_then(|placement| placement.feature.as_deref())),
        );
        match example.snippet.lines().count() {
            lines if is_first || lines <= UNFOLDED_LINES => block,
            lines => format!("<details><summary>Show {lines} lines</summary>\n\n{block}\n\n</details>"),
        }
    }

    fn program(&self, example: &Example) -> String {
        prose::fenced("no_run", &example.whole_doctest())
    }

    fn first_program(&self) -> Option<String> {
        Some("crate#a-first-program".to_owned())
    }

    /// A function has the name of its private module, so each link says which kind of item it means.
    fn item(&self, item: Item<'_>) -> Option<String> {
        let kind = if matches!(item, Item::Function(_)) { "fn" } else { "type" };
        Some(format!("{kind}@{}", self.path(item.path())?))
    }

    fn field(&self, object: &Object<'_>, field: &Field<'_>) -> Option<String> {
        let args = object.args.as_ref().filter(|_| self.links_setters && field.property.is_written())?;
        let owner = if self.arguments == Some(args) { "Self".to_owned() } else { self.path(args)? };
        Some(format!("{owner}::{}()", bare(&field.name)))
    }
}
