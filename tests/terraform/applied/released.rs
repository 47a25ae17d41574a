//! The program that wrote `released.tf.json` with the first release, which left secrets in that file.

use terraform_local::{SensitiveFile, SensitiveFileArgs};
use terraform_random::terraform::functions::{jsonencode, sensitive};
use terraform_random::terraform::{self, Stack, Variable, map};
use terraform_random::{Pet, PetArgs};

pub fn program(stack: &Stack) {
    let file = |name: &str| SensitiveFileArgs::new().filename(format!("{name}.txt"));
    let pet = Pet::new(stack, "pet", PetArgs::new().keepers([("key", sensitive("SECRET-marked"))]));
    SensitiveFile::new(stack, "plain", file("plain").content("SECRET-${plain}\r\"é"));
    let shared = stack.local("shared", "SECRET-local");
    let url = terraform::format!("db://{}:{}@SECRET-host", pet.id(), shared);
    SensitiveFile::new(stack, "url", file("url").content(url));
    SensitiveFile::new(stack, "json", file("json").content(jsonencode(map! { "SECRET-key" => 1234 })));
    stack.for_each([("a", "SECRET-a"), ("b", "SECRET-b")], |stack, name, text| {
        let args = SensitiveFileArgs::new().filename(terraform::format!("{}.txt", name));
        SensitiveFile::new(stack, "each", args.content(text))
    });
    let token = stack.variable("token", Variable::<String>::new().default("SECRET-default").sensitive());
    SensitiveFile::new(stack, "token", file("token").content(token));
    let proxy = terraform_tls::ProviderArgs::new()
        .add_proxy(|proxy| proxy.url("http://127.0.0.1:1").username("u").password("SECRET-proxy"));
    terraform_tls::Provider::new(stack, proxy);
    terraform_tls::PrivateKey::new(stack, "key", terraform_tls::PrivateKeyArgs::new().algorithm("ED25519"));
    stack.output("marked", pet.keepers());
}
