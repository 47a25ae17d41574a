//! Registers the same resources directly, or in a closure that is given a secret if the file `hidden` exists.

use pulumi::{Context, InvokeOptions, ResourceOptions, Result, map};
use pulumi_local::{File, FileArgs};
use pulumi_random::{Pet, PetArgs, Shuffle, ShuffleArgs};
use pulumi_tls::{GetPublicKeyArgs, PrivateKey, PrivateKeyArgs, Provider, ProviderArgs, get_public_key_with};

fn main() -> std::process::ExitCode {
    pulumi::run(|ctx| {
        if !std::fs::exists("hidden")? {
            return resources(ctx, "an Unmarked text");
        }
        pulumi::secret(" an Unmarked text ").apply(ctx, |ctx, text| resources(ctx, text.trim()));
        Ok(())
    })
}

fn resources(ctx: &Context, text: &str) -> Result<()> {
    let proxied = Provider::new(ctx, "proxied", ProviderArgs::new().add_proxies(|proxy| proxy.from_env(false)));
    let key = PrivateKeyArgs::new().algorithm("ECDSA").ecdsa_curve("P256");
    let key = PrivateKey::new_with(ctx, "key", key, ResourceOptions::new().provider(&proxied));
    let public = GetPublicKeyArgs::new().private_key_pem(key.private_key_pem());
    let public = get_public_key_with(ctx, public, InvokeOptions::new().provider(&proxied));
    ctx.component("test:index:Group", "group", ResourceOptions::new(), |ctx| {
        let keepers = map! { "text" => text, "ignored" => std::process::id().to_string() };
        let options = ResourceOptions::new().ignore_changes(["keepers.ignored"]).replace_on_changes(["*"]);
        let pet = Pet::new_with(ctx, "pet", PetArgs::new().length(3).keepers(keepers), options);
        Shuffle::new(ctx, "shuffle", ShuffleArgs::new().inputs(["a", "b"]).keepers([("text", text)]));
        let content = pulumi::format!("{} {}", text, public.public_key_fingerprint_sha256());
        let file = FileArgs::new().filename(pulumi::format!("{}.txt", pet.id())).content(content);
        File::new_with(ctx, "file", file, ResourceOptions::new().replacement_trigger(text));
        Ok(())
    })
}
