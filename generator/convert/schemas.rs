//! The schemas that a conversion is given. The new project keeps those that it uses.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::Needs;
use crate::model::Engine;
use crate::plan::Source;
use crate::{Result, read};

/// One provider's schema, with the text that it was read from.
pub struct SchemaFile {
    /// The package, and the warnings about it.
    pub schema: read::Schema,
    path: PathBuf,
    text: String,
}

/// The output of `providers schema -json`, as far as the list of providers.
#[derive(Deserialize, Serialize)]
struct Printed<'a> {
    format_version: &'a str,
    #[serde(borrow)]
    provider_schemas: BTreeMap<&'a str, &'a RawValue>,
}

impl SchemaFile {
    /// The schemas in a file. What the engine prints for a configuration has one for each of its providers.
    pub fn read(path: &Path) -> Result<Vec<Self>> {
        let text = read::text(path)?;
        let texts = match serde_json::from_str::<Printed>(&text) {
            Ok(all) if all.provider_schemas.len() > 1 => {
                let providers = all.provider_schemas.into_iter().filter(|(name, _)| !name.contains("/builtin/"));
                let alone = |provider| Printed { provider_schemas: [provider].into(), ..all };
                providers.map(|it| serde_json::to_string(&alone(it)).expect("it was JSON")).collect()
            }
            _ => vec![text],
        };
        let parse = |text: String| Ok(Self { schema: read::parse(path.display(), &text)?, path: path.into(), text });
        texts.into_iter().map(parse).collect()
    }

    /// Whether it was read from that file.
    pub(super) fn is_at(&self, path: &Path) -> bool {
        path.file_name() == self.path.file_name() && read::real_path(path) == read::real_path(&self.path)
    }

    pub(super) fn packed(&self) -> Vec<u8> {
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::new(3));
        packer.write_all(self.text.as_bytes()).and_then(|()| packer.finish()).expect("memory can be written")
    }
}

/// Those of `all` that a program uses, and those that they refer to.
pub fn used<'s>(all: &'s [SchemaFile], engine: Engine, needs: &Needs) -> Vec<&'s SchemaFile> {
    let all = all.iter().filter(|file| file.schema.package.engine == engine);
    let is_named = |file: &&SchemaFile| needs.sdks.contains_key(&Source::from(&file.schema.package).crate_name());
    let (mut used, mut rest): (Vec<_>, Vec<_>) = all.partition(is_named);
    let mut next = 0;
    while let Some(file) = used.get(next) {
        let others = file.schema.package.external.keys().filter_map(|reference| reference.package.as_ref());
        used.extend(rest.extract_if(.., |it| others.clone().any(|other| other.name == it.schema.package.name)));
        next += 1;
    }
    used
}
