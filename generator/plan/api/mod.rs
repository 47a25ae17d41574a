//! The public API of a planned crate: its items, and the signature of each function, for both engines.
//!
//! This is the one description of them. The crate's source, the reference pages, the upgrade report and translated
//! programs all read it, so they cannot disagree.

mod functions;
mod items;
mod signature;
mod spelling;

pub use self::items::{Form, Item};
pub use self::signature::{Call, Gives, Parameter, Presence, Purpose, Reading, Receiver, Signature, Takes, Wrapper};
pub use self::spelling::{ByName, Readable, Spelling, State};
use super::Plan;
use crate::model::Engine;

/// A view of a plan that answers what a program can name and call.
#[derive(Clone, Copy)]
pub struct Api<'p> {
    plan: &'p Plan<'p>,
}

impl Plan<'_> {
    pub fn api(&self) -> Api<'_> {
        Api { plan: self }
    }
}

impl Api<'_> {
    fn engine(self) -> Engine {
        self.plan.package.engine
    }
}
