//! Configurations that use every part of the language are applied from HCL, converted, and then plan with no change.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use cratewright::internal::program::syntax::hcl::{Block, Configuration};
use cratewright::read::Texts;
use testkit::{Workspace, printed, succeed};

use crate::{assert_contains, cratewright, stacks};

/// One after the other, since their crates are namesakes and share a target folder.
#[test]
#[ignore = "applies with the real engine"]
fn a_converted_configuration_plans_no_change() {
    let Some(tools) = testkit::tools() else { return };
    let sandbox = tools.sandbox(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("convert-applied"));
    let work = sandbox.work();
    for (path, content) in testkit::tree(&stacks()) {
        testkit::write(&work.join(path), &String::from_utf8(content).unwrap());
    }
    for stack in ["values", "structure", "cdktf"] {
        // At another depth, so that a path which leads out of the folder has to change.
        let (dir, out) = (work.join(stack), work.join("rust").join(stack));
        let run = |dir: &Path, line: &str| {
            let (program, arguments) = line.split_once(' ').unwrap();
            let mut command = sandbox.command(program);
            command.args(arguments.split(' ')).current_dir(dir).env("CARGO_TARGET_DIR", Workspace::target_dir());
            let output = command.env("TF_VAR_project", "my-project").output().unwrap();
            assert!(output.status.success(), "`{line}` in {}:\n{}", dir.display(), printed(&output));
            printed(&output)
        };
        run(&dir, "tofu init");
        run(&dir, "tofu apply -auto-approve");
        fs::write(dir.join("schemas.json"), run(&dir, "tofu providers schema -json")).unwrap();

        succeed(&mut cratewright(&work, &format!("convert {stack} --with {stack}/schemas.json --out rust/{stack}")));
        let built = run(&out, "cargo run");
        assert!(!built.contains("warning"), "{built}");
        run(&out, "tofu init");
        run(&out, "tofu plan -detailed-exitcode -no-color");
        succeed(&mut cratewright(&out, "codegen --check"));
        assert_nothing_is_dropped(&dir, &out, if stack == "values" { "src-rs" } else { "src" });
    }
}

/// A plan shows neither comments, nor rules that hold, nor settings that matter only to a later change.
fn assert_nothing_is_dropped(dir: &Path, out: &Path, source: &str) {
    let [before, after] = [dir, out].map(|dir| {
        let files = Texts::of_folder(dir, |path| !path.contains('/')).unwrap().files;
        Configuration::read(&files, &|_, _, path| ["subject", "proxy"].contains(&path[path.len() - 1]).then_some(0))
    });
    let (mut wanted, mut written, mut comments) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
    before.unwrap().blocks.iter().for_each(|block| outline(block, "", &mut wanted, &mut comments));
    after.unwrap().blocks.iter().for_each(|block| outline(block, "", &mut written, &mut Vec::new()));
    assert_eq!(Vec::from_iter(wanted.difference(&written)), Vec::<&String>::new(), "in {}", out.display());
    let program = fs::read_to_string(out.join(source).join("main.rs")).unwrap();
    assert!(!comments.is_empty());
    comments.iter().for_each(|comment| assert_contains(&program, comment));
}

/// Gathers the path of every attribute in `block`, and its comments.
fn outline(block: &Block, around: &str, paths: &mut BTreeSet<String>, comments: &mut Vec<String>) {
    let path = format!("{around}{} > ", block.header());
    comments.extend(block.comments.0.iter().chain(&block.closing.0).cloned());
    // A program names the items of a loop itself, and what is the default need not be said.
    let is_needless = |name, value: Option<String>| {
        name == "iterator" || name == "create_before_destroy" && value.unwrap() == "false"
    };
    for field in block.attributes.iter() {
        comments.extend(field.comments.0.iter().cloned());
        let name = field.name().unwrap();
        paths.extend((!is_needless(name, field.value.source())).then(|| format!("{path}{name}")));
    }
    block.blocks.iter().for_each(|inner| outline(inner, &path, paths, comments));
}
