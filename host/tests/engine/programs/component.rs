use pulumi::ResourceOptions;

fn main() -> std::process::ExitCode {
    pulumi::run(|ctx| {
        let site = ctx.component("example:index:Site", "site", ResourceOptions::new(), |ctx| {
            ctx.component("example:index:Page", "home", ResourceOptions::new(), |_| Ok(()))?;
            ctx.export("pages", ["home"]);
            Ok(ctx.owner().clone())
        })?;
        ctx.export("site", site.urn());
        ctx.export("token", ctx.config().require_secret::<String>("token")?);
        match ctx.config().get::<String>("feature")?.as_deref() {
            Some("option") => {
                ctx.component("example:index:Page", "new", ResourceOptions::new().replace_with(&site), |_| Ok(()))?
            }
            Some("package") => drop(pulumi_random::Pet::new(ctx, "pet", pulumi_random::PetArgs::new())),
            _ => {}
        }
        Ok(())
    })
}
