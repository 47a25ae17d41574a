//! The table that generated code gives for each object: what the runtime must know of the schema.

/// The properties of a block or object, by wire name.
#[derive(Debug)]
pub struct Shape {
    /// Must be set.
    pub required: &'static [&'static str],
    /// May be set.
    pub optional: &'static [&'static str],
    /// Only the provider sets these.
    pub read_only: &'static [&'static str],
    /// The provider marks these sensitive.
    pub secret: &'static [&'static str],
    /// The engine keeps these out of plans and the state.
    pub write_only: &'static [&'static str],
    /// Nested blocks, and attributes with a nested type.
    pub nested: &'static [(&'static str, Nesting, &'static Shape)],
    /// This is an `object` type, of which the engine wants every key, with `null` for those that are not set.
    pub every_key: bool,
}

impl Shape {
    /// No properties. Generated tables take from it whatever they do not list.
    pub const EMPTY: Self = Self {
        required: &[],
        optional: &[],
        read_only: &[],
        secret: &[],
        write_only: &[],
        nested: &[],
        every_key: false,
    };

    pub(crate) fn settable(&self) -> impl Iterator<Item = &'static str> {
        self.required.iter().chain(self.optional).copied()
    }

    pub(crate) fn names(&self) -> Vec<&'static str> {
        self.settable().chain(self.read_only.iter().copied()).collect()
    }

    /// Whether what a program gives to this property is a secret.
    pub(crate) fn is_secret(&self, key: &str) -> bool {
        self.secret.contains(&key) || self.write_only.contains(&key)
    }

    /// Whether it has a secret property, or a nested shape that might.
    pub(crate) fn may_hold_secrets(&self) -> bool {
        !(self.secret.is_empty() && self.write_only.is_empty() && self.nested.is_empty())
    }

    pub(crate) fn nested(&self, key: &str) -> Option<(Nesting, &'static Shape)> {
        self.nested.iter().find(|entry| entry.0 == key).map(|entry| (entry.1, entry.2))
    }

    pub(crate) fn nesting(&self, key: &str) -> Option<Nesting> {
        self.nested(key).map(|(nesting, _)| nesting)
    }

    pub(crate) fn reaches_read_only(&self) -> bool {
        !self.read_only.is_empty() || self.nested.iter().any(|entry| entry.2.reaches_read_only())
    }
}

/// How a property holds its nested objects.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Nesting {
    /// One block, held as an object.
    Block,
    /// One block, held as a list of at most one.
    BlockInList,
    /// One block, held as a set of at most one.
    BlockInSet,
    /// A list of blocks.
    BlockList,
    /// A set of blocks.
    BlockSet,
    /// Blocks with a label each.
    BlockMap,
    /// An attribute that is one object.
    Object,
    /// An attribute that is a list of objects.
    ObjectList,
    /// An attribute that is a set of objects.
    ObjectSet,
    /// An attribute that is a map of objects.
    ObjectMap,
}

impl Nesting {
    pub(crate) fn is_block(self) -> bool {
        !matches!(self, Self::Object | Self::ObjectList | Self::ObjectSet | Self::ObjectMap)
    }

    /// Rust sees one object where the engine holds a collection.
    pub(crate) fn is_wrapped(self) -> bool {
        matches!(self, Self::BlockInList | Self::BlockInSet)
    }

    pub(crate) fn is_set(self) -> bool {
        matches!(self, Self::BlockInSet | Self::BlockSet | Self::ObjectSet)
    }
}
