//! Where a schema has descriptions of its own, they say whether the pages' sentences reach the right properties: the
//! pages are merged into the schema with those taken out, and the two are compared.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, ensure};
use cratewright::Package;

use super::properties;
use crate::sweep::{percent, share};

/// The greatest share of sentences that may be more like another property's than like their own, in percent. Some
/// always are, since a page and a schema are worded apart, and have mistakes of their own.
const DOUBTFUL: f64 = 1.0;

/// The least share of the schema's descriptions for which the pages must give one, so that silence does not pass.
const FOUND: f64 = 85.0;

/// Two texts that have this share of their words in common say the same.
const ALIKE: f64 = 0.6;

pub fn check(schema: &Package, merged: &Package, lists: bool) -> Result<()> {
    // A data source's page seldom lists what it returns, and the provider's settings are in a guide.
    let item_of = |token: &'_ str| token.split('.').next().unwrap_or_default().to_owned();
    let mut items: HashMap<_, Vec<_>> = HashMap::new();
    for ((token, own), (_, given)) in properties(schema).zip(properties(merged)) {
        if !own.docs.description.is_empty() && schema.resources.contains_key(&item_of(token)) {
            let (own, given, name) = (&own.docs.description, &given.docs.description, &own.name);
            items.entry(item_of(token)).or_default().push((format!("{token}.{name}"), words(own), own, given));
        }
    }
    let (mut all, mut found, mut same, mut doubtful) = (0, 0, 0, BTreeSet::new());
    for item in items.values() {
        all += item.len();
        for (path, own_words, own, given) in item.iter().filter(|(.., given)| !given.is_empty()) {
            found += 1;
            let given_words = words(given);
            let fit = likeness(own_words, &given_words);
            same += usize::from(fit >= ALIKE);
            let is_closer = |other: &BTreeSet<String>| likeness(other, &given_words) >= ALIKE.max(fit + 0.1);
            if let Some((other, ..)) = item.iter().find(|(_, other, ..)| fit < 0.9 && is_closer(other)) {
                doubtful.insert(format!("{path}, or {other}\n      schema: {own:?}\n      page: {given:?}"));
            }
        }
    }
    if all == 0 {
        return Ok(());
    }
    doubtful.iter().filter(|_| lists).for_each(|case| println!("    doubtful: {case}"));
    println!("  descriptions of resources' properties in the schema that the pages also have: {}", share(found, all));
    println!("    in much the same words: {}", share(same, found));
    println!("    more like that of another property of the resource: {}", share(doubtful.len(), found));
    ensure!(doubtful.is_empty() || percent(doubtful.len(), found) <= DOUBTFUL, "that is over {DOUBTFUL}%");
    ensure!(all < 1000 || percent(found, all) >= FOUND, "the pages give under {FOUND}% of them");
    Ok(())
}

/// The words of a description, without the pointers and lists of values that the two spell differently.
fn words(text: &str) -> BTreeSet<String> {
    let ends = ["Structure is", "Possible values", "Default value", "Each value may be", "\n~>", "\n->", "(see ["];
    let end = ends.iter().filter_map(|end| text.find(end)).filter(|end| *end > 0).min().unwrap_or(text.len());
    text[..end].split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn likeness(one: &BTreeSet<String>, other: &BTreeSet<String>) -> f64 {
    let shared = one.intersection(other).count();
    shared as f64 / (one.len() + other.len() - shared).max(1) as f64
}
