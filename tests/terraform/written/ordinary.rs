//! Ordinary Rust: errors, paths, integers, generic functions, and tests of a stack.

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::json;
use terraform_shapes_beta::terraform::{self, IntoInput, Map, Ref, Stack, Value, Variable, conditional, list, map};
use terraform_shapes_beta::thing::RuleArgs;
use terraform_shapes_beta::{Thing, ThingArgs};

use crate::{block, named};

#[test]
fn an_error_converts_and_keeps_its_source() {
    fn with_anyhow(path: &Path) -> anyhow::Result<()> {
        Ok(Stack::new().write(path)?)
    }
    fn boxed(path: &Path) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
        Ok(Stack::new().write(path)?)
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().join("main.tf.json");
    let error = with_anyhow(&path).unwrap_err();
    assert!(error.is::<terraform::Error>() && error.to_string().starts_with("cannot write"));
    assert_eq!(error.root_cause().downcast_ref::<io::Error>().unwrap().kind(), io::ErrorKind::NotADirectory);
    assert!(boxed(&path).unwrap_err().source().unwrap().is::<io::Error>());
}

#[test]
fn a_program_is_a_closure_or_a_function_with_any_error() {
    fn with_anyhow(stack: &Stack) -> anyhow::Result<()> {
        stack.output("n", "1".parse::<u8>()?);
        Ok(())
    }
    fn boxed(_: &Stack) -> Result<(), Box<dyn std::error::Error>> {
        Err("refused".into())
    }
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("main.tf.json");
    assert_eq!(terraform::run(&path, boxed), ExitCode::FAILURE);
    assert_eq!(terraform::run(&path, |_| Ok("x".parse::<u8>().map(drop)?)), ExitCode::FAILURE);
    assert!(!path.exists());
    assert_eq!(terraform::run(&path, |_| Ok(())), ExitCode::SUCCESS);
    let bound = |_: &Stack| Ok(());
    assert_eq!(terraform::run(&path, bound), ExitCode::SUCCESS);
    assert_eq!(terraform::run(&path, with_anyhow), ExitCode::SUCCESS);
    assert!(std::fs::read_to_string(path).unwrap().contains("output"));
}

#[test]
fn any_number_and_any_path_is_an_input() {
    let numbers = list![1_u8, -2_i16, 3_usize, u64::MAX, 0.1_f32, 2.5, &7_i128, u128::MAX];
    let huge = format!("${{{}}}", u128::MAX);
    assert_eq!(block(|_| named().anything(numbers))["anything"], json!([1, -2, 3, u64::MAX, 0.1, 2.5, 7, huge]));

    let (folder, port) = (PathBuf::from("site"), Some(80_u16));
    let written = block(|_| named().tags(list![&folder, Path::new("a"), folder.join("b")]).anything(port));
    assert_eq!(written, json!({ "tags": ["site", "a", "site/b"], "anything": 80 }));
}

#[test]
fn a_list_has_the_type_that_its_items_share() {
    fn generic(tag: impl IntoInput<String>, other: impl IntoInput<String>) -> ThingArgs {
        named().tags(list![tag, "a"]).labels(map! { "a" => "a", "b" => other })
    }
    block(|other| {
        let _: Ref<Vec<String>> = list!["a", other.id(), other.policy().note()];
        let _: Ref<Vec<Vec<String>>> = list![["a"], other.tags(), list![]];
        let _: Ref<Map<Value>> = map! { "a" => "a", "b" => terraform::raw("b") };
        let _: Ref<Value> = map! { "a" => "a", "b" => 1 }.get("b");
        let _: Ref<f64> = list![RuleArgs::new().port(1), other.rule().at(0)].at(0).port();
        let _: Ref<Vec<String>> = conditional(true, ["a"], list![]);
        generic("t", other.id())
    });
}

#[test]
fn blocks_are_values_in_tests() -> terraform::Result<()> {
    let stack = Stack::new();
    let zone = stack.variable("zone", Variable::<String>::new().default("b"));
    let first = Thing::new(&stack, "first", named().name(zone).tags([zone]));
    Thing::new(&stack, "second", named());
    assert_eq!(stack.block(&first)?["name"], "${var.zone}");
    assert_eq!(stack.block("var.zone")?["default"], "b");
    assert_eq!(Vec::from_iter(stack.blocks_of::<Thing>()?.into_keys()), ["first", "second"]);
    assert_eq!(stack.blocks()?.len(), 3);
    assert_eq!(
        stack.block("var.zon").unwrap_err().to_string(),
        "the stack has no block var.zon; the nearest is var.zone"
    );
    Ok(())
}
