//! OpenTofu's encryption of the state and of saved plans.

use super::Stack;
use crate::input::types::Fits;
use crate::input::{IntoInput, IntoValue};
use crate::reference::Ref;
use crate::value::{Fields, Node, Value};

/// The settings within `encryption` that are known to hold no secret. Every other one is taken for a secret.
pub(crate) const PLAIN_SETTINGS: [&str; 12] = [
    "encrypted_metadata_alias",
    "hash_function",
    "iterations",
    "key_length",
    "key_name",
    "key_spec",
    "kms_encryption_key",
    "kms_key_id",
    "method",
    "region",
    "salt_length",
    "transit_engine_path",
];

/// The type of a reference to a key provider.
pub enum Key {}

/// The type of a reference to an encryption method.
pub enum Method {}

impl Fits<Value> for Key {}

/// Where a key comes from. Its literals are kept out of the `.tf.json` file, but for names, regions and lengths.
///
/// The engine needs the key before it reads the state, so a setting can refer only to variables and locals.
#[derive(Clone)]
#[must_use]
pub struct KeyProvider(String, Fields);

impl KeyProvider {
    /// A provider of any kind, with no setting yet.
    pub fn new(kind: impl Into<String>) -> Self {
        Self(kind.into(), Fields::new())
    }

    /// A key made from a passphrase of at least 16 characters.
    pub fn pbkdf2(passphrase: impl IntoInput<String>) -> Self {
        Self::new("pbkdf2").setting("passphrase", passphrase)
    }

    /// A key of 256 bits from AWS's key service.
    pub fn aws_kms(key_id: impl IntoInput<String>, region: impl IntoInput<String>) -> Self {
        Self::new("aws_kms").setting("kms_key_id", key_id).setting("region", region).setting("key_spec", "AES_256")
    }

    /// A key of 256 bits from Google's key service, by the full name of the key that protects it.
    pub fn gcp_kms(key: impl IntoInput<String>) -> Self {
        Self::new("gcp_kms").setting("kms_encryption_key", key).setting("key_length", 32)
    }

    /// A key from OpenBao's transit engine.
    pub fn openbao(key_name: impl IntoInput<String>) -> Self {
        Self::new("openbao").setting("key_name", key_name)
    }

    /// Sets any setting of its kind.
    pub fn setting(mut self, name: impl Into<String>, value: impl IntoValue) -> Self {
        self.1.insert(name.into(), Value::new(value));
        self
    }
}

/// How data is encrypted.
#[derive(Clone)]
#[must_use]
pub struct EncryptionMethod(String, Fields);

impl EncryptionMethod {
    /// A method of any kind, with no setting yet.
    pub fn new(kind: impl Into<String>) -> Self {
        Self(kind.into(), Fields::new())
    }

    /// AES-GCM with this key.
    pub fn aes_gcm(key: Ref<Key>) -> Self {
        Self::new("aes_gcm").setting("keys", key)
    }

    /// No encryption. As a [`fallback`](Encryption::fallback), it lets the engine read a state that has none yet.
    pub fn unencrypted() -> Self {
        Self::new("unencrypted")
    }

    /// Sets any setting of its kind.
    pub fn setting(mut self, name: impl Into<String>, value: impl IntoValue) -> Self {
        self.1.insert(name.into(), Value::new(value));
        self
    }
}

/// The methods with which a state or plan is written and read.
#[derive(Clone)]
#[must_use]
pub struct Encryption {
    /// The first writes, and each is tried in turn for reading.
    methods: Vec<Value>,
    enforced: bool,
}

impl Encryption {
    /// Writes and reads with `method`.
    pub fn new(method: Ref<Method>) -> Self {
        Self { methods: vec![method.to_value()], enforced: false }
    }

    /// Also reads what `method` wrote, as when a key is changed. Each call adds one.
    pub fn fallback(mut self, method: Ref<Method>) -> Self {
        self.methods.push(method.to_value());
        self
    }

    /// Refuses to run if the environment replaces the method by none.
    pub fn enforced(self) -> Self {
        Self { enforced: true, ..self }
    }

    fn body(&self) -> Value {
        let mut body = Fields::new();
        for method in self.methods.iter().rev() {
            let fallback = std::mem::take(&mut body);
            // The engine reads a bare address here, and no template.
            body.insert("method".to_owned(), method.root().map_or(method.clone(), |root| Value::new(&root.address)));
            if !fallback.is_empty() {
                body.insert("fallback".to_owned(), Node::Map(fallback).into());
            }
        }
        if self.enforced {
            body.insert("enforced".to_owned(), Value::new(true));
        }
        Node::Map(body).into()
    }
}

/// Only OpenTofu has these.
impl Stack {
    /// Adds a source of keys. What it has encrypted records its name, so keep that.
    #[must_use = "a key encrypts nothing until a method uses it"]
    pub fn key_provider(&self, name: impl AsRef<str>, KeyProvider(kind, settings): KeyProvider) -> Ref<Key> {
        Ref::of(self.declare_encryption("key_provider", &kind, name.as_ref(), settings))
    }

    /// Adds a way to encrypt.
    #[must_use = "a method encrypts nothing until it is given to `encrypt`"]
    pub fn encryption_method(&self, name: impl AsRef<str>, method: EncryptionMethod) -> Ref<Method> {
        Ref::of(self.declare_encryption("method", &method.0, name.as_ref(), method.1))
    }

    /// Encrypts the state and saved plans. A plan holds a copy of the state, and the values of variables.
    pub fn encrypt(&self, encryption: Encryption) {
        self.encrypt_state(encryption.clone());
        self.encrypt_plan(encryption);
    }

    /// Encrypts only the state.
    pub fn encrypt_state(&self, encryption: Encryption) {
        self.use_encryption(&["state"], &encryption);
    }

    /// Encrypts only saved plans.
    pub fn encrypt_plan(&self, encryption: Encryption) {
        self.use_encryption(&["plan"], &encryption);
    }

    /// Says how each [`remote_state`](Self::remote_state) is read, unless it has a way of its own.
    pub fn decrypt_remote_states(&self, encryption: Encryption) {
        self.use_encryption(&["remote_state_data_sources", "default"], &Encryption { enforced: false, ..encryption });
    }

    /// Says how the [`remote_state`](Self::remote_state) with this label is read.
    pub fn decrypt_remote_state(&self, label: impl AsRef<str>, encryption: Encryption) {
        let keys = ["remote_state_data_sources", "remote_state_data_source", &self.scoped(label.as_ref())];
        self.use_encryption(&keys, &Encryption { enforced: false, ..encryption });
    }

    fn declare_encryption(&self, section: &str, kind: &str, name: &str, settings: Fields) -> Value {
        let label = self.label(section, name);
        self.check_label(section, kind);
        let keys = ["terraform", "encryption", section, kind, &label];
        self.place(keys[2..].join("."), &keys, Node::Map(settings).into())
    }

    fn use_encryption(&self, target: &[&str], encryption: &Encryption) {
        let keys = [&["terraform", "encryption"], target].concat();
        self.place(keys[1..].join("."), &keys, encryption.body());
    }
}
