//! The cluster, and one Cargo project that holds the example and the other programs.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use cratewright::workflow::{self, Settings};
use serde_json::Value;
use testkit::Cluster;
use testkit::tools::{KUBERNETES, kubernetes_schema};

use crate::project::{HOST, Project, succeed};

/// Where the example takes Gateway API from, and the same release in the corpus.
const GATEWAY_API: &str = "github.com/kubernetes-sigs/gateway-api//config/crd/standard";
const GATEWAY_API_ARCHIVE: &str = "corpus/crds/gateway-api-1.4.1.tar.gz";

/// The line of the example in whose place the manual's snippet takes the route over from a YAML program.
const ROUTE: &str = r#"HttpRoute::new(ctx, "web", route);"#;

pub struct Setting {
    pub cluster: Cluster,
    /// A copy of `examples/kubernetes`. Without the corpus it has only the other programs.
    pub shop: Project,
}

impl Setting {
    /// The cluster is never dropped, and its servers end with this process.
    pub fn get() -> Option<&'static Self> {
        static SETTING: OnceLock<Setting> = OnceLock::new();
        let tools = testkit::tools()?.with_kubernetes()?;
        Some(SETTING.get_or_init(|| {
            let sandbox = tools.sandbox(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("kubernetes"));
            let cluster = Cluster::start(sandbox.with_path(Path::new(HOST).parent().unwrap())).unwrap();
            let (sandbox, variables) = (cluster.sandbox().clone(), Vec::new());
            let shop = Project { tools, dir: sandbox.work(), sandbox, cli: "pulumi".into(), variables }.beside("shop");
            let setting = Self { cluster, shop };
            setting.build();
            setting
        }))
    }

    /// Copies the example, with local files in place of its sources, and generates and builds everything.
    fn build(&self) {
        let shop = &self.shop;
        for (name, text) in testkit::tree(&testkit::root().join("examples/kubernetes")) {
            if !["sdks/", "target/", "Cargo.lock", "cratewright.lock"].iter().any(|own| name.starts_with(own)) {
                shop.write(&name, &String::from_utf8(text).unwrap());
            }
        }
        let mut schemas =
            shop.read("cratewright.toml").replace("plugin:kubernetes", kubernetes_schema().to_str().unwrap());
        let mut manifest = shop.read("Cargo.toml");
        let archive = testkit::root().join("../shared").join(GATEWAY_API_ARCHIVE);
        if archive.exists() {
            let crds = shop.beside("crds");
            succeed(crds.command("tar").arg("-xzf").arg(archive).arg("--no-same-owner"));
            self.cluster.kubectl(&["create", "-f", crds.dir.to_str().unwrap()]);
            schemas = schemas.replace(GATEWAY_API, "../crds");
            let takeover = testkit::manual::snippets("docs/kubernetes.md", "rust").concat();
            shop.write("src/bin/takeover.rs", &shop.read("src/main.rs").replace(ROUTE, &takeover));
        } else {
            schemas.truncate(schemas.find("[packages.gateway-api]").unwrap());
            manifest = manifest.replace("pulumi-gateway-api", "# ");
            shop.write("src/main.rs", "fn main() {}\n");
        }

        let probe = shop.beside("schema");
        probe.write("main.tf", "provider \"kubernetes\" {}\n");
        succeed(probe.command("tofu").arg("init"));
        probe.write("schema.json", &testkit::succeed(probe.command("tofu").args(["providers", "schema", "-json"])));
        let version = KUBERNETES.version("terraform-provider-kubernetes");
        schemas += &format!("\n[packages.terraform]\nsource = \"../schema/schema.json\"\nversion = {version:?}\n");
        // The checkout's runtimes stay built from one run to the next.
        shop.write("cratewright.toml", &format!("runtime.path = {:?}\n{schemas}", testkit::runtime()));
        let more =
            "default-run = \"shop\"\n\n[dependencies]\nterraform-kubernetes.path = \"sdks/terraform-kubernetes\"\n";
        shop.write("Cargo.toml", &manifest.replace("[dependencies]\n", more));
        shop.write("src/bin/edges.rs", include_str!("programs/edges.rs"));
        shop.write("src/bin/terraform.rs", include_str!("programs/terraform.rs"));

        let mut settings = Settings::from_env();
        settings.cache_dir = shop.sandbox.work().join("cache");
        let pins = workflow::Project::open(&shop.dir.join("cratewright.toml"), &settings).unwrap();
        pins.pinned().unwrap().render().unwrap().write().unwrap();
        succeed(shop.command("cargo").args(["build", "--bins"]));
    }

    /// The executable of one of the programs.
    pub fn program(&self, name: &str) -> PathBuf {
        Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("programs").join("debug").join(name)
    }

    /// What `Pulumi.yaml` says to run that program.
    pub fn runtime(&self, program: &str) -> String {
        format!("runtime: {{ name: rust, options: {{ binary: {:?} }} }}\n", self.program(program))
    }

    /// A new project with the example's chart and the stack `dev`. `rest` is its `Pulumi.yaml` after the name.
    pub fn project(&self, name: &str, rest: &str) -> Project {
        let project = self.shop.beside(name);
        project.write("Pulumi.yaml", &format!("name: {name}\n{rest}"));
        for (name, text) in testkit::tree(&self.shop.dir.join("chart")) {
            let path = project.dir.join("chart").join(name);
            fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
        }
        project.pulumi("stack init dev");
        project
    }

    /// What the server has under `KIND/NAME`, or the list under `KIND`.
    #[track_caller]
    pub fn object(&self, namespace: &str, name: &str) -> Value {
        serde_json::from_str(&self.cluster.kubectl(&["get", "--namespace", namespace, name, "-ojson"])).unwrap()
    }
}
