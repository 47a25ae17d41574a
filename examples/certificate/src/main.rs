//! Writes a self-signed certificate for a made-up host name, and its key, into `out/`.

use std::process::ExitCode;

use pulumi_local::{File, FileArgs, SensitiveFile, SensitiveFileArgs};
use pulumi_random::{Pet, PetArgs};
use pulumi_tls::{PrivateKey, PrivateKeyArgs, SelfSignedCert, SelfSignedCertArgs};

fn main() -> ExitCode {
    pulumi::run(|ctx| {
        let domain = ctx.config().get::<String>("domain")?.unwrap_or("example.test".to_owned());
        let pet = Pet::new(ctx, "host", PetArgs::new().length(2));
        let host = pulumi::format!("{}.{}", pet.id(), domain);

        let key = PrivateKey::new(ctx, "key", PrivateKeyArgs::new().algorithm("ED25519"));
        let certificate = SelfSignedCert::new(
            ctx,
            "certificate",
            SelfSignedCertArgs::new()
                .private_key_pem(key.private_key_pem())
                .validity_period_hours(24 * 90)
                .allowed_uses(["digital_signature", "server_auth"])
                .dns_names([&host])
                .add_subjects(|subject| subject.common_name(&host)),
        );

        File::new(ctx, "certificate", FileArgs::new().filename("out/cert.pem").content(certificate.cert_pem()));
        SensitiveFile::new(ctx, "key", SensitiveFileArgs::new().filename("out/key.pem").content(key.private_key_pem()));

        ctx.export("host", host);
        ctx.export("key", key.private_key_pem());
        Ok(())
    })
}
