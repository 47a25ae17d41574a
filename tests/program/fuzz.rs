//! Random and damaged PCL gives diagnostics or Rust that compiles, and never a panic.
//!
//! `FUZZ_ROUNDS` sets how many random programs are tried, and `FUZZ_COMPILED` how many of each kind are compiled.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use cratewright::convert::{self, Crates};
use fastrand::Rng;

use crate::{harbour, source};

#[rustfmt::skip]
const ATOMS: &[&str] = &[
    "0", "1", "-1", "1.5", "1e400", "9223372036854775808", "true", "null", "\"\"", "\"a\"", "\"é\\n{}\"", "[]", "{}", "text", "count", "names",
    "labels", "loose", "quay", "quay.id", "quay.length", "many", "many[0]", "range.value", "range.key", "x", "k", "gone",
];

#[rustfmt::skip]
const FORMS: &[&str] = &[
    "@ + @", "@ / @", "@ % @", "@ == @", "@ < @", "@ && @", "!@", "-@", "(@ ? @ : @)", "[@, @]", "{ a = @, b = @ }", "{ (@) = @ }", "(@)[@]",
    "(@).id", "(@)[*].id", "(@).0", "\"${@}\"", "\"a ${@} ${@}\"", "\"%{ if @ }a%{ endif }\"", "\"%{ for x in @ }${x}%{ endfor }\"",
    "[for x in @ : @]", "[for k, x in @ : @ if @]", "{ for k, x in @ : @ => @ }", "{ for x in @ : @ => @... }", "#()", "#(@)", "#(@)", "#(@, @)",
    "#(@, @, @)", "#(@...)", "{\n // one\n a = @\n // two\n b = @\n}",
];

#[rustfmt::skip]
const FUNCTIONS: &[&str] = &[
    "secret", "unsecret", "toJSON", "try", "can", "lookup", "recover", "join", "split", "element", "entries", "range", "min", "max", "length",
    "singleOrNone", "toBase64", "fromBase64", "sha1", "readFile", "fileAsset", "assetArchive", "invoke", "call", "getOutput", "notImplemented", "stack",
];

const DECLARED: &str = "config text string {}\nconfig count int {}\nconfig names \"list(string)\" {}\n\
    config labels \"map(string)\" {}\nconfig loose {}\nresource quay \"harbour:dock:Quay\" {\n  length = 1\n}\n\
    resource many \"harbour:dock:Quay\" {\n  options {\n    range = 2\n  }\n  length = 1\n}\n";

const USES: &[&str] = &[
    "output result {\n  value = @\n}\n",
    "local = @\noutput result {\n  value = [local, local]\n}\n",
    "config other {\n  default = @\n}\n",
    "resource other \"harbour:dock:Quay\" {\n  length = @\n}\n",
    "resource other \"harbour:dock:Quay\" {\n  options {\n    range = @\n  }\n  length = @\n}\n",
    "resource other \"harbour:dock:Quay\" {\n  options {\n    dependsOn = @\n  }\n  length = 1\n}\n",
    "resource other \"harbour:dock:Quay\" {\n  options {\n    protect = @\n    parent = @\n  }\n  length = 1\n}\n",
];

/// `form` with an expression for each `@`, and a function's name for each `#`.
fn fill(form: &str, random: &mut Rng, depth: usize) -> String {
    let piece = |c: char| match c {
        '@' if depth == 0 || random.u8(..3) == 0 => random.choice(ATOMS).unwrap().to_string(),
        '@' => fill(random.choice(FORMS).unwrap(), random, depth - 1),
        '#' => random.choice(FUNCTIONS).unwrap().to_string(),
        other => other.to_string(),
    };
    form.chars().map(piece).collect()
}

/// `None` if `text` is refused. It fails on a panic, on a refusal with no reason, and on Rust that does not parse.
fn translate(text: &str, crates: &Crates<'_>, strict: bool) -> Option<String> {
    let attempt = || source(text).map(|pcl| convert::project(&pcl, crates, strict));
    let mut converted = catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(|_| panic!("{text}")).ok()?;
    let rust = converted.files.remove("src/main.rs");
    assert_eq!(rust.is_none(), converted.diagnostics.iter().any(|diagnostic| diagnostic.is_error), "{text}");
    rust.inspect(|rust| drop(syn::parse_file(rust).unwrap_or_else(|error| panic!("{error}\n{text}\n{rust}"))))
}

/// What random expressions in every place translate to, each with its source.
fn random_programs(crates: &Crates<'_>) -> Vec<(String, Option<String>)> {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(1500, |rounds| rounds.parse().unwrap());
    let program = |mut random: Rng| {
        let (form, depth, strict) = (random.choice(USES).unwrap(), random.usize(1..4), random.bool());
        let added = fill(form, &mut random, depth);
        let rust = translate(&(DECLARED.to_owned() + &added), crates, strict);
        (added, rust)
    };
    (0..rounds).map(Rng::with_seed).map(program).collect()
}

/// What correct expressions translate to once a word of them is replaced, each with its source.
fn damaged_programs(crates: &Crates<'_>) -> Vec<(String, Option<String>)> {
    let whole = crate::running::expressions();
    let lines: Vec<&str> = whole.lines().collect();
    let (prelude, outputs) = lines.split_at(lines.iter().position(|line| line.starts_with("output")).unwrap());
    let words = |line: &'_ &str| Vec::from_iter(line.split_inclusive([' ', '(', '[', '.', ',']).map(str::to_owned));
    let all_words: Vec<_> = outputs.iter().flat_map(words).collect();
    let mut random = Rng::with_seed(9);
    let program = |_| {
        let mut damaged = words(random.choice(outputs).unwrap());
        let at = random.usize(4..damaged.len());
        damaged[at].clone_from(random.choice(&all_words).unwrap());
        let damaged = damaged.concat();
        let rust = translate(&format!("{}\n{damaged}", prelude.join("\n")), crates, random.bool());
        (damaged, rust)
    };
    (0..1500).map(program).collect()
}

#[test]
fn nothing_panics_and_what_is_translated_compiles() {
    let package = harbour();
    let crates = Crates::new(&[(&package).into()], &[]).unwrap();
    let sample = std::env::var("FUZZ_COMPILED").map_or(100, |count| count.parse().unwrap());
    let workspace = crate::running::workspace("fuzzed");
    let mut root = String::from("#![allow(dead_code)]\n");
    for (fuzzer, programs) in [("random", random_programs(&crates)), ("damaged", damaged_programs(&crates))] {
        let translated: BTreeMap<_, _> =
            programs.iter().filter_map(|(pcl, rust)| Some((rust.as_ref()?, pcl))).collect();
        assert!((50..programs.len()).contains(&translated.len()), "{fuzzer}: {} are translated", translated.len());
        // The longest have the most in them.
        let mut translated = Vec::from_iter(translated);
        translated.sort_by_key(|(rust, _)| Reverse(rust.len()));
        for (number, (rust, pcl)) in translated.into_iter().take(sample).enumerate() {
            let pcl: String = pcl.lines().map(|line| format!("// {line}\n")).collect();
            workspace.write(format!("fuzzed/src/{fuzzer}_{number}.rs"), &(pcl + rust));
            root += &format!("mod {fuzzer}_{number};\n");
        }
    }
    workspace.write("fuzzed/src/lib.rs", &root);
    testkit::succeed(workspace.cargo("check").args(["--quiet", "--package", "fuzzed"]));
}
