//! Naming whole blocks, for `depends_on`, `import` and `moved`.

use super::resource::{Resource, TypedResource};
use crate::input::for_tuples;
use crate::reference::Ref;
use crate::value::{Node, Value};

/// A resource, a module, or an address as text, like `"module.vpc"`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not name a resource or module",
    label = "borrow the whole resource, as in `&bucket`"
)]
pub trait Address {
    #[doc(hidden)]
    fn address(&self) -> Value;
}

#[diagnostic::do_not_recommend]
impl<R: TypedResource> Address for &R {
    fn address(&self) -> Value {
        self.resource().0.clone()
    }
}

impl Address for &Resource {
    fn address(&self) -> Value {
        self.0.clone()
    }
}

impl Address for &str {
    fn address(&self) -> Value {
        Node::Raw((*self).to_owned()).into()
    }
}

impl Address for String {
    fn address(&self) -> Value {
        self.as_str().address()
    }
}

/// What `depends_on` takes: one [`Address`], or a tuple, array, `Vec` or [`list!`](crate::list) of them.
///
/// The items of an array have one Rust type, so resources of different types go in a tuple: `(&bucket, &role)`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not name resources or modules",
    label = "borrow whole resources: `&bucket`, or `(&bucket, &role)`"
)]
pub trait Addresses {
    #[doc(hidden)]
    fn addresses(&self) -> Vec<Value>;
}

#[diagnostic::do_not_recommend]
impl<A: Address> Addresses for A {
    fn addresses(&self) -> Vec<Value> {
        vec![self.address()]
    }
}

macro_rules! lists {
    ($([$($generics:tt)*] $list:ty,)*) => {$(
        impl<$($generics)*> Addresses for $list {
            fn addresses(&self) -> Vec<Value> {
                self.iter().map(|item| item.address()).collect()
            }
        }
    )*};
}

lists! {
    [A: Address, const N: usize] [A; N],
    [A: Address] Vec<A>,
    [R: TypedResource] &[R],
    [R: TypedResource] &Vec<R>,
}

impl Addresses for Ref<Vec<Resource>> {
    fn addresses(&self) -> Vec<Value> {
        if let Node::List(items) = self.to_value().node() { items.clone() } else { vec![self.to_value()] }
    }
}

macro_rules! tuples {
    ($($item:ident $other:ident $name:ident,)*) => {
        impl<$($item: Addresses),*> Addresses for ($($item,)*) {
            fn addresses(&self) -> Vec<Value> {
                let ($($name,)*) = self;
                [$($name.addresses()),*].concat()
            }
        }
    };
}
for_tuples!(tuples);
