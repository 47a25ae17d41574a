//! Transforms, hooks and a closure that registers, for updates of all or part of a stack.

use pulumi::callbacks::HookOptions;
use pulumi::{ResourceOptions, Value};
use pulumi_random::{Pet, PetArgs};

fn main() -> std::process::ExitCode {
    pulumi::run(|ctx| {
        ctx.transform_resources(|resource| {
            if resource.name == "second" {
                resource.inputs.insert("separator".to_owned(), Value::new("+"));
                resource.retain_on_delete = Some(true);
            }
            Ok(())
        })?;
        let note = ctx.hook("note", HookOptions::new(), |event| Ok(std::fs::write("hooked.txt", &event.id)?))?;

        let first = Pet::new(ctx, "first", PetArgs::new());
        let args = PetArgs::new().prefix(first.id()).keepers([("key", pulumi::secret("a kept secret"))]);
        let second = Pet::new_with(ctx, "second", args, ResourceOptions::new().after_create(&note));
        second.id().apply(ctx, |ctx, id| Ok(Pet::new(ctx, "late", PetArgs::new().prefix(id))));
        ctx.export("second", second.id());
        Ok(())
    })
}
