//! Projects on `shop`, the provider in `testkit/shop` that strays from its schema.

use std::fs;
use std::path::PathBuf;
use std::sync::OnceLock;

use crate::project::Project;

impl Project {
    /// A Rust project with the stack `dev` and the SDK of `shop`. All such projects link to one SDK, which is built once.
    pub fn shop(name: &str, main: &str) -> Option<Self> {
        static SEED: OnceLock<PathBuf> = OnceLock::new();
        let project = Self::empty(name)?;
        let seed = SEED.get_or_init(|| {
            let seed = Self::empty("shop-seed").unwrap();
            seed.start(&[]);
            seed.pulumi("package add shop@1.0.0");
            seed.dir
        });
        project.use_sdks_of(seed, main);
        project.pulumi("stack init dev");
        Some(project)
    }

    /// What `shop` has done since the last call, in the order in which it ended, as in `create item`.
    pub fn operations(&self) -> Vec<String> {
        let log = fs::read_to_string(self.dir.join("shop.log")).unwrap_or_default();
        self.write("shop.log", "");
        log.lines().map(str::to_owned).collect()
    }
}

#[test]
#[ignore = "deploys with the real CLI"]
fn a_changed_input_updates_or_replaces() {
    let main = r#"
        use pulumi_shop::{Item, ItemArgs, pulumi};

        fn main() -> std::process::ExitCode {
            pulumi::run(|ctx| {
                let setting = |key| ctx.config().get::<String>(key);
                Item::new(ctx, "item", ItemArgs::new().shelf(setting("shelf")?).door_code(setting("code")?));
                Ok(())
            })
        }"#;
    let Some(project) = Project::shop("changed-input", main) else { return };
    project.up();
    assert_eq!(project.operations(), ["create item"]);
    project.pulumi("up --yes --skip-preview --config code=1");
    assert_eq!(project.operations(), ["update item"]);
    project.pulumi("up --yes --skip-preview --config shelf=top");
    assert_eq!(project.operations(), ["create item", "delete item"]);
}
