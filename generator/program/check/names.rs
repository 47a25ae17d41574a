//! The variables of one function. No two that are alive share a name, so none ever shadows another.

use std::collections::HashMap;

use super::imports::Imports;
use crate::plan::names;

#[derive(Default)]
pub struct Names {
    /// Whether each is `Copy`.
    alive: HashMap<String, bool>,
    /// The last number that was appended to each name.
    numbered: HashMap<String, usize>,
}

impl Names {
    /// A new variable, named as much like `hint` as possible.
    pub fn fresh(&mut self, hint: &str, is_copy: bool, imports: &Imports) -> String {
        let mut name = variable(hint);
        let base = name.trim_end_matches('_').to_owned();
        // Counting on from the last number keeps thousands of namesakes from costing quadratic time.
        let mut number = self.numbered.get(&base).filter(|last| **last > 9).copied().unwrap_or(1);
        while self.contains(&name) || imports.contains(&name) {
            number += 1;
            name = format!("{base}_{number}");
        }
        self.numbered.insert(base, number);
        self.alive.insert(name.clone(), is_copy);
        name
    }

    pub fn set_copy(&mut self, name: &str, is_copy: bool) {
        self.alive.insert(name.to_owned(), is_copy);
    }

    pub fn release(&mut self, name: &str) {
        self.alive.remove(name);
    }

    pub fn contains(&self, name: &str) -> bool {
        self.alive.contains_key(name)
    }

    pub fn is_copy(&self, name: &str) -> bool {
        self.alive.get(name) == Some(&true)
    }
}

/// The usual variable for a name of the source.
pub fn variable(hint: &str) -> String {
    let stem = names::snake(names::stem(hint));
    match stem.strip_prefix('_') {
        Some(digits) => format!("n{digits}"),
        // `type_` reads better than `r#type`, and can stand in a format string.
        None if names::ident(&stem, &["ctx", "stack"]) != stem => format!("{stem}_"),
        None => stem,
    }
}

/// The parameter of a closure that builds `property`: its last word if that is short, and else that word's initial.
pub fn builder(property: &str) -> &str {
    let word = names::stem(property).rsplit('_').find(|word| word.starts_with(|c: char| c.is_ascii_alphabetic()));
    let word = word.unwrap_or("args");
    let singular =
        word.strip_suffix('s').filter(|stem| stem.len() > 2 && !stem.ends_with(['s', 'u', 'i'])).unwrap_or(word);
    if singular.len() <= 4 && names::ident(singular, &["ctx"]) == singular { singular } else { &word[..1] }
}
