//! The types that generated SDKs are built from. They add static checks to [`Value`](crate::Value), and no data.

pub(crate) mod collections;
pub(crate) mod data;
pub(crate) mod input;
pub(crate) mod json;
pub(crate) mod kubernetes;
pub(crate) mod object;
pub(crate) mod paths;
pub(crate) mod projection;
pub(crate) mod props;
pub(crate) mod rules;
pub(crate) mod sdk;
pub(crate) mod serde;
pub(crate) mod shape;
pub(crate) mod spec;
pub(crate) mod union;
