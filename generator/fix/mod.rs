//! The edits that mend a program after an upgrade.
