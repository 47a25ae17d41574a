//! The life cycle of a run.

use std::sync::Arc;

use super::closure::Thread;
use super::{Feature, Run, features, method};
use crate::grpc::Status;
use crate::secrets::SecretScope;
use crate::{Context, Error, Result};

pub(crate) type Program<'a> = Box<dyn FnOnce(&Context) -> Result<()> + 'a>;

/// Runs a program and everything that it starts. Returns whether it succeeded.
pub(crate) fn execute(run: &Arc<Run>, program: Program<'_>) -> bool {
    let main = run.activity();
    let result = run.guard(Thread::Main, &SecretScope::default(), || {
        let features = run.block_on(features::negotiate(run.clone()))?;
        run.features.get_or_init(|| features);
        run.require(Feature::Secrets, "secrets")?;
        Context::root(run).enter(program)
    });
    if let Err(error) = result {
        run.fail(&error);
    }
    drop(main);
    run.drain();
    run.pool.close();
    !run.has_failed()
}

/// Tells the engine that the program is complete, and waits while it deletes whatever was not registered.
///
/// The engine takes this for success whatever the exit code, so it follows a successful [`execute`] and nothing else.
pub(crate) fn finish(run: &Arc<Run>) -> bool {
    let reply = run.send(method::SHUTDOWN, &());
    let result = run.block_on(async move {
        match reply.await {
            Ok(_) | Err(Status { code: Status::UNIMPLEMENTED, .. }) => Ok(()),
            Err(status) => Err(Error::new(status).quiet()),
        }
    });
    if let Err(error) = result {
        run.fail(&error);
    }
    run.drain();
    !run.has_failed()
}
