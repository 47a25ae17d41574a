//! The runtime of the Terraform SDK crates that Cratewright generates.
