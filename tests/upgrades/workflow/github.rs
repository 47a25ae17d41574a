//! The GitHub workflows: linted, and their scripts run against a stand-in for `gh`.

#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;
use std::{env, fs};

use serde_json::Value;

use super::{User, assert_has};

/// Logs its arguments, and answers as the variables say.
const GH: &str = r#"#!/bin/sh
echo "$*" >> "$HOME/gh.log"
case "$*" in
  *pulls* | "pr list"*) printf %s "$PULL" ;;
  *--paginate*) printf %s "$COMMENT" ;;
  "run download"*) [ -n "$REPORT" ] && echo "$REPORT" > report.md ;;
esac
"#;

/// Runs the last step of a workflow's one job, and returns what it asked of `gh`.
fn last_step(user: &User, workflow: &str, variables: &[(&str, &str)]) -> String {
    let text = fs::read_to_string(testkit::root().join(".github/workflows").join(workflow)).unwrap();
    let workflow: Value = serde_saphyr::from_str(&text).unwrap();
    let job = workflow["jobs"].as_object().unwrap().values().next().unwrap();
    let step = job["steps"].as_array().unwrap().last().unwrap();
    let (gh, log) = (user.dir.join("gh"), user.dir.join("gh.log"));
    fs::write(&gh, GH).unwrap();
    fs::set_permissions(&gh, fs::Permissions::from_mode(0o755)).unwrap();
    fs::write(&log, "").unwrap();

    let mut bash = user.command("bash", "-eo pipefail -c");
    bash.arg(step["run"].as_str().unwrap())
        .env("PATH", format!("{}:{}", user.dir.display(), env::var("PATH").unwrap()));
    bash.envs(step["env"].as_object().unwrap().iter().map(|(name, value)| (name, value.as_str().unwrap())));
    testkit::succeed(bash.env("GH_REPO", "acme/infra").envs(variables.iter().copied()));
    fs::read_to_string(log).unwrap()
}

#[test]
fn actionlint_finds_nothing() {
    let Some(tools) = testkit::tools() else { return };
    let sandbox = tools.sandbox(&crate::scratch("actionlint"));
    let workflows = fs::read_dir(testkit::root().join(".github/workflows")).unwrap().map(|entry| entry.unwrap().path());
    testkit::succeed(sandbox.command("actionlint").args(workflows));
}

#[test]
fn one_comment_is_posted_when_there_is_news_and_kept_up_to_date() {
    let user = User::new("comment");
    let (changes, none) = ("<!-- cratewright: changes -->", "<!-- cratewright: none -->");
    for (pull, comment, report, expected) in [
        ("7", "", changes, "api --silent repos/acme/infra/issues/7/comments -F body=@report.md"),
        (
            "7",
            "42\n43\n",
            changes,
            "api --silent --method PATCH repos/acme/infra/issues/comments/42 -F body=@report.md",
        ),
        ("7", "42", none, "api --silent --method PATCH repos/acme/infra/issues/comments/42 -F body=@report.md"),
        ("7", "42", "", "api --silent --method PATCH repos/acme/infra/issues/comments/42 -F body=@report.md"),
        ("7", "", none, ""),
        ("", "", changes, ""),
    ] {
        let asked = last_step(&user, "schema-comment.yml", &[("PULL", pull), ("COMMENT", comment), ("REPORT", report)]);
        assert_eq!(String::from_iter(asked.lines().filter(|line| line.contains("body="))), expected);
    }
}

#[test]
fn an_upgrade_is_proposed_once_and_never_over_someones_commits() {
    let user = User::new("upgrade");
    user.write("pin", "1");
    user.commit();
    user.git("init --quiet --bare ../origin");
    user.git("remote add origin ../origin");
    let propose = |pin: &str, pull| {
        user.write("pin", pin);
        last_step(&user, "schema-upgrade.yml", &[("PULL", pull)])
    };
    let proposed = || user.git("--git-dir=../origin show cratewright/upgrade:pin");
    assert_eq!(propose("1", ""), "");
    assert_has(&propose("2", ""), &["pr create --head cratewright/upgrade"]);
    assert_has(&propose("3", "7"), &["pr edit 7"]);
    assert_eq!(proposed(), "3");

    user.write("pin", "by hand");
    user.commit();
    user.git("push --quiet origin HEAD:cratewright/upgrade");
    assert!(!propose("4", "7").contains("pr edit"));
    assert_eq!(proposed(), "by hand");
}
