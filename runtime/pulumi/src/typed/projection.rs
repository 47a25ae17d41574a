//! Reaching an object's fields through an output.

use std::marker::PhantomData;
use std::ops::Deref;

use super::object::Object;
use crate::{Output, Value};

/// Whether the object behind a projection is certain to be there.
pub trait Presence: 'static {
    /// The type of a required field of type `T`.
    type Of<T>;
}

/// The object is there.
pub enum Always {}

/// The object may be absent, and so may each of its fields.
pub enum Maybe {}

impl Presence for Always {
    type Of<T> = T;
}

impl Presence for Maybe {
    type Of<T> = Option<T>;
}

/// An output that holds an object, as its getters see it.
pub struct Projection<M>(Output<Value>, PhantomData<fn() -> M>);

impl<M> Projection<M> {
    /// One field. No other field is decoded, so none can fail this one.
    pub fn get<T>(&self, key: &'static str) -> Output<T> {
        self.0.entry(key.to_owned()).cast()
    }
}

impl<T: Object<Fields<Always>: Send + Sync + 'static>> Deref for Output<T> {
    type Target = T::Fields<Always>;

    fn deref(&self) -> &Self::Target {
        self.getters(|output| T::project(Projection(output, PhantomData)))
    }
}

impl<T: Object<Fields<Maybe>: Send + Sync + 'static>> Deref for Output<Option<T>> {
    type Target = T::Fields<Maybe>;

    fn deref(&self) -> &Self::Target {
        self.getters(|output| T::project(Projection(output, PhantomData)))
    }
}
