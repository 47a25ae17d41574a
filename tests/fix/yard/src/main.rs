//! Prints what the modules register. All their changes are certain.
#![deny(unused_imports)]
#![allow(deprecated)]

mod globs;
mod imports;
mod members;
mod modules;
mod prelude;

use yard::pulumi::mock::Mock;

fn main() {
    let deployment = Mock::new().on_invoke(|call| Ok(call.arguments.clone())).run(|ctx| {
        globs::program(ctx);
        imports::program(ctx);
        modules::program(ctx);
        members::program(ctx);
        Ok(())
    });
    let deployment = deployment.unwrap();
    for resource in &deployment.resources {
        println!("{} {} {} {:?}", resource.name, resource.token, resource.inputs.to_json(), resource.ignore_changes);
    }
    println!("exports {}", deployment.exports.to_json());
}
