//! Waits for a component's late child, names another package's provider, and then does what the file `resolver` says.

use std::{thread, time::Duration};

use pulumi_shop::pulumi::{self, InvokeOptions, ResourceOptions};
use pulumi_shop::{GetAisleArgs, Item, ItemArgs, get_aisle_with};

fn main() -> std::process::ExitCode {
    pulumi::run(|ctx| {
        let first = Item::new(ctx, "first", ItemArgs::new());
        let group = ctx.component("t:index:Group", "group", ResourceOptions::new(), |ctx| {
            first.id().apply(ctx, |ctx, id| Ok(Item::new(ctx, "child", ItemArgs::new().shelf(id).slow(true))));
            Ok(ctx.owner().clone())
        })?;
        let other = ctx.register("pulumi:providers:pulumi", "other", pulumi::map! {}, ResourceOptions::new());
        Item::new_with(ctx, "after", ItemArgs::new(), ResourceOptions::new().depends_on(&group).provider(&other));
        let aisle = get_aisle_with(ctx, GetAisleArgs::new().name("a"), InvokeOptions::new().depends_on(&first));
        aisle.aisle_id().apply(ctx, |ctx, id| Ok(ctx.info(format!("found {id}"))));

        let (value, resolver) = ctx.deferred::<bool>();
        ctx.export("value", &value);
        match std::fs::read_to_string("resolver").unwrap_or_default().as_str() {
            "in its own closure" => drop(value.map(move |value| resolver.resolve(value))),
            "after a wait" => resolver.resolve(ctx.wait(&value)?),
            _ => drop(thread::spawn(move || {
                thread::sleep(Duration::from_millis(500));
                resolver.resolve(true);
            })),
        }
        Ok(())
    })
}
