//! The folders that the engine knows when it runs.

use crate::reference::Ref;
use crate::reference::operators::raw;

/// The folder of this configuration, also where another calls it as a module.
pub fn module() -> Ref<String> {
    raw("path.module").cast()
}

/// The folder of the outermost configuration.
pub fn root() -> Ref<String> {
    raw("path.root").cast()
}

/// The folder in which the engine was started, as an absolute path.
pub fn cwd() -> Ref<String> {
    raw("path.cwd").cast()
}
