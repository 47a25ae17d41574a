//! A crate whose types nest deeper than the compiler follows by default.

// Only code that holds a whole output struct needs this, so `main` is built without it.
#![cfg_attr(test, recursion_limit = "1024")]

use pulumi_deep::pulumi::mock::Mock;
use pulumi_deep::pulumi::{Context, ResourceOptions};
use pulumi_deep::{Well, WellArgs};

fn well(ctx: &Context) -> Well {
    let args = WellArgs::new().with_chain(|link| link.with_next(|link| link.rank(1))).with_cycle(|link| link.rank(2));
    Well::new_with(ctx, "well", args, ResourceOptions::new().ignore_changes(["cycle.next.next.rank"]))
}

fn main() {
    let deployment = Mock::new().run(|ctx| {
        ctx.export("rank", well(ctx).chain().next().rank());
        Ok(())
    });
    assert_eq!(deployment.unwrap().exports["rank"], 1);
}

#[test]
fn a_closure_reads_it() {
    let deployment = Mock::new().run(|ctx| {
        let well = well(ctx);
        ctx.export("chain", well.chain().map(|link| link?.next?.rank));
        ctx.export("cycle", well.cycle().map(|link| link?.rank));
        Ok(())
    });
    assert_eq!(deployment.unwrap().exports.to_json(), serde_json::json!({ "chain": 1, "cycle": 2 }));
}
