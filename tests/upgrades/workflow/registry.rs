//! A stand-in for Pulumi's registry on loopback, with a second server for the schemas themselves.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

#[derive(Clone)]
pub enum Reply {
    Body(Vec<u8>),
    /// Promises the whole body, and hangs up half-way.
    Interrupted(Vec<u8>),
    /// An error status, with a body.
    Status(u16, String),
    /// Where a module is, as a Terraform registry says it.
    Module(String),
}

#[derive(Default)]
struct State {
    replies: HashMap<String, Reply>,
    /// Replies that are given once, before the usual ones.
    once: HashMap<String, Reply>,
    /// Each request's line and headers, and after an empty line its body.
    requests: Vec<String>,
}

pub struct Server {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Server {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { url: format!("http://{}", listener.local_addr().unwrap()), state: Arc::default() };
        let state = server.state.clone();
        thread::spawn(move || listener.incoming().flatten().for_each(|stream| answer(stream, &state)));
        server
    }

    pub fn set(&self, path: &str, reply: Reply) {
        self.state.lock().unwrap().replies.insert(path.to_owned(), reply);
    }

    pub fn set_once(&self, path: &str, reply: Reply) {
        self.state.lock().unwrap().once.insert(path.to_owned(), reply);
    }

    pub fn set_json(&self, path: &str, body: &Value) {
        self.set(path, Reply::Body(body.to_string().into_bytes()));
    }

    /// The requests since the last call.
    pub fn requests(&self) -> Vec<String> {
        std::mem::take(&mut self.state.lock().unwrap().requests)
    }
}

fn answer(mut stream: TcpStream, state: &Mutex<State>) {
    let mut reader = BufReader::new(&stream);
    let head: Vec<_> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok());
    let body = std::io::read_to_string(reader.take(length.unwrap_or(0))).unwrap();
    let path = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default();
    let mut state = state.lock().unwrap();
    state.requests.push(format!("{}\n\n{body}", head.join("\n")));
    let once = state.once.remove(path);
    // Clients differ in the case of their escapes.
    let usual = state.replies.iter().find(|(known, _)| known.eq_ignore_ascii_case(path));
    let mut header = String::new();
    let (status, body, sent) = match once.as_ref().or(usual.map(|(_, reply)| reply)) {
        Some(Reply::Body(body)) => (200, &body[..], body.len()),
        Some(Reply::Interrupted(body)) => (200, &body[..], body.len() / 2),
        Some(Reply::Status(status, body)) => (*status, body.as_bytes(), body.len()),
        Some(Reply::Module(place)) => {
            header = format!("X-Terraform-Get: {place}\r\n");
            (204, &[][..], 0)
        }
        None => (404, &[][..], 0),
    };
    let headers = format!("{header}Content-Length: {}\r\nRetry-After: 0\r\nConnection: close", body.len());
    let head = format!("HTTP/1.1 {status} Reply\r\n{headers}\r\n\r\n");
    let _ = stream.write_all(&[head.as_bytes(), &body[..sent]].concat());
}

pub struct Registry {
    pub api: Server,
    pub files: Server,
}

impl Registry {
    pub fn start() -> Self {
        Self { api: Server::start(), files: Server::start() }
    }

    /// Makes the schema the latest release of `SOURCE/PUBLISHER/NAME`, and returns its path on `files`.
    pub fn publish(&self, address: &str, version: &str, schema: &Value) -> String {
        let path = format!("/{address}/{version}.json?signature=SIGNED");
        // As in most published schemas, the version is only in the registry's answer.
        self.files.set_json(&path, &crate::patched(schema, json!({ "version": null })));
        let mut release = json!({ "version": version, "schemaURL": format!("{}{path}", self.files.url) });
        if !address.starts_with("pulumi/pulumi/") {
            release["pluginDownloadURL"] = format!("https://example.com/{address}").into();
        }
        for name in [version, "latest"] {
            self.api.set_json(&format!("/api/registry/packages/{address}/versions/{name}"), &release);
        }
        path
    }
}
