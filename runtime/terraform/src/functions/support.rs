//! What the generated list of functions is written with.

pub(super) use crate::input::types::{Comparable, Fits, Map, SetOf};
pub(super) use crate::input::{Input, IntoInput};
pub(super) use crate::reference::Ref;
pub(super) use crate::reference::collection::{Collection, ListLike, ListOrSet, MapLike};
pub(super) use crate::value::Value;
use crate::value::{Call, Node};

pub(super) type Item<C> = <C as Collection>::Item;
pub(super) type Expected<T> = <T as Comparable>::Expected;
pub(super) type Flattened<T> = <T as Comparable>::Flattened;

/// Each line starts with the function that makes its call: [`call`] or [`spread`].
macro_rules! functions {
    ($($(#[$doc:meta])* $how:ident $name:ident $([$($bound:tt)*])? ($($argument:ident: $ty:ty),*) -> $result:ty;)*) => {$(
        $(#[$doc])*
        pub fn $name $(<$($bound)*>)? ($($argument: $ty),*) -> Ref<$result> {
            Ref::of($how(stringify!($name), vec![$($argument.into_input()),*]))
        }
    )*};
}
pub(super) use functions;

pub(super) fn call(name: &str, arguments: Vec<Value>) -> Value {
    Value::call(name.trim_start_matches("r#"), arguments)
}

/// A call with each item of the last argument as an argument.
pub(super) fn spread(name: &str, arguments: Vec<Value>) -> Value {
    match arguments.split_last().map(|(last, before)| (last.node(), before)) {
        // `try` needs this form: it would fail on a list that holds a failing item.
        Some((Node::List(items), before)) => call(name, [before, items].concat()),
        _ => Node::Call(Call { package: None, name: name.replace("r#", ""), arguments, expand: true }).into(),
    }
}
