//! A stack of 1,000 resources, all but one of which take an output.

use pulumi_random::{Pet, PetArgs, pulumi};

fn main() -> std::process::ExitCode {
    pulumi::run(|ctx| {
        let first = Pet::new(ctx, "first", PetArgs::new());
        for index in 1..1000 {
            Pet::new(ctx, format!("pet-{index}"), PetArgs::new().length(3).prefix(first.id()));
        }
        ctx.export("first", first.id());
        Ok(())
    })
}
