//! A Pulumi project in a sandbox, and the commands that tests give it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use serde_json::Value;
use testkit::{Sandbox, Tools};
use walkdir::WalkDir;

pub const HOST: &str = env!("CARGO_BIN_EXE_pulumi-language-rust");

pub const PROVIDERS: [&str; 4] = ["local", "random", "time", "tls"];

#[derive(Clone)]
pub struct Project {
    pub tools: Tools,
    pub sandbox: Sandbox,
    pub dir: PathBuf,
    pub cli: PathBuf,
    /// What its commands get in addition to the sandbox's environment.
    pub variables: Vec<(&'static str, OsString)>,
}

impl Project {
    /// An empty folder, in a sandbox of its own.
    pub fn empty(name: &str) -> Option<Self> {
        let tools = testkit::tools()?;
        let sandbox = tools.sandbox(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("engine").join(name));
        let sandbox = sandbox.with_path(Path::new(HOST).parent().unwrap());
        Some(Self { tools, dir: sandbox.work(), sandbox, cli: "pulumi".into(), variables: Vec::new() }.beside(name))
    }

    /// An empty folder beside this one, whose stacks are in the same backend.
    pub fn beside(&self, name: &str) -> Self {
        let dir = self.sandbox.work().join(name);
        fs::create_dir(&dir).unwrap();
        Self { dir, ..self.clone() }
    }

    /// A Rust project with the stack `dev` and the SDKs of four providers.
    pub fn rust(name: &str, main: &str) -> Option<Self> {
        let project = Self::empty(name)?;
        project.become_rust(main);
        project.pulumi("stack init dev");
        Some(project)
    }

    /// Replaces the program with a Rust one. All such projects link to the same SDKs, which are thus built once.
    pub fn become_rust(&self, main: &str) {
        static SEED: OnceLock<PathBuf> = OnceLock::new();
        let seed = SEED.get_or_init(|| {
            let seed = Self::empty("seed").unwrap();
            seed.start(&PROVIDERS);
            seed.dir
        });
        self.use_sdks_of(seed, main);
    }

    /// Becomes a Rust project like the one in `seed`. That one's SDKs are named by their absolute paths, for which Cargo
    /// keeps one build.
    pub fn use_sdks_of(&self, seed: &Path, main: &str) {
        let manifest = fs::read_to_string(seed.join("Cargo.toml")).unwrap();
        let manifest = manifest.replace(&format!("{:?}", seed.file_name().unwrap()), &format!("{:?}", self.name()));
        self.write("Cargo.toml", &manifest.replace("\"sdks/", &format!("\"{}/sdks/", seed.display())));
        self.write("Pulumi.yaml", &format!("name: {}\nruntime: rust\n", self.name()));
        self.write("src/main.rs", main);
    }

    /// `pulumi new` and `pulumi package add`, as a new user types them. Returns what the latter printed.
    pub fn start(&self, providers: &[&str]) -> String {
        let template = self.sandbox.work().join("template");
        testkit::succeed(self.command(HOST).arg("template").arg(&template));
        testkit::succeed(self.cli("new --yes --stack dev").arg(template));
        providers.iter().map(|provider| succeed(&mut self.add(provider))).collect()
    }

    pub fn add(&self, provider: &str) -> Command {
        let mut command = self.cli(&format!("package add terraform-provider@{}", testkit::tools::BRIDGE_VERSION));
        command.arg(self.tools.provider(provider));
        command
    }

    pub fn name(&self) -> &str {
        self.dir.file_name().unwrap().to_str().unwrap()
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = self.sandbox.command(program.as_ref());
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("programs");
        command.current_dir(&self.dir).env("CARGO_TARGET_DIR", target).envs(self.variables.clone());
        command
    }

    /// The CLI with arguments that are separated by spaces.
    pub fn cli(&self, arguments: &str) -> Command {
        let mut command = self.command(&self.cli);
        command.arg("--non-interactive").args(arguments.split(' '));
        command
    }

    /// Runs the CLI, which must succeed, and returns all that it printed.
    #[track_caller]
    pub fn pulumi(&self, arguments: &str) -> String {
        succeed(&mut self.cli(arguments))
    }

    /// Runs the CLI, which must fail, and returns all that it printed.
    #[track_caller]
    pub fn pulumi_fails(&self, arguments: &str) -> String {
        testkit::fail(&mut self.cli(arguments))
    }

    #[track_caller]
    pub fn up(&self) -> String {
        self.pulumi("up --yes --skip-preview")
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&testkit::succeed(&mut self.cli(arguments))).unwrap()
    }

    pub fn outputs(&self) -> Value {
        self.json("stack output --json --show-secrets")
    }

    /// The state's resources by URN, with secrets in plain text but still marked.
    pub fn resources(&self) -> BTreeMap<String, Value> {
        let export = self.json("stack export --show-secrets");
        let resources = export["deployment"]["resources"].as_array().into_iter().flatten();
        resources.map(|resource| (resource["urn"].as_str().unwrap().to_owned(), resource.clone())).collect()
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.dir.join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.dir.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}

/// Runs a command that must succeed without a compiler warning, and returns all that it printed.
#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let printed = testkit::printed(&output);
    assert!(output.status.success(), "{:?} failed:\n{printed}", command.get_args().collect::<Vec<_>>());
    assert!(!printed.contains("#[warn("), "{printed}");
    printed
}

/// The text of every file below `dir`.
pub fn files(dir: &Path) -> BTreeMap<PathBuf, String> {
    let files = WalkDir::new(dir).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    let text = |path: &Path| String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
    files.map(|file| (file.path().strip_prefix(dir).unwrap().to_owned(), text(file.path()))).collect()
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
