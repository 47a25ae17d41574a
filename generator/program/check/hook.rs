//! Hooks: commands that the engine runs around a resource's operations.

use super::ty::{Ty, Typed};
use super::{Checked, Checker};
use crate::program::emit::Code;
use crate::program::tree::{Expr, Hook, Item};

impl Checker<'_> {
    pub(super) fn hook(&mut self, item: &Item, hook: &Hook) -> Checked<Typed> {
        Err(item.at.fault(format!("{} is not translated", Ty::Hook(hook.on_error).noun())))
    }

    pub(super) fn hook_options(&mut self, hooks: &Expr) -> Checked<Vec<Code>> {
        Err(hooks.at.fault("hooks are not translated"))
    }
}
