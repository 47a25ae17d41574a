//! The right result for each hazard case, asserted on the wire.

mod names;
mod values;
mod wire;

use pulumi_loom::pulumi::mock::{Deployment, Mock};
use pulumi_loom::pulumi::{Context, Result};

/// Runs a program whose resources return their inputs.
fn run(program: impl FnOnce(&Context) -> Result<()>) -> Deployment {
    Mock::new().run(program).unwrap()
}

/// A mock whose resources all get these outputs too, and whose calls all get them as their result.
fn answering(outputs: serde_json::Value) -> Mock {
    let result = outputs.clone();
    Mock::new().on_resource(move |_| Ok(outputs.clone().into())).on_invoke(move |_| Ok(result.clone().into()))
}
