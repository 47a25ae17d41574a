//! The command's manners: help, completions, colour and progress.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use testkit::{fail, succeed};

const SUBCOMMANDS: [&str; 11] = [
    "add",
    "update",
    "codegen",
    "search",
    "diff",
    "fix",
    "workflows",
    "convert",
    "generate",
    "reference",
    "completions",
];

fn cratewright(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cratewright"));
    command.args(arguments).env_remove("NO_COLOR").env_remove("CLICOLOR").env_remove("CLICOLOR_FORCE");
    command
}

#[test]
fn each_subcommand_has_help_with_an_example_and_is_completed() {
    let overview = succeed(&mut cratewright(&["--help"]));
    let listed = overview.split("Commands:\n").nth(1).unwrap().lines().map_while(|line| line.split_whitespace().next());
    assert_eq!(listed.filter(|name| *name != "help").collect::<Vec<_>>(), SUBCOMMANDS);
    let scripts = ["bash", "zsh", "fish", "powershell"].map(|shell| succeed(&mut cratewright(&["completions", shell])));
    for name in SUBCOMMANDS {
        let help = succeed(&mut cratewright(&[name, "--help"]));
        assert!(help.split_once("Example").unwrap().1.contains(&format!("  cratewright {name}")), "{help}");
        assert!(scripts.iter().all(|script| script.contains(name)), "{name}");
    }
}

#[test]
fn no_color_wins_over_a_terminal_that_has_colour() {
    let coloured = |no_color: &str| {
        let mut command = cratewright(&["generate", "absent.json", "--out", "out"]);
        fail(command.env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color)).contains('\x1b')
    };
    assert!(coloured("") && !coloured("1"));
}

#[test]
#[cfg(unix)]
fn long_work_is_announced_while_it_goes_on() {
    let dir = tempfile::tempdir().unwrap();
    let mut command = cratewright(&["generate", "/dev/stdin", "--version", "1.0.0", "--out", "out"]);
    command.current_dir(dir.path()).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    // The schema is held back until the command has said that it waits for it.
    assert_eq!(lines.next().unwrap().unwrap(), "Reading /dev/stdin...");
    child.stdin.take().unwrap().write_all(b"name: late").unwrap();
    assert!(child.wait().unwrap().success());
}
