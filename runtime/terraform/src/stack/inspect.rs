//! What a stack would write, for tests and for programs that write it themselves.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::address::Address;
use super::resource::TypedResource;
use super::{Content, Stack};
use crate::error::{Error, Result};
use crate::render::Renderer;
use crate::render::document::{self, Rendered};
use crate::render::secrets::SecretLiterals;
use crate::spelling;

impl Stack {
    fn rendered(&self) -> Result<Rendered> {
        document::render(&self.state.borrow(), ".".as_ref(), "main")
    }

    /// The text of `main.tf.json`. It holds no secret: see [`secrets_to_json`](Self::secrets_to_json).
    pub fn to_json(&self) -> Result<String> {
        Ok(self.rendered()?.into_texts().0)
    }

    /// The text of `main.secrets.auto.tfvars.json`, if the program gave the stack any secret.
    pub fn secrets_to_json(&self) -> Result<Option<String>> {
        Ok(self.rendered()?.into_texts().1.map(|secrets| secrets.text))
    }

    /// What [`write`](Self::write) would warn of.
    pub fn warnings(&self) -> Result<Vec<String>> {
        Ok(self.rendered()?.warnings)
    }

    /// The body of each block as it is written, by address: `random_pet.name`, `var.zone`, `output.url` ...
    #[inline] // So that only a program that calls it compiles it.
    pub fn blocks(&self) -> Result<BTreeMap<String, Json>> {
        Ok(self.rendered()?.blocks.into_iter().map(|(address, _, body)| (address, body)).collect())
    }

    /// The body of one block: `assert_eq!(stack.block(&disk)?["size"], 100)`, or `stack.block("output.url")`.
    pub fn block(&self, block: impl Address) -> Result<Json> {
        let id = self.state.borrow().id;
        let address = Renderer::new(Some(id), &SecretLiterals::default()).block_address(&block.address())?;
        let mut blocks = self.blocks()?;
        blocks.remove(&address).ok_or_else(|| {
            match spelling::nearest(&address, &Vec::from_iter(blocks.keys().map(String::as_str))) {
                Some(nearest) => Error::new(format_args!("the stack has no block {address}; the nearest is {nearest}")),
                None => Error::new(format_args!("the stack has no block {address}")),
            }
        })
    }

    /// The body of each block of type `R`, by label: `stack.blocks_of::<Disk>()`.
    pub fn blocks_of<R: TypedResource>(&self) -> Result<BTreeMap<String, Json>> {
        let prefix = R::SPEC.kind.prefix(R::SPEC.name);
        let labelled = |(address, body): (String, Json)| match address.strip_prefix(&prefix)? {
            "" => Some((String::new(), body)),
            rest => Some((rest.strip_prefix('.')?.to_owned(), body)),
        };
        // The address of a module does not say which one it calls.
        let is_other_module = |address: &String| match &self.state.borrow().blocks[address].content {
            Content::Module(call) => !call.spec.is_some_and(|spec| std::ptr::eq(spec, R::SPEC)),
            _ => false,
        };
        Ok(self.blocks()?.into_iter().filter(|(address, _)| !is_other_module(address)).filter_map(labelled).collect())
    }
}
