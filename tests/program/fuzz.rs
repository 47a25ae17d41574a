//! Damaged PCL gives diagnostics or Rust that parses, and never a panic. `FUZZ_ROUNDS` sets how many random ones are tried.

use std::panic::{AssertUnwindSafe, catch_unwind};

use cratewright::plan::Plan;
use cratewright::program::convert::{self, Converted};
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
    "#(@, @, @)", "#(@...)",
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

const MAIN: &str = "src/main.rs";

/// `None` if `text` is not PCL. It fails on a panic, and on Rust that does not parse.
fn translate(text: &str, plan: &Plan<'_>, strict: bool) -> Option<Converted> {
    let attempt = || source(text).map(|pcl| convert::project(&pcl, &[plan], strict));
    let converted = catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(|_| panic!("{text}")).ok()?;
    if let Some(rust) = converted.files.get(MAIN) {
        syn::parse_file(rust).unwrap_or_else(|error| panic!("{error}\n{text}\n{rust}"));
    }
    Some(converted)
}

#[test]
fn random_expressions_in_every_place() {
    let package = harbour();
    let plan = Plan::new(&package, &[]).unwrap();
    let (mut translated, mut refused) = (0, 0);
    for mut random in
        (0..std::env::var("FUZZ_ROUNDS").map_or(1500, |rounds| rounds.parse().unwrap())).map(Rng::with_seed)
    {
        let (form, depth, strict) = (random.choice(USES).unwrap(), random.usize(1..4), random.bool());
        let added = fill(form, &mut random, depth);
        match translate(&(DECLARED.to_owned() + &added), &plan, strict) {
            Some(converted) if converted.diagnostics.iter().all(|diagnostic| !diagnostic.is_error) => {
                assert!(converted.files.contains_key(MAIN), "{added}");
                translated += 1;
            }
            _ => refused += 1,
        }
    }
    assert!(translated > refused / 20 && refused > 0, "{translated} translated, {refused} refused");
}

#[test]
fn damaged_programs_never_panic_and_translate_to_rust_that_parses() {
    let whole = crate::running::expressions();
    let lines: Vec<&str> = whole.lines().collect();
    let (prelude, outputs) = lines.split_at(lines.iter().position(|line| line.starts_with("output")).unwrap());
    let words: Vec<&str> = outputs.iter().flat_map(|line| line.split_inclusive([' ', '(', '[', '.', ','])).collect();
    let package = harbour();
    let plan = Plan::new(&package, &[]).unwrap();
    let (mut random, mut translated) = (Rng::with_seed(9), 0);
    for _ in 0..1500 {
        let mut damaged: Vec<&str> =
            outputs[random.usize(..outputs.len())].split_inclusive([' ', '(', '[', '.', ',']).collect();
        let at = random.usize(4..damaged.len());
        damaged[at] = words[random.usize(..words.len())];
        let converted = translate(&format!("{}\n{}", prelude.join("\n"), damaged.concat()), &plan, random.bool());
        translated += usize::from(converted.is_some_and(|converted| converted.files.contains_key(MAIN)));
    }
    assert!(translated > 50, "{translated}");
}
