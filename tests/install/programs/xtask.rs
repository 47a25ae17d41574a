//! A user's own `cargo xtask codegen`.

use cratewright::workflow::{Project, Settings};

fn main() -> cratewright::Result<()> {
    let settings = Settings::from_env();
    Project::open("cratewright.toml".as_ref(), &settings)?.pinned()?.render()?.write()?;
    Ok(())
}
