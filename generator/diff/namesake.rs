//! Guesses which new property takes the place of one that is gone.
//!
//! A wrong guess tells someone to make a wrong edit, so likeness is by words and not by letters: `minNodeCount` and
//! `maxNodeCount` are two letters apart, and are no namesakes.

use crate::plan::{Field, Object, Plan, Ty, names};

/// Old and new wire names, for each property that is gone and has exactly one near namesake of its type.
pub fn renames<'p>(plans: [&Plan<'_>; 2], old: &Object<'p>, new: &Object<'p>) -> Vec<(&'p str, &'p str)> {
    // Both lists are sorted, and usually nothing is gone.
    let mut rest = new.fields.iter();
    if old.fields.iter().all(|field| rest.any(|other| other.wire() == field.wire())) {
        return Vec::new();
    }
    let gone = old.fields.iter().filter(|field| new.field(field.wire()).is_none());
    let described = |plan, field: &Field<'p>| (field.wire(), words(field.wire()), leaves(plan, &field.ty));
    let fresh = new.fields.iter().filter(|field| old.field(field.wire()).is_none());
    let fresh: Vec<_> = fresh.map(|field| described(plans[1], field)).collect();
    let mut likely = Vec::new();
    for (wire, words, leaves) in gone.map(|field| described(plans[0], field)) {
        let alike = fresh.iter().filter(|other| alike(&leaves, &other.2) && near(&words, &other.1));
        likely.extend(alike.map(|other| (wire, other.0)));
    }
    let is_alone =
        |pair: &(&str, &str)| likely.iter().filter(|other| other.0 == pair.0 || other.1 == pair.1).count() == 1;
    likely.iter().copied().filter(is_alone).collect()
}

/// What is inside a type's lists and maps. A generated type is named for its property, so its contents stand for it.
#[derive(PartialEq)]
enum Leaf {
    Plain(Ty),
    Parts(Vec<String>),
}

fn leaves(plan: &Plan<'_>, ty: &Ty) -> Vec<Leaf> {
    let mut leaves = Vec::new();
    ty.each_leaf(&mut |leaf| {
        leaves.push(match leaf {
            Ty::Object(id) => Leaf::Parts(plan[*id].fields.iter().map(|field| field.name.clone()).collect()),
            Ty::Enum(id) => Leaf::Parts(plan[*id].variants.iter().map(|variant| variant.name.clone()).collect()),
            Ty::Union(id) => Leaf::Parts(plan[*id].members.iter().map(|member| member.name.clone()).collect()),
            plain => Leaf::Plain(plain.clone()),
        });
    });
    leaves
}

fn alike(old: &[Leaf], new: &[Leaf]) -> bool {
    old.len() == new.len()
        && old.iter().zip(new).all(|pair| match pair {
            (Leaf::Parts(old), Leaf::Parts(new)) => mostly_kept(old, new),
            (old, new) => old == new,
        })
}

/// Whether more than half of the old names are still there, or there were none.
pub fn mostly_kept<T: PartialEq>(old: &[T], new: &[T]) -> bool {
    old.is_empty() || 2 * old.iter().filter(|name| new.contains(name)).count() > old.len()
}

fn words(wire: &str) -> Vec<String> {
    names::snake(wire).split('_').filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// Words that turn a name into its opposite.
const NEGATIONS: &[&str] =
    &["deny", "disable", "disabled", "exclude", "excluded", "no", "non", "not", "skip", "without"];

/// The same words in any order or spelling, give or take one.
fn near(old: &[String], new: &[String]) -> bool {
    let lacks = |words: &[String], word: &str| !words.iter().any(|other| same_word(word, other));
    let mut odd = old.iter().filter(|word| lacks(new, word)).chain(new.iter().filter(|word| lacks(old, word)));
    old.iter().flat_map(|word| word.bytes()).eq(new.iter().flat_map(|word| word.bytes()))
        || match (odd.next(), odd.next()) {
            (None, _) => true,
            (Some(word), None) => !old.is_empty() && !new.is_empty() && !NEGATIONS.contains(&word.as_str()),
            _ => false,
        }
}

/// Endings that leave a word what it was.
const ENDINGS: &[&str] = &["", "s", "es", "d", "ed", "ing", "ation", "uration"];

/// The same word but for its ending or a slip of the hand.
fn same_word(one: &str, other: &str) -> bool {
    let (short, long) = if one.len() <= other.len() { (one, other) } else { (other, one) };
    let lettered = !long.contains(|c: char| c.is_ascii_digit());
    long.strip_prefix(short).is_some_and(|ending| ENDINGS.contains(&ending))
        || long.strip_suffix("ies").is_some_and(|stem| short.strip_suffix('y') == Some(stem))
        || (lettered && short.len() >= 6 && long.len() - short.len() < 2 && strsim::osa_distance(short, long) == 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn namesakes_share_their_words() {
        for (old, new, expected) in [
            ("sourceIp", "sourceIps", true),
            ("policy", "policies", true),
            ("name", "displayName", true),
            ("authConfig", "authConfiguration", true),
            ("enableLogging", "loggingEnabled", true),
            ("userName", "username", true),
            ("retension", "retention", true),
            ("minNodeCount", "maxNodeCount", false),
            ("ipv4Address", "ipv6Address", false),
            ("enableLogging", "disableLogging", false),
            ("verify", "skipVerify", false),
            ("datastoreEndpoint", "dataLineageEndpoint", false),
            ("ingress", "egress", false),
            ("projectIdOrNum", "networkUrl", false),
        ] {
            assert_eq!(near(&words(old), &words(new)), expected, "{old} and {new}");
        }
    }
}
