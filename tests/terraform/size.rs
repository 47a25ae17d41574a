//! A type for each block must not make the largest provider's crate unusable.

use cratewright::generate::{Crate, Job};
use cratewright::read;

#[test]
#[ignore = "generates all of AWS"]
fn the_crate_of_aws_stays_within_its_size() {
    let Some(shared) = testkit::shared() else { return };
    let package = read::file(&shared.join("corpus/large/terraform-aws-6.46.0.json.gz")).unwrap().package;
    let generated = Job::new("sdks", vec![Crate::new(&package)]).render().unwrap();
    let bytes: usize = generated.folders["terraform-aws"].iter().map(|(_, text)| text.len()).sum();
    // One and a half times its size when all equal blocks of a resource shared a type.
    assert!(bytes < 65_900_000, "it has {bytes} bytes");
}
