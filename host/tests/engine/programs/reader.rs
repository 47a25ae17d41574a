fn main() -> std::process::ExitCode {
    pulumi::run(|ctx| {
        let first = pulumi::StackReference::new(ctx, "organization/new.user/dev");
        ctx.export("host", first.require::<String>("host"));
        ctx.export("key", first.require::<String>("key"));
        Ok(())
    })
}
