//! Guesses which new property takes the place of one that is gone.
//!
//! A wrong guess tells someone to make a wrong edit, so likeness is by words and not by letters: `minNodeCount` and
//! `maxNodeCount` are two letters apart, and are no namesakes.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use petgraph::unionfind::UnionFind;

use super::Shape;
use crate::plan::{Field, Object, Plan, Ty, names};

/// More names than this that are all but the same are not compared pair by pair, and get no guess.
const CROWD: usize = 100;

/// The new wire name by the old one, for each property that is gone and has exactly one near namesake of its type.
pub fn renames<'p>(plans: [&Plan<'_>; 2], old: &Object<'p>, new: &Object<'p>) -> HashMap<&'p str, &'p str> {
    let [gone, fresh] = [(old, new), (new, old)].map(|(one, other)| {
        // Both lists are sorted.
        let mut others = other.fields.iter().peekable();
        let mut is_shared = |field: &Field<'_>| {
            while others.next_if(|other| other.wire() < field.wire()).is_some() {}
            others.peek().is_some_and(|other| other.wire() == field.wire())
        };
        one.fields.iter().filter(|field| !is_shared(field)).collect::<Vec<_>>()
    });
    if gone.is_empty() || fresh.is_empty() {
        return HashMap::default();
    }
    let words = [&gone, &fresh].map(|fields| fields.iter().map(|field| words(field.wire())).collect::<Vec<_>>());
    let mut likely = candidates(&words);
    likely.retain(|&[old, new]| near(&words[0][old], &words[1][new]) && alike(plans, &gone[old].ty, &fresh[new].ty));
    let mut counts = [vec![0; gone.len()], vec![0; fresh.len()]];
    for &[old, new] in &likely {
        counts[0][old] += 1;
        counts[1][new] += 1;
    }
    let alone = likely.into_iter().filter(|&[old, new]| counts[0][old] == 1 && counts[1][new] == 1);
    alone.map(|[old, new]| (gone[old].wire(), fresh[new].wire())).collect()
}

/// The indexes of each old and new name that may be [`near`], found without trying every pair.
///
/// A name's key is the sum of a hash for each family of words in it. Near names have the same key, once at most one
/// of them gives up a word, or else the same letters.
fn candidates(names: &[Vec<Vec<String>>; 2]) -> HashSet<[usize; 2]> {
    let families = families(names.iter().flatten().flatten());
    let keys = |words: &Vec<String>| {
        let parts: HashSet<u64> = words.iter().map(|word| families[word.as_str()]).collect();
        let whole = parts.iter().fold(0, |sum: u64, part| sum.wrapping_add(*part));
        ([whole, hash(words.concat())], Vec::from_iter(parts.iter().map(|part| whole.wrapping_sub(*part))))
    };
    let keys = names.each_ref().map(|names| names.iter().map(keys).collect::<Vec<_>>());
    let mut pairs = HashSet::default();
    for (sought, among) in [(0, 1), (1, 0)] {
        let mut index: HashMap<u64, Vec<usize>> = HashMap::default();
        for (at, (whole, lesser)) in keys[among].iter().enumerate() {
            whole.iter().chain(lesser).for_each(|key| index.entry(*key).or_default().push(at));
        }
        for (at, (whole, _)) in keys[sought].iter().enumerate() {
            let found = whole.iter().filter_map(|key| index.get(key)).filter(|found| found.len() <= CROWD);
            pairs.extend(found.flatten().map(|&other| if sought == 0 { [at, other] } else { [other, at] }));
        }
    }
    pairs
}

/// A number for each word, which all that are the [`same_word`] share.
fn families<'w>(words: impl Iterator<Item = &'w String>) -> HashMap<&'w str, u64> {
    let words = Vec::from_iter(HashSet::from_iter(words.map(String::as_str)));
    let (mut families, mut first_with) = (UnionFind::new(words.len()), HashMap::default());
    for (index, word) in words.iter().enumerate() {
        let stems = ENDINGS.iter().filter_map(|ending| word.strip_suffix(ending)).map(str::to_owned);
        let singular = word.strip_suffix("ies").map(|stem| format!("{stem}y"));
        let slips = (0..word.len()).filter(|_| may_have_slip(word)).map(|at| [&word[..at], &word[at + 1..]].concat());
        for form in stems.chain(singular).chain(slips) {
            families.union(index, *first_with.entry(form).or_insert(index));
        }
    }
    words.iter().enumerate().map(|(index, word)| (*word, hash(families.find_mut(index)))).collect()
}

fn hash(value: impl Hash) -> u64 {
    // Sums of hashes are compared, so every bit has to depend on the whole value.
    FixedState::default().hash_one(FixedState::default().hash_one(value))
}

/// Whether two types hold the same things, in whichever lists and maps. A generated type is named for its property,
/// so its contents stand for it.
pub fn alike(plans: [&Plan<'_>; 2], old: &Ty, new: &Ty) -> bool {
    let [old, new] = [old, new].map(|ty| {
        let mut leaves = Vec::new();
        ty.each_leaf(&mut |leaf| leaves.push(leaf));
        leaves
    });
    old.len() == new.len()
        && old.into_iter().zip(new).all(|(old, new)| match (contents(plans[0], old), contents(plans[1], new)) {
            (Some(old), Some(new)) => mostly_kept(&old, &new),
            _ => old == new,
        })
}

/// The names within a generated type.
fn contents<'p>(plan: &'p Plan<'_>, ty: &Ty) -> Option<Vec<&'p String>> {
    match ty {
        Ty::Object(id) => Some(plan[*id].fields.iter().map(|field| &field.name).collect()),
        Ty::Enum(id) => Some(plan[*id].variants.iter().map(|variant| &variant.name).collect()),
        Ty::Union(id) => Some(plan[*id].members.iter().map(|member| &member.name).collect()),
        _ => None,
    }
}

/// Whether more than half of the old names are still there, or there were none.
pub fn mostly_kept<T: Eq + Hash>(old: &[T], new: &[T]) -> bool {
    let new = HashSet::from_iter(new);
    old.is_empty() || 2 * old.iter().filter(|name| new.contains(name)).count() > old.len()
}

fn words(wire: &str) -> Vec<String> {
    names::snake(wire).split('_').filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// Words that turn a name into its opposite.
const NEGATIONS: &[&str] =
    &["deny", "disable", "disabled", "exclude", "excluded", "no", "non", "not", "skip", "without"];

/// Words that say what a value measures, or in which form it is given.
const FORMS: &[&str] = &[
    "arn",
    "base64",
    "byte",
    "day",
    "email",
    "file",
    "gb",
    "gib",
    "hour",
    "id",
    "json",
    "kb",
    "link",
    "max",
    "mb",
    "mib",
    "milli",
    "millisecond",
    "min",
    "minute",
    "ms",
    "path",
    "percent",
    "sec",
    "second",
    "uri",
    "url",
    "wo",
];

/// Whether a value under one name may mean something else under the other, as with `timeoutSeconds` and `timeoutMs`.
pub fn differ_in_sense(old: &str, new: &str) -> bool {
    let [old, new] = [old, new].map(words);
    NEGATIONS.iter().chain(FORMS).any(|mark| {
        let [was, is] = [&old, &new]
            .map(|words| words.iter().any(|word| word.strip_suffix('s').unwrap_or(word) == *mark || word == mark));
        was != is
    })
}

/// What a property may be called once it is a list, or no longer is: the plurals and singulars of its name.
pub fn other_numbers(wire: &str) -> impl Iterator<Item = (String, Shape)> {
    const NUMBERS: [[&str; 2]; 5] = [["", "s"], ["", "es"], ["y", "ies"], ["ex", "ices"], ["is", "es"]];
    let forms = NUMBERS.into_iter().flat_map(|[one, many]| [(one, many, Shape::ToList), (many, one, Shape::ToOne)]);
    forms.filter_map(move |(from, to, shape)| Some((wire.strip_suffix(from)?.to_owned() + to, shape)))
}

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
    long.strip_prefix(short).is_some_and(|ending| ENDINGS.contains(&ending))
        || long.strip_suffix("ies").is_some_and(|stem| short.strip_suffix('y') == Some(stem))
        || (may_have_slip(short) && may_have_slip(long) && strsim::osa_distance(short, long) == 1)
}

/// In a short word or a number, one character more or less makes another word.
fn may_have_slip(word: &str) -> bool {
    word.len() >= 6 && !word.contains(|c: char| c.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_index_finds_every_near_pair() {
        let pool =
            "name names policy policies config configuration retension retention retnetion user username no ip v4";
        let pool: Vec<_> = pool.split(' ').collect();
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..200 {
            let mut name =
                || Vec::from_iter((0..random.usize(1..4)).map(|_| pool[random.usize(..pool.len())].to_owned()));
            let names = [(); 2].map(|()| Vec::from_iter((0..12).map(|_| name())));
            let found = candidates(&names);
            for (old, new) in (0..12).flat_map(|old| (0..12).map(move |new| (old, new))) {
                let (was, is) = (&names[0][old], &names[1][new]);
                assert!(!near(was, is) || found.contains(&[old, new]), "{was:?} and {is:?}");
            }
        }
    }

    #[test]
    fn the_pairs_that_are_compared_grow_with_the_names_and_not_with_their_square() {
        let names = ["field_{}", "field_{}_name"]
            .map(|pattern| Vec::from_iter((0..3000).map(|n| words(&pattern.replace("{}", &n.to_string())))));
        assert_eq!(candidates(&names).len(), 3000);
    }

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
