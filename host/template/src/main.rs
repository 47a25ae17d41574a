use std::process::ExitCode;

fn main() -> ExitCode {
    pulumi::run(|ctx| {
        // Add a provider with `pulumi package add`, and create its resources here.
        ctx.export("greeting", format!("Hello from {}", ctx.stack()));
        Ok(())
    })
}
