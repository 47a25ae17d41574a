//! Many programs as the modules of one package, with a crate that is generated from their use. They cost one run of the
//! compiler together.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use cratewright::generate::{Crate, Source};
use cratewright::internal::plan::Plan;
use cratewright::usage::Usage;
use cratewright::{Engine, Package};
use proc_macro2::{TokenStream, TokenTree};
use serde_json::Value;
use testkit::Workspace;

use crate::sweep;

/// The source of each program, by its number.
pub type Programs = BTreeMap<usize, String>;

/// An error of the compiler's.
pub struct Failure {
    pub lines: Range<usize>,
    pub bytes: Range<usize>,
    /// Such as `E0599`.
    pub code: String,
    pub message: String,
}

/// The error of a method that is not there.
const NO_METHOD: &str = "E0599";

pub struct Project {
    workspace: Workspace,
    krate: String,
    engine: Engine,
}

/// An example as a module, whose `main` runs under the mock engine if it is Pulumi's.
pub fn as_module(code: &str) -> String {
    code.replacen("\nfn main()", "\npub fn main()", 1).replacen("    pulumi::run(", "    crate::run!(", 1)
}

/// The number of the program in a file.
pub fn number(file: &str) -> Option<usize> {
    file.rsplit_once("example_")?.1.strip_suffix(".rs")?.parse().ok()
}

impl Project {
    pub fn new(package: &Package) -> Self {
        let krate = Source::from(package).crate_name();
        let workspace = Workspace::new(&format!("upgrades-{krate}"));
        let dependency = format!("{krate} = {{ path = \"../sdks/{krate}\" }}");
        let manifest =
            format!("[package]\nname = \"{krate}-user\"\nedition = \"2024\"\n\n[dependencies]\n{dependency}\n");
        workspace.write("programs/Cargo.toml", &manifest);
        Self { workspace, krate, engine: package.engine }
    }

    pub fn dir(&self) -> PathBuf {
        self.workspace.dir().join("programs")
    }

    fn file(&self, number: usize) -> PathBuf {
        self.dir().join(format!("src/example_{number}.rs"))
    }

    /// Makes these the only programs, and generates the crate of `package` for them.
    pub fn write(&self, programs: &Programs, package: &Package) -> Result<()> {
        self.write_programs(programs);
        let usage = Usage::scan(&[self.dir()])?.forgiving();
        let krate = Crate::new(Source { used_by: Some(&usage), ..package.into() });
        sweep::generate(self.workspace.dir().join("sdks"), vec![krate])?;
        self.workspace.settle();
        Ok(())
    }

    fn write_programs(&self, programs: &Programs) {
        let _ = fs::remove_dir_all(self.dir().join("src"));
        let runner = match self.engine {
            Engine::Pulumi => include_str!("pulumi.rs.in").replace("SDK", &self.krate.replace('-', "_")),
            Engine::Terraform => include_str!("terraform.rs.in").to_owned(),
        };
        let modules: String = programs.keys().map(|number| format!("mod example_{number};\n")).collect();
        let table: String = programs.keys().map(|number| format!("({number}, example_{number}::main), ")).collect();
        let table = format!("const PROGRAMS: &[(usize, fn() -> std::process::ExitCode)] = &[{table}];\n");
        self.workspace.write("programs/src/main.rs", &[runner, modules, table].concat());
        programs.iter().for_each(|(number, code)| testkit::write(&self.file(*number), code));
    }

    /// Those programs as they are on disk now.
    pub fn read(&self, programs: &Programs) -> Result<Programs> {
        programs.keys().map(|&number| Ok((number, fs::read_to_string(self.file(number))?))).collect()
    }

    /// The errors of each program that does not compile, as plain `cargo check` gives them.
    ///
    /// One error hides others. So a call of a method that is gone is blanked out, a program with other errors is taken
    /// out, and the rest is compiled again.
    pub fn errors(&self, programs: &Programs) -> Result<BTreeMap<usize, Vec<Failure>>> {
        let (mut programs, mut errors) = (programs.clone(), BTreeMap::<_, Vec<_>>::new());
        loop {
            self.write_programs(&programs);
            let output = self.workspace.cargo("check").args(["--quiet", "--message-format=json"]).output()?;
            let mut found = BTreeMap::<_, Vec<_>>::new();
            for line in String::from_utf8_lossy(&output.stdout).lines() {
                let line: Value = serde_json::from_str(line)?;
                failure(&line["message"])
                    .into_iter()
                    .for_each(|(number, it)| found.entry(number).or_default().push(it));
            }
            if found.is_empty() {
                ensure!(output.status.success(), "the crate does not compile:\n{}", testkit::printed(&output));
                return Ok(errors);
            }
            // Once types are checked, a program with no error has none hidden.
            if found.values().flatten().any(|failure| failure.code == NO_METHOD) {
                programs.retain(|number, _| found.contains_key(number));
            }
            for (number, mut failures) in found {
                let code = programs.remove(&number).context("an error is in a program")?;
                let blanked = failures.iter().try_fold(code, without_call);
                programs.extend(blanked.map(|code| (number, code)));
                errors.entry(number).or_default().append(&mut failures);
            }
        }
    }

    /// What each program registers or writes.
    pub fn run(&self, programs: &Programs, package: &Package) -> Result<BTreeMap<usize, Value>> {
        self.write(programs, package)?;
        self.workspace.write("strings.json", &sweep::string_outputs(&Plan::new(package, &[])?).to_string());
        let printed = testkit::succeed(self.workspace.cargo("run").args(["--quiet", "--"]).arg(self.workspace.dir()));
        let lines = printed.lines().filter(|line| line.starts_with('['));
        Ok(lines.map(serde_json::from_str).collect::<Result<_, _>>()?)
    }
}

/// The error in one of the compiler's messages, and the program that it is in.
fn failure(message: &Value) -> Option<(usize, Failure)> {
    let mut span = message["spans"]
        .as_array()
        .filter(|_| message["level"] == "error")?
        .iter()
        .find(|span| span["is_primary"] == true)?;
    while number(span["file_name"].as_str()?).is_none() {
        span = &span["expansion"]["span"];
    }
    let at = |key: &str| span[key].as_u64().map(|at| at as usize);
    let [code, message] =
        [&message["code"]["code"], &message["message"]].map(|text| text.as_str().unwrap_or_default().to_owned());
    let failure = Failure {
        lines: at("line_start")?..at("line_end")? + 1,
        bytes: at("byte_start")?..at("byte_end")?,
        code,
        message,
    };
    Some((number(span["file_name"].as_str()?)?, failure))
}

/// `code` with spaces in place of the setter's call that fails; `None` if the error is of another kind.
fn without_call(mut code: String, failure: &Failure) -> Option<String> {
    let start =
        failure.bytes.start.checked_sub(1).filter(|&dot| failure.code == NO_METHOD && code[dot..].starts_with('.'))?;
    let is_whole = |end: &usize| {
        let tokens = code[failure.bytes.end..=*end].parse::<TokenStream>().map(Vec::from_iter);
        matches!(tokens.as_deref(), Ok([TokenTree::Group(_)]))
    };
    let end = code.match_indices(')').map(|(end, _)| end).filter(|end| *end > failure.bytes.end).find(is_whole)?;
    // Without a getter, what follows it has another type.
    if end == failure.bytes.end + 1 {
        return None;
    }
    let blank: String = code[start..=end].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
    code.replace_range(start..=end, &blank);
    Some(code)
}
