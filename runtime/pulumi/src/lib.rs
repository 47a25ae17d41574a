//! The runtime of the Pulumi SDK crates that Cratewright generates.
