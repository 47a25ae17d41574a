pub use yard::pulumi::Context;
pub use yard::shed::{Bench, BenchArgs};
pub use yard::store::{Bin, BinArgs, ShelfArgs};
