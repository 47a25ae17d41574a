//! The entry point of a program.

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use crate::stack::Stack;

/// Runs `program` on a new stack and writes the stack to `path`. On an error it prints why, and writes nothing.
///
/// The program is a closure, in which `?` takes any error, or a function with any error type, such as anyhow's.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     terraform::run("main.tf.json", |stack| {
///         stack.output("greeting", "hello");
///         Ok(())
///     })
/// }
/// ```
pub fn run<E: Into<Box<dyn Error>>, Form>(
    path: impl AsRef<Path>,
    program: impl FnOnce(&Stack) -> Result<(), E> + Program<E, Form> + BoxedIfUndecided<E>,
) -> ExitCode {
    let stack = Stack::new();
    let result = program(&stack).map_err(E::into).and_then(|()| Ok(stack.write(path)?));
    result.map_or_else(|error| report(&*error), |()| ExitCode::SUCCESS)
}

fn report(error: &dyn Error) -> ExitCode {
    let mut message = error.to_string();
    for cause in std::iter::successors(error.source(), |&cause| cause.source()).map(ToString::to_string) {
        if !message.contains(&cause) {
            message = format!("{message}: {cause}");
        }
    }
    eprintln!("error: {message}");
    ExitCode::FAILURE
}

/// A program whose error type is `E`. `Form` only keeps the two implementations apart.
///
/// A closure that is written as the argument is only `FnOnce`, so the first alone fits it and decides what its `Ok(())`
/// means. `Box<dyn Error>` is not `Send`, so a function that returns it fits the first alone too.
#[diagnostic::on_unimplemented(
    message = "a closure that is a program must return `Result<(), Box<dyn Error>>`, and this one's error is `{E}`",
    note = "convert the error with `Ok(..?)`, or pass a named function, which may return any error type"
)]
pub trait Program<E, Form> {}

impl<F> Program<Box<dyn Error>, ()> for F {}
#[diagnostic::do_not_recommend]
impl<F: Fn(&Stack) -> Result<(), E>, E: Send> Program<E, fn()> for F {}

/// Makes `E` be `Box<dyn Error>` if nothing else has decided it, as for a closure that was first bound to a variable.
///
/// To find `Out`, the compiler prefers what a `dyn` type says of itself to the blanket implementation. One that did not
/// would ask for an annotation on such a closure, and on no other program.
pub trait BoxedIfUndecided<E> {}

impl<F, E> BoxedIfUndecided<E> for F where <dyn Prefers<Box<dyn Error>, Out = ()> as Prefers<E>>::Out: Sized {}

/// The means of [`BoxedIfUndecided`].
pub trait Prefers<E> {
    /// Always `()`.
    type Out;
}

impl<Any: ?Sized, E> Prefers<E> for Any {
    type Out = ();
}
