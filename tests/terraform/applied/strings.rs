//! Arbitrary text goes through an apply, in every place that can hold it, and comes back as it was.

use serde_json::json;
use terraform_random::terraform::{self, Variable, conditional};
use terraform_random::{Pet, PetArgs};

use crate::Project;

/// What templates, quoted strings and JSON give a meaning to. The engine composes accents (NFC), so none stands alone.
const PIECES: [&str; 32] = [
    "$", "$", "%", "{", "{", "}", "${", "%{", "$${", "%%{", "~", "\\", "\"", "'", "\n", "\r", "\r\n", "\t", " ", "\0",
    "\u{7f}", "\u{85}", "\u{feff}", "\u{2028}", "é", "🦀", "u0024", "n", "local.x", "//", "#", "<<EOT",
];

#[test]
fn any_text_stays_literal() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut text = || (0..random.usize(0..7)).map(|_| PIECES[random.usize(..PIECES.len())]).collect::<String>();
    let pairs: Vec<_> = (0..1500).map(|_| (text(), text())).collect();
    let project = Project::new();
    project.write(|stack| {
        let (x, yes) = (stack.local("x", "X"), stack.local("yes", true));
        let rows = pairs.iter().map(|(a, b)| {
            let built = terraform::format!("{a}{}{b}", x);
            let row = terraform::list![a, [(a, b)], built];
            // The same row within an expression, where strings are quoted.
            terraform::list![row, conditional(yes, row, row)]
        });
        stack.output("rows", rows.collect::<Vec<_>>());
        stack.output("keepers", Pet::new(stack, "pet", PetArgs::new().keepers(pairs.clone())).keepers());
        stack.output("default", stack.variable("v", Variable::<terraform::Map<String>>::new().default(pairs.clone())));
    });
    project.init().apply();
    let outputs = project.outputs();
    for (index, (a, b)) in pairs.iter().enumerate() {
        let row = json!([a, { a: b }, format!("{a}X{b}")]);
        assert_eq!(outputs["rows"][index], json!([row, row]));
    }
    let map: serde_json::Value = pairs.into_iter().collect();
    assert_eq!((&outputs["keepers"], &outputs["default"]), (&map, &map));
}
