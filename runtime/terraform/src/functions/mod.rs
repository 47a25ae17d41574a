//! The engine's functions, typed. They run when it plans or applies, so each takes references and gives one.
//!
//! Those on collections keep the type of the items. Where the engine takes any number of arguments, the last parameter
//! is a list of them: `max([1, 2])`, or `concat(list![names, ["more"]])`. [`call!`](crate::call) reaches a function
//! that a later engine adds.

mod generated;
mod support;

pub use generated::*;
