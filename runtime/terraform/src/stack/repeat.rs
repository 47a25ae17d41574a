//! `count` and `for_each`.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::address::Address;
use super::module::Module;
use super::resource::{Resource, TypedResource};
use super::{Scope, Stack};
use crate::error::Error;
use crate::input::types::{Fits, Map, MixedMap, SetOf};
use crate::input::{Input, IntoInput, for_tuples};
use crate::reference::Ref;
use crate::value::{Container, Id, Loop, Node, Root, Value};

/// One call of `count` or `for_each`.
pub(crate) struct Repeat {
    pub each: Loop,
    /// The loop is over a number.
    pub counted: bool,
    /// The block that `map` loops over to get the instances' keys. Any that is repeated would do, since all have the
    /// same keys, but an output cannot loop over an ephemeral one.
    key_source: RefCell<Option<Root>>,
}

impl Repeat {
    /// Adds a block to the loop, and returns the key of its current instance.
    pub(super) fn join(&self, block: &Root) -> Value {
        let rank = |root: &Root| (root.address.starts_with("ephemeral."), root.address.clone());
        self.key_source
            .replace_with(|key_source| key_source.take().into_iter().chain([block.clone()]).min_by_key(rank));
        self.each.key()
    }

    /// The same loop as a `for_each`.
    pub fn uncounted(&self) -> Self {
        let mut over = self.each.over.clone();
        if self.counted {
            // `range` gives a list, and OpenTofu wants a tuple here.
            let indexes = Loop::new(Value::call("range", [over]), Container::List);
            over = indexes.clone().list(indexes.item());
        }
        Self { each: Loop { over, ..self.each.clone() }, counted: false, key_source: RefCell::default() }
    }
}

/// The type of what `for_each` takes: a map, or a list or set of strings.
#[diagnostic::on_unimplemented(message = "`for_each` takes a map, or a list or set of strings, and not `{Self}`")]
pub trait Keys {
    /// The type of the value of each key.
    type Item;
    /// The strings are their own keys.
    const STRINGS: bool;
}

impl<T> Keys for Map<T> {
    type Item = T;
    const STRINGS: bool = false;
}

impl<T> Keys for HashMap<String, T> {
    type Item = T;
    const STRINGS: bool = false;
}

impl Keys for MixedMap {
    type Item = Value;
    const STRINGS: bool = false;
}

impl<T: Fits<String>> Keys for Vec<T> {
    type Item = String;
    const STRINGS: bool = true;
}

impl<T: Fits<String>> Keys for SetOf<T> {
    type Item = String;
    const STRINGS: bool = true;
}

impl Keys for Value {
    type Item = Value;
    const STRINGS: bool = false;
}

impl Stack {
    /// Gives `count` to each resource and module that `build` adds to the stack that it is handed.
    ///
    /// `build` runs once, with a reference to the index. Within it, a resource stands for its instance of that index.
    /// Return the resources that are needed outside, alone or as a tuple.
    pub fn count<R>(&self, count: impl IntoInput<f64>, build: impl FnOnce(&Stack, Ref<f64>) -> R) -> Counted<R> {
        let each = Loop::new(count.into_input(), Container::List);
        Counted(self.repeated(each, true, |stack, each| build(stack, Ref::of(each.key()))))
    }

    /// Gives `for_each` to each resource and module that `build` adds to the stack that it is handed.
    ///
    /// `build` runs once, with references to the key and the value, and is otherwise like that of
    /// [`count`](Self::count).
    pub fn for_each<K: Keys, R>(
        &self,
        items: impl Input<Type = K>,
        build: impl FnOnce(&Stack, Ref<String>, Ref<K::Item>) -> R,
    ) -> Keyed<R> {
        let each = match K::STRINGS {
            true => Loop::new(Value::call("toset", [items.into_input()]), Container::Set),
            false => Loop::new(items.into_input(), Container::Map),
        };
        Keyed(self.repeated(each, false, |stack, each| build(stack, Ref::of(each.key()), Ref::of(each.item()))))
    }

    fn repeated<R>(&self, each: Loop, counted: bool, build: impl FnOnce(&Stack, &Loop) -> R) -> Instances<R> {
        if self.scope.repeat.is_some() {
            self.fail(Error::new("`count` and `for_each` cannot be nested: loop over one map of all the pairs"));
        }
        let repeat = Rc::new(Repeat { each, counted, key_source: RefCell::default() });
        let before = self.state.borrow().repeatable_blocks;
        let inner = build(&self.within(Scope { repeat: Some(repeat.clone()), ..self.scope.clone() }), &repeat.each);
        if repeat.key_source.borrow().is_none() && self.state.borrow().repeatable_blocks > before {
            self.fail(Error::new(
                "a `count` or `for_each` repeats nothing: its closure adds to the outer stack, and not to its parameter",
            ));
        }
        Instances { inner, repeat }
    }
}

#[derive(Clone)]
struct Instances<R> {
    inner: R,
    repeat: Rc<Repeat>,
}

impl<R: Instance> Instances<R> {
    fn at(&self, key: Value) -> R {
        self.inner.rebind(&Rebind { from: self.repeat.each.id, to: key })
    }

    fn collect<V: Input>(&self, body: impl FnOnce(R) -> V, collect: fn(Loop, Value) -> Value) -> Value {
        let nothing = || Node::Invalid("this `count` or `for_each` added no resource or module".to_owned()).into();
        let key_source = self.repeat.key_source.borrow().clone().map_or_else(nothing, |root| Node::Root(root).into());
        let each = Loop::new(key_source, Container::List);
        let body = body(self.at(each.key())).into_input();
        collect(each, body)
    }
}

/// The instances that [`Stack::count`] makes.
#[derive(Clone)]
pub struct Counted<R>(Instances<R>);

impl<R: Instance> Counted<R> {
    /// The instance at `index`.
    pub fn at(&self, index: impl IntoInput<f64>) -> R {
        self.0.at(index.into_input())
    }

    /// The list of what `body` makes of each instance.
    pub fn map<V: Input>(&self, body: impl FnOnce(R) -> V) -> Ref<Vec<V::Type>> {
        Ref::of(self.0.collect(body, Loop::list))
    }

    /// `resource[*].a.b`: see [`Ref::splat`].
    pub fn splat<V: Input>(&self, path: impl FnOnce(R) -> V) -> Ref<Vec<V::Type>> {
        Ref::of(self.0.collect(path, Loop::splat))
    }
}

/// The instances that [`Stack::for_each`] makes.
#[derive(Clone)]
pub struct Keyed<R>(Instances<R>);

impl<R: Instance> Keyed<R> {
    /// The instance with this key.
    pub fn get(&self, key: impl IntoInput<String>) -> R {
        self.0.at(key.into_input())
    }

    /// The map from each key to what `body` makes of its instance.
    pub fn map<V: Input>(&self, body: impl FnOnce(R) -> V) -> Ref<Map<V::Type>> {
        Ref::of(self.0.collect(body, Loop::map))
    }
}

/// All the instances.
impl<R> Address for &Counted<R>
where
    for<'a> &'a R: Address,
{
    fn address(&self) -> Value {
        (&self.0.inner).address()
    }
}

/// All the instances.
impl<R> Address for &Keyed<R>
where
    for<'a> &'a R: Address,
{
    fn address(&self) -> Value {
        (&self.0.inner).address()
    }
}

/// The list of all the instances.
impl<R> Input for &Counted<R>
where
    for<'a> &'a R: Address,
{
    type Type = Vec<Value>;

    fn into_input(self) -> Value {
        whole(self.address())
    }
}

/// The map of all the instances.
impl<R> Input for &Keyed<R>
where
    for<'a> &'a R: Address,
{
    type Type = Map<Value>;

    fn into_input(self) -> Value {
        whole(self.address())
    }
}

/// The block that `instance` is one of.
fn whole(instance: Value) -> Value {
    instance.root().map_or(instance.clone(), |root| Node::Root(Root { key: None, ..root.clone() }).into())
}

/// Turns a reference to a loop's current instance into one to the instance with a given key.
pub struct Rebind {
    from: Id,
    to: Value,
}

impl Rebind {
    fn apply(&self, block: &Value) -> Value {
        let is_current = |key: &Value| matches!(key.node(), Node::Key(each) if each.id == self.from);
        match block.root().filter(|root| root.key.as_ref().is_some_and(is_current)) {
            Some(root) => Node::Root(Root { key: Some(self.to.clone()), ..root.clone() }).into(),
            None => block.clone(),
        }
    }
}

/// What can be taken out of `count` or `for_each` by key: a resource, a module, or a tuple of those.
pub trait Instance {
    /// The same blocks, at another instance.
    fn rebind(&self, rebind: &Rebind) -> Self;
}

impl<R: TypedResource> Instance for R {
    fn rebind(&self, rebind: &Rebind) -> Self {
        R::wrap(self.resource().rebind(rebind))
    }
}

impl Instance for Resource {
    fn rebind(&self, rebind: &Rebind) -> Self {
        Self(rebind.apply(&self.0))
    }
}

impl Instance for Module {
    fn rebind(&self, rebind: &Rebind) -> Self {
        Self(rebind.apply(&self.0))
    }
}

macro_rules! tuples {
    ($($item:ident $other:ident $name:ident,)*) => {
        impl<$($item: Instance),*> Instance for ($($item,)*) {
            fn rebind(&self, rebind: &Rebind) -> Self {
                let ($($name,)*) = self;
                ($($name.rebind(rebind),)*)
            }
        }
    };
}
for_tuples!(tuples);
