//! The edits that a report is certain of.

/// One edit that keeps a program's meaning.
#[derive(Debug, Clone, PartialEq)]
pub struct Repair {
    /// The old Rust path below the crate.
    pub path: String,
    /// The path that takes its place.
    pub to: String,
}
