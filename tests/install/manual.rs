//! A new user with a clone types every command of the manual, page by page.

use std::fs;
use std::net::TcpListener;

use testkit::tools::BRIDGE_VERSION;
use testkit::{manual, root, succeed};

use crate::{Place, installed};

/// The commands of these pages need a registry. `tests/upgrades/workflow` runs them against its own.
const ONLINE: [&str; 2] = ["docs/manifest.md", "schema/README.md"];

/// On these pages the user leaves the clone for an empty folder, once the tools are installed.
const NEW_PROJECT: [&str; 2] = ["docs/pulumi.md", "docs/terraform.md"];

#[test]
#[ignore = "installs both commands, and deploys"]
fn every_command_succeeds() {
    let Some(tools) = testkit::tools() else { return };
    let _turn = installed::turn();
    let place = Place::new();
    place.repository("origin");
    succeed(&mut place.run("", "git", "clone --quiet origin clone"));
    let sandbox = tools.sandbox(&place.path("sandbox")).with_path(&place.path("bin"));
    let bridged = format!("terraform-provider@{BRIDGE_VERSION} {}", tools.provider("random").display());
    let slice = format!("add {}", place.path("clone/schema/gcp-7.14.1.json").display());
    let offline = |line: &str| line.replace("terraform-provider hashicorp/random", &bridged).replace("add gcp", &slice);
    // A command that still needs a registry finds a closed port of ours, and not the real one.
    let no_registry = format!("http://{}", TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    // A mirror takes the place of GitHub, which has the provider's pages.
    let provider = "github/hashicorp/terraform-provider-google";
    place.write(&format!("{provider}/website/docs/r/compute_disk.html.markdown"), "# google_compute_disk\n\nA page.\n");
    let publish = format!(
        "git config --global url.file://{}/.insteadOf https://github.com/ && git init -q && git add . && \
         git -c user.name=test -c user.email=test@example.com commit -qm pages && git tag v7.33.0",
        place.path("github").display()
    );
    succeed(sandbox.command("sh").args(["-c", &publish]).current_dir(place.path(provider)));
    let ci = fs::read_to_string(root().join(".ci/run")).unwrap();

    let docs = testkit::tree(&root().join("docs")).into_keys().map(|name| format!("docs/{name}"));
    let mut printed = String::new();
    for page in ["README.md".to_owned()].into_iter().chain(docs).filter(|page| !ONLINE.contains(&page.as_str())) {
        let project = page.trim_end_matches(".md");
        for (language, code) in manual::blocks(&page) {
            if language == "rust" && page == "docs/pulumi.md" {
                place.write(&format!("{project}/src/main.rs"), &code);
            }
            // A block that changes its folder has to run in one shell.
            let lines: Vec<_> = if code.contains("&& cd ") { vec![&*code] } else { code.lines().collect() };
            for line in lines.into_iter().filter(|_| language == "sh") {
                // These would start this test again. CI runs them itself.
                if line.starts_with("cargo xtask") || line.starts_with("cargo test") {
                    let task = line.split(' ').take(3).collect::<Vec<_>>().join(" ");
                    assert!(ci.contains(&format!("step {task}")), "{page}: CI does not run `{line}`");
                    continue;
                }
                let dir = if line.contains("--from pcl") {
                    place.write("pcl/Pulumi.yaml", "name: converted\nruntime: pcl\n");
                    place.write("pcl/main.pp", "output answer {\n  value = 42\n}\n");
                    "pcl"
                } else if code.contains("--lib parts") {
                    "team"
                } else if code.contains("../parts") {
                    "team/program"
                } else if NEW_PROJECT.contains(&page.as_str()) && !line.starts_with("cargo install") {
                    project
                } else {
                    "clone"
                };
                fs::create_dir_all(place.path(dir)).unwrap();
                let mut shell = sandbox.command("sh");
                shell.args(["-ec", &offline(line)]).env("PULUMI_API", &no_registry);
                printed += &succeed(shell.current_dir(place.path(dir)).envs(place.settings()).env("BROWSER", "true"));
            }
        }
    }
    for expected in ["pulumi-gcp = {", "terraform-google = {", "greeting: \"Hello, ", "Breaks the build (1)"] {
        assert!(printed.contains(expected), "{expected:?} is not in:\n{printed}");
    }
    let has = |file: &str, text: &str| fs::read_to_string(place.path(file)).unwrap().contains(text);
    assert!(has("docs/terraform/cratewright.lock", "terraform-google/pages"));
    assert!(has("clone/.github/actions/cratewright/action.yml", "--path ./ cratewright"));
    assert!(place.path("team/parts/generated/pulumi-gcp").exists() && place.path("team/program/sdks/random").exists());
    assert!(place.path("clone/reference/README.md").exists() && place.path("in-rust/src/main.rs").exists());
}
