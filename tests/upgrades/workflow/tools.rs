//! The sources that go through an installed `tofu`, `terraform` or `pulumi`.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::Command;

use serde_json::json;
use testkit::tools::{BRIDGE_VERSION, CONDA};
use testkit::{Sandbox, Tools, fail, succeed, tree};

use super::{User, assert_has};
use crate::{kiln, patched};

const CRATEWRIGHT: &str = env!("CARGO_BIN_EXE_cratewright");

/// A repository of its own, so that the search for a manifest does not go on to this checkout's.
struct Repository {
    tools: Tools,
    sandbox: Sandbox,
}

#[derive(Debug, Clone, Copy)]
enum Engine {
    OpenTofu,
    OldOpenTofu,
    Terraform,
}

impl Repository {
    fn new(name: &str) -> Option<Self> {
        let tools = testkit::tools()?;
        let sandbox = tools.sandbox(&crate::scratch(name));
        succeed(sandbox.command("git").arg("init"));
        Some(Self { tools, sandbox })
    }

    fn path(&self, name: &str) -> PathBuf {
        self.sandbox.work().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn cratewright(&self, arguments: &str) -> Command {
        let mut command = self.sandbox.command(CRATEWRIGHT);
        command.args(arguments.split(' '));
        command
    }

    /// The command on a machine that has only that engine, and has fetched nothing yet.
    fn on_new_machine(&self, engine: Engine, arguments: &str) -> Command {
        let machine = tempfile::tempdir_in(self.path("..")).unwrap().keep();
        let program = match engine {
            Engine::OpenTofu => CONDA.dir().join("bin/tofu"),
            Engine::OldOpenTofu => self.tools.other_engine("tofu"),
            Engine::Terraform => self.tools.other_engine("terraform"),
        };
        symlink(&program, machine.join(program.file_name().unwrap())).unwrap();
        let mut command = self.sandbox.command("env");
        command.arg(format!("PATH={}", machine.display())).arg(CRATEWRIGHT).args(arguments.split(' '));
        command.env("CRATEWRIGHT_CACHE", machine.join("cache"));
        command
    }

    /// Starts from the files that the first release wrote with that engine.
    fn copy_format_1(&self, engine: &str) {
        for (name, contents) in tree(&testkit::root().join("tests/upgrades/workflow/format_1").join(engine)) {
            fs::write(self.path(&name), contents).unwrap();
        }
    }
}

#[test]
fn a_terraform_provider_comes_through_the_installed_tofu() {
    let Some(repository) = Repository::new("tofu") else { return };
    for spec in ["terraform:hashicorp/random@3.9.0", "terraform:hashicorp/time"] {
        assert_has(&succeed(&mut repository.cratewright(&format!("add {spec}"))), &["{ path = \"generated/terraform-"]);
    }
    assert_has(
        &repository.read("cratewright.toml"),
        &["[packages.terraform-time]\nsource = \"terraform:hashicorp/time\"\nversion = \"0.14.0\""],
    );
    assert_has(&repository.read("generated/terraform-random/src/lib.rs"), &["source: \"hashicorp/random\""]);
    let updated = repository.cratewright("update random").output().unwrap();
    assert_has(&testkit::printed(&updated), &["No changes.", "0 files changed"]);
    assert_has(
        &fail(&mut repository.cratewright("update random@99.0.0")),
        &["terraform:hashicorp/random@99.0.0", "`tofu init"],
    );
}

/// Git's own setting for mirrors takes the place of GitHub.
#[test]
fn a_providers_pages_come_from_its_conventional_repository() {
    let Some(repository) = Repository::new("conventional-pages") else { return };
    let publisher = User::new("conventional-publisher");
    let page = super::pages::page("time_sleep", "triggers", "From the pages.");
    publisher.release("hashicorp/terraform-provider-time", "v0.14.0", &[("docs/resources/sleep.md", &page)]);
    let mirror = format!("url.file://{}/.insteadOf", publisher.dir.display());
    succeed(repository.sandbox.command("git").args(["config", "--global", &mirror, "https://github.com/"]));
    let add =
        |arguments: &str| testkit::printed(&repository.cratewright(&format!("add {arguments}")).output().unwrap());

    assert!(!add("terraform:hashicorp/local --no-pages").contains("warning"));
    let missing = "warning: pages:https://github.com/hashicorp/terraform-provider-random@3.9.0";
    assert_has(&add("terraform:hashicorp/random"), &[missing, "Added terraform-random"]);
    assert!(!repository.read("cratewright.toml").contains("pages"));
    assert!(!add("terraform:hashicorp/time").contains("warning"));
    assert_has(
        &repository.read("cratewright.toml"),
        &["pages = \"https://github.com/hashicorp/terraform-provider-time\""],
    );
    assert_has(&repository.read("generated/terraform-time/src/items/sleep.rs"), &["Holds things."]);
}

/// `random` has an ephemeral resource, which the old OpenTofu does not print, and deprecation messages, which only
/// Terraform does.
#[test]
fn a_pin_made_with_one_engine_gives_the_same_crate_with_the_others() {
    let engines = [Engine::OpenTofu, Engine::Terraform, Engine::OldOpenTofu];
    let mut made = Vec::new();
    for (index, maker) in engines.into_iter().enumerate() {
        let Some(repository) = Repository::new("engines") else { return };
        succeed(&mut repository.on_new_machine(maker, "add terraform:hashicorp/random@3.9.0"));
        for checker in [engines[(index + 1) % 3], engines[(index + 2) % 3]] {
            succeed(&mut repository.on_new_machine(checker, "codegen --check"));
        }
        made.push((repository.read("cratewright.lock"), tree(&repository.path("generated/terraform-random"))));
    }
    assert!(made[0] == made[1], "relocking with Terraform would rewrite the crate");
    let has_ephemeral = made.iter().map(|(_, files)| files.keys().any(|file| file.contains("ephemeral")));
    assert_eq!(Vec::from_iter(has_ephemeral), [true, true, false]);
}

#[test]
fn a_supplement_that_was_tampered_with_is_refused() {
    let Some(repository) = Repository::new("supplement") else { return };
    succeed(&mut repository.cratewright("add terraform:hashicorp/random@3.9.0"));
    let lock = repository.read("cratewright.lock").replace("\"required\"", "\"optional\"");
    fs::write(repository.path("cratewright.lock"), lock).unwrap();
    assert_has(&fail(&mut repository.on_new_machine(Engine::OldOpenTofu, "codegen")), &["checksum"]);
}

#[test]
fn the_first_releases_files_pass_unchanged_and_update_makes_them_portable() {
    let Some(repository) = Repository::new("format-1") else { return };
    repository.copy_format_1("opentofu");
    let stored = || ["cratewright.toml", "cratewright.lock"].map(|name| repository.read(name));
    let before = stored();
    succeed(&mut repository.on_new_machine(Engine::OpenTofu, "codegen"));
    succeed(&mut repository.on_new_machine(Engine::Terraform, "codegen --check"));
    assert_eq!(stored(), before);

    // That lock file does not hold what the old OpenTofu leaves out.
    let refusal = fail(&mut repository.on_new_machine(Engine::OldOpenTofu, "codegen --check"));
    assert_has(&refusal, &["terraform:hashicorp/random@3.9.0", "run `cratewright update NAME@3.9.0`"]);
    let crates = tree(&repository.path("generated"));
    assert_eq!(succeed(&mut repository.on_new_machine(Engine::OpenTofu, "update random@3.9.0")), "No changes.\n");
    succeed(&mut repository.on_new_machine(Engine::OldOpenTofu, "codegen --check"));
    assert!(tree(&repository.path("generated")) == crates);
}

#[test]
fn the_first_releases_lock_file_from_terraform_passes_there() {
    let Some(repository) = Repository::new("format-1-terraform") else { return };
    repository.copy_format_1("terraform");
    let lock = repository.read("cratewright.lock");
    succeed(&mut repository.on_new_machine(Engine::Terraform, "codegen"));
    assert_eq!(repository.read("cratewright.lock"), lock);
    succeed(&mut repository.on_new_machine(Engine::Terraform, "update random@3.9.0"));
    succeed(&mut repository.on_new_machine(Engine::OpenTofu, "codegen --check"));
}

/// The installed CLI runs a plugin of ours: a copy of the bridge, which has a schema of its own.
#[test]
fn a_plugins_schema_comes_through_the_installed_pulumi() {
    let Some(repository) = Repository::new("plugin") else { return };
    let added = succeed(&mut repository.cratewright(&format!("add plugin:terraform-provider@{BRIDGE_VERSION}")));
    assert_has(&added, &["pulumi-terraform-provider = "]);
    assert_has(
        &fail(&mut repository.cratewright("add plugin:absent@1.0.0")),
        &["`pulumi package get-schema absent@1.0.0` failed"],
    );
}

/// `tests/install` deploys such a crate.
#[test]
fn a_terraform_provider_comes_through_pulumis_bridge() {
    let Some(repository) = Repository::new("bridge") else { return };
    let bridge = format!("terraform-provider@{BRIDGE_VERSION}");
    fs::create_dir(repository.path("my tools")).unwrap();
    symlink(repository.tools.provider("time"), repository.path("my tools/terraform-provider-time")).unwrap();
    let added = succeed(repository.cratewright(&format!("add {bridge}")).arg("./my tools/terraform-provider-time"));
    assert_eq!(added, "pulumi-time = { path = \"generated/pulumi-time\" }\n");

    // The bridge downloads no release that its cache has.
    let cached = |arguments: &str| {
        let mut command = repository.cratewright(arguments);
        succeed(command.env("PULUMI_DYNAMIC_TF_PLUGIN_CACHE_DIR", CONDA.dir().join("mirror")))
    };
    cached("add terraform-provider hashicorp/random 3.9.0");
    let pin =
        format!("[packages.random]\nsource = \"plugin:{bridge} hashicorp/random {{version}}\"\nversion = \"3.9.0\"");
    assert_has(&repository.read("cratewright.toml"), &[&pin]);
    assert_has(
        &repository.read("generated/pulumi-random/Cargo.toml"),
        &["version = \"3.9.0\"", "base-name = \"terraform-provider\""],
    );
    fs::remove_dir_all(repository.path("../home/.cache/cratewright")).unwrap();
    assert_has(&cached("codegen --check"), &["Up to date: 2 crates"]);
}

/// A script stands in for `pulumi`, since the real bridge would ask a registry which release is the latest.
#[test]
fn update_moves_a_bridged_provider_and_not_the_bridge() {
    let user = User::new("bridged-update");
    user.write("../bin/pulumi", "#!/bin/sh\nshift 2\ncat \"$HOME/answers/$(echo \"$*\" | tr / _)\"\n");
    fs::set_permissions(user.path("../bin/pulumi"), fs::Permissions::from_mode(0o755)).unwrap();
    let answer = |question: &str, version: &str| {
        user.write(&format!("../answers/{question}"), patched(&kiln(), json!({ "version": version })).to_string());
    };
    let release = |version: &str| {
        answer("terraform-provider@0.9.0 -- acme_clay", version);
        answer(&format!("terraform-provider@0.9.0 -- acme_clay {version}"), version);
    };
    let path = format!("{}:{}", user.path("../bin").display(), std::env::var("PATH").unwrap());
    let run = |arguments| succeed(user.cratewright(arguments).env("PATH", &path));
    let pin = |version| {
        format!("source = \"plugin:terraform-provider@0.9.0 acme/clay {{version}}\"\nversion = \"{version}\"")
    };

    answer("terraform-provider", "0.9.0");
    release("1.0.0");
    run("add terraform-provider acme/clay");
    assert_has(&user.read("cratewright.toml"), &[&pin("1.0.0")]);
    answer("terraform-provider", "2.0.0");
    release("1.1.0");
    run("update");
    assert_has(&user.read("cratewright.toml"), &[&pin("1.1.0")]);
    assert_has(&user.refused(2, "add clay.json extra"), &["only a plugin takes those"]);
}
