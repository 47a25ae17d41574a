//! Each line that ends in a comment has no edit that is sure to deploy the same.
#![allow(warnings)]

use yard::pulumi::Context;
use yard::store::{self, Crate, CrateArgs};

macro_rules! named {
    ($ctx:expr, $kind:ident, $args:ident) => {
        store::$kind::new($ctx, stringify!($kind), store::$args::new())
    };
}

pub fn program(ctx: &Context, other: &Crate, label: Option<&str>, mut args: CrateArgs) {
    store::Pallet::new(ctx, "pallet", store::PalletArgs::new()); // Its successor has no alias.
    named!(ctx, Bin, BinArgs); // The name is deployed.
    let _ = yard::config::region(ctx); // The stack's settings have no `location`.
    let _ = CrateArgs::new().weight(2.0); // A guess.
    let _ = CrateArgs::new().timeout_seconds(60); // Another unit.
    let _ = CrateArgs::new().site("a"); // It would be replaced.
    let _ = CrateArgs::new().paint_colour("blue").tint("red"); // Both are set.
    let _ = CrateArgs::new().label(label); // It may be absent.
    let _ = CrateArgs::new().label(other.paint_colour()); // So may an output.
    let _ = CrateArgs::new().tags(["a", "b"]); // Two are not one.
    let _ = CrateArgs::new().add_straps(|strap| strap.length(1)).add_straps(|strap| strap); // Nor are these.
    let _ = CrateArgs::new().with_lid(|lid| lid.size(1)).with_lid(|lid| lid); // One is not two.
    for length in 1..3 {
        args = args.add_straps(|strap| strap.length(length)); // It runs twice.
    }
}
