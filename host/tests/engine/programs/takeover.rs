//! The same program as `takeover.yaml`.

use pulumi::{InvokeOptions, ResourceOptions, map};
use pulumi_local::{File, FileArgs};
use pulumi_random::{Pet, PetArgs};
use pulumi_time::{Static, StaticArgs};
use pulumi_tls::{GetPublicKeyArgs, PrivateKey, PrivateKeyArgs, Provider, ProviderArgs, get_public_key_with};

fn main() -> std::process::ExitCode {
    pulumi::run(|ctx| {
        let token = ctx.config().require_secret::<String>("token")?;
        let proxied = Provider::new(ctx, "proxied", ProviderArgs::new().add_proxies(|proxy| proxy.from_env(false)));
        let key = PrivateKey::new_with(
            ctx,
            "key",
            PrivateKeyArgs::new().algorithm("ECDSA").ecdsa_curve("P256"),
            ResourceOptions::new().provider(&proxied).protect(true),
        );
        let public_key = get_public_key_with(
            ctx,
            GetPublicKeyArgs::new().private_key_pem(key.private_key_pem()),
            InvokeOptions::new().provider(&proxied),
        );
        let created =
            Static::new_with(ctx, "created", StaticArgs::new(), ResourceOptions::new().retain_on_delete(true));
        let json = pulumi::to_json(map! { "url" => "<é?a=1&b=2>", "count" => 2 });
        let pet = Pet::new_with(
            ctx,
            "pet",
            PetArgs::new().length(3).keepers(map! { "created" => created.rfc3339(), "plain" => "text", "json" => json }),
            ResourceOptions::new()
                .ignore_changes(["prefix"])
                .additional_secret_outputs(["separator"])
                .create_timeout("5m"),
        );
        let report = File::new_with(
            ctx,
            "report",
            FileArgs::new().filename(pulumi::format!("{}.txt", pet.id())).content(pulumi::format!(
                "{} {}",
                token,
                public_key.public_key_fingerprint_sha256()
            )),
            ResourceOptions::new().parent(&pet).depends_on(&created).delete_before_replace(true),
        );
        ctx.export("file", report.filename());
        ctx.export("content", report.content());
        Ok(())
    })
}
