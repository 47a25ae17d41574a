use yard::pulumi::{self, Context, ResourceOptions, list};
use yard::store::{Crate, CrateArgs, Finish, Lid, LidArgs};

fn labelled(label: &str) -> CrateArgs {
    CrateArgs::new().label(label)
}

pub fn program(ctx: &Context) {
    let args = CrateArgs::new()
        .tint("red") // The tint stays red.
        .finish(Finish::Matt)
        .with_lid(|lid| lid.colour("blue").size(2))
        .add_straps(|strap| strap.length(3))
        .tags(vec!["a"]);
    let options = ResourceOptions::new().ignore_changes(["tint", "lid.colour", "straps[0].length"]);
    let first = Crate::new_with(ctx, "first", args, options);
    let lid = LidArgs::new().size(4);
    let args = CrateArgs::new().paint_colour("green").lid(lid).label(pulumi::format!("{}!", first.tint().unwrap()));
    Crate::new(ctx, "second", args.tags(list![first.id()]));
    Crate::new(ctx, "third", labelled("c"));
    Crate::new(ctx, "copy", CrateArgs::new().lid(first.lid()).tags(first.tags()));

    ctx.export("colour", first.lid().colour());
    ctx.export("length", first.straps().at(0).length());
    ctx.export("field", first.lid().unwrap().map(|lid| lid.colour));
    ctx.export("pattern", first.lid().unwrap().map(|Lid { ref colour, .. }| colour.clone()));
    ctx.export("matt", first.finish().unwrap().map(|finish| matches!(finish, Finish::Matt)));
}
