use pulumi_gcp::compute::{Network, NetworkArgs};
use pulumi_ore::pit::{Mine, MineArgs};
use pulumi_ore::pulumi::mock::Mock;

fn main() {
    let program = |ctx: &pulumi_gcp::pulumi::Context| {
        let mine = Mine::new(ctx, "deep", MineArgs::new());
        Network::new(ctx, "main", NetworkArgs::new().description(mine.id()));
        Ok(())
    };
    let deployment = Mock::new().run(program).unwrap();
    println!("{}", deployment.resource("main").inputs["description"].as_str().unwrap());
}
