//! PCL programs as Rust: a project's source files for `pulumi convert`, or statements for `pulumi import`.
//!
//! ```
//! use cratewright::program::convert::{self, Source};
//!
//! let files = [("main.pp".to_owned(), "output answer { value = 6 * 7 }".to_owned())].into();
//! let converted = convert::project(&Source::files(&files).unwrap(), &[], true);
//! assert!(converted.files["src/main.rs"].contains("ctx.export(\"answer\", 6 * 7);"));
//! ```

mod source;

use std::collections::BTreeMap;
use std::fmt;

pub use self::source::Source;
use super::check::{Checker, Mode, Needs, Sdks, Signature, mark_unused};
use super::emit::{self, Code, Statement};
use crate::plan::{Plan, names};

/// Something that is wrong with a program, or that its owner should know of its translation.
#[derive(Debug, Clone, PartialEq)]
pub struct Diagnostic {
    /// Otherwise it is a warning.
    pub is_error: bool,
    pub message: String,
    pub file: String,
    /// Counted from 1, as is the column; 0 for a whole file.
    pub line: usize,
    pub column: usize,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}: {}", self.file, self.line, self.column, self.message)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Converted {
    /// By path within the crate. There are none if a diagnostic is an error.
    pub files: BTreeMap<String, String>,
    /// The crate also depends on the runtime, under the name `pulumi`.
    pub needs: Needs,
    pub diagnostics: Vec<Diagnostic>,
}

/// `src/main.rs`, and a module for each component. `plans` are those of [`Source::packages`].
///
/// Unless it is `strict`, undeclared names and missing inputs become configuration values, with a warning.
pub fn project<'p>(source: &Source, plans: &[&'p Plan<'p>], strict: bool) -> Converted {
    translate(source, plans, if strict { Mode::Strict } else { Mode::Lenient })
}

/// One file, `main.rs`, of statements to paste into the closure that a program gives to `pulumi::run`.
pub fn snippet<'p>(source: &Source, plans: &[&'p Plan<'p>]) -> Converted {
    translate(source, plans, Mode::Fragment)
}

fn translate<'p>(source: &Source, plans: &[&'p Plan<'p>], mode: Mode) -> Converted {
    let sdks = Sdks::new(plans.iter().copied());
    let mut signatures = signatures(source, &sdks);
    // A component's input is plain until a caller passes an output. Its body then has to be checked again.
    with_deep_stack(|| {
        loop {
            let before = signatures.clone();
            let converted = pass(source, &sdks, mode, &mut signatures);
            if signatures == before {
                return converted;
            }
        }
    })
}

/// Runs `work` with room for the deepest program that the limits allow, whatever thread the caller is on.
fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(64 << 20).spawn_scoped(scope, work);
        thread.expect("a thread can be started").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn signatures(source: &Source, sdks: &Sdks<'_>) -> Vec<Signature> {
    let mut taken = names::Scope::default();
    let crates = super::CRATES.map(|(name, _)| name).into_iter().chain(["main", "pulumi", "std"]);
    let crates = crates.map(|name| name.replace('-', "_"));
    sdks.plans().iter().map(|plan| plan.library()).chain(crates).for_each(|name| drop(taken.derive(name)));
    let components = &source.modules[..source.modules.len() - 1];
    let signature = |module: &source::Module| {
        Signature::new(taken.derive(names::module(&names::snake(&module.name), &[])), &module.name, &module.program)
    };
    components.iter().map(signature).collect()
}

fn pass(source: &Source, sdks: &Sdks<'_>, mode: Mode, signatures: &mut Vec<Signature>) -> Converted {
    let mut converted = Converted::default();
    for (index, module) in source.modules.iter().enumerate() {
        let mut checker = Checker::new(sdks, mode);
        checker.components.clone_from(&module.components);
        checker.signatures = std::mem::take(signatures);
        let file = match checker.signatures.get(index).map(|signature| format!("src/{}.rs", signature.module)) {
            Some(path) => checker.component(index, &module.program).map(|file| (path, file)),
            None => checker.body(&module.program).map(|body| root(&checker, mode, body)),
        };
        *signatures = checker.signatures;
        converted.needs.extend(&checker.needs);
        let warnings = checker.warnings.into_iter().map(|fault| Diagnostic { is_error: false, ..source.error(fault) });
        converted.diagnostics.extend(warnings);
        match file {
            Ok((path, file)) => converted.files.insert(path, emit::lay_out(&file)),
            // Its users would only add faults that follow from these.
            Err(faults) => {
                let diagnostics = faults.into_iter().map(|fault| source.error(fault)).collect();
                return Converted { diagnostics, ..Converted::default() };
            }
        };
    }
    converted
}

fn root(checker: &Checker<'_>, mode: Mode, mut body: Vec<Statement>) -> (String, Vec<Statement>) {
    mark_unused(&mut body);
    if mode == Mode::Fragment {
        // In a block of their own, its imports cannot clash with the program's.
        let block = Code::Block([checker.heading(None), body].concat());
        return ("main.rs".to_owned(), vec![Statement::Tail(block)]);
    }
    let mut file = checker.heading(None);
    let mut modules: Vec<_> = checker.signatures.iter().map(|signature| format!("mod {}", signature.module)).collect();
    modules.sort();
    file.extend(modules.iter().map(|module| Statement::Do(Code::atom(module))));
    file.extend((!modules.is_empty()).then_some(Statement::Blank));
    file.push(checker.main(body));
    ("src/main.rs".to_owned(), file)
}
