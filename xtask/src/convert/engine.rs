//! What OpenTofu makes of many configurations. Starting a cloud's provider takes seconds, so they are all given to it at
//! once, as the modules of one root whose variables are as unknown as their own would be.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;

use anyhow::{Context, Result, ensure};
use cratewright::generate::relative;
use serde_json::{Value, json};
use testkit::tools::{CONDA, Group};
use testkit::{Sandbox, printed};

use super::compare::SECRETS;
use super::{Case, configuration};
use crate::tools;

/// Providers that only the published modules need. That of AWS is large.
const AWS: Group = Group { name: "aws", packages: &[("terraform-provider-aws", "6.46.0")] };
const NULL: Group = Group { name: "null", packages: &[("terraform-provider-null", "3.3.0")] };

/// Where a program writes its secret literals.
pub const SECRETS_FILE: &str = "main.secrets.auto.tfvars.json";

pub struct Engine<'s> {
    sandbox: &'s Sandbox,
    root: PathBuf,
}

/// The engine's view of one configuration.
#[derive(Clone, Default)]
pub struct Examined {
    /// The first error of `validate`.
    pub error: Option<String>,
    /// Its part of `show -config -json`, if the engine gets that far.
    pub shown: Option<Value>,
}

/// A configuration's position in the result, its folder and its case.
type Member<'c> = (usize, &'c Path, &'c Case);

impl<'s> Engine<'s> {
    /// The providers are development overrides, which meet any version constraint and need no `init`.
    pub fn new(sandbox: &'s Sandbox, with_modules: bool) -> Result<Self> {
        for group in [AWS, NULL].iter().filter(|_| with_modules) {
            tools::install(group, |_, out| tools::create_environment(group, out))?;
        }
        let (root, mut overrides) = (sandbox.work().join("root"), String::new());
        fs::create_dir(&root)?;
        let files =
            [CONDA, AWS, NULL].into_iter().flat_map(|it| walkdir::WalkDir::new(it.dir().join("plugins")).min_depth(6));
        for file in files.flatten().map(walkdir::DirEntry::into_path) {
            let name = file.iter().rev().nth(3).unwrap_or_default().display().to_string();
            for name in [&*name].into_iter().chain((name == "google").then_some("google-beta")) {
                let folder = sandbox.work().join("providers").join(name);
                fs::create_dir_all(&folder)?;
                let link = folder.join(format!("terraform-provider-{name}"));
                fs::hard_link(file.canonicalize()?, &link).or_else(|_| fs::copy(&file, &link).map(drop))?;
                overrides += &format!("    \"hashicorp/{name}\" = {folder:?}\n");
            }
        }
        fs::write(root.join("tofurc"), format!("provider_installation {{\n  dev_overrides {{\n{overrides}  }}\n}}\n"))?;
        Ok(Self { sandbox, root })
    }

    fn tofu(&self, arguments: &[&str]) -> Result<Output> {
        let mut command = self.sandbox.command("tofu");
        Ok(command
            .args(arguments)
            .current_dir(&self.root)
            .env("TF_CLI_CONFIG_FILE", self.root.join("tofurc"))
            .output()?)
    }

    /// Examines the source of each case, or what its program wrote.
    pub fn examine(&self, cases: &[&mut Case], is_converted: bool) -> Result<Vec<Examined>> {
        let members =
            cases.iter().enumerate().map(|(at, it)| (at, if is_converted { &*it.out } else { &*it.dir }, &**it));
        let (members, mut results) = (Vec::from_iter(members), vec![Examined::default(); cases.len()]);
        self.validate(&members, &mut results)?;
        let (valid, invalid): (Vec<_>, Vec<_>) = members.iter().partition(|(at, ..)| results[*at].error.is_none());
        self.show(&valid, &mut results)?;
        self.show(&invalid, &mut results)?;
        Ok(results)
    }

    /// Makes the root call `members`. Whatever keeps one from loading is reported by the next command too.
    fn load(&self, members: &[Member<'_>]) -> Result<()> {
        let mut root = json!({ "variable": { "unknown": {} } });
        for (at, dir, _) in members {
            let call = &mut root["module"][format!("case{at}")];
            call["source"] = relative(dir, &self.root)?.into();
            configuration(dir)?.all("variable").for_each(|variable| call[variable.label(0)] = "${var.unknown}".into());
        }
        fs::write(self.root.join("main.tf.json"), root.to_string())?;
        self.tofu(&["get"]).map(drop)
    }

    /// One error may hide another, so the rest are validated again without those that it is traced to.
    fn validate(&self, members: &[Member<'_>], results: &mut [Examined]) -> Result<()> {
        if members.is_empty() {
            return Ok(());
        }
        self.load(members)?;
        let output = self.tofu(&["validate", "-json"])?;
        let answer: Value = serde_json::from_slice(&output.stdout).with_context(|| printed(&output))?;
        let diagnostics = answer["diagnostics"].as_array().context("`validate` printed no diagnostics")?;
        for error in diagnostics.iter().filter(|diagnostic| diagnostic["severity"] == "error") {
            let file = self.root.join(error["range"]["filename"].as_str().unwrap_or_default());
            let folder = file.parent().and_then(|folder| folder.canonicalize().ok()).unwrap_or_default();
            let is_its =
                |(_, dir, case): &&Member| members.len() == 1 || *dir == folder || case.reach.folders.contains(&folder);
            if let [(at, ..)] = members.iter().filter(is_its).collect::<Vec<_>>()[..] {
                results[*at].error.get_or_insert(format!("{}: {}", error["summary"], error["detail"]));
            }
        }
        let rest: Vec<_> = members.iter().copied().filter(|(at, ..)| results[*at].error.is_none()).collect();
        match answer["valid"] == true {
            true => Ok(()),
            false if rest.len() < members.len() => self.validate(&rest, results),
            false => rest.chunks(rest.len().div_ceil(2)).try_for_each(|half| self.validate(half, results)),
        }
    }

    fn show(&self, members: &[Member<'_>], results: &mut [Examined]) -> Result<()> {
        if members.is_empty() {
            return Ok(());
        }
        self.load(members)?;
        let output = self.tofu(&["show", "-config", "-json"])?;
        if !output.status.success() {
            if let [(at, ..)] = members {
                ensure!(results[*at].error.is_some(), "a valid configuration is not shown: {}", printed(&output));
                return Ok(());
            }
            return members.chunks(members.len().div_ceil(2)).try_for_each(|half| self.show(half, results));
        }
        let answer: Value = serde_json::from_slice(&output.stdout).with_context(|| printed(&output))?;
        for (at, ..) in members {
            let mut module = answer["root_module"]["module_calls"][format!("case{at}")]["module"].clone();
            let providers = answer["provider_config"].as_object().into_iter().flatten();
            for (key, provider) in providers.filter(|(_, it)| it["module_address"] == format!("module.case{at}")) {
                module["provider_config"][key] = provider.clone();
            }
            results[*at].shown = Some(module);
        }
        Ok(())
    }

    /// The value of a JSON expression that refers to nothing but the secrets which the program in `out` wrote.
    pub fn evaluate(&self, out: &Path, expression: &Value) -> Result<Value> {
        let scratch = tempfile::tempdir_in(self.sandbox.work())?;
        let mut root = json!({ "output": { "it": { "value": [expression], "sensitive": true } } });
        if fs::copy(out.join(SECRETS_FILE), scratch.path().join(SECRETS_FILE)).is_ok() {
            let written: Value = serde_json::from_slice(&fs::read(out.join("main.tf.json"))?)?;
            ["variable", "locals"]
                .iter()
                .for_each(|section| root[section][SECRETS] = written[section][SECRETS].clone());
        }
        fs::write(scratch.path().join("main.tf.json"), root.to_string())?;
        let output = self.sandbox.command("tofu").args(["apply", "-auto-approve"]).current_dir(&scratch).output()?;
        ensure!(output.status.success(), "{}", printed(&output));
        let state: Value = serde_json::from_slice(&fs::read(scratch.path().join("terraform.tfstate"))?)?;
        Ok(state["outputs"]["it"]["value"][0].clone())
    }
}
