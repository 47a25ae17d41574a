//! What a comparison finds, apart from how it is shown.

use semver::Version;
use serde::Serialize;

use super::{Acceptance, Repair};
pub use crate::usage::{Location, Origin};

/// The changes to some crates.
#[derive(Debug, Clone, Default)]
pub struct Report {
    /// One for each crate that was compared.
    pub crates: Vec<CrateReport>,
    /// The changes were held against a user's source, and each says whether it touches that.
    pub scanned: bool,
    /// What keeps that source from compiling against the new crates, if the compiler was asked.
    pub errors: Vec<Failure>,
    /// What `fix` did to it.
    pub edits: Vec<(Location, Phrase)>,
    /// The manifest's accepted lines that accept nothing here.
    pub stale: Vec<Acceptance>,
}

/// An error of the compiler's against the new crates.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Failure {
    /// Where it is.
    #[serde(flatten)]
    pub place: Location,
    /// The first line of what the compiler says.
    pub message: String,
    /// A change of the report has a use in the same statement.
    #[serde(rename = "explained")]
    pub is_explained: bool,
}

/// What found a program's uses.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Finder {
    /// `cargo check`, which knows types.
    Compiler,
    /// A search for names, which includes a change when it is unsure.
    Scanner,
}

impl Report {
    /// The class of the most serious change.
    pub fn verdict(&self) -> Option<Class> {
        self.crates.iter().filter_map(CrateReport::verdict).min()
    }

    /// The changes that are not accepted; after a scan, those of them that touch the user's source.
    pub fn open(&self) -> impl Iterator<Item = &Change> {
        let changes = self.crates.iter().flat_map(|report| &report.changes);
        changes.filter(|change| change.accepted.is_none() && (!self.scanned || change.uses.is_some()))
    }

    /// The class of the most serious open change. An error against the new crates breaks the build, whatever its cause.
    pub fn open_verdict(&self) -> Option<Class> {
        self.open().map(|change| change.class).chain(self.errors.first().map(|_| Class::Build)).min()
    }

    /// How many open changes are at least as serious as `class`, with the errors that none of them explains.
    pub fn denied(&self, class: Class) -> usize {
        let errors = self.errors.iter().filter(|error| !error.is_explained);
        self.open().filter(|change| change.class <= class).count() + errors.count()
    }
}

/// The changes to one crate.
#[derive(Debug, Clone, Default)]
pub struct CrateReport {
    /// As Cargo spells it.
    pub name: String,
    /// The provider's version before.
    pub old_version: Option<Version>,
    /// The provider's version after.
    pub new_version: Option<Version>,
    /// By class, then by path.
    pub changes: Vec<Change>,
    /// What the comparison cannot see.
    pub notes: Vec<&'static str>,
    /// The key of its package in the manifest, if there is one.
    pub package: Option<String>,
    /// What found the uses, after a scan.
    pub found_by: Option<Finder>,
}

impl CrateReport {
    /// The class of the most serious change.
    pub fn verdict(&self) -> Option<Class> {
        self.changes.iter().map(|change| change.class).min()
    }

    /// How many of its changes are of that class.
    pub fn count(&self, class: Class) -> usize {
        self.changes.iter().filter(|change| change.class == class).count()
    }
}

/// How serious a change is, the most serious first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Class {
    /// Some program no longer compiles.
    Build,
    /// Some program still compiles, and deploys something else.
    Deployment,
    /// Some program gets a warning.
    Deprecated,
    /// Every program stays as it is, and can use more.
    Added,
    /// Only documentation differs.
    Docs,
}

impl Class {
    /// Every class, the most serious first.
    pub const ALL: [Self; 5] = [Self::Build, Self::Deployment, Self::Deprecated, Self::Added, Self::Docs];

    /// The step in a crate's version that such a change calls for.
    pub fn step(self) -> &'static str {
        match self {
            Self::Build | Self::Deployment => "major",
            Self::Deprecated | Self::Added => "minor",
            Self::Docs => "patch",
        }
    }
}

/// What happened. One property or item has at most one change of each kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// It is gone.
    Removed,
    /// The same thing has another Rust name.
    Moved,
    /// It is gone, and something else seems to take its place.
    Renamed,
    /// A new item takes the short path of a type, which keeps its path in `types`.
    Shadowed,
    /// It has another type.
    Retyped,
    /// An input now has to be set, or an output is now always there.
    Required,
    /// An input no longer has to be set, or an output may now be absent.
    Optional,
    /// A field gains or loses its `Box`.
    Boxed,
    /// A Cargo feature is gone, or gates or enables something else.
    Feature,
    /// A Rust name stands for another token, wire name or value.
    Rebound,
    /// An input that is left out gets another default.
    Default,
    /// A value that is always sent is another.
    Const,
    /// It becomes secret, or stops being so.
    Secret,
    /// Whether the SDK asks for a replacement when it changes.
    ReplaceOnChanges,
    /// Whether the provider replaces the resource when it changes.
    WillReplace,
    /// Terraform: the provider now supplies an input that is left out, or no longer does.
    Computed,
    /// A resource's earlier tokens differ.
    Alias,
    /// The package comes from another plugin or address.
    Plugin,
    /// It is deprecated, or no longer is.
    Deprecated,
    /// It is new.
    Added,
    /// Its documentation differs.
    Docs,
}

/// One fact.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Change {
    /// How serious it is.
    pub class: Class,
    /// What happened.
    pub kind: Kind,
    /// The Rust path below the crate: the old one, unless the thing is new. Empty for the crate itself.
    pub path: String,
    /// The getter in `config` to which the same happens, for a change to the provider.
    pub likewise: Option<String>,
    /// The token of the resource, function or type.
    pub token: Option<String>,
    /// The wire name of the property, or the value of the enum.
    pub wire: Option<String>,
    /// Completes a sentence that begins with the path.
    pub summary: Phrase,
    /// What to do to a program.
    pub edit: Option<Phrase>,
    /// That edit rests on a likeness of names, and may be wrong.
    #[serde(rename = "guess")]
    pub is_guess: bool,
    /// The edits that are certain.
    #[serde(skip)]
    pub repairs: Vec<Repair>,
    /// Whose programs no longer compile.
    pub breaks: Audience,
    /// Whether the old crate writes and reads the item that changed.
    pub used_as: Audience,
    /// Every Rust path whose use may no longer compile. An item's path covers its members.
    pub broken_paths: Vec<String>,
    /// For a change to a type, the resources and functions that hold it at any depth.
    pub reached_by: Vec<String>,
    /// After a scan, `Some` if it touches the user's source, with the lines if any can be named.
    pub uses: Option<Vec<Location>>,
    /// For a change to a deployment, what names it in an accepted line of the manifest.
    pub key: Option<String>,
    /// The reason that such a line gives.
    pub accepted: Option<String>,
    /// Every place that uses what changed, those that still compile included.
    #[serde(skip)]
    pub places: Vec<Location>,
}

/// Those who write a type, and those who read it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Audience {
    /// Programs that set it.
    pub writers: bool,
    /// Programs that read it.
    pub readers: bool,
}

impl Audience {
    /// Writers alone.
    pub const WRITERS: Self = Self { writers: true, readers: false };
    /// Readers alone.
    pub const READERS: Self = Self { writers: false, readers: true };
    /// Writers and readers.
    pub const BOTH: Self = Self { writers: true, readers: true };

    pub(crate) fn or(self, other: Self) -> Self {
        Self { writers: self.writers || other.writers, readers: self.readers || other.readers }
    }
}

/// Our words around the schema's, kept apart so that each format can quote the latter in its own way.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Phrase {
    /// Has a `{}` for each value.
    words: &'static str,
    values: Vec<String>,
}

impl Phrase {
    pub(crate) fn new<const N: usize>(words: &'static str, values: [&str; N]) -> Self {
        debug_assert_eq!(words.matches("{}").count(), N, "{words}");
        Self { words, values: values.map(str::to_owned).into() }
    }

    /// The text, with each of the schema's values as `quote` spells it.
    pub fn quoted(&self, quote: impl Fn(&str) -> String) -> String {
        let values = self.values.iter().map(|value| quote(value)).chain([String::new()]);
        self.words.split("{}").zip(values).map(|(words, value)| format!("{words}{value}")).collect()
    }
}

impl From<&'static str> for Phrase {
    fn from(words: &'static str) -> Self {
        Self::new(words, [])
    }
}

impl Serialize for Phrase {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.quoted(|value| format!("`{value}`")))
    }
}
