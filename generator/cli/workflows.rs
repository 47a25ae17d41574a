//! `cratewright workflows`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use percent_encoding::percent_decode_str;

use super::print;
use super::project::{ManifestFlag, settings};
use crate::generate::relative;
use crate::workflow::{Staged, git, public};
use crate::{Error, ErrorKind, Result, read};

/// Each file by its path in `.github`. Their own syntax is full of braces, so the holes are spelled `@NAME@`.
const FILES: [(&str, &str); 4] = [
    ("actions/cratewright/action.yml", include_str!("../../templates/workflows/action.yml")),
    ("workflows/schema.yml", include_str!("../../templates/workflows/schema.yml")),
    ("workflows/schema-comment.yml", include_str!("../../templates/workflows/schema-comment.yml")),
    ("workflows/schema-upgrade.yml", include_str!("../../templates/workflows/schema-upgrade.yml")),
];

/// The first line of each file. Only one that has it is replaced.
const MARK: &str =
    "# Written by `cratewright workflows`, which replaces it. Remove this line to keep edits of your own.";

/// Writes GitHub workflows that check each pull request, and propose each package's upgrades.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cratewright workflows
  cratewright workflows --xtask --used-by infra
  cratewright workflows --install '--git https://example.com/cratewright --rev 4e95539'")]
pub struct Workflows {
    /// Runs `cargo xtask`, which needs the subcommands `codegen`, `diff`, `update` and `workflows`, and installs nothing.
    #[arg(long, conflicts_with = "install")]
    xtask: bool,
    /// Tells `cargo install` where cratewright is. By default, where this one was installed from.
    #[arg(long, value_name = "ARGUMENTS", allow_hyphen_values = true)]
    install: Option<String>,
    /// The Rust source that upgrades must not break, and are to fix. By default the manifest's `used-by`, or else the
    /// Cargo project in this folder. Repeatable.
    #[arg(long, value_name = "DIR")]
    used_by: Vec<PathBuf>,
    /// Writes nothing, and prints as JSON the packages that get a pull request. The scheduled workflow runs this.
    #[arg(long, conflicts_with_all = ["xtask", "install", "used_by"])]
    list_packages: bool,
    #[command(flatten)]
    manifest: ManifestFlag,
}

impl Workflows {
    /// Runs the subcommand.
    pub fn run(self) -> Result<ExitCode> {
        let settings = settings();
        let project = self.manifest.open(&settings)?;
        if self.list_packages {
            return print::line(serde_json::json!(project.upgradable())).map(|()| ExitCode::SUCCESS);
        }
        let root = PathBuf::from(git::ask(Path::new("."), &["rev-parse", "--show-cdup"])?).join(".");
        let own_project = Vec::from_iter(Path::new("Cargo.toml").is_file().then(|| PathBuf::from(".")));
        let used_by = [self.used_by.clone(), project.used_by(), own_project].into_iter().find(|it| !it.is_empty());
        let used_by = used_by.iter().flatten().map(|folder| within(&root, folder)).collect::<Result<Vec<_>>>()?;
        let flags: String = used_by.iter().map(|folder| format!(" --used-by {folder}")).collect();
        let if_used = |more: &str| if flags.is_empty() { String::new() } else { format!("{flags} {more}") };
        let manifest = within(&root, project.path())?;
        let folder = relative(Path::new("."), &root)?;
        let holes = [
            ("@API@", include_str!("../../templates/workflows/api.sh").to_owned()),
            ("@INSTALL@", self.installation(&root)?),
            ("@FOLDER@", serde_json::json!(literal(if folder.is_empty() { "." } else { &folder })?).to_string()),
            ("@MANIFEST_FLAG@", format!(" --manifest {manifest}")),
            ("@MANIFEST@", manifest),
            ("@GATE@", if_used("--deny breaking")),
            ("@FIX@", if_used("--fix")),
        ];

        let files = FILES.map(|(name, template)| (root.join(".github").join(name), fill(template, &holes)));
        let mut staged = Vec::new();
        for (path, text) in &files {
            if path.exists() && !read::text(path)?.starts_with(MARK) {
                let message =
                    "this is yours, since its first line is not the one that is written; delete it to get ours";
                print::warnings([&ErrorKind::Conflict.error(message).in_file(relative(path, ".".as_ref())?)]);
            } else {
                staged.push((Staged::new(path, text.as_bytes())?, relative(path, ".".as_ref())?));
            }
        }
        for (file, name) in staged {
            file.commit()?;
            print::line(format_args!("Wrote {name}"))?;
        }
        print::note(if used_by.is_empty() {
            "No Rust source was found, so upgrades are only reported. With `--used-by DIR` they are fixed and gated."
                .into()
        } else {
            format!(
                "Upgrades are fixed and gated for `{}`. Require the check `schema` to enforce that.",
                used_by.join("`, `")
            )
        });
        print::note("In the repository's settings, allow GitHub Actions to create pull requests.");
        Ok(ExitCode::SUCCESS)
    }

    /// The script that sets `root`, and puts the command into `$root/bin`.
    fn installation(&self, root: &Path) -> Result<String> {
        if self.xtask {
            return Ok(include_str!("../../templates/workflows/xtask.sh").to_owned());
        }
        let unknown = "GitHub could not install this cratewright from where it came. Say where it is, as in `--install \
                       '--git URL --rev COMMIT'`, or give `--xtask`";
        let words = match &self.install {
            Some(arguments) => shlex::split(arguments).ok_or_else(|| Error::new("`--install` has an open quote"))?,
            None => installed_from(root).ok_or_else(|| Error::new(unknown))?,
        };
        let words = words.iter().map(|word| quoted(word)).collect::<Result<Vec<_>>>()?.join(" ");
        Ok(format!(
            "root=\"$HOME/.cache/cratewright/command\"\ncargo install --locked --debug --root \"$root\" {words} cratewright"
        ))
    }
}

/// The arguments with which another machine installs the running command, from Cargo's record of installing it.
fn installed_from(repository: &Path) -> Option<Vec<String>> {
    let record = env::current_exe().ok()?.parent()?.with_file_name(".crates.toml");
    let record: toml_edit::DocumentMut = fs::read_to_string(record).ok()?.parse().ok()?;
    // A key is `cratewright VERSION (KIND+URL)`.
    let key = record.get("v1")?.as_table()?.iter().find_map(|(key, _)| key.strip_prefix("cratewright "))?;
    let (version, source) = key.strip_suffix(')')?.split_once(" (")?;
    let words = |words: &[&str]| Some(words.iter().map(ToString::to_string).collect());
    let from_git = |url: &str, commit: &str| {
        let url = match url.strip_prefix("git@").and_then(|rest| rest.split_once(':')) {
            Some((host, path)) => format!("https://{host}/{path}"),
            None => public(url).replacen("ssh://", "https://", 1),
        };
        words(&["--git", &url, "--rev", commit]).filter(|_| url.starts_with("http"))
    };
    match source.split_once('+')? {
        ("git", address) => address.rsplit_once('#').and_then(|(url, commit)| from_git(url, commit)),
        ("path", url) => {
            let clone = PathBuf::from(&*percent_decode_str(url.strip_prefix("file://")?).decode_utf8().ok()?);
            let ask = |dir: &Path, question: &str| git::ask(dir, &Vec::from_iter(question.split(' '))).ok();
            if ask(&clone, "rev-parse --show-toplevel") == ask(repository, "rev-parse --show-toplevel") {
                return words(&["--path", &format!("./{}", relative(&clone, Path::new(".")).ok()?)]);
            }
            // A commit that was never pushed is not there for GitHub to get.
            ask(&clone, "branch --remotes --list origin/* --contains HEAD").filter(|branches| !branches.is_empty())?;
            from_git(&ask(&clone, "config remote.origin.url")?, &ask(&clone, "rev-parse HEAD")?)
        }
        ("registry", "https://github.com/rust-lang/crates.io-index") => words(&["--version", version]),
        _ => words(&["--index", source.trim_start_matches("registry+"), "--version", version]),
    }
}

/// The way from the current folder to something that a checkout of the repository has too, as a word of a script.
fn within(repository: &Path, path: &Path) -> Result<String> {
    if !read::real_path(path)?.starts_with(read::real_path(repository)?) {
        return Err(Error::new("this is outside the repository, so a workflow cannot have it").in_file(path.display()));
    }
    let way = relative(path, Path::new("."))?;
    quoted(if way.is_empty() { "." } else { &way })
}

fn quoted(word: &str) -> Result<String> {
    Ok(shlex::try_quote(literal(word)?).map_err(Error::new)?.into_owned())
}

/// GitHub evaluates `${{` anywhere, and a line break would end the line of YAML.
fn literal(text: &str) -> Result<&str> {
    if text.contains("${{") || text.contains(char::is_control) {
        return Err(Error::new(format!("{text:?} cannot be written into a workflow")));
    }
    Ok(text)
}

/// The file for a template. A value of several lines is indented like its hole.
fn fill(template: &str, holes: &[(&str, String)]) -> String {
    let filled = template.lines().map(|line| {
        let new_line = format!("\n{}", &line[..line.len() - line.trim_start().len()]);
        holes.iter().fold(line.to_owned(), |line, (hole, value)| {
            line.replace(hole, &value.lines().collect::<Vec<_>>().join(&new_line))
        }) + "\n"
    });
    format!("{MARK}\n{}", filled.collect::<String>())
}
