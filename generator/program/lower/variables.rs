//! The names of one function's variables. No two that are in scope share a name, so none ever shadows another.

use foldhash::{HashMap, HashSet};
use proc_macro2::Ident;

use super::code::ident;
use super::imports::Imports;
use super::{Code, Form, Value};
use crate::plan::names;
use crate::program::singular;
use crate::program::typed::Variable;

#[derive(Default)]
pub struct Variables {
    /// The name and form of each variable of the typed tree, by its id.
    bound: HashMap<usize, (Ident, Form)>,
    taken: HashSet<String>,
    /// The last number that was appended to each name.
    numbered: HashMap<String, usize>,
    /// The parameters of the builder closures that are open. They are the exception, and may shadow each other.
    builders: Vec<String>,
}

impl Variables {
    /// Takes a name that is as much like `hint` as possible.
    pub fn fresh(&mut self, hint: &str, imports: &Imports) -> Ident {
        let mut name = usual_name(hint);
        if self.is_taken(&name) || imports.contains(&name) {
            let base = name.trim_end_matches('_').to_owned();
            // Counting on from the last number keeps thousands of namesakes from costing quadratic time.
            let mut number = self.numbered.get(&base).filter(|last| **last > 9).copied().unwrap_or(1);
            while self.is_taken(&name) || imports.contains(&name) {
                number += 1;
                name = format!("{base}_{number}");
            }
            self.numbered.insert(base, number);
        }
        let fresh = ident(&name);
        self.taken.insert(name);
        fresh
    }

    /// Keeps `name` for a variable that the typed tree does not have.
    pub fn reserve(&mut self, name: &str) {
        self.taken.insert(name.to_owned());
    }

    /// Frees a name whose scope has ended.
    pub fn release(&mut self, name: &Ident) {
        self.taken.remove(&name.to_string());
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.taken.contains(name) || self.builders.iter().any(|builder| builder == name)
    }

    pub fn bind(&mut self, variable: &Variable, name: Ident, form: Form) -> Ident {
        self.bound.insert(variable.id, (name.clone(), form));
        name
    }

    /// The name and form of `variable`, if it has been bound.
    pub fn get(&self, variable: &Variable) -> Option<(Ident, Form)> {
        self.bound.get(&variable.id).cloned()
    }

    pub fn read(&self, variable: &Variable) -> Value {
        let (name, form) = self.get(variable).expect("a variable is bound before it is used");
        form.of(Code::path(name))
    }

    /// Names the parameter of a closure that builds an object for the method `helper`: its last word if that is short,
    /// and else that word's initial. The closure uses it before anything else, so it may shadow another such parameter.
    pub fn open_builder(&mut self, helper: &str, imports: &Imports) -> Ident {
        let word = names::stem(helper).rsplit('_').find(|word| word.starts_with(|c: char| c.is_ascii_alphabetic()));
        let word = word.unwrap_or("args");
        let singular = singular(word);
        let is_short = singular.len() <= 4 && names::ident(singular, &["ctx"]) == singular;
        let mut name = if is_short { singular } else { &word[..1] }.to_owned();
        while self.taken.contains(&name) || imports.contains(&name) {
            name = if name.len() > 1 && !name.ends_with('_') { name[..1].to_owned() } else { name + "_" };
        }
        let parameter = ident(&name);
        self.builders.push(name);
        parameter
    }

    pub fn close_builder(&mut self) {
        self.builders.pop();
    }
}

/// The variable for a name of the source, unless that is taken.
pub fn usual_name(hint: &str) -> String {
    let stem = names::snake(names::stem(hint));
    match stem.strip_prefix('_') {
        Some(digits) => format!("n{digits}"),
        // `type_` reads better than `r#type`, and can stand in a format string.
        None if names::ident(&stem, &["ctx", "stack"]) != stem => format!("{stem}_"),
        None => stem,
    }
}
