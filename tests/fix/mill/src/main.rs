#![allow(deprecated)]

use terraform_mill::data::{River, RiverArgs};
use terraform_mill::{Wheel, WheelArgs, terraform};

fn main() -> std::process::ExitCode {
    terraform::run("target/main.tf.json", |stack| {
        let river = River::new(stack, "river", RiverArgs::new().name("wye"));
        let args = WheelArgs::new()
            .name(river.name())
            .rpm(8)
            .stream("north")
            .with_brake(|brake| brake.name("band"))
            .add_gear(|gear| gear.name("spur"));
        let options = terraform::ResourceOptions::new().ignore_changes(["rpm"]);
        let wheel = Wheel::new_with(stack, "wheel", args, options);
        stack.output("brake", wheel.brake().name());
        stack.output("gear", wheel.gear().at(0).name());
        Ok(())
    })
}
