//! `mocks resources N` or `mocks outputs N`: a chain of that length under the mock engine.

use pulumi_random::pulumi::mock::Mock;
use pulumi_random::{Pet, PetArgs};

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let length: i64 = arguments[2].parse().expect("the length is a number");
    let deployment = Mock::new().run(|ctx| {
        // Nothing resolves until the whole chain is built, which takes the most memory.
        let (start, resolver) = ctx.deferred::<String>();
        let end = (0..length).fold(start, |last, index| match arguments[1].as_str() {
            "resources" => Pet::new(ctx, index.to_string(), PetArgs::new().prefix(last)).id(),
            _ => last.map(move |_| format!("{index}-id")),
        });
        ctx.export("end", end);
        resolver.resolve("start");
        Ok(())
    });
    assert_eq!(deployment.expect("the run succeeds").exports["end"], format!("{}-id", length - 1).as_str());
}
