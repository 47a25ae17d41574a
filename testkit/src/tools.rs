//! The pinned external tools, and where `cargo xtask tools` keeps them.

use std::env;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use crate::Sandbox;

/// Packages that are installed together, as `(name, version)`.
pub struct Group {
    pub name: &'static str,
    pub packages: &'static [(&'static str, &'static str)],
}

/// The version of Pulumi that the engine tests and the conformance suite use.
pub const PULUMI_VERSION: &str = "3.277.0";

/// The version that the bridge reports as the plugin `terraform-provider`.
pub const BRIDGE_VERSION: &str = "1.0.0";

/// Go tools: the Pulumi CLI and its conformance runner.
pub const ENGINE: Group = Group {
    name: "engine",
    packages: &[
        ("github.com/pulumi/pulumi/pkg/v3/cmd/pulumi", PULUMI_VERSION),
        ("github.com/pulumi/pulumi/pkg/v3/testing/pulumi-test-language", PULUMI_VERSION),
    ],
};

/// Go tools: the bridge that makes a Pulumi provider of a Terraform one, and Pulumi's YAML host and converter.
pub const BRIDGE: Group = Group {
    name: "bridge",
    packages: &[
        ("github.com/pulumi/pulumi-terraform-bridge/v3/dynamic", "3.120.0"),
        ("github.com/pulumi/pulumi-yaml/cmd/pulumi-language-yaml", "1.25.0"),
        ("github.com/pulumi/pulumi-yaml/cmd/pulumi-converter-yaml", "1.25.0"),
    ],
};

/// conda-forge packages. Their `pulumi` is an old CLI, which lacks the newer engine features.
pub const CONDA: Group = Group {
    name: "conda",
    packages: &[
        ("actionlint", "1.7.12"),
        ("opentofu", "1.11.5"),
        ("pulumi-core", "3.125.0"),
        ("terraform-provider-google", "7.33.0"),
        ("terraform-provider-local", "2.9.0"),
        ("terraform-provider-random", "3.9.0"),
        ("terraform-provider-time", "0.14.0"),
        ("terraform-provider-tls", "4.3.0"),
    ],
};

/// conda-forge packages: engines that print a provider's schema otherwise than the OpenTofu of [`CONDA`] does.
pub const OTHER_ENGINES: Group =
    Group { name: "other-engines", packages: &[("opentofu", "1.9.1"), ("terraform", "1.15.5")] };

/// conda-forge packages: what the scripts of the GitHub workflows call, and the linter that actionlint runs on them.
pub const SHELL: Group =
    Group { name: "shell", packages: &[("curl", "8.23.0"), ("jq", "1.8.2"), ("shellcheck", "0.11.0")] };

/// conda-forge packages: the servers of a [`Cluster`](crate::Cluster), `kubectl`, and Terraform's provider.
pub const KUBERNETES: Group = Group {
    name: "kubernetes",
    packages: &[
        ("etcd", "3.4.16"),
        ("kubernetes-client", "1.34.3"),
        ("kubernetes-server", "1.34.3"),
        ("terraform-provider-kubernetes", "3.1.0"),
    ],
};

/// The release of Pulumi's provider that the first module of [`KUBERNETES_PROVIDER`] stands for.
pub const KUBERNETES_PROVIDER_VERSION: &str = "4.24.0";

/// Go modules: Pulumi's own Kubernetes provider, and the SDK that it imports.
pub const KUBERNETES_PROVIDER: Group = Group {
    name: "kubernetes-provider",
    packages: &[
        ("github.com/pulumi/pulumi-kubernetes/provider/v4", "4.0.0-20260115033456-f47bc2d6f199"),
        ("github.com/pulumi/pulumi-kubernetes/sdk/v4", "4.22.2"),
    ],
};

impl Group {
    /// The pinned version of one of its packages.
    pub fn version(&self, package: &str) -> &'static str {
        self.packages.iter().find(|(name, _)| *name == package).expect("the group has that package").1
    }

    /// The group's folder. Its name holds the versions, so checkouts with different pins can share the cache.
    pub fn dir(&self) -> PathBuf {
        let versions: Vec<_> = self.packages.iter().map(|(_, version)| *version).collect();
        cache().join(format!("{}-{}", self.name, versions.join("-")))
    }
}

/// The executable of `shop`, our provider that strays from its schema. Its source is in `testkit/shop`.
pub fn shop() -> PathBuf {
    let mut source = DefaultHasher::new();
    (PULUMI_VERSION, include_str!("../shop/main.go"), include_str!("../shop/schema.json")).hash(&mut source);
    cache().join(format!("shop-{:016x}", source.finish()))
}

/// The schema of Pulumi's Kubernetes provider. It is there once [`Tools::with_kubernetes`] says so.
pub fn kubernetes_schema() -> PathBuf {
    KUBERNETES_PROVIDER.dir().join("schema.json")
}

/// The folder that holds every group: `CRATEWRIGHT_TOOLS`, or else `~/.cache/cratewright/tools`.
pub fn cache() -> PathBuf {
    env::var_os("CRATEWRIGHT_TOOLS").map_or_else(|| home().join(".cache/cratewright/tools"), PathBuf::from)
}

pub(crate) fn home() -> PathBuf {
    env::home_dir().unwrap_or_default()
}

fn require(groups: &[Group]) -> Result<(), String> {
    match groups.iter().find(|group| !group.dir().is_dir()) {
        Some(group) => Err(format!("the {} tools are not installed (run `cargo xtask tools`)", group.name)),
        None => Ok(()),
    }
}

/// Proof that the tools are installed.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Tools;

impl Tools {
    /// The tools, or why they cannot be used.
    pub fn find() -> Result<Self, String> {
        require(&[ENGINE, BRIDGE, CONDA, OTHER_ENGINES, SHELL])?;
        if shop().exists() {
            Ok(Self)
        } else {
            Err("the provider `shop` is not built (run `cargo xtask tools`)".into())
        }
    }

    /// The tools if those for Kubernetes are among them, or `None` after reporting the calling test as skipped.
    pub fn with_kubernetes(self) -> Option<Self> {
        require(&[KUBERNETES, KUBERNETES_PROVIDER]).map_err(|reason| crate::skip(&reason)).ok().map(|()| self)
    }

    /// Empties `dir` and prepares it for running the tools.
    pub fn sandbox(self, dir: &Path) -> Sandbox {
        Sandbox::new(dir).unwrap_or_else(|error| panic!("cannot prepare {}: {error}", dir.display()))
    }

    /// The executable of a Terraform provider such as `random`, under the name that Pulumi's bridge expects.
    pub fn provider(self, name: &str) -> PathBuf {
        CONDA.dir().join(format!("providers/terraform-provider-{name}"))
    }

    /// The executable `tofu` or `terraform` of [`OTHER_ENGINES`]. In a sandbox, plain `tofu` is the current one.
    pub fn other_engine(self, name: &str) -> PathBuf {
        OTHER_ENGINES.dir().join("bin").join(name)
    }

    /// The old Pulumi CLI. In a sandbox, plain `pulumi` is the current one.
    pub fn old_pulumi(self) -> PathBuf {
        CONDA.dir().join("bin/pulumi")
    }
}
