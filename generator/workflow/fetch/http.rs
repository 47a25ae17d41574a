//! Downloads.

use std::io::{self, Read};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use ureq::Body;
use ureq::http::{Response, StatusCode};
use ureq::tls::TlsConfig;

use super::public;
use crate::workflow::{Event, Settings};
use crate::{Error, ErrorKind, Result};

/// How long a server may stay silent, or ask us to wait.
const PATIENCE: Duration = Duration::from_secs(60);

/// The pause before each further attempt, unless the server names one.
const PAUSES: [Duration; 3] = [Duration::from_millis(250), Duration::from_secs(1), Duration::from_secs(3)];

/// One attempt that failed.
struct Failure {
    error: Error,
    /// Whether another attempt may succeed.
    may_pass: bool,
    retry_after: Option<Duration>,
}

/// The body at `url`, or `None` if the server has no such thing. Progress is reported under `label`, if given.
///
/// A busy server or a broken connection is tried again. The `token` is not sent on to where a redirect leads.
pub fn get(settings: &Settings, url: &str, token: Option<&str>, label: Option<&str>) -> Result<Option<Vec<u8>>> {
    for pause in PAUSES {
        match attempt(settings, url, token, label) {
            Err(Failure { error, may_pass: true, retry_after }) if retry_after <= Some(PATIENCE) => {
                settings.warn(&error.kind.error(format!("{error}; trying again")));
                thread::sleep(retry_after.unwrap_or(pause));
            }
            outcome => return outcome.map_err(|failure| failure.error),
        }
    }
    attempt(settings, url, token, label).map_err(|failure| failure.error)
}

fn attempt(
    settings: &Settings,
    url: &str,
    token: Option<&str>,
    label: Option<&str>,
) -> Result<Option<Vec<u8>>, Failure> {
    let broken = |message, may_pass| Failure { error: ErrorKind::Network.error(message), may_pass, retry_after: None };
    let mut request = agent().get(url);
    if let Some(token) = token {
        request = request.header("Authorization", format!("token {token}"));
    }
    let response = request.call().map_err(|cause| {
        let may_pass = matches!(&cause, ureq::Error::Io(cause) if is_hang_up(cause));
        broken(format!("cannot get {}: {cause}", public(url)), may_pass)
    })?;
    match response.status() {
        StatusCode::NOT_FOUND => return Ok(None),
        status if !status.is_success() => return Err(refusal(url, token, response)),
        _ => {}
    }
    let total = response.body().content_length();
    let mut reader = response.into_body().into_with_config().limit(crate::read::MAX_BYTES).reader();
    let mut bytes = Vec::new();
    let outcome = read_in_steps(&mut reader, &mut bytes, |received| {
        label.inspect(|&label| (settings.observer)(Event::Downloading { label, received, total }));
    });
    label.inspect(|&label| (settings.observer)(Event::Downloaded { label, received: bytes.len() as u64 }));
    outcome.map_err(|cause| {
        let message = format!("the download from {} stopped after {} bytes: {cause}", public(url), bytes.len());
        broken(message, is_hang_up(&cause))
    })?;
    Ok(Some(bytes))
}

fn is_hang_up(cause: &io::Error) -> bool {
    use io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    matches!(cause.kind(), BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof)
}

/// The failure that a response with an error status stands for.
fn refusal(url: &str, token: Option<&str>, response: Response<Body>) -> Failure {
    let status = response.status();
    let seconds = response.headers().get("Retry-After").and_then(|value| value.to_str().ok()?.parse().ok());
    let body = response.into_body().into_with_config().limit(1 << 16).read_to_string().unwrap_or_default();
    // A server may quote the request, with the credentials in it.
    let credentials = [token, url.split_once('?').map(|(_, query)| query)].into_iter().flatten();
    let said =
        credentials.filter(|text| !text.is_empty()).fold(said(&body), |said, text| said.replace(text, "[hidden]"));
    let said: String = said.trim().replace(char::is_control, " ").chars().take(500).collect();
    let colon = if said.is_empty() { "" } else { ": " };
    let kind = if matches!(status.as_u16(), 401 | 403) { ErrorKind::Denied } else { ErrorKind::Network };
    Failure {
        error: kind.error(format!("{} answered {status}{colon}{said}", public(url))),
        may_pass: matches!(status.as_u16(), 408 | 429 | 500 | 502..=504),
        retry_after: seconds.map(Duration::from_secs),
    }
}

/// The message in the body of an error: a registry's JSON, an object store's XML, or plain text, but no web page.
fn said(body: &str) -> String {
    if let Ok(serde_json::Value::Object(json)) = serde_json::from_str(body)
        && let Some(message) = ["message", "error"].iter().find_map(|key| json.get(*key)?.as_str())
    {
        return message.to_owned();
    }
    if !body.trim_start().starts_with('<') {
        return body.to_owned();
    }
    let message = body.split_once("<Message>").and_then(|(_, rest)| rest.split_once("</Message>"));
    message.map_or("", |(message, _)| message).to_owned()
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
        .http_status_as_error(false)
        .timeout_connect(Some(PATIENCE))
        .timeout_per_read(Some(PATIENCE))
        .build()
        .into()
}
