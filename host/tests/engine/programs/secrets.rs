//! Closures that change a secret before they pass it on, and closures whose names and logs only resemble one.

use pulumi_shop::pulumi::{self, Context, Result, StackReference, Value};
use pulumi_shop::{GetAisleArgs, Item, ItemArgs, get_aisle};

fn main() -> std::process::ExitCode {
    pulumi::run(|ctx| leaks(ctx).and_then(|()| refusals(ctx)))
}

/// Nothing that these closures pass on may be stored in the clear.
fn leaks(ctx: &Context) -> Result<()> {
    pulumi::secret("token-with-newline\n").apply(ctx, |ctx, token| {
        Item::new(ctx, "trimmed", ItemArgs::new().door_code(token.trim()));
        ctx.export("keyed", pulumi::map! { token => "x" });
        Ok(())
    });
    pulumi::secret(918_273_645).apply(ctx, |ctx, pin: i64| Ok(ctx.export("pin", pin)));
    Ok(())
}

/// No name here comes from a secret, so nothing may be refused or garbled.
fn refusals(ctx: &Context) -> Result<()> {
    pulumi::secret("long-password").zip(pulumi::output("prod")).apply(ctx, |ctx, (password, env)| {
        let user = Item::new(ctx, format!("{env}-user"), ItemArgs::new().door_code(password).shelf(&env));
        user.shelf().unwrap().apply(ctx, |ctx, shelf| Ok(Item::new(ctx, format!("{shelf}-echo"), ItemArgs::new())));
        let aisle = get_aisle(ctx, GetAisleArgs::new().name(env)).aisle_id();
        ctx.read("shop:index:Item", ctx.wait(&aisle)?, aisle, pulumi::map! {}, Default::default());
        StackReference::new(ctx, format!("organization/{}/{}", ctx.project(), ctx.stack()));
        Ok(())
    });
    ctx.config().require_secret::<Value>("login")?.apply(ctx, |ctx, _| {
        ctx.info("creating the application's user");
        Item::new(ctx, "app-user", ItemArgs::new());
        Ok(())
    });
    Ok(())
}
