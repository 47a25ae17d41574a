//! `cratewright workflows`: what it writes is linted, and its scripts are run.

#![cfg(unix)]

mod runner;

use std::fs;

use serde_json::{Value, json};
use testkit::{fail, succeed, tree};

use self::runner::{GitHub, Job};
use super::registry::Reply;
use super::{CLAY, User, assert_has, kiln_2};
use crate::{kiln, patched};

const ACTION: &str = ".github/actions/cratewright/action.yml";
const BRANCH: &str = "cratewright/upgrade-clay";

/// A repository on GitHub that has `clay` 1.0.0, and the workflows. No pull request is open.
fn adopted(user: &User) -> GitHub<'_> {
    let github = GitHub::new(user);
    user.run("add clay");
    user.run("workflows --xtask");
    github.push("main");
    github.answer("pulls", json!({}));
    github.answer("pulls/7", json!({}));
    set_open(&github, "clay", json!([]));
    github
}

fn set_open(github: &GitHub<'_>, package: &str, pulls: Value) {
    github.answer(&format!("pulls?state=open&head=acme%3Acratewright%2Fupgrade-{package}"), pulls);
}

fn propose(github: &GitHub<'_>, package: &str) -> Job {
    github.run("schema-upgrade.yml", "propose", "main", &[("matrix.package", package)])
}

/// What a successful run for `clay` asked the API to change.
#[track_caller]
fn proposed(github: &GitHub<'_>) -> Vec<(String, Value)> {
    let job = propose(github, "clay");
    assert!(job.passed, "{}", job.log);
    github.changes()
}

fn requests(changes: &[(String, Value)]) -> Vec<&str> {
    changes.iter().map(|(request, _)| request.as_str()).collect()
}

#[test]
fn this_repository_has_what_the_command_writes() {
    let user = User::new("own-workflows");
    user.write("schema/cratewright.toml", fs::read(testkit::root().join("schema/cratewright.toml")).unwrap());
    user.write("examples/main.rs", "");
    succeed(user.cratewright("workflows --used-by examples").args(["--install", "--path ."]));
    assert!(tree(&user.path(".github")) == tree(&testkit::root().join(".github")), "run the same command here");
}

#[test]
fn actionlint_finds_nothing_and_odd_folders_stay_words() {
    let Some(tools) = testkit::tools() else { return };
    let user = User::new("actionlint");
    user.write("our: infra/cratewright.toml", "used-by = \"it's $(src)\"\npackages.a.source = 'a.json'");
    user.write("our: infra/it's $(src)/main.rs", "");
    let sandbox = tools.sandbox(&user.dir.join("sandbox"));
    for arguments in ["workflows --xtask", "workflows --install=--version=0.1.0"] {
        succeed(user.cratewright(arguments).current_dir(user.path("our: infra")));
        // That rule is about a `$` in single quotes, which is what the odd folder needs.
        succeed(sandbox.command("actionlint").args(["-ignore", "SC2016"]).current_dir(user.path("")));
    }
    let workflow: Value = serde_saphyr::from_str(&user.read(".github/workflows/schema.yml")).unwrap();
    assert_eq!(workflow["defaults"]["run"]["working-directory"], "our: infra");
    let words = shlex::split(workflow["jobs"]["schema"]["steps"][2]["run"].as_str().unwrap()).unwrap();
    assert_has(&words.join(","), &["--manifest,cratewright.toml,--used-by,it's $(src),--deny,breaking"]);
    succeed(sandbox.command("actionlint").current_dir(testkit::root()));
    succeed(sandbox.command("shellcheck").arg(testkit::root().join(".ci/run")));
}

#[test]
fn the_command_is_installed_from_where_it_came() {
    let user = User::new("install-line");
    user.run("add clay");
    let command = user.dir.join("cargo/bin/cratewright");
    fs::create_dir_all(command.parent().unwrap()).unwrap();
    fs::hard_link(env!("CARGO_BIN_EXE_cratewright"), &command).unwrap();
    let installed = |source: &str| {
        user.write("../cargo/.crates.toml", format!("[v1]\n\"cratewright 0.1.0 ({source})\" = [\"cratewright\"]"));
        user.command(command.to_str().unwrap(), "workflows")
    };
    let clone = format!("path+{}", user.release("clone", "v0", &[("Cargo.toml", "")]));
    user.git("-C ../clone remote add origin git@example.com:acme/cratewright.git");
    for unreachable in [&clone, "git+file:///cratewright#4e95539"] {
        assert_has(&fail(&mut installed(unreachable)), &["--install", "--xtask"]);
        assert!(!user.path(".github").exists());
    }
    user.git("-C ../clone update-ref refs/remotes/origin/main HEAD");
    let pushed =
        format!("--git https://example.com/acme/cratewright.git --rev {}", user.git("-C ../clone rev-parse HEAD"));
    user.write("tools/generator/Cargo.toml", "");
    for (source, expected) in [
        (clone.as_str(), pushed.trim()),
        ("git+https://me:secret@example.com/c?branch=next#4e95539", "--git https://example.com/c --rev 4e95539"),
        ("registry+https://github.com/rust-lang/crates.io-index", "--version 0.1.0"),
        (&format!("path+file://{}", user.path("tools/generator").display()), "--path ./tools/generator"),
    ] {
        succeed(&mut installed(source));
        assert_has(&user.read(ACTION), &[&format!("--root \"$root\" {expected} cratewright\n")]);
    }
}

#[test]
fn a_file_of_the_users_own_is_kept_and_mistakes_write_nothing() {
    let user = User::new("own-workflow");
    assert_has(&user.refused(2, "workflows --xtask"), &["no cratewright.toml"]);
    user.run("add clay");
    assert_has(&user.refused(2, "workflows --xtask --used-by .."), &["outside the repository"]);
    assert_has(&user.refused(2, "workflows --xtask --used-by absent"), &["absent"]);
    assert_has(&user.refused(2, "workflows --install=${{secrets.A}}"), &["cannot be written"]);
    user.write(".github/workflows/schema.yml", "name: Ours");
    let printed = testkit::printed(&user.cratewright("workflows --xtask").output().unwrap());
    assert_has(&printed, &["schema.yml: this is yours", "Wrote .github/workflows/schema-upgrade.yml"]);
    assert_eq!(user.read(".github/workflows/schema.yml"), "name: Ours");
}

#[test]
fn each_package_gets_a_pull_request_of_its_own_whatever_becomes_of_the_others() {
    let Some(_) = testkit::tools() else { return };
    let user = User::new("each-package");
    let github = adopted(&user);
    for name in ["ash", "sand"] {
        let schema = |version| json!({ "name": name, "version": version });
        user.registry.publish(&format!("pulumi/pulumi/{name}"), "1.0.0", &schema("1.0.0"));
        user.run(&format!("add {name}"));
        user.registry.publish(&format!("pulumi/pulumi/{name}"), "2.0.0", &schema("2.0.0"));
        set_open(&github, name, json!([]));
    }
    user.write("fixed.json", r#"{ "name": "fixed" }"#);
    user.run("add fixed.json");
    github.push("main");
    assert!(proposed(&github).is_empty(), "there is no new release of clay yet");
    user.registry.publish(CLAY, "1.1.0", &kiln_2());
    user.registry.api.set("/api/registry/packages/pulumi/pulumi/ash/versions/latest", Reply::Status(410, "".into()));

    let listed = github.run("schema-upgrade.yml", "list", "main", &[]);
    assert_eq!(listed.outputs, "packages=[\"ash\",\"clay\",\"sand\"]\n", "{}", listed.log);
    assert_has(&user.read(".github/workflows/schema-upgrade.yml"), &["fail-fast: false"]);
    assert_eq!(["ash", "clay", "sand"].map(|package| propose(&github, package).passed), [false, true, true]);
    let changes = github.changes();
    assert_eq!(requests(&changes), ["POST pulls", "POST pulls"]);
    let pull = &changes[0].1;
    assert_eq!([&pull["title"], &pull["head"], &pull["base"]], ["Upgrade clay", BRANCH, "main"]);
    assert_has(pull["body"].as_str().unwrap(), &["1.0.0", "1.1.0", "height"]);
    let changed = github.git(&format!("diff --name-only main {BRANCH}"));
    assert!(changed.lines().all(|file| file.starts_with("cratewright.") || file.starts_with("generated/pulumi-clay/")));

    let checked = github.run("schema.yml", "schema", BRANCH, &[]);
    assert!(checked.passed, "{}", checked.log);
    assert_eq!(checked.report, pull["body"]);
}

#[test]
fn a_pull_request_is_refreshed_past_new_workflows_and_never_over_someones_commits() {
    let Some(_) = testkit::tools() else { return };
    let user = User::new("refresh");
    let github = adopted(&user);
    let publish =
        |version: &str| user.registry.publish(CLAY, version, &patched(&kiln(), json!({ "version": version })));
    let has = |version: &str| assert_has(&github.git(&format!("show {BRANCH}:cratewright.toml")), &[version]);

    // The repository does not let Actions open pull requests yet. The next run finds its branch, and opens one.
    publish("1.1.0");
    github.api.set_once("/repos/acme/infra/pulls", Reply::Status(403, "not permitted to create".into()));
    let refused = propose(&github, "clay");
    assert!(!refused.passed && refused.log.contains("not permitted to create"), "{}", refused.log);
    let first = github.git(&format!("rev-parse {BRANCH}"));
    assert_eq!(requests(&proposed(&github)), ["POST pulls", "POST pulls"]);
    assert_eq!(github.git(&format!("rev-parse {BRANCH}")), first, "pushing the same files would dismiss approvals");

    set_open(&github, "clay", json!([{ "number": 7 }]));
    publish("1.2.0");
    assert_eq!(requests(&proposed(&github)), ["PATCH pulls/7"]);
    has("1.2.0");

    user.write(".github/workflows/deploy.yml", "on: push");
    github.push("main");
    publish("1.3.0");
    let changes = proposed(&github);
    assert_eq!(requests(&changes), ["PATCH pulls/7", "POST pulls"]);
    assert_eq!(changes[0].1, json!({ "state": "closed" }));
    assert_has(changes[1].1["body"].as_str().unwrap(), &["1.3.0", "Replaces #7"]);
    assert_eq!(github.git(&format!("rev-parse {BRANCH}^")), github.git("rev-parse main"));
    has("1.3.0");

    // An amended commit keeps the bot as its author.
    user.git(&format!("pull --quiet origin {BRANCH}"));
    user.git("commit --quiet --amend --message=mine");
    user.git(&format!("push --quiet --force origin HEAD:{BRANCH}"));
    publish("1.4.0");
    assert!(proposed(&github).is_empty());
    has("1.3.0");
}

#[test]
#[ignore = "compiles a program"]
fn a_pull_request_has_the_fixes_and_passes_the_gate_with_an_accepted_line() {
    let Some(_) = testkit::tools() else { return };
    let user = User::new("fixes");
    let github = GitHub::new(&user);
    let text = json!({ "type": "string", "optional": true });
    // The next release allows any number of straps, and no longer supplies a lid.
    let release = |version: &str, is_first: bool| {
        let strap = json!({ "attributes": { "colour": text } });
        let strap = json!({ "nesting_mode": "list", "max_items": u8::from(is_first), "block": strap });
        let lid = patched(&text, json!({ "computed": is_first }));
        let block = json!({ "attributes": { "lid": lid }, "block_types": { "strap": strap } });
        let resources = json!({ "hold_crate": { "block": block } });
        let provider = json!({ "provider": { "block": {} }, "resource_schemas": resources });
        user.write(
            &format!("infra/hold-{version}.json"),
            json!({ "provider_schemas": { "acme/hold": provider } }).to_string(),
        );
    };
    release("1.0.0", true);
    let program = r#"use terraform_hold::{Crate, CrateArgs, terraform};

fn main() -> std::process::ExitCode {
    terraform::run("main.tf.json", |stack| {
        Crate::new(stack, "one", CrateArgs::new().with_strap(|strap| strap.colour("red"))); // Ours.
        Ok(())
    })
}
"#;
    user.write("infra/src/main.rs", program);
    user.write("infra/cratewright.toml", format!("runtime = {{ path = {:?} }}\n", testkit::runtime()));
    user.write("infra/Cargo.lock", fs::read(testkit::root().join("Cargo.lock")).unwrap());
    let run = |arguments: &str| succeed(user.cratewright(arguments).current_dir(user.path("infra")));
    let dependency = run("add hold-{version}.json --used-by src");
    let package =
        "[package]\nname = 'held'\nedition = '2024'\n[workspace]\n[profile.dev]\ndebug = false\nincremental = false";
    user.write("infra/Cargo.toml", format!("{package}\n[dependencies]\n{dependency}"));
    run("workflows --xtask");
    release("1.1.0", false);
    github.push("main");
    github.answer("pulls", json!({}));
    set_open(&github, "terraform-hold", json!([]));

    let job = propose(&github, "terraform-hold");
    assert!(job.passed, "{}", job.log);
    assert_has(github.changes()[0].1["body"].as_str().unwrap(), &["with_strap", "add_strap", "lid"]);
    let branch = "cratewright/upgrade-terraform-hold";
    user.git(&format!("pull --quiet origin {branch}"));
    assert_eq!(user.read("infra/src/main.rs"), program.replace("with_strap", "add_strap"));
    assert_has(&user.read("infra/Cargo.lock"), &["name = \"terraform-hold\"\nversion = \"1.1.0\""]);

    let refused = github.run("schema.yml", "schema", branch, &[]);
    let line = refused.report.split('`').find(|code| code.starts_with("accept."));
    assert!(!refused.passed && line.is_some(), "{}{}", refused.log, refused.report);
    let change = line.unwrap().split(" = ").next().unwrap();
    user.write("infra/cratewright.toml", format!("{}{change} = 'It has none.'\n", user.read("infra/cratewright.toml")));
    // GitHub checks a pull request out as one commit on top of its base.
    user.git("reset --quiet HEAD^");
    github.push(branch);
    let accepted = github.run("schema.yml", "schema", branch, &[]);
    assert!(accepted.passed, "{}{}", accepted.log, accepted.report);
}

#[test]
fn an_engine_is_installed_only_for_a_manifest_that_needs_it() {
    let Some(_) = testkit::tools() else { return };
    let user = User::new("needs");
    let github = adopted(&user);
    let manifest = user.read("cratewright.toml");
    let needs = |job: &str, workflow: &str, more: &str| {
        user.write("cratewright.toml", format!("{manifest}{more}"));
        github.push("main");
        let outputs = github.run(workflow, job, "main", &[]).outputs;
        String::from_iter(outputs.lines().filter_map(|line| line.strip_suffix("=yes")))
    };
    let listing = |more| needs("list", "schema-upgrade.yml", more);
    assert_eq!(listing("[packages.a]\nsource = 'terraform:a/a'\nversion = '1.0.0'"), "terraform");
    assert_eq!(listing("[packages.a]\nsource = 'a.json'"), "");
    assert_eq!(listing("[packages]\na = { source=\"module:./a\" }\nb.source = 'plugin:b'"), "moduleplugin");
    // The report on taking a package out needs the schema that it had.
    assert_eq!(needs("schema", "schema.yml", ""), "moduleplugin");
}

#[test]
fn one_comment_is_posted_when_there_is_news_and_kept_up_to_date() {
    let Some(_) = testkit::tools() else { return };
    let user = User::new("comment");
    let github = adopted(&user);
    let comment =
        |id: u32, login: &str| json!({ "id": id, "user": { "login": login }, "body": "<!-- cratewright: none -->" });
    github.answer("pulls?state=open&head=fork%3Aa%24b", json!([{ "number": 7, "head": { "sha": "abc" } }]));
    github.answer("issues/7/comments?per_page=100&page=1", vec![comment(1, "mimic"); 100].into());
    ["issues/7/comments", "issues/comments/42"].into_iter().for_each(|path| github.answer(path, json!({})));
    let (changes, none) = (Some("<!-- cratewright: changes -->\n`$(a)` \"b\""), Some("<!-- cratewright: none -->"));
    for (sha, has_comment, report, expected) in [
        ("abc", false, changes, Some(("POST issues/7/comments", "`$(a)` \"b\""))),
        ("abc", true, changes, Some(("PATCH issues/comments/42", "`$(a)` \"b\""))),
        ("abc", true, none, Some(("PATCH issues/comments/42", "cratewright: none"))),
        ("abc", true, Some(""), Some(("PATCH issues/comments/42", "could not be made"))),
        ("abc", true, None, Some(("PATCH issues/comments/42", "could not be made"))),
        ("abc", false, none, None),
        ("older", true, changes, None),
    ] {
        let ours = Vec::from_iter(has_comment.then(|| comment(42, "github-actions[bot]")));
        github.answer("issues/7/comments?per_page=100&page=2", ours.into());
        let mut context = vec![
            ("github.event.workflow_run.head_repository.owner.login", "fork"),
            ("github.event.workflow_run.head_branch", "a$b"),
            ("github.event.workflow_run.head_sha", sha),
        ];
        context.extend(report.map(|report| ("artifact", report)));
        let job = github.run("schema-comment.yml", "comment", "main", &context);
        assert!(job.passed, "{}", job.log);
        let asked = github.changes();
        assert_eq!(requests(&asked), Vec::from_iter(expected.map(|(request, _)| request)));
        expected.inspect(|(_, text)| assert_has(asked[0].1["body"].as_str().unwrap(), &[text]));
    }
}
