//! Downloads.

use std::io::{self, Read};
use std::sync::Arc;
use std::time::Duration;

use ureq::tls::TlsConfig;

use crate::workflow::{Event, Settings};
use crate::{Error, Result};

/// How long a server may stay silent.
const PATIENCE: Option<Duration> = Some(Duration::from_secs(60));

/// The body at `url`, or `None` if the server has no such thing. Progress is reported under `label`, if given.
///
/// The `token` is not sent on to where a redirect leads.
pub fn get(settings: &Settings, url: &str, token: Option<&str>, label: Option<&str>) -> Result<Option<Vec<u8>>> {
    let mut request = agent().get(url);
    if let Some(token) = token {
        request = request.header("Authorization", format!("token {token}"));
    }
    let body = match request.call() {
        Ok(response) => response.into_body(),
        Err(ureq::Error::StatusCode(404)) => return Ok(None),
        Err(cause) => return Err(Error::new(format!("cannot get {}: {cause}", public(url)))),
    };
    let total = body.content_length();
    let mut reader = body.into_with_config().limit(crate::read::MAX_BYTES).reader();
    let mut bytes = Vec::new();
    let outcome = read_in_steps(&mut reader, &mut bytes, |received| {
        label.inspect(|&label| (settings.observer)(Event::Downloading { label, received, total }));
    });
    label.inspect(|&label| (settings.observer)(Event::Downloaded { label, received: bytes.len() as u64 }));
    outcome.map_err(|cause| {
        Error::new(format!("the download from {} stopped after {} bytes: {cause}", public(url), bytes.len()))
    })?;
    Ok(Some(bytes))
}

fn read_in_steps(reader: &mut impl Read, bytes: &mut Vec<u8>, report: impl Fn(u64)) -> io::Result<()> {
    report(0);
    while reader.take(1 << 18).read_to_end(bytes)? > 0 {
        report(bytes.len() as u64);
    }
    Ok(())
}

fn agent() -> ureq::Agent {
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds far sooner than aws-lc")]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    ureq::Agent::config_builder()
        .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(crypto).build())
        .user_agent(format!("cratewright/{}", crate::workflow::GENERATOR))
        .timeout_connect(PATIENCE)
        .timeout_per_read(PATIENCE)
        .build()
        .into()
}

/// The URL without its query, which is where a signed link has its credentials.
pub fn public(url: &str) -> &str {
    url.split('?').next().unwrap_or(url)
}
