//! Limits that are far above any published schema, and keep a damaged or hostile one from exhausting the machine.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use crate::model::{Package, Property, Shape};
use crate::{Error, Result};

/// The most text in a file, once it is unpacked.
pub const MAX_BYTES: u64 = 1 << 30;

/// Beyond this much, a gzip stream is measured before more of it is kept.
const UNMEASURED_BYTES: u64 = 1 << 26;

/// How much a YAML file may grow when its aliases are expanded.
const ALIASED_NODES: usize = 250_000;
const ALIASED_BYTES: usize = 64 << 20;

/// How deep modules may nest. Each becomes a folder, and file systems limit a path's length.
const MAX_MODULE_DEPTH: usize = 32;

/// The most required properties of one object. Each one's setter names all the others, so the code grows with the
/// square of their number.
const MAX_REQUIRED: usize = 512;

pub fn contents(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let file = File::open(path)?;
        let size = within_limit(file.metadata()?.len())?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(size)?;
        // A pipe has no size to go by.
        within_limit(file.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64)?;
        io::Result::Ok(bytes)
    };
    read().map_err(|cause| Error::io("read it", path, cause))
}

pub fn gunzip(packed: &[u8]) -> io::Result<Vec<u8>> {
    let mut stream = MultiGzDecoder::new(packed);
    // Only the pages that are written cost anything, and a buffer that grows is copied each time.
    let mut plain = Vec::with_capacity(UNMEASURED_BYTES as usize);
    if stream.by_ref().take(UNMEASURED_BYTES).read_to_end(&mut plain)? as u64 == UNMEASURED_BYTES {
        let size = within_limit(io::copy(&mut MultiGzDecoder::new(packed).take(MAX_BYTES + 1), &mut io::sink())?)?;
        plain.try_reserve_exact(size - plain.len())?;
        stream.read_to_end(&mut plain)?;
    }
    Ok(plain)
}

fn within_limit(size: u64) -> io::Result<usize> {
    let too_large = || io::Error::other(format!("it holds more than {} GiB, the limit for one file", MAX_BYTES >> 30));
    if size <= MAX_BYTES { Ok(size as usize) } else { Err(too_large()) }
}

/// The parser's own budget is for configuration files. Without aliases there are fewer nodes than bytes.
pub fn yaml_options(text: &str) -> serde_saphyr::Options {
    let nodes = text.len() + ALIASED_NODES;
    let budget = serde_saphyr::budget! {
        max_events: 2 * nodes,
        max_nodes: nodes,
        enforce_alias_anchor_ratio: false,
        max_total_scalar_bytes: 2 * text.len() + ALIASED_BYTES,
    };
    serde_saphyr::options! { budget: budget, strict_booleans: true, legacy_octal_numbers: true, with_snippet: false }
}

/// Refuses a package whose shape would make its crate absurdly large.
pub fn check(package: &Package) -> Result<()> {
    let resources = package.resources.iter().map(|(token, item)| (token, &item.name, &item.inputs[..]));
    let functions = package.functions.iter().map(|(token, item)| (token, &item.name, &item.inputs[..]));
    let types = package.types.iter().map(|(token, item)| {
        (token, &item.name, if let Shape::Object(properties) = &item.shape { &properties[..] } else { &[] })
    });
    for (token, name, inputs) in resources.chain(functions).chain(types) {
        let required = inputs.iter().filter(|property: &&Property| property.required).count();
        let depth = package.sdk_module(&name.module).len();
        let excess = if depth > MAX_MODULE_DEPTH {
            format!("it is {depth} modules deep, and the limit is {MAX_MODULE_DEPTH}")
        } else if required > MAX_REQUIRED {
            format!("it has {required} required properties, and the limit is {MAX_REQUIRED}")
        } else {
            continue;
        };
        return Err(Error::new(excess).at(token.chars().take(200).collect::<String>()));
    }
    Ok(())
}
