//! Runs tools with a cleared environment, without a network, and so that no process outlives them.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::{env, fs, io};

use crate::tools::{self, BRIDGE, BRIDGE_VERSION, CONDA, ENGINE, KUBERNETES, KUBERNETES_PROVIDER};

/// Arguments of `unshare` that give the command a network of its own, which has only loopback.
const OWN_NETWORK: [&str; 2] = ["--map-root-user", "--net"];

/// Arguments of `unshare` that run the command after them in a PID namespace that ends with it. The shell stays as the
/// namespace's first process, so the command gets signals as it would outside.
const OWN_PROCESSES: [&str; 8] =
    ["--pid", "--fork", "--kill-child", "--mount-proc", "sh", "-c", r#"ip link set lo up && "$@"; exit $?"#, "sh"];

/// The passphrase of every stack's secrets.
pub const PASSPHRASE: &str = "only for tests";

static HAS_NAMESPACES: LazyLock<bool> = LazyLock::new(|| {
    let output = Command::new("unshare").args(OWN_NETWORK).args(OWN_PROCESSES).arg("true").output();
    output.is_ok_and(|output| output.status.success())
});

/// A scratch folder with its own home, Pulumi backend and OpenTofu configuration.
#[derive(Debug, Clone)]
pub struct Sandbox {
    dir: PathBuf,
    path: Vec<PathBuf>,
    /// The process whose network the commands share. Without one, each has its own.
    network_of: Option<u32>,
}

impl Sandbox {
    pub(crate) fn new(dir: &Path) -> io::Result<Self> {
        if dir.exists() {
            fs::remove_dir_all(dir)?;
        }
        for folder in ["home/state", "work"] {
            fs::create_dir_all(dir.join(folder))?;
        }
        let plugins = [
            ("terraform-provider", BRIDGE_VERSION, BRIDGE.dir().join("dynamic")),
            ("shop", "1.0.0", tools::shop()),
            ("kubernetes", tools::KUBERNETES_PROVIDER_VERSION, KUBERNETES_PROVIDER.dir().join("provider")),
        ];
        for (name, version, executable) in plugins.into_iter().filter(|plugin| plugin.2.exists()) {
            let folder = dir.join(format!("home/.pulumi/plugins/resource-{name}-v{version}"));
            fs::create_dir_all(&folder)?;
            link(&executable, &folder.join(format!("pulumi-resource-{name}")))?;
        }
        // With no `direct` block, nothing is downloaded. OpenTofu's providers are in `mirror`, Terraform's in `plugins`.
        let mirrors = [CONDA, KUBERNETES].map(|group| ["mirror", "plugins"].map(|name| group.dir().join(name)));
        let mirrors = mirrors.iter().flatten().filter(|mirror| mirror.is_dir());
        let mirrors: String = mirrors.map(|mirror| format!("  filesystem_mirror {{ path = {mirror:?} }}\n")).collect();
        let installation = format!("provider_installation {{\n{mirrors}}}\n");
        fs::write(dir.join("home/tofurc"), installation)?;

        let mut path = vec![ENGINE.dir(), BRIDGE.dir()];
        path.extend([CONDA, KUBERNETES, tools::SHELL].map(|group| group.dir().join("bin")));
        path.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
        Ok(Self { dir: dir.canonicalize()?, path, network_of: None })
    }

    /// Lets later commands reach the servers beside `process`, which is a running command of this sandbox.
    pub(crate) fn join_network_of(&mut self, process: u32) {
        self.network_of = Some(process);
    }

    /// The file that `KUBECONFIG` names. Only a [`Cluster`](crate::Cluster) writes it.
    pub(crate) fn kubeconfig(&self) -> PathBuf {
        self.dir.join("home/kubeconfig")
    }

    /// Puts `dir` first on the commands' `PATH`.
    pub fn with_path(mut self, dir: &Path) -> Self {
        self.path.insert(0, dir.to_owned());
        self
    }

    /// The folder that commands start in, which is empty at first.
    pub fn work(&self) -> PathBuf {
        self.dir.join("work")
    }

    /// The folder of Pulumi's file backend.
    pub fn state(&self) -> PathBuf {
        self.dir.join("home/state")
    }

    /// A command for `pulumi`, `tofu`, `actionlint`, `cargo` or any other program, in namespaces where the system
    /// grants them. Cargo works offline there, from the crates that building this workspace fetched.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(&program);
        if *HAS_NAMESPACES {
            command = Command::new(if self.network_of.is_some() { "nsenter" } else { "unshare" });
            match self.network_of.map(|process| format!("--target={process}")) {
                Some(target) => command.args([&target, "--user", "--net", "--preserve-credentials", "unshare"]),
                None => command.args(OWN_NETWORK),
            };
            command.args(OWN_PROCESSES).arg(program);
        }
        command.current_dir(self.work()).stdin(Stdio::null()).env_clear().envs(self.environment());
        command
    }

    fn environment(&self) -> Vec<(&'static str, OsString)> {
        let home = self.dir.join("home");
        let inherited = |name, default| (name, env::var_os(name).unwrap_or_else(|| tools::home().join(default).into()));
        let mut variables = vec![
            ("PATH", env::join_paths(&self.path).expect("no folder's name holds the path separator")),
            ("HOME", home.clone().into()),
            ("USER", "tester".into()),
            ("NO_COLOR", "1".into()),
            inherited("CARGO_HOME", ".cargo"),
            inherited("RUSTUP_HOME", ".rustup"),
            ("CARGO_NET_OFFLINE", "true".into()),
            ("GIT_ALLOW_PROTOCOL", "file".into()),
            ("TF_CLI_CONFIG_FILE", home.join("tofurc").into()),
            ("CHECKPOINT_DISABLE", "1".into()),
            ("KUBECONFIG", self.kubeconfig().into()),
            ("KUBE_CONFIG_PATH", self.kubeconfig().into()),
            ("PULUMI_HOME", home.join(".pulumi").into()),
            ("PULUMI_BACKEND_URL", format!("file://{}", self.state().display()).into()),
            ("PULUMI_CONFIG_PASSPHRASE", PASSPHRASE.into()),
            ("PULUMI_SKIP_UPDATE_CHECK", "true".into()),
            ("PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION", "true".into()),
            ("PULUMI_DISABLE_REGISTRY_RESOLVE", "true".into()),
        ];
        variables.extend(env::var_os("RUSTUP_TOOLCHAIN").map(|toolchain| ("RUSTUP_TOOLCHAIN", toolchain)));
        variables
    }
}

/// Plugins are large, so each sandbox gets links to them where the system has them.
fn link(original: &Path, link: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(original, link);
    #[cfg(not(unix))]
    return fs::hard_link(original, link);
}
