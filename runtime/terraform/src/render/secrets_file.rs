//! The file of secrets, which sets one variable, and the lookups that the configuration has in their place.
//!
//! A lookup is not marked sensitive, just as the literal was not: the engine therefore computes the same values with the
//! same marks, and plans no change.
//!
//! The configuration may be committed, and this file is not, so a `git pull` can part them. Both carry a *stamp*, under
//! which the secrets are found. It is a hash of the configuration alone, since one of the secrets would let them be
//! guessed.

use serde_json::{Value as Json, json};

use super::document::NOTICE;
use super::{JsonMap, print, text};
use crate::error::Result;
use crate::reference::stray;

/// Its name beside `STEM.tf.json`. The engine loads it, and the usual `.gitignore` ignores it.
pub(crate) fn file_name(stem: &str) -> String {
    format!("{stem}.secrets.auto.tfvars.json")
}

/// The contents of the file, as they are collected.
pub(crate) struct SecretsFile {
    stem: String,
    /// The name of the variable that the file sets, and of the local that reads it.
    pub name: String,
    values: JsonMap,
    /// The block being rendered and how many secrets it has had, which make the key of the next.
    block: (String, usize),
}

/// The text of the file, and the stamp that it shares with the configuration.
pub(crate) struct Stamped {
    pub text: String,
    pub stamp: String,
}

impl SecretsFile {
    pub fn new(stem: &str) -> Self {
        let name = format!("secrets_of_{}", stem.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_"));
        Self { stem: stem.to_owned(), name, values: JsonMap::new(), block: (String::new(), 0) }
    }

    pub fn enter_block(&mut self, address: &str) {
        self.block = (address.to_owned(), 0);
    }

    /// Adds a secret of the current block, and returns the expression that reads it.
    pub fn add(&mut self, secret: Json) -> String {
        self.block.1 += 1;
        let key = format!("{} {}", self.block.0, self.block.1);
        self.insert(&key, secret);
        self.lookup(&key)
    }

    pub fn insert(&mut self, key: &str, secret: Json) {
        self.values.insert(key.to_owned(), secret);
    }

    pub fn lookup(&self, key: &str) -> String {
        format!("local.{}[{}]", self.name, text::quoted(key))
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn check_no_marker(&self) -> Result<()> {
        stray::check_no_marker(&self.values.clone().into())
    }

    /// Adds the variable and the local to a configuration that is otherwise whole.
    pub fn finish(self, configuration: &mut Json) -> Stamped {
        // FNV-1a, since the standard library's hashes may change with its release.
        let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        let stamp = format!("{:016x}", print(configuration.clone()).bytes().fold(0xcbf2_9ce4_8422_2325, step));
        let (name, file) = (self.name.as_str(), file_name(&self.stem));
        let validation = json!({
            "condition": format!("${{var.{name} == null || can(var.{name}[\"{stamp}\"])}}"),
            "error_message": text::template(&format!("The file {file} is stale. Run the program again."), true),
        });
        configuration["variable"][name] = json!({
            "type": "any",
            "default": null,
            "sensitive": true,
            "description": format!("The program's secrets. {file} sets this."),
            "validation": validation,
        });
        // The engine loads the file only for a root module, so any other reads it itself.
        let read = format!("jsondecode(file(\"${{path.module}}/{}\")).{name}", text::unquoted(&file, true));
        configuration["locals"][name] =
            format!("${{nonsensitive(var.{name} == null ? {read} : var.{name})[\"{stamp}\"]}}").into();
        Stamped { text: print(json!({ "//": NOTICE, name: { &stamp: self.values } })), stamp }
    }
}
