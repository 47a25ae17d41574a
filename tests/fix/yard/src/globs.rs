use yard::shed::*;
use yard::store::*;

use crate::prelude::{self, Context};

pub fn program(ctx: &Context) {
    Tool::new(ctx, "glob-tool", ToolArgs::new());
    Bin::new(ctx, "glob-bin", prelude::BinArgs::new());
    Shelf::new(ctx, "glob-shelf", prelude::ShelfArgs::new().owner("ann"));
    prelude::Bench::new(ctx, "prelude-bench", prelude::BenchArgs::new());
    prelude::Bin::new(ctx, "prelude-bin", BinArgs::new());
}
