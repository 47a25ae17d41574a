//! The type argument of an argument struct, which records which required properties are set.
//!
//! It is a tuple with a place for each. A place has a line of its own and is named for its property, so that one more
//! required property adds lines and changes none.

use super::{Spelling, Writer};
use crate::model::LONGEST_TUPLE;
use crate::plan::{Field, ObjectId, Path, Plan, Space};

/// Which of an argument struct's required properties are set.
#[derive(Clone, Copy)]
pub enum State<'p> {
    /// None: each place holds the property's marker in `missing`.
    Unset,
    /// Any of them: each place is a type parameter.
    Any,
    /// That one, and any of the others.
    With(&'p Field<'p>),
    /// All of them.
    Finished,
}

/// What is written around the places of a tuple.
struct Punctuation {
    before: &'static str,
    after: &'static str,
    end: &'static str,
}

impl Plan<'_> {
    /// The tuple for an argument struct in that state.
    pub fn spell_state(&self, object: ObjectId, state: State<'_>, names: &impl Spelling) -> String {
        Writer::text(self, names, |writer| writer.state(object, state))
    }

    /// The type parameters of [`State::Any`], each on a line of its own.
    pub fn spell_state_parameters(&self, object: ObjectId, names: &impl Spelling) -> String {
        let line = |writer: &mut Writer<'_, _>, field| _ = writer.push("    ").parameter(field).push(",\n");
        Writer::text(self, names, |writer| self[object].required().for_each(|field| line(writer, field)))
    }

    /// The private alias of an argument struct with nothing set. Through it, the signatures that name that struct stay
    /// as they are when it gains a required property.
    pub fn spell_unset(&self, object: ObjectId, names: &impl Spelling) -> String {
        Writer::text(self, names, |writer| writer.unset_args(object))
    }
}

impl<N: Spelling> Writer<'_, N> {
    pub(super) fn unset_args(&mut self, id: ObjectId) {
        if self.args(id).plan[id].args.as_ref().is_some_and(Path::is_local) {
            // No name from the schema has an underscore before a capital.
            self.push("_Unset");
        } else {
            let in_one_line = Punctuation { before: "", after: ",¦", end: "" };
            let required = Vec::from_iter(self.plan[id].required());
            self.push("<(«").places(id, &required, State::Unset, &in_one_line);
            // The last gap stays, and keeps the comma of a tuple of one.
            self.push("»)>");
        }
    }

    pub(super) fn state(&mut self, id: ObjectId, state: State<'_>) {
        // Only a setter's result stands within a block.
        let (before, end) = if let State::With(_) = state { ("\n        ", "\n    ") } else { ("\n    ", "\n") };
        let lines = Punctuation { before, after: ",", end };
        let required = Vec::from_iter(self.plan[id].required());
        self.push("(").places(id, &required, state, &lines);
        self.push(lines.end).push(")");
    }

    fn places(&mut self, id: ObjectId, fields: &[&Field<'_>], state: State<'_>, around: &Punctuation) {
        if fields.len() > LONGEST_TUPLE {
            for part in <[_; 2]>::from(fields.split_at(stable_split(fields))) {
                self.push(around.before).push("(").places(id, part, state, around);
                self.push(around.before).push(")").push(around.after);
            }
            return;
        }
        for &field in fields {
            self.push(around.before);
            match state {
                State::Unset => self.marker(id, field).push(around.after),
                State::With(set) if set.wire() == field.wire() => self.runtime("Set").push(around.after),
                State::With(_) | State::Any => self.parameter(field).push(around.after),
                State::Finished => self.runtime("Set").push(around.after).push(" // ").push(&field.name),
            };
        }
    }

    fn marker(&mut self, id: ObjectId, field: &Field<'_>) -> &mut Self {
        let args = self.plan[id].args.as_ref().expect("only an argument struct has a state");
        self.item(&Path { space: Space::Missing, scope: None, ..args.sibling(&field.name) })
    }

    fn parameter(&mut self, field: &Field<'_>) -> &mut Self {
        self.push("S_").push(field.name.trim_start_matches("r#"))
    }
}

/// Where to cut a list that is too long for the runtimes' traits: between the neighbours whose wire names differ at the
/// earliest bit. Unlike a cut after so many, that stays where it is when a property is added.
fn stable_split(fields: &[&Field<'_>]) -> usize {
    let first_difference = |&at: &usize| {
        let [one, other] = [at - 1, at].map(|index| fields[index].wire().bytes().chain([0]));
        let differences = one.zip(other).map(|(one, other)| (one ^ other).leading_zeros());
        differences.enumerate().find(|(_, bit)| *bit < u8::BITS).unwrap_or((usize::MAX, 0))
    };
    (1..fields.len()).min_by_key(first_difference).expect("the list is long")
}
