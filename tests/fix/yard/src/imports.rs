use yard::pulumi::Context;
#[cfg(not(miri))]
use yard::store::{
    Crate,
    CrateArgs,
    // Tall ones.
    Shelf,
    ShelfArgs as Plan, // Wide ones.
};
use yard::{
    shed::Tool,
    store::{Drum, DrumArgs, GetCrateArgs, Seal, get_crate},
};

/// The name that `Drum` gets.
struct Barrel;

pub fn program(ctx: &Context) {
    use yard::shed::ToolArgs;
    // Only an error shows that this owner is no list yet, and the imports' errors hide it until a second round.
    let shelf: Shelf = Shelf::new(ctx, "shelf", Plan::new().owner(String::from("bo")));
    Tool::new(ctx, "tool", ToolArgs::new().name(shelf.id())); // Not a Shelf.
    let (_, drum) = (Barrel, Drum::new(ctx, "Drum", DrumArgs::new()));
    let sealed = Crate::new(ctx, "sealed", CrateArgs::new().with_seal(|seal| seal.name(drum.id())));
    ctx.export("seal", sealed.seal().unwrap().map(|seal: Seal| seal.name));
    ctx.export("found", get_crate(ctx, GetCrateArgs::new().name("über")).name());
}
