//! `cargo xtask convert`: real configurations are converted, compiled and run, and the engine says whether what each
//! program writes means what its source does.

mod compare;
mod engine;
mod programs;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, anyhow, ensure};
use cratewright::convert::{Conversion, Crates};
use cratewright::internal::program::syntax::hcl::Configuration;
use cratewright::read::{self, Texts};
use testkit::Workspace;

use self::engine::Engine;
use crate::{schemas, tools};

/// A sample takes one of Google's samples in this many, and no module.
const SAMPLE_STEP: usize = 24;

const SAMPLES: &str = "google-samples";
const MODULES: [&str; 3] = ["module-aws-vpc", "module-google-network-9.0.0", "module-google-network-13.0.0"];

/// The schemas in the corpus of the providers that the engine has too.
const SCHEMAS: [(&str, &str); 6] = [
    ("aws", "large/terraform-aws-6.46.0"),
    ("google", "terraform/google-7.33.0"),
    ("local", "terraform/local-2.9.0"),
    ("random", "terraform/random-3.9.0"),
    ("time", "terraform/time-0.14.0"),
    ("tls", "terraform/tls-4.3.0"),
];

#[derive(clap::Args)]
pub struct Convert {
    /// Only some of Google's samples.
    #[arg(long)]
    sample: bool,
    /// Only the folders whose path has this text.
    filter: Option<String>,
}

/// One folder of the corpus on its way through the sweep.
struct Case {
    /// Its path within the corpus.
    name: String,
    dir: PathBuf,
    /// Where its program runs.
    out: PathBuf,
    reach: Reach,
    conversion: Option<Conversion>,
    /// The step that it failed at, and why.
    failure: Option<(&'static str, String)>,
    /// Why the engine does not show its source, if it does not.
    unshown: Option<String>,
}

/// What a configuration needs, with the local modules that it calls.
#[derive(Default)]
struct Reach {
    folders: BTreeSet<PathBuf>,
    providers: BTreeSet<String>,
    has_remote_module: bool,
}

impl Convert {
    pub fn run(self) -> Result<ExitCode> {
        let name = if self.sample { "convert-sample" } else { "convert" };
        let sandbox = tools::find()?.sandbox(&Workspace::target_dir().join(name));
        let mut cases = self.cases(&sandbox.work())?;
        ensure!(!cases.is_empty(), "no folder is selected");

        let is_needed = |provider: &str| cases.iter().any(|case| case.reach.providers.contains(provider));
        let schemas = SCHEMAS.iter().filter(|(provider, _)| is_needed(provider));
        let schemas = schemas.map(|(_, file)| read::file(&schemas::release(file)));
        let schemas = schemas.collect::<Result<Vec<_>, _>>()?;
        let sources: Vec<_> = schemas.iter().map(|schema| (&schema.package).into()).collect();
        let (crates, engine) =
            (Crates::new(&sources, &sources)?, Engine::new(&sandbox, !cases.iter().all(Case::is_sample))?);
        for case in &mut cases {
            match Conversion::new(&case.dir, &case.out, &crates) {
                Ok(conversion) => case.conversion = Some(conversion),
                Err(errors) => case.fail("convert", &errors[0]),
            }
        }
        programs::build_and_run(&Workspace::new(name), &sources, &mut cases)?;

        for case in cases.iter_mut().filter(|case| case.failure.is_none()) {
            case.check_comments().and_then(|()| case.check_texts())?;
        }
        let mut ready: Vec<_> =
            cases.iter_mut().filter(|case| case.failure.is_none() && case.can_be_loaded()).collect();
        let [before, after] = [false, true].map(|is_converted| engine.examine(&ready, is_converted));
        for ((case, before), after) in ready.iter_mut().zip(before?).zip(after?) {
            case.unshown = before.shown.is_none().then(|| before.error.clone().unwrap_or_default());
            let differences = compare::differences(&before, &after, &|text| engine.evaluate(&case.out, text));
            // No `dynamic` block is shown. One that fills an attribute is a `for` expression in JSON, and that is shown.
            let blocks = configuration(&case.dir)?.blocks;
            let dynamic = || blocks.iter().flat_map(|block| block.all("dynamic")).map(|block| block.label(0));
            let is_real =
                |line: &&String| !dynamic().any(|name| line.contains(&format!(".expressions.{name} was null")));
            if let Some(first) = differences.iter().find(is_real) {
                case.fail("meaning", first);
            }
        }
        Ok(report(&cases))
    }

    /// Unpacks the corpus into `work`.
    fn cases(&self, work: &Path) -> Result<Vec<Case>> {
        let mut folders = BTreeSet::new();
        for archive in [SAMPLES].iter().chain(MODULES.iter().filter(|_| !self.sample)) {
            testkit::unpack(&schemas::path(&format!("terraform-programs/{archive}.tar.gz")), &work.join(archive));
            for (file, text) in &Texts::of_folder(&work.join(archive), |path| path.ends_with(".tf"))?.files {
                fs::write(work.join(archive).join(file), with_local_calls(text, file.matches('/').count()))?;
                folders.extend(Path::new(archive).join(file).parent().map(|folder| folder.display().to_string()));
            }
        }
        let wanted = folders.into_iter().filter(|name| self.filter.as_ref().is_none_or(|text| name.contains(text)));
        let case = |name: String| {
            let (dir, out, mut reach) = (work.join(&name), work.join(format!("{name}-rs")), Reach::default());
            reach.add(&dir)?;
            let reason = if reach.has_remote_module { "it calls a remote module" } else { "a provider is lacking" };
            Ok(Case { name, dir, out, reach, conversion: None, failure: None, unshown: Some(reason.to_owned()) })
        };
        wanted.step_by(if self.sample { SAMPLE_STEP } else { 1 }).map(case).collect()
    }
}

/// The examples of Google's module call it by its address in the registry. Offline, they call the copy `depth` above them.
fn with_local_calls(text: &str, depth: usize) -> String {
    const ADDRESS: &str = "\"terraform-google-modules/network/google";
    let root = format!("\"{}", "../".repeat(depth));
    let block = |block: &str| match block.contains(ADDRESS) {
        true => block
            .replace(&format!("{ADDRESS}//"), &root)
            .replace(ADDRESS, &root)
            .replace("\n  version ", "\n  # version "),
        false => block.to_owned(),
    };
    text.split_inclusive("\n}").map(block).collect()
}

fn configuration(dir: &Path) -> Result<Configuration> {
    let texts = Texts::of_folder(dir, |path| !path.contains('/'))?;
    Configuration::read(&texts.files, &|_, _, _| None).map_err(|error| anyhow!("{}: {error}", dir.display()))
}

impl Reach {
    fn add(&mut self, dir: &Path) -> Result<()> {
        if !self.folders.insert(dir.canonicalize()?) {
            return Ok(());
        }
        for block in configuration(dir)?.blocks {
            let given = |name| block.attributes.get(name);
            let first_word = |text: &str, end| text.split(end).next().unwrap_or_default().to_owned();
            match block.keyword.as_str() {
                "module" => match given("source").and_then(|source| source.as_text()) {
                    Some(source) if source.starts_with('.') && dir.join(source).is_dir() => {
                        self.add(&dir.join(source))?
                    }
                    _ => self.has_remote_module = true,
                },
                "resource" | "data" | "ephemeral" | "provider" => {
                    let named = given("provider").and_then(|provider| provider.source());
                    let name = named.map_or(first_word(block.label(0), '_'), |name| first_word(&name, '.'));
                    self.providers.extend((name != "terraform").then_some(name));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

impl Case {
    fn fail(&mut self, step: &'static str, reason: impl ToString) {
        self.failure.get_or_insert((step, reason.to_string()));
    }

    /// Every line of comment has to be in the program. Only letters and digits count, since markers and escapes differ.
    fn check_comments(&mut self) -> Result<()> {
        let Some(conversion) = &self.conversion else { return Ok(()) };
        let letters = |text: &str| text.replace(|character: char| !character.is_alphanumeric(), "");
        let program = letters(&conversion.program.files["src/main.rs"]);
        let texts = Texts::of_folder(&self.dir, |path| !path.contains('/') && path.ends_with(".tf"))?;
        let lines = texts.files.values().flat_map(|text| text.lines()).filter(|line| !line.contains(['$', '\\', '"']));
        let mut comments = lines.filter_map(|line| Some(line.split_once("# ").or(line.split_once(" // "))?.1));
        if let Some(lost) = comments.find(|comment| !program.contains(&letters(comment))) {
            self.fail("meaning", format!("the comment {lost:?} is lost"));
        }
        Ok(())
    }

    /// The engine does not show the text within a template, a call, a local or a `dynamic` block. Each has to be written.
    fn check_texts(&mut self) -> Result<()> {
        let texts = |dir: &Path| {
            let mut texts = BTreeSet::new();
            for block in configuration(dir)?.blocks.iter().filter(|block| block.keyword != "module") {
                block.walk(&mut |expr, _| {
                    // Neither a name after a dot, nor a literal that the program gives its schema's type.
                    let is_own = |text: &&str| expr.source().as_deref() != Some(text) && text.parse::<f64>().is_err();
                    let text = expr.as_text().filter(is_own).filter(|text| text.parse::<bool>().is_err());
                    texts.extend(text.map(str::to_owned));
                });
            }
            anyhow::Ok(texts)
        };
        let (written, secrets) = (texts(&self.out)?, fs::read_to_string(self.out.join(engine::SECRETS_FILE)));
        let is_secret =
            |text: &str| secrets.as_ref().is_ok_and(|all| all.contains(&serde_json::json!(text).to_string()));
        if let Some(lost) = texts(&self.dir)?.difference(&written).find(|text| !is_secret(text)) {
            self.fail("meaning", format!("the text {lost:?} is lost"));
        }
        Ok(())
    }

    fn lacking(&self) -> impl Iterator<Item = &String> {
        self.reach.providers.iter().filter(|provider| SCHEMAS.iter().all(|(name, _)| name != provider))
    }

    fn is_sample(&self) -> bool {
        self.name.starts_with(SAMPLES)
    }

    /// Whether the engine can read it offline. For the modules, Google's provider stands in for `google-beta`.
    fn can_be_loaded(&self) -> bool {
        !self.reach.has_remote_module && self.lacking().all(|provider| provider == "google-beta" && !self.is_sample())
    }

    fn raw(&self) -> impl Iterator<Item = &cratewright::convert::Diagnostic> {
        self.conversion.iter().flat_map(|conversion| &conversion.raw)
    }
}

fn report(cases: &[Case]) -> ExitCode {
    let mut reasons: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for case in cases.iter().filter(|case| case.lacking().count() == 0) {
        for place in case.raw() {
            reasons.entry(&place.message).or_default().push(format!("{}, line {}", case.name, place.line));
        }
    }
    reasons.iter().for_each(|(reason, places)| println!("raw, {} times, as in {}: {reason}", places.len(), places[0]));
    let unshown = cases.iter().filter(|case| case.failure.is_none()).filter_map(|it| Some((it.unshown.as_ref()?, it)));
    let mut reasons: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    unshown.for_each(|(reason, case)| reasons.entry(reason).or_default().push(&case.name));
    reasons
        .iter()
        .for_each(|(reason, names)| println!("not shown, {} times, as for {}: {reason}", names.len(), names[0]));
    for case in cases {
        case.failure.iter().for_each(|(step, reason)| println!("FAILED {step}: {}: {reason}", case.name));
    }
    let group = |case: &Case| match (case.is_sample(), case.lacking().count()) {
        (true, 0) => "Samples whose providers we have",
        (true, _) => "Other samples",
        (false, _) => "Folders of published modules",
    };
    let mut is_met = cases.iter().all(|case| case.failure.is_none());
    for title in cases.iter().map(group).collect::<BTreeSet<_>>() {
        let count = |wanted: &dyn Fn(&Case) -> bool| cases.iter().filter(|it| group(it) == title && wanted(it)).count();
        let runs = |case: &Case| case.failure.as_ref().is_none_or(|(step, _)| *step == "meaning");
        let (all, typed) = (count(&|_| true), count(&|case| runs(case) && case.raw().count() == 0));
        println!(
            "{title}: {all}. {} convert, compile with no warning and run, {typed} with no `raw`. The engine shows {}, and \
             {} mean something else than their source.",
            count(&runs),
            count(&|case| case.unshown.is_none()),
            count(&|case| runs(case) && case.failure.is_some()),
        );
        is_met &= !title.starts_with("Samples") || typed * 10 >= all * 9;
    }
    if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
