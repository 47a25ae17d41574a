//! Stands in for downloads in a build without the feature `download`.

use super::public;
use crate::workflow::Settings;
use crate::{Error, Result};

pub fn get(_: &Settings, url: &str, _token: Option<&str>, _label: Option<&str>) -> Result<Option<Vec<u8>>> {
    Err(Error::new(format!("getting {} needs the feature `download` of the crate `cratewright`", public(url))))
}
