//! Letting the program's code return any error type, while a bare `Ok(..)` still means [`Error`].
//!
//! Rust has no default for a function's type parameter, so these traits supply one. They appear in signatures, and no
//! program names them.

use std::error::Error as StdError;

use super::{Cause, Error};
use crate::Context;

/// An error that a program or a closure may return. `Kind` only keeps the two impls from overlapping.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an error that can be sent to another thread",
    note = "make one with `.map_err(pulumi::Error::new)`"
)]
pub trait IntoError<Kind> {
    #[doc(hidden)]
    fn into_error(self) -> Error;
}

impl<E: Into<Box<dyn StdError + Send + Sync>>> IntoError<Box<dyn StdError + Send + Sync>> for E {
    fn into_error(self) -> Error {
        Error::from_source(Cause::Shared(self.into().into()))
    }
}

impl IntoError<Self> for Box<dyn StdError> {
    fn into_error(self) -> Error {
        self.into()
    }
}

/// Makes `T` be `D` if nothing has decided it by the time that the type `Self` is known. Any `T` is accepted.
///
/// To find `Out`, the compiler prefers what a `dyn` type says of itself to the blanket impl, and unifies `T` with `D` if
/// it can. A compiler without that preference would ask for an annotation, so [`Program`] does not rely on it.
pub trait DefaultsTo<D, T> {}

impl<Known, D, T> DefaultsTo<D, T> for Known where <dyn Prefers<D, Out = ()> as Prefers<T>>::Out: Sized {}

/// The means of [`DefaultsTo`].
pub trait Prefers<T> {
    #[doc(hidden)]
    type Out;
}

impl<Any: ?Sized, T> Prefers<T> for Any {
    type Out = ();
}

/// Supplies the defaults for a closure that returns `Result<U, E>` to make an `Output<Item>`: first `U` is `Item`, which
/// tells `parse` what to make, and then `E` is [`Error`].
pub trait Fallible<Item, U, E, Step> {}

// The first default waits a round, by when `Item` has followed from a `U` that is known: `String` from `&str`.
impl<Closure, Item, U, E, First, Second> Fallible<Item, U, E, (First, Second)> for Closure
where
    First: DefaultsTo<Item, U>,
    (): Then<First>,
    Second: DefaultsTo<Error, E>,
    U: Then<Second>,
{
}

/// Decides `Step` one round of inference after `Self` is known, by when the error type of `parse` has followed from it.
pub trait Then<Step> {}

impl<Known, Step> Then<Step> for Known where (): Unit<Step> {}

/// Has one impl, which therefore decides `T`.
pub trait Unit<T> {}

impl Unit<()> for () {}

/// A program whose error type is `E`: a closure's is [`Error`], and a named function may have any.
///
/// A closure that is written as the argument is only `FnOnce`, so the first impl alone fits it. [`Error`] is not `Unpin`,
/// so a function that returns it fits the first alone too.
#[diagnostic::on_unimplemented(
    message = "a closure that is a program must return `pulumi::Result<()>`, and this one's error is `{E}`",
    note = "convert the error with `Ok(..?)`, or pass a named function, which may return any error type"
)]
pub trait Program<E, Kind> {}

impl<F> Program<Error, Error> for F {}
#[diagnostic::do_not_recommend]
impl<F: Fn(&Context) -> Result<(), E>, E: Unpin> Program<E, ()> for F {}
