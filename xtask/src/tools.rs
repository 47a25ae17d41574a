//! `cargo xtask tools`: installs the tools that `testkit::tools` pins. It needs `go` and `micromamba`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Error, Result, bail};
use testkit::Tools;
use testkit::tools::{
    self, BRIDGE, BRIDGE_VERSION, CONDA, ENGINE, Group, KUBERNETES, KUBERNETES_PROVIDER, KUBERNETES_PROVIDER_VERSION,
    OTHER_ENGINES, PULUMI_VERSION,
};
use walkdir::WalkDir;

use crate::{go, process};

/// The bridge needs Pulumi's fork of this module, and a `replace` directive does not reach a module's dependents.
const PLUGIN_SDK_FORK: &str = "github.com/hashicorp/terraform-plugin-sdk/v2=\
                               github.com/pulumi/terraform-plugin-sdk/v2@v2.0.0-20250923233607-7f1981c8674a";

/// The host that OpenTofu gives to a provider source such as `hashicorp/random`.
const OPENTOFU_HOST: &str = "registry.opentofu.org";

/// The `main` of the Kubernetes provider. Its own embeds generated files that its module lacks.
const KUBERNETES_MAIN: &str = r#"package main

import (
	_ "embed"

	"github.com/pulumi/pulumi-kubernetes/provider/v4/pkg/provider"
)

//go:embed schema.json
var schema []byte

func main() { provider.Serve("kubernetes", "VERSION", schema, []byte("{}")) }
"#;

pub fn run() -> Result<ExitCode> {
    let cache = tools::cache();
    fs::create_dir_all(&cache).with_context(|| format!("cannot create {}", cache.display()))?;
    let lock = File::create(cache.join("lock"))?;
    lock.lock()?;

    install(&CONDA, |_, out| install_with_providers(&CONDA, out))?;
    install(&KUBERNETES, |_, out| install_with_providers(&KUBERNETES, out))?;
    install(&OTHER_ENGINES, |_, out| create_environment(&OTHER_ENGINES, out))?;
    install(&tools::SHELL, |_, out| create_environment(&tools::SHELL, out))?;
    install(&ENGINE, |scratch, out| {
        let stamp = format!("github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=v{PULUMI_VERSION}");
        build_go(&ENGINE, None, &stamp, scratch, out)
    })?;
    install(&BRIDGE, |scratch, out| {
        let stamp = format!("github.com/pulumi/pulumi-terraform-bridge/v3/dynamic/version.version=v{BRIDGE_VERSION}");
        build_go(&BRIDGE, Some(PLUGIN_SDK_FORK), &stamp, scratch, out)
    })?;
    install(&KUBERNETES_PROVIDER, build_kubernetes_provider)?;
    if !tools::shop().exists() {
        fs::rename(go::build("shop")?, tools::shop()).context("cannot install the provider `shop`")?;
    }
    process::fetch_crates()?;
    println!("The test tools are in {}", cache.display());
    Ok(ExitCode::SUCCESS)
}

/// The installed tools.
pub fn find() -> Result<Tools> {
    Tools::find().map_err(Error::msg)
}

/// A folder beside the tools, and so outside the workspace, which is kept between runs.
pub fn scratch(name: &str) -> Result<PathBuf> {
    let dir = tools::cache().with_file_name("bench").join(name);
    fs::create_dir_all(&dir)?;
    Ok(dir)
}

/// Lets `fill` make the group's folder under another name, so that a folder which exists is complete.
pub fn install(group: &Group, fill: impl FnOnce(&Path, &Path) -> Result<()>) -> Result<()> {
    if group.dir().is_dir() {
        return Ok(());
    }
    eprintln!("Installing the {} tools", group.name);
    let scratch = tempfile::tempdir_in(tools::cache())?;
    let out = scratch.path().join("out");
    fill(scratch.path(), &out).with_context(|| format!("cannot install the {} tools", group.name))?;
    Ok(fs::rename(out, group.dir())?)
}

/// Builds the packages as tools of a scratch module, since their `replace` directives rule out `go install`.
fn build_go(group: &Group, replace: Option<&str>, version_stamp: &str, scratch: &Path, out: &Path) -> Result<()> {
    let go = |args: &[&str]| go_in(scratch, args);
    fs::create_dir(out)?;
    process::run(&mut go(&["mod", "init", group.name]))?;
    if let Some(replace) = replace {
        process::run(&mut go(&["mod", "edit", "-replace", replace]))?;
    }
    process::run(
        go(&["get", "-tool"]).args(group.packages.iter().map(|(name, version)| format!("{name}@v{version}"))),
    )?;
    process::run(go(&["build", "-ldflags", &format!("-s -w -X {version_stamp}"), "-o"]).arg(out).arg("tool"))
}

/// Builds Pulumi's Kubernetes provider, and keeps its schema beside it.
fn build_kubernetes_provider(scratch: &Path, out: &Path) -> Result<()> {
    let go = |args: &[&str]| go_in(scratch, args);
    let [(module, version), (sdk, sdk_version)] = KUBERNETES_PROVIDER.packages else { bail!("it has two modules") };
    process::run(&mut go(&["mod", "init", "kubernetes"]))?;
    let (require, replace) = (format!("{module}@v{version}"), format!("{sdk}={sdk}@v{sdk_version}"));
    process::run(&mut go(&["mod", "edit", "-require", &require, "-replace", &replace]))?;
    process::run(&mut go(&["get", &format!("{module}/pkg/provider@v{version}")]))?;

    let source = String::from_utf8(go(&["list", "-m", "-f", "{{.Dir}}", module]).output()?.stdout)?;
    let schema = Path::new(source.trim()).join("cmd/pulumi-resource-kubernetes/schema.json");
    let schema = fs::read(&schema).with_context(|| format!("cannot read {}", schema.display()))?;
    fs::create_dir(out)?;
    fs::write(out.join("schema.json"), &schema)?;
    fs::write(scratch.join("schema.json"), schema)?;
    fs::write(scratch.join("main.go"), KUBERNETES_MAIN.replace("VERSION", KUBERNETES_PROVIDER_VERSION))?;

    // Optimising the Kubernetes libraries would take much of the build, and tests gain nothing from it.
    let quick = ["k8s.io", "sigs.k8s.io", "helm.sh"].map(|host| format!("-gcflags={host}/...=-N -l -dwarf=false"));
    let link = format!("-ldflags=-s -w -X {module}/pkg/version.Version=v{KUBERNETES_PROVIDER_VERSION}");
    process::run(go(&["build", "-mod=mod", &link]).args(quick).arg("-o").arg(out.join("provider")))
}

fn go_in(dir: &Path, args: &[&str]) -> Command {
    let mut command = Command::new("go");
    command.current_dir(dir).args(args);
    command
}

/// Makes a conda environment of the group's packages. Its programs are self-contained, so it can be moved afterwards.
pub fn create_environment(group: &Group, out: &Path) -> Result<()> {
    process::run(
        Command::new("micromamba")
            .args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix"])
            .arg(out)
            .args(group.packages.iter().map(|(name, version)| format!("{name}={version}"))),
    )
}

/// Installs conda packages, and lays the providers among them out as OpenTofu and Pulumi's bridge look for them.
fn install_with_providers(group: &Group, out: &Path) -> Result<()> {
    create_environment(group, out)?;
    // Providers unpack to `plugins/HOST/NAMESPACE/NAME/VERSION/PLATFORM/FILE`, under Terraform's host.
    let plugins = out.join("plugins");
    for entry in WalkDir::new(&plugins).min_depth(6).max_depth(6) {
        let file = entry?.into_path();
        let below_host: Vec<_> = file.strip_prefix(&plugins)?.iter().skip(1).collect();
        let for_opentofu = below_host.iter().fold(out.join("mirror").join(OPENTOFU_HOST), |path, part| path.join(part));
        let for_bridge = out.join(format!("providers/terraform-provider-{}", below_host[1].display()));
        for copy in [for_opentofu, for_bridge] {
            fs::create_dir_all(copy.parent().context("a file has a folder")?)?;
            fs::hard_link(file.canonicalize()?, &copy).with_context(|| format!("cannot create {}", copy.display()))?;
        }
    }
    Ok(())
}
