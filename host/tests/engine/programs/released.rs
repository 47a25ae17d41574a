//! The program that deployed `released/stack.json`. It may change only where the changelog says that programs must.

use pulumi::ResourceOptions;
use pulumi_shop::{Crate, CrateArgs, GetAisleArgs, Item, ItemArgs, Provider, ProviderArgs, Shelf, ShelfArgs, get_aisle};

fn main() -> std::process::ExitCode {
    pulumi::run(|ctx| {
        let north = Provider::new(ctx, "north", ProviderArgs::new());
        let aisle = get_aisle(ctx, GetAisleArgs::new().name("a"));
        let shelf = ctx.component("store:index:Aisle", "aisle", ResourceOptions::new().providers([&north]), |ctx| {
            let args = ShelfArgs::new()
                .with_meta(|meta| meta.name(aisle.aisle_id()).colour("red"))
                .add_rules(|rule| rule.days(7))
                .add_rules(|rule| rule.label("fresh"));
            let shelf = Shelf::new(ctx, "shelf", args);
            ctx.export("name", shelf.meta().name());
            Ok(shelf)
        })?;
        let options = ResourceOptions::new().parent(&shelf).protect(true).ignore_changes(["doorCode"]);
        Item::new_with(ctx, "item", ItemArgs::new().shelf(shelf.meta().name()).door_code("1111"), options);
        Crate::new_with(ctx, "crate", CrateArgs::new(), ResourceOptions::new().depends_on(&shelf).retain_on_delete(true));
        pulumi::secret("a code\n").apply(ctx, |ctx, code| {
            Item::new(ctx, "locked", ItemArgs::new().shelf("bottom").door_code(code.trim()));
            Ok(())
        });
        ctx.export("revision", shelf.meta().revision());
        Ok(())
    })
}
