//! Conditionals, operators, calls and raw expressions.

use std::ops;

use super::Ref;
use super::projection::members;
use crate::gather;
use crate::input::number::Number;
use crate::input::types::{Comparable, Fits};
use crate::input::{Input, IntoInput};
use crate::patch;
use crate::stack::resource::Package;
use crate::value::{Addition, Call, Fields, Node, Value};

/// An expression in Terraform's own syntax, without `${}`: `raw("var.zone")`.
///
/// This is the one place where text becomes code, so never build it from untrusted text. The stack cannot see what
/// the expression refers to: an output made from a sensitive one needs [`sensitive`](crate::functions::sensitive).
pub fn raw(expression: impl Into<String>) -> Ref<Value> {
    Ref::of(Node::Raw(expression.into()))
}

/// The name of the workspace that the engine runs in.
pub fn workspace() -> Ref<String> {
    raw("terraform.workspace").cast()
}

/// `yes` if `test` holds, and otherwise `no`.
pub fn conditional<T: Comparable>(
    test: impl IntoInput<bool>,
    yes: impl Input<Type = T>,
    no: impl Input<Type: Fits<T::Expected>>,
) -> Ref<T> {
    either(test, yes.into_input(), no.into_input())
}

/// `value` if `test` holds, and otherwise null, which leaves an argument or a block out.
pub fn when<V: Input>(test: impl IntoInput<bool>, value: V) -> Ref<Option<V::Type>> {
    either(test, value.into_input(), Value::null())
}

pub(super) fn either<T>(test: impl Input, yes: Value, no: Value) -> Ref<T> {
    if [&yes, &no].iter().any(|branch| matches!(branch.node(), Node::Patch(..))) {
        // The other branch would replace what the patch was meant to add to.
        return Ref::of(Node::Invalid("`append` and `merge` go around a condition, not inside it".to_owned()));
    }
    let (yes, no) = (spelled_out(&yes, &no), spelled_out(&no, &yes));
    Ref::of(choose(&test.into_input(), yes, no))
}

/// A reference to an object as arguments, if the other branch is arguments.
fn spelled_out(branch: &Value, other: &Value) -> Value {
    match other.node() {
        Node::Object(shape, _) if !branch.is_null() => Node::Object(shape, members(branch, shape, true)).into(),
        _ => branch.clone(),
    }
}

/// A conditional, moved as far into arguments as it can go.
pub(crate) fn choose(test: &Value, yes: Value, no: Value) -> Value {
    match (yes.node(), no.node()) {
        // Choosing key by key keeps this one static block, and spares the engine from unifying two object types.
        (Node::Object(shape, yes), Node::Object(_, no)) => {
            let get = |fields: &Fields, key: &str| fields.get(key).cloned().unwrap_or_else(patch::unchanged);
            let entry = |key: &String| match (get(yes, key), get(no, key)) {
                (yes, no) if yes.identity() == no.identity() => (key.clone(), yes),
                (yes, no) => (key.clone(), choose(test, yes, no)),
            };
            let keys = yes.keys().chain(no.keys().filter(|key| !yes.contains_key(*key)));
            Node::Object(shape, gather::fields(keys.map(entry))).into()
        }
        (Node::Patch(addition, yes), Node::Patch(other, no))
            if addition == other && *addition != Addition::ByBranch && !yes.is_null() && !no.is_null() =>
        {
            Node::Patch(*addition, choose(test, yes.clone(), no.clone())).into()
        }
        (Node::Patch(..), _) | (_, Node::Patch(..)) => {
            Node::Patch(Addition::ByBranch, Node::Conditional(test.clone(), yes, no).into()).into()
        }
        (Node::Null, Node::Null) => yes,
        _ => Node::Conditional(test.clone(), yes, no).into(),
    }
}

/// Calls one of the engine's functions by name: `call!("cidrhost", subnet.range(), 5)`.
///
/// The result is a `Ref<Value>`, which fits any setter. [`functions`](crate::functions) has typed forms.
#[macro_export]
macro_rules! call {
    ($name:expr $(, $argument:expr)* $(,)?) => {
        $crate::rt::call::<$crate::Value>($name, ::std::vec![$($crate::Value::new($argument)),*])
    };
}

/// Calls one of the engine's functions with each item of a list as an argument, as `name(list...)` does.
pub fn call_expanded(name: &str, arguments: impl IntoInput<Vec<Value>>) -> Ref<Value> {
    let arguments = vec![arguments.into_input()];
    Ref::of(Node::Call(Call { package: None, name: name.to_owned(), arguments, expand: true }))
}

/// Calls one of the engine's functions.
pub fn call<T>(name: &str, arguments: Vec<Value>) -> Ref<T> {
    Ref::of(Value::call(name, arguments))
}

/// Calls a function of a provider. If it is `variadic`, the last argument is a list of further arguments.
pub fn call_provider<T>(package: &'static Package, name: &str, arguments: Vec<Value>, variadic: bool) -> Ref<T> {
    Ref::of(Node::Call(Call { package: Some(package), name: name.to_owned(), arguments, expand: variadic }))
}

/// The type of a string, number or bool, which may be null.
pub trait Scalar {
    /// The type without its `Option`, and `f64` for any number.
    type Plain;
    /// How `format!` lays it out.
    const KIND: ScalarKind = ScalarKind::Text;
}

/// What `format!` has to know of a [`Scalar`].
pub enum ScalarKind {
    /// A string or bool.
    Text,
    /// A number.
    Number,
    /// Only the engine knows.
    Unknown,
}

impl Scalar for String {
    type Plain = Self;
}

impl Scalar for bool {
    type Plain = Self;
}

impl Scalar for Value {
    type Plain = Self;
    const KIND: ScalarKind = ScalarKind::Unknown;
}

impl<T: Scalar> Scalar for Option<T> {
    type Plain = T::Plain;
    const KIND: ScalarKind = T::KIND;
}

impl<T> Ref<T> {
    fn binary<U>(&self, operator: &'static str, right: impl Input) -> Ref<U> {
        Ref::of(Node::Binary(self.value.clone(), operator, right.into_input()))
    }
}

impl<T: Scalar> Ref<T> {
    /// `self == other`.
    pub fn equals(&self, other: impl IntoInput<T::Plain>) -> Ref<bool> {
        self.binary("==", other)
    }

    /// `self != other`.
    pub fn not_equals(&self, other: impl IntoInput<T::Plain>) -> Ref<bool> {
        self.binary("!=", other)
    }
}

impl<N: Number> Ref<N> {
    /// `self < other`.
    pub fn less_than(&self, other: impl IntoInput<f64>) -> Ref<bool> {
        self.binary("<", other)
    }

    /// `self > other`.
    pub fn greater_than(&self, other: impl IntoInput<f64>) -> Ref<bool> {
        self.binary(">", other)
    }

    /// `self <= other`.
    pub fn at_most(&self, other: impl IntoInput<f64>) -> Ref<bool> {
        self.binary("<=", other)
    }

    /// `self >= other`.
    pub fn at_least(&self, other: impl IntoInput<f64>) -> Ref<bool> {
        self.binary(">=", other)
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $operator:literal: $([$($generics:tt)*] $left:ty),* => $ty:ty;)*) => {$($(
        impl<V: IntoInput<$ty>, $($generics)*> ops::$name<V> for $left {
            type Output = Ref<$ty>;

            fn $method(self, right: V) -> Ref<$ty> {
                self.binary($operator, right)
            }
        }
    )*)*};
}

/// Arithmetic takes numbers of any Rust type, and a literal on either side. The engine's has no integer division.
macro_rules! arithmetic {
    ($($name:ident $method:ident $operator:literal,)*) => {$(
        operators! { $name $method $operator: [N: Number] Ref<N>, [N: Number] &Ref<N> => f64; }
        arithmetic!(@left $name $method $operator i64 f64);
    )*};
    (@left $name:ident $method:ident $operator:literal $($literal:ty)*) => {$(
        impl<N: Number> ops::$name<Ref<N>> for $literal {
            type Output = Ref<f64>;

            fn $method(self, right: Ref<N>) -> Ref<f64> {
                Ref::<f64>::new(self).binary($operator, right)
            }
        }
    )*};
}

arithmetic! {
    Add add "+",
    Sub sub "-",
    Mul mul "*",
    Div div "/",
    Rem rem "%",
}

operators! {
    BitAnd bitand "&&": [] Ref<bool>, [] &Ref<bool> => bool;
    BitOr bitor "||": [] Ref<bool>, [] &Ref<bool> => bool;
}

impl<N: Number> ops::Neg for Ref<N> {
    type Output = Ref<f64>;

    fn neg(self) -> Ref<f64> {
        0 - self
    }
}

impl ops::Not for &Ref<bool> {
    type Output = Ref<bool>;

    fn not(self) -> Ref<bool> {
        !*self
    }
}

impl ops::Not for Ref<bool> {
    type Output = Self;

    fn not(self) -> Self {
        Ref::of(Node::Not(self.to_value()))
    }
}
