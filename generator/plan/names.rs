//! From schema spellings to Rust identifiers.
//!
//! A name depends on its own spelling alone, reserved words included, so adding to a schema renames nothing. Only
//! spellings that convert to the same identifier affect each other, and [`Scope`] settles those.

use std::borrow::Cow;
use std::fmt::Write;

use foldhash::HashSet;
use heck::ToSnakeCase;

use crate::model::Literal;

const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn", "else", "enum",
    "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop", "macro", "match", "mod", "move",
    "mut", "override", "priv", "pub", "ref", "return", "static", "struct", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// Keywords that `r#` cannot escape.
const PATH_KEYWORDS: &[&str] = &["Self", "crate", "self", "super"];

/// `name` in snake case, of ASCII only. It may still be a keyword.
pub fn snake(name: &str) -> String {
    let mut snake = snake_words(name);
    if snake.starts_with(|c: char| c.is_ascii_digit()) {
        snake.insert(0, '_');
    }
    snake
}

/// `name` in upper camel case, of ASCII only. It may still be `Self`.
pub fn camel(name: &str) -> String {
    let mut camel = String::new();
    for word in snake_words(name).split('_') {
        // `1.5` and `15` are different names.
        if camel.ends_with(|c: char| c.is_ascii_digit()) && word.starts_with(|c: char| c.is_ascii_digit()) {
            camel.push('_');
        }
        let mut letters = word.chars();
        camel.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        camel += letters.as_str();
    }
    if camel.starts_with(|c: char| c.is_ascii_digit()) {
        camel.insert(0, 'V');
    }
    camel
}

/// The words of `name` in lower case, joined by underscores.
fn snake_words(name: &str) -> String {
    plain_words(name).unwrap_or_else(|| spelled(&whole_words(name)).to_snake_case())
}

/// Words with a capital inside them, and how to spell each so that it is not split there.
const MIXED_CASE: &[(&str, &str)] = &[
    ("DDoS", "Ddos"),
    ("GiB", "Gib"),
    ("IoT", "Iot"),
    ("KiB", "Kib"),
    ("MiB", "Mib"),
    ("OAuth", "Oauth"),
    ("QoS", "Qos"),
    ("TiB", "Tib"),
];

/// `name`, with the capitals that do not begin a word repaired.
fn whole_words(name: &str) -> String {
    let mut name = name.to_owned();
    // Schemas make `iPAddress` of `IPAddress`, by lowering its first letter. The `x` of `xFrame` is a word.
    if let [b'a'..=b'z', b'A'..=b'Z', rest @ ..] = name.as_bytes() {
        let is_acronym = !rest.first().is_some_and(u8::is_ascii_lowercase) || ends_acronym(rest);
        if is_acronym || name.starts_with("oAuth") {
            name[..1].make_ascii_uppercase();
        }
    }
    for (mixed, word) in MIXED_CASE {
        let mut from = 0;
        while let Some(at) = name[from..].find(mixed).map(|at| from + at) {
            from = at + mixed.len();
            let is_whole = !name[..at].ends_with(|c: char| c.is_ascii_uppercase())
                && !name[from..].starts_with(|c: char| c.is_ascii_lowercase());
            if is_whole {
                name.replace_range(at..from, word);
            }
        }
    }
    name
}

/// Whether the letters after a run of capitals belong to it, as in `podCIDRs` and `IPv6`.
fn ends_acronym(after: &[u8]) -> bool {
    match after {
        [b's', rest @ ..] => !rest.first().is_some_and(u8::is_ascii_lowercase),
        [b'v', digit, ..] => digit.is_ascii_digit(),
        _ => false,
    }
}

/// The same for a name such as `selfLink` or `self_link`, as nearly all are, in a tenth of the time.
fn plain_words(name: &str) -> Option<String> {
    let mut words = String::with_capacity(name.len() + 8);
    let mut previous = b'_';
    for (at, byte) in name.bytes().enumerate() {
        match byte {
            // A word of one letter may be a part of its neighbour.
            b'A'..=b'Z' if at == 1 || !name.as_bytes().get(at + 1).is_some_and(u8::is_ascii_lowercase) => return None,
            b'A'..=b'Z' if previous.is_ascii_lowercase() => words.push('_'),
            b'A'..=b'Z' if words.is_empty() => {}
            b'_' if previous != b'_' => {}
            b'a'..=b'z' | b'0'..=b'9' => {}
            _ => return None,
        }
        words.push(char::from(byte.to_ascii_lowercase()));
        previous = byte;
    }
    (previous != b'_').then_some(words)
}

/// A name in upper camel case as the name of a static.
pub fn shouted(camel: &str) -> String {
    let mut shouted = String::new();
    for c in camel.chars() {
        if c.is_ascii_uppercase() && !shouted.is_empty() {
            shouted.push('_');
        }
        shouted.push(c.to_ascii_uppercase());
    }
    shouted
}

/// Whether `name` is in plain lower camel case, as only one spelling of any words is.
pub fn is_usual(name: &str) -> bool {
    let bytes = name.as_bytes();
    bytes.first().is_some_and(u8::is_ascii_lowercase)
        && bytes.iter().all(u8::is_ascii_alphanumeric)
        && !has_acronym(bytes)
}

fn has_acronym(name: &[u8]) -> bool {
    name.windows(2).any(|pair| pair[0].is_ascii_uppercase() && pair[1].is_ascii_uppercase())
}

/// A legal identifier for `name`: raw if it is a keyword, and with a trailing `_` if that cannot be or it is reserved.
pub fn ident(name: &str, reserved: &[&str]) -> String {
    if PATH_KEYWORDS.contains(&name) || reserved.contains(&name) {
        format!("{name}_")
    } else if is_keyword(name) {
        format!("r#{name}")
    } else {
        name.to_owned()
    }
}

/// An identifier without the `r#` or the trailing `_` that [`ident`] gave it, to be made part of a longer one.
pub fn stem(ident: &str) -> &str {
    ident.trim_start_matches("r#").trim_end_matches('_')
}

/// The name of a module, which is also that of a file or folder on any system.
pub fn module(name: &str, reserved: &[&str]) -> String {
    let device = name.strip_prefix("com").or(name.strip_prefix("lpt"));
    let is_device = ["aux", "con", "nul", "prn"].contains(&name) || device.is_some_and(|n| n.len() == 1 && n < "a");
    if is_device || is_keyword(name) || name == "lib" { format!("{name}_") } else { ident(name, reserved) }
}

/// The name of the module that holds an item, or its types, in a file of its own.
pub fn file_stem(item: &str) -> String {
    let mut stem = snake(stem(item));
    // Leaves room below the usual limit on a file's name.
    stem.truncate(100);
    module(&stem, &[])
}

/// The name of a type, from one in upper camel case. Only argument structs end in `Args`.
pub fn type_name(camel: &str) -> String {
    if camel.to_ascii_lowercase().ends_with("args") { format!("{camel}_") } else { ident(camel, &[]) }
}

/// The name in upper camel case of a type that is named by its whole path. Rustdoc makes a file of it, so a very long
/// one keeps only its last words, and a mark made from `token`.
pub fn shortened(camel: String, token: &str) -> String {
    const LONGEST: usize = 120;
    if camel.len() <= LONGEST {
        return camel;
    }
    let ending = camel[camel.len() - LONGEST / 2..].trim_start_matches(|c: char| !c.is_ascii_uppercase());
    format!("{}_{:04x}", if ending.is_empty() { &camel[..LONGEST / 2] } else { ending }, fingerprint(token))
}

/// The name of the enum variant for a value that has none in the schema.
pub fn variant(value: &Literal) -> String {
    let text = value.to_string();
    match (value, text.strip_prefix('-')) {
        (Literal::Integer(_) | Literal::Number(_), Some(magnitude)) => format!("Minus{}", magnitude.replace('.', "_")),
        _ => camel(&text),
    }
}

fn is_keyword(name: &str) -> bool {
    KEYWORDS.binary_search(&name).is_ok()
}

/// `name` with what case conversion would lose or split wrongly put into ASCII words.
fn spelled(name: &str) -> Cow<'_, str> {
    if !name.contains(char::is_alphanumeric) {
        return if name.is_empty() {
            "empty".into()
        } else {
            name.chars().map(symbol).collect::<Vec<_>>().join(" ").into()
        };
    }
    let bytes = name.as_bytes();
    if name.is_ascii() && !has_acronym(bytes) {
        return name.into();
    }
    let mut words = String::new();
    for (at, c) in name.char_indices() {
        let is_last_capital = at > 0 && bytes[at - 1].is_ascii_uppercase() && ends_acronym(&bytes[at + 1..]);
        if !c.is_ascii() {
            let _ = write!(words, " {} ", symbol(c));
        } else if is_last_capital && c.is_ascii_uppercase() {
            let start = words.trim_end_matches(|c: char| c.is_ascii_uppercase()).len();
            words.push(c);
            words[start + 1..].make_ascii_lowercase();
        } else {
            words.push(c);
        }
    }
    words.into()
}

fn symbol(c: char) -> Cow<'static, str> {
    Cow::Borrowed(match c {
        '<' => "less",
        '>' => "greater",
        '=' => "equal",
        '!' => "not",
        '*' => "asterisk",
        '+' => "plus",
        '-' => "minus",
        '_' => "underscore",
        '.' => "dot",
        ',' => "comma",
        '/' => "slash",
        ' ' => "space",
        _ => return format!("u{:x}", u32::from(c)).into(),
    })
}

/// A name that the schema declares.
pub struct Claim<'a> {
    /// The identifier that it converts to.
    pub wanted: String,
    /// What identifies it in the schema: a token, a wire name or a value.
    pub key: Cow<'a, str>,
    /// It is spelled the usual way, and so has first call on the identifier.
    pub usual: bool,
}

/// One Rust namespace. Names in it differ in more than case, since rustdoc makes files of them.
#[derive(Default)]
pub struct Scope {
    taken: HashSet<String>,
}

impl Scope {
    /// An identifier for each claim. Of those that want the same one, the usual spelling gets it, or else the first
    /// by key. The others get a suffix made from their own key, so that a later arrival does not renumber them.
    pub fn declare(&mut self, claims: Vec<Claim<'_>>) -> Vec<String> {
        let mut order: Vec<usize> = (0..claims.len()).collect();
        order.sort_by_key(|&index| (!claims[index].usual, &claims[index].key));
        order.retain(|&index| !self.taken.insert(claims[index].wanted.to_ascii_lowercase()));
        let mut claims = claims;
        for index in order {
            let claim = &mut claims[index];
            claim.wanted = self.derive(format!("{}_{:04x}", stem(&claim.wanted), fingerprint(&claim.key)));
        }
        claims.into_iter().map(|claim| claim.wanted).collect()
    }

    /// An identifier for something that we add, which gives way to every name taken before it.
    pub fn derive(&mut self, mut name: String) -> String {
        while !self.taken.insert(name.to_ascii_lowercase()) {
            // Underscores alone would take cubic time, and as much space, for a name that thousands want.
            name += &if name.ends_with("____") { self.taken.len().to_string() } else { "_".to_owned() };
        }
        name
    }
}

/// FNV-1a, folded. It is part of generated names, so it cannot be a hasher that may change.
fn fingerprint(key: &str) -> u16 {
    let hash = key.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    (hash >> 16) as u16 ^ hash as u16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_become_the_names_that_a_person_would_choose() {
        for (wire, field, ty) in [
            ("networkUrl", "network_url", "NetworkUrl"),
            ("MakerURL", "maker_url", "MakerUrl"),
            ("BucketIAMMember", "bucket_iam_member", "BucketIamMember"),
            ("podCIDRs", "pod_cidrs", "PodCidrs"),
            ("enableIPv6Access", "enable_ipv6_access", "EnableIpv6Access"),
            ("HTTPUsers", "http_users", "HttpUsers"),
            ("iPAddressOrRange", "ip_address_or_range", "IpAddressOrRange"),
            ("iPv4Address", "ipv4_address", "Ipv4Address"),
            ("iPs", "ips", "Ips"),
            ("vCPUs", "vcpus", "Vcpus"),
            ("xFrameOptions", "x_frame_options", "XFrameOptions"),
            ("oAuth2Scopes", "oauth2_scopes", "Oauth2Scopes"),
            ("enableDDoSProtection", "enable_ddos_protection", "EnableDdosProtection"),
            ("sizeInGiB", "size_in_gib", "SizeInGib"),
            ("audioTrack", "audio_track", "AudioTrack"),
            ("SSOAuthMode", "sso_auth_mode", "SsoAuthMode"),
            ("5gBand", "_5g_band", "V5gBand"),
            ("1.5", "_1_5", "V1_5"),
            ("<=", "less_equal", "LessEqual"),
            ("", "empty", "Empty"),
            ("细", "u7ec6", "U7ec6"),
        ] {
            assert_eq!((snake(wire).as_str(), camel(wire).as_str()), (field, ty));
        }
    }

    #[test]
    fn the_quick_way_to_a_names_words_agrees_with_the_thorough_one() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..20_000 {
            let name = String::from_iter((0..random.usize(..7)).map(|_| char::from(b"aAsvB1_-"[random.usize(..8)])));
            assert_eq!(snake_words(&name), spelled(&whole_words(&name)).to_snake_case(), "{name:?}");
        }
    }

    #[test]
    fn keywords_are_sorted_for_searching() {
        assert!(KEYWORDS.is_sorted());
    }

    fn declared(keys: &[String]) -> Vec<String> {
        let claims =
            keys.iter().map(|key| Claim { wanted: ident(&snake(key), &["new"]), key: key.into(), usual: false });
        Scope::default().declare(claims.collect())
    }

    #[test]
    fn any_spellings_get_legal_distinct_names_whatever_their_order() {
        let pieces = ["a", "A", "B", "s", "v", "1", "_", "-", "$", "é", "self", "type", "new", " "];
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..300 {
            let mut spell =
                || (0..random.usize(0..4)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
            let mut keys: Vec<String> = (0..30).map(|_| spell()).collect::<HashSet<_>>().into_iter().collect();
            let names = declared(&keys);
            assert_eq!(names.iter().collect::<HashSet<_>>().len(), keys.len(), "{keys:?}");
            for name in names.iter().cloned().chain(keys.iter().map(|key| type_name(&camel(key)))) {
                assert!(syn::parse_str::<syn::Ident>(&name).is_ok(), "{name:?} from {keys:?}");
            }
            keys.reverse();
            assert!(declared(&keys).iter().rev().eq(&names), "{keys:?}");
        }
    }
}
