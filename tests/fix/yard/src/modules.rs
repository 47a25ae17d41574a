use yard::pulumi::Context;
use yard::shed;
use yard::store::{self, types as parts};

macro_rules! bin {
    ($ctx:expr, $name:expr) => {
        yard::store::Bin::new($ctx, $name, yard::store::BinArgs::new())
    };
}

pub fn program(ctx: &Context) {
    let tool = shed::Tool::new(ctx, "module-tool", shed::ToolArgs::new());
    store::Shelf::new(ctx, "module-shelf", store::ShelfArgs::new().owner(tool.id()));
    store::Crate::new(ctx, "module-crate", store::CrateArgs::new().straps([parts::StrapArgs::new().length(1)]));
    bin!(ctx, "first-bin");
    bin!(ctx, "second-bin");
}
