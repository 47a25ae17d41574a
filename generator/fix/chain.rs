//! What can be told of an expression from its tokens alone. Each answer is "surely", or else `false`.

use std::ops::Range;

use proc_macro2::Delimiter::{Brace, Parenthesis};

use crate::usage::File;
use crate::usage::tokens::Token;

/// Calls that pass on the value which they are given.
const COPIES: &[&str] = &["as_str", "clone", "to_owned", "to_string"];

/// Types whose values cannot be absent.
const PLAIN: &[&str] = &["String", "bool", "f32", "f64", "i32", "i64", "str", "u16", "u32", "u64", "u8", "usize"];

/// A receiver and the methods that are called on it in a row: `RuleArgs::new().port(80).name("web")`.
pub struct Chain<'f> {
    file: &'f File,
    /// The last token of the receiver.
    receiver: usize,
    /// The name of each method.
    calls: Vec<usize>,
}

/// The arguments of the call `.name(..)` whose name is at `at`.
pub fn arguments(file: &File, at: usize) -> Option<Range<usize>> {
    file.group(at + 1, Parenthesis).filter(|_| file.is(at.wrapping_sub(1), '.') && !file.word(at).is_empty())
}

/// The name of the method whose call closes at `at`.
fn call_ending(file: &File, at: usize) -> Option<usize> {
    file.opening(at)?.checked_sub(1).filter(|&name| arguments(file, name).is_some())
}

impl<'f> Chain<'f> {
    /// The chain in which a method is called at `at`.
    pub fn around(file: &'f File, mut at: usize) -> Option<Self> {
        arguments(file, at)?;
        while let Some(earlier) = call_ending(file, at.wrapping_sub(2)) {
            at = earlier;
        }
        let next = |&name: &usize| Some(arguments(file, name)?.end + 2).filter(|&next| arguments(file, next).is_some());
        Some(Self { file, receiver: at.checked_sub(2)?, calls: std::iter::successors(Some(at), next).collect() })
    }

    /// How many of its calls set the property with that setter, by that or by its helpers.
    pub fn settings_of(&self, setter: &str) -> usize {
        self.calls.iter().filter(|&&call| sets(self.file.word(call), setter)).count()
    }

    /// Whether it begins with arguments that are empty, so that it shows all that has been set by its end.
    pub fn is_fresh(&self) -> bool {
        let file = self.file;
        if is_new_arguments(file, self.receiver) {
            return true;
        }
        // `.add_rule(|rule| rule.port(80))`, perhaps with `move`, or braces around the body.
        let bar =
            self.receiver.wrapping_sub(if file.group(self.receiver.wrapping_sub(1), Brace).is_some() { 2 } else { 1 });
        let Some(open) = file.parent(bar) else { return false };
        let (call, closure) = (open.wrapping_sub(1), open + 1 + usize::from(file.word(open + 1) == "move"));
        if bar != closure + 2 || parameter(file, closure).is_none_or(|name| name != file.word(self.receiver)) {
            return false;
        }
        // `with_x` opens the object that is set already, if there is one.
        match (Self::around(file, call), file.word(call).split_once('_')) {
            (Some(_), Some(("add", _))) => true,
            (Some(outer), Some(("with", setter))) => outer.is_fresh() && outer.settings_of(setter) == 1,
            _ => false,
        }
    }
}

/// Whether `method` is that setter, or one of its helpers.
pub fn sets(method: &str, setter: &str) -> bool {
    let name = method.trim_end_matches('_');
    [Some(name), name.strip_prefix("with_"), name.strip_prefix("add_")].contains(&Some(setter.trim_end_matches('_')))
}

/// Whether `XArgs::new()` ends at `at`.
fn is_new_arguments(file: &File, at: usize) -> bool {
    let word = |back| file.word(at.wrapping_sub(back));
    file.opening(at) == Some(at.wrapping_sub(1))
        && ["new", "default"].contains(&word(2))
        && file.is_separator(at.wrapping_sub(3))
        && (word(4).ends_with("Args") || word(4).ends_with("State"))
}

/// The name in a `|name|` that begins at `at`.
fn parameter(file: &File, at: usize) -> Option<&str> {
    Some(file.word(at + 1)).filter(|name| file.is(at, '|') && file.is(at + 2, '|') && !name.is_empty())
}

/// Whether an argument always has a value, or is a closure that always gives one. An `Option`, an output and a
/// reference may be absent, which leaves a property out, whereas a list of them is sent with a null in it.
pub fn is_present(file: &File, mut tokens: Range<usize>) -> bool {
    while file.is(tokens.start, '&') || file.is(tokens.start, '-') || file.word(tokens.start) == "move" {
        tokens.start += 1;
    }
    tokens.end -= usize::from(file.is(tokens.end - 1, ','));
    while let Some(call) = call_ending(file, tokens.end - 1).filter(|&call| COPIES.contains(&file.word(call))) {
        tokens.end = call - 1;
    }
    let Some(last) = tokens.clone().last() else { return false };
    let chain = |last| call_ending(file, last).and_then(|call| Chain::around(file, call));
    let is_path = |last| file.path_start(last) == tokens.start;
    if let Some(name) = parameter(file, tokens.start) {
        let block = file.group(tokens.start + 3, Brace).filter(|block| block.end == last);
        let body = block.unwrap_or(tokens.start + 3..tokens.end);
        let receiver = chain(body.end - 1).map_or(body.end - 1, |chain| chain.receiver);
        return (receiver == body.start && file.word(receiver) == name) || is_present(file, body);
    }
    let receiver = chain(last).map_or(last, |chain| chain.receiver);
    match file.token(last) {
        Some(Token::Literal) => tokens.len() == 1,
        Some(Token::Word(word)) if tokens.len() == 1 => word == "true" || word == "false" || is_bound(file, last),
        // A variant. A constant is all in capitals.
        Some(Token::Word(word)) => {
            is_path(last) && word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase) && word != "None"
        }
        _ if is_new_arguments(file, receiver) => is_path(receiver - 2),
        _ if call_ending(file, last).is_some_and(|call| file.word(call) == "id") => {
            receiver == tokens.start && receiver + 4 == last
        }
        _ => file
            .opening(last)
            .and_then(|open| open.checked_sub(2))
            .is_some_and(|name| file.word(name) == "format" && is_path(name)),
    }
}

/// Whether the variable at `at` was last bound to something that is present, or is a parameter of a plain type.
fn is_bound(file: &File, at: usize) -> bool {
    // Whatever else mentions the name might bind it anew.
    let is_read =
        |other: usize| file.is(other + 1, '.') || arguments(file, other.wrapping_sub(2)) == Some(other..other + 1);
    let earlier = file.bare_mentions(file.word(at)).take_while(|&other| other < at);
    let Some(binding) = earlier.filter(|&other| !is_read(other)).last() else { return false };
    let is_local = file.word(binding.wrapping_sub(1)) == "let" && file.is_visible(binding, at);
    if file.is(binding + 1, ':') {
        let name = binding + 2 + usize::from(file.is(binding + 2, '&'));
        let is_parameter = file.parent(binding).is_some_and(|open| file.word(open.wrapping_sub(2)) == "fn");
        let is_plain = PLAIN.contains(&file.word(name)) || file.word(name).ends_with("Args");
        return (is_local || is_parameter) && is_plain;
    }
    let end = file.find(binding..at, ';').next();
    is_local && file.is(binding + 1, '=') && end.is_some_and(|end| is_present(file, binding + 2..end))
}
