//! Applying a program's transforms to its requests, as the real engine does.

use std::collections::HashMap;

use crate::Result;
use crate::callbacks::TRANSFORM_OPTIONS;
use crate::engine::method;
use crate::grpc::Client;
use crate::wire::{Message, Writer};

/// An encoded `Callback` message.
type Callback = Vec<u8>;

#[derive(Default)]
pub(super) struct Transforms {
    pub(super) of_stack: Vec<Callback>,
    pub(super) of_invokes: Vec<Callback>,
    /// For each URN, the transforms that its children get.
    inherited: HashMap<String, Vec<Callback>>,
}

impl Transforms {
    fn along_lineage(&self, request: &Message<'_>) -> Vec<Callback> {
        let inherited = self.inherited.get(&request.string(3)).into_iter().flatten().cloned();
        request.repeated(31).map(<[u8]>::to_vec).chain(inherited).collect()
    }

    pub(super) fn remember(&mut self, urn: &str, request: &Message<'_>) {
        let transforms = self.along_lineage(request);
        if !transforms.is_empty() {
            self.inherited.insert(urn.to_owned(), transforms);
        }
    }

    /// The transforms that a request must pass through, in order.
    pub(super) fn applying_to(&self, method: &str, request: &[u8]) -> Vec<Callback> {
        match (method, Message::parse(request)) {
            (method::REGISTER, Ok(request)) => [self.along_lineage(&request), self.of_stack.clone()].concat(),
            (method::INVOKE, _) => self.of_invokes.clone(),
            _ => Vec::new(),
        }
    }
}

/// Passes a request through one transform.
pub(super) fn apply(method: &str, request: Vec<u8>, callback: &Callback) -> Result<Vec<u8>> {
    let request = Message::parse(&request)?;
    let mut question = Writer::default();
    // The fields of the properties in the request, of the options in the question, and of each option in both.
    let (properties, options, pairs): (_, _, &[_]) = if method == method::REGISTER {
        question.string(1, &request.string(1)).string(2, &request.string(2));
        question.flag(3, request.flag(4)).string(4, &request.string(3));
        (5, 6, &TRANSFORM_OPTIONS)
    } else {
        question.string(1, &request.string(1));
        (2, 3, &[(1, 3), (2, 6), (3, 4)])
    };
    let as_option = |field| pairs.iter().find(|pair| pair.1 == field).map(|pair| pair.0);
    let as_request = |field| pairs.iter().find(|pair| pair.0 == field).map(|pair| pair.1);
    question.bytes(properties, request.bytes(properties)).message(options, |w| w.copy(&request, as_option));

    let callback = Message::parse(callback)?;
    let call = Writer::with(|w| w.string(1, &callback.string(2)).bytes(2, &question.finish()));
    let reply = Client::connect(&callback.string(1))?.call(method::CALLBACK, &call.finish())?;
    let answer = Message::parse(&reply)?.message(1)?;

    let mut changed = Writer::default();
    changed.copy(&request, |field| (field != properties && as_option(field).is_none()).then_some(field));
    changed.bytes(properties, answer.bytes(1)).copy(&answer.message(2)?, as_request);
    Ok(changed.finish())
}
