//! Providers that stray from their schemas, and property paths in Rust's spelling.

use serde_json::json;

use crate::project::{Project, assert_contains};

/// A program on `shop` whose closure has this body. `setting` reads a configuration value.
fn shop(name: &str, body: &str) -> Option<Project> {
    let main = format!(
        "#![allow(unused)]
        use pulumi::{{InvokeOptions, ResourceOptions}};
        use pulumi_shop::*;

        fn main() -> std::process::ExitCode {{
            pulumi::run(|ctx| {{
                let setting = |key| ctx.config().get::<String>(key);
                {body}
                Ok(())
            }})
        }}"
    );
    Project::shop(name, &main)
}

/// The steps other than `same` that a preview shows, as in `update shelf`.
fn previewed(project: &Project, arguments: &str) -> Vec<String> {
    let preview = project.json(format!("preview --json {arguments}").trim_end());
    let steps = preview["steps"].as_array().into_iter().flatten().filter(|step| step["op"] != "same");
    let name = |urn: &str| urn.rsplit("::").next().unwrap().to_owned();
    steps.map(|step| format!("{} {}", step["op"].as_str().unwrap(), name(step["urn"].as_str().unwrap()))).collect()
}

#[test]
#[ignore = "deploys with the real CLI"]
fn a_required_field_that_is_omitted_fails_only_its_getter() {
    let body = r#"
        let args = || GetAisleArgs::new().name("a");
        ctx.export("closure", get_aisle(ctx, args()).map(|aisle| aisle.aisle_id));
        ctx.export("blocking", get_aisle_blocking(ctx, args(), InvokeOptions::new())?);
        if setting("read")?.is_some() {
            get_aisle(ctx, args()).map(|aisle| aisle).linked_aisle().map(|linked| linked.len());
            get_aisle(ctx, args()).linked_aisle().map(|linked| linked.len());
        }"#;
    let Some(project) = shop("omitted-field", body) else { return };
    project.up();
    assert_eq!(project.outputs(), json!({ "closure": "aisle-a", "blocking": { "aisleId": "aisle-a" } }));
    assert_contains(
        &project.pulumi_fails("preview --config read=yes"),
        "linkedAisle: expected a string, found no value",
    );
}

#[test]
#[ignore = "deploys with the real CLI"]
fn the_result_of_a_real_function_with_omitted_fields_is_read() {
    let main = r#"
        use pulumi_local::{GetCommandArgs, get_command, get_command_blocking, pulumi};

        fn main() -> std::process::ExitCode {
            pulumi::run(|ctx| {
                let args = || GetCommandArgs::new().command("/bin/echo").arguments(["hello"]);
                ctx.export("closure", get_command(ctx, args()).map(|result| result.stdout));
                ctx.export("blocking", get_command_blocking(ctx, args(), pulumi::InvokeOptions::new())?.exit_code);
                Ok(())
            })
        }"#;
    let Some(project) = Project::rust("omitted-command", main) else { return };
    project.up();
    assert_eq!(project.outputs(), json!({ "closure": "hello\n", "blocking": 0 }));
}

#[test]
#[ignore = "deploys with the real CLI"]
fn a_preview_shows_only_what_the_update_does() {
    let body = r#"
        let colour = setting("colour")?;
        let shelf = Shelf::new(ctx, "shelf", ShelfArgs::new().with_meta(|meta| meta.name("top").colour(colour)));
        Item::new(ctx, "known-member", ItemArgs::new().shelf(shelf.meta().name()));
        Item::new(ctx, "fallback", ItemArgs::new().shelf(shelf.note().unwrap_or("no note")));
        Item::new(ctx, "closure", ItemArgs::new().shelf(shelf.note().map(|note| note.unwrap_or_default())));
        Item::new(ctx, "left-out", ItemArgs::new().shelf(shelf.note()));
        if setting("need")?.is_some() {
            ctx.export("getter", shelf.note().unwrap());
            ctx.export("panic", shelf.note().map(|note| note.unwrap()));
        }"#;
    let Some(project) = shop("true-preview", body) else { return };
    project.pulumi("up --yes");
    project.operations();
    project.pulumi("preview --expect-no-changes");

    assert_eq!(previewed(&project, "--config colour=red"), ["update shelf"]);
    project.up();
    assert_eq!(project.operations(), ["update shelf"]);

    assert_contains(&project.pulumi("preview --config need=yes"), "may only be incomplete in this preview");
    assert_contains(&project.pulumi_fails("up --yes --skip-preview"), "\"shelf\".note is absent");
}

#[test]
#[ignore = "deploys with the real CLI"]
fn options_take_paths_in_rusts_spelling() {
    let body = r#"
        let path = setting("path")?.unwrap_or("door_code".to_owned());
        let options = ResourceOptions::new().additional_secret_outputs([&path]).ignore_changes([&path]);
        let item = Item::new_with(ctx, "item", ItemArgs::new().door_code(setting("code")?), options);
        ctx.export("code", item.door_code());"#;
    let Some(project) = shop("rust-paths", body) else { return };
    project.pulumi("up --yes --skip-preview --config code=first");
    assert_eq!(project.json("stack output --json"), json!({ "code": "[secret]" }));
    project.pulumi("up --yes --skip-preview --config code=second");
    let printed = project.pulumi_fails("up --yes --skip-preview --config path=dor_code");
    assert_contains(&printed, "the nearest is `door_code`");
    assert_eq!(project.operations(), ["create item"]);
}
