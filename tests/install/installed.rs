//! What `cargo install` gives works with its source gone.

use std::path::PathBuf;
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{env, fs};

use testkit::tools::BRIDGE_VERSION;
use testkit::{manual, root, succeed};

use crate::{Place, patches};

/// Installs share a target folder, in which each would take another's binaries and newer builds for its own.
pub fn turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

#[test]
#[ignore = "installs both commands"]
fn from_a_git_url() {
    let place = Place::new();
    // Cargo names its copies after the repository, so this name tells ours from anyone else's.
    let name = format!("cratewright{}", place.0.path().file_name().unwrap().to_str().unwrap());
    {
        let _turn = turn();
        place.repository(&name);
        let url = format!("file://{}", place.path(&name).display());
        succeed(place.cargo("", "install --locked cratewright pulumi-language-rust --git").arg(url));
    }
    fs::remove_dir_all(place.path(&name)).unwrap();
    let home = env::var_os("CARGO_HOME").map_or_else(|| env::home_dir().unwrap().join(".cargo"), PathBuf::from);
    for copies in ["git/db", "git/checkouts"] {
        let mut copies = fs::read_dir(home.join(copies)).unwrap().map(Result::unwrap);
        let ours = copies.find(|copy| copy.file_name().to_string_lossy().starts_with(&name)).unwrap();
        fs::remove_dir_all(ours.path()).unwrap();
    }
    both_commands_work(&place);
}

#[test]
#[ignore = "installs both commands"]
fn from_packages_which_an_xtask_can_also_call() {
    let place = Place::new();
    {
        let _turn = turn();
        place.deliver(root(), "-p cratewright -p cratewright-pulumi -p pulumi-language-rust", "registry");
        place.manifest("registry/xtask", "cratewright = \"0.1\"");
        let xtasks = manual::snippets("docs/library.md", "rust");
        place.write("registry/xtask/src/main.rs", &xtasks[0]);
        place.write("registry/xtask/src/bin/whole.rs", &xtasks[1]);
        // In one workspace, the xtask and the command share their build of the library.
        let registry = patches(".", &["cratewright", "cratewright-pulumi"]);
        place.write("registry/Cargo.toml", &format!("[workspace]\nresolver = \"3\"\nmembers = [\"*\"]\n{registry}"));
        place.write("own/ore.yaml", &fs::read_to_string(root().join("tests/schemas/ore.yaml")).unwrap());
        place.write("own/cratewright.toml", "format = 1\n\n[packages.ore]\nsource = \"ore.yaml\"\n");
        let xtask = |arguments: &str| {
            let run = "run --offline --release --manifest-path ../registry/xtask/Cargo.toml --bin";
            succeed(&mut place.cargo("own", &format!("{run} {arguments}")))
        };
        xtask("xtask codegen");
        assert_eq!(xtask("whole workflows --list-packages"), "[]\n");
        for package in ["cratewright", "pulumi-language-rust"] {
            succeed(&mut place.cargo("registry", &format!("install --offline --path {package}")));
        }
    }
    fs::remove_dir_all(place.path("registry")).unwrap();
    assert!(succeed(&mut place.installed("own", "codegen --check")).starts_with("Up to date: 1 crate"));
    both_commands_work(&place);
    generated_crates_work(&place);
}

impl Place {
    fn installed(&self, dir: &str, arguments: &str) -> Command {
        self.run(dir, self.path("bin/cratewright"), arguments)
    }
}

/// The command writes what the checkout's does, with both runtimes, and the host deploys.
fn both_commands_work(place: &Place) {
    let commands =
        [("installed", place.path("bin/cratewright")), ("checkout", env!("CARGO_BIN_EXE_cratewright").into())];
    let [installed, checkout] = commands.map(|(dir, command)| {
        fs::create_dir(place.path(dir)).unwrap();
        for schema in ["schema/gcp-7.14.1.json", "tests/terraform/shapes.json"] {
            succeed(place.run(dir, &command, "generate --out sdks").arg(root().join(schema)));
        }
        testkit::tree(&place.path(dir))
    });
    assert!(installed.keys().eq(checkout.keys()), "{:?}", installed.keys());
    assert_eq!(installed.keys().find(|file| installed[*file] != checkout[*file]), None);

    let Some(tools) = testkit::tools() else { return };
    let sandbox = tools.sandbox(&place.path("sandbox")).with_path(&place.path("bin"));
    let script = format!(
        "pulumi new $(pulumi-language-rust template ../template) --yes --name installed && \
         pulumi package add {:?} && pulumi up --yes --skip-preview",
        root().join("tests/schemas/ore.yaml")
    );
    assert!(succeed(sandbox.command("sh").args(["-c", &script]).envs(place.settings())).contains("Hello from dev"));
}

/// Both installs write the same crates, so these are built for only one.
fn generated_crates_work(place: &Place) {
    let program = format!("fn main() {{{}println!(\"ran\");}}", manual::snippets("docs/testing.md", "rust").concat());
    for (dir, package) in [("alone", "alone"), ("team", "team/member")] {
        place.write(&format!("{package}/src/main.rs"), &program);
        let printed =
            succeed(place.installed(package, "generate --out ../sdks").arg(root().join("schema/gcp-7.14.1.json")));
        place.manifest(package, printed.lines().last().unwrap());
        if dir == package {
            place.lock(dir)
        } else {
            place.workspace(dir, &["member"], "")
        }
        assert_eq!(succeed(&mut place.cargo(package, "run --quiet")), "ran\n");
    }

    let Some(tools) = testkit::tools() else { return };
    // A Terraform provider that `cratewright add` took through the bridge deploys, with no `pulumi package add`.
    let sandbox = tools.sandbox(&place.path("bridged")).with_path(&place.path("bin"));
    place.write("bridged/work/Pulumi.yaml", "name: bridged\nruntime: rust\n");
    place.write(
        "bridged/work/src/main.rs",
        &format!("use pulumi_random::pulumi;\n{}", manual::snippets("docs/pulumi.md", "rust")[0]),
    );
    place.manifest("bridged/work", "");
    place.lock("bridged/work");
    let script = format!(
        "cratewright add terraform-provider@{BRIDGE_VERSION} {:?} >> Cargo.toml && \
         pulumi stack init dev && pulumi up --yes --skip-preview",
        tools.provider("random")
    );
    assert!(
        succeed(sandbox.command("sh").args(["-c", &script]).envs(place.settings())).contains("greeting: \"Hello, ")
    );
}
