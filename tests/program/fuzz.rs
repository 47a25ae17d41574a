//! Damaged PCL gives diagnostics or Rust that parses, and never a panic. `FUZZ_ROUNDS` sets how many programs are tried.

use std::panic::{AssertUnwindSafe, catch_unwind};

use cratewright::plan::Plan;
use cratewright::program::convert;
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
        let translate = || source(&(DECLARED.to_owned() + &added)).map(|pcl| convert::project(&pcl, &[&plan], strict));
        match catch_unwind(AssertUnwindSafe(translate)).unwrap_or_else(|_| panic!("{added}")) {
            Ok(converted) if converted.diagnostics.iter().all(|diagnostic| !diagnostic.is_error) => {
                let rust = &converted.files["src/main.rs"];
                syn::parse_file(rust).unwrap_or_else(|error| panic!("{error}\n{added}\n{rust}"));
                translated += 1;
            }
            _ => refused += 1,
        }
    }
    assert!(translated > refused / 20 && refused > 0, "{translated} translated, {refused} refused");
}
