//! Keeps the work for a program in proportion to its size. A few constructs repeat their operands, and nesting those
//! would otherwise take exponential time.

use super::ty::Ty;
use super::{Checked, Checker};
use crate::program::emit::Code;
use crate::program::tree::Item;

/// How often an item's expressions may be checked, on average.
const CHECKS_PER_EXPRESSION: usize = 200;

/// The size of the largest code that is written twice.
const MAX_REPEATED: usize = 2000;

/// The number of parts in the largest type.
const MAX_TYPE: usize = 256;

const TOO_INTRICATE: &str = "this expression is too intricate: give some of its parts names of their own";

impl Checker<'_> {
    /// Allows for the checks of one more item.
    pub(super) fn refuel(&mut self, item: &Item) {
        item.walk(&mut |_, _, _| self.checks_left += CHECKS_PER_EXPRESSION);
    }

    pub(super) fn count_check(&mut self) -> Checked<()> {
        self.checks_left = self.checks_left.checked_sub(1).ok_or_else(|| self.fault(TOO_INTRICATE))?;
        Ok(())
    }

    /// A second copy of `code`.
    pub(super) fn again(&self, code: &Code) -> Checked<Code> {
        if code.size() > MAX_REPEATED { Err(self.fault(TOO_INTRICATE)) } else { Ok(code.clone()) }
    }
}

pub fn is_small(ty: &Ty) -> bool {
    fn size(ty: &Ty) -> usize {
        1 + match ty {
            Ty::List(inner) | Ty::Map(inner) | Ty::Optional(inner) | Ty::Output(inner) => size(inner),
            Ty::Record(fields) => fields.iter().map(|(_, field)| size(field)).sum(),
            _ => 0,
        }
    }
    size(ty) <= MAX_TYPE
}
