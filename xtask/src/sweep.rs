//! What the sweeps have in common: generating into a test workspace, finding examples, and printing shares.

use std::path::PathBuf;

use cratewright::generate::{Crate, Generated, Job, Runtime};
use cratewright::internal::plan::{ObjectId, Plan, Ty};
use cratewright::{Package, Result};
use serde_json::Value;

/// Writes crates that use the checkout's runtime, so that every workspace shares one build of it.
pub fn generate(out: PathBuf, crates: Vec<Crate<'_>>) -> Result<Generated> {
    write(&job(out, crates))
}

/// The job that [`generate`] runs.
pub fn job(out: PathBuf, crates: Vec<Crate<'_>>) -> Job<'_> {
    Job { out, runtime: Runtime::Path(testkit::runtime()), crates }
}

pub fn write(job: &Job<'_>) -> Result<Generated> {
    let generated = job.render()?;
    generated.write(&job.out)?;
    Ok(generated)
}

/// The token and description of each resource, function and method.
pub fn descriptions(package: &Package) -> impl Iterator<Item = (&str, &str)> {
    let resources = package.resources.iter().map(|(token, item)| (token, &item.docs));
    let functions = package.functions.iter().map(|(token, item)| (token, &item.docs));
    resources.chain(functions).map(|(token, docs)| (token.as_str(), docs.description.as_str()))
}

/// The top-level outputs of type string, by token. A mock makes up a value for each.
pub fn string_outputs(plan: &Plan<'_>) -> Value {
    let strings = |object: ObjectId| {
        Vec::from_iter(plan[object].fields.iter().filter(|field| field.ty == Ty::String).map(|field| field.wire()))
    };
    let resources = plan.resources.iter().map(|resource| (resource.token, strings(resource.outputs)));
    let functions = plan.functions.iter().map(|function| match function.returns {
        Some(Ty::Object(result)) => (function.token, strings(result)),
        _ => (function.token, Vec::new()),
    });
    resources.chain(functions).collect()
}

/// All of nothing counts as 100%.
pub fn percent(part: usize, whole: usize) -> f64 {
    if whole == 0 { 100.0 } else { 100.0 * part as f64 / whole as f64 }
}

pub fn share(part: usize, whole: usize) -> String {
    format!("{part} of {whole} ({:.2}%)", percent(part, whole))
}
