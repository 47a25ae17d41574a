//! Writing a stack to its file, and its secrets to a second one.

use std::fs::{self, File, Permissions};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process;

use crate::error::{Error, Result};
use crate::render::document::{self, NOTICE};
use crate::render::secrets;
use crate::render::secrets_file::{self, Stamped};
use crate::stack::Stack;

impl Stack {
    /// Writes the stack to `path`, which ends in `.tf.json`, making its folder if need be, and prints its warnings.
    ///
    /// If the program gave it secrets, those go beside `NAME.tf.json` in `NAME.secrets.auto.tfvars.json`, which only its
    /// owner can read. Each file is replaced whole or not at all. One that a stack did not write is never replaced.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        self.save(path.as_ref())
    }

    fn save(&self, path: &Path) -> Result<()> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        // The engine would pass over any other file, and plan to destroy what it holds.
        let stem = name.strip_suffix(".tf.json").or(name.strip_suffix(".tofu.json")).filter(|_| !name.starts_with('.'));
        let unread = || io::Error::other("the engine reads only names like `main.tf.json`");
        let stem = stem.ok_or_else(unread).map_err(cannot_write(path))?;
        let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let rendered = document::render(&self.state.borrow(), folder, stem)?;
        rendered.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));

        let old = read_own(path).map_err(cannot_write(path))?;
        fs::create_dir_all(folder).map_err(cannot_write(path))?;
        check_neighbours(folder, &name, &rendered.hidden_defaults)?;

        let (mut json, secrets) = rendered.into_texts();
        let secrets_path = folder.join(secrets_file::file_name(stem));
        let old_secrets = read_own(&secrets_path);
        let is_spent = secrets.is_none() && matches!(old_secrets, Ok(Some(_)));
        if let Some(secrets) = secrets {
            let old_secrets = old_secrets.map_err(cannot_write(&secrets_path))?.unwrap_or_default();
            let stamp = next_stamp(&secrets, old.as_deref().unwrap_or_default(), &old_secrets);
            json = json.replace(&secrets.stamp, &stamp);
            let text = secrets.text.replace(&secrets.stamp, &stamp);
            replace(&secrets_path, &text, Readers::Owner).map_err(cannot_write(&secrets_path))?;
        }
        if old.as_ref() != Some(&json) {
            replace(path, &json, Readers::AsBefore).map_err(cannot_write(path))?;
        }
        if is_spent { fs::remove_file(&secrets_path).map_err(cannot_write(&secrets_path)) } else { Ok(()) }
    }
}

/// The stamp for the two files that replace `old` and `old_secrets`.
///
/// When only a secret has changed, the hash has not. It then gets a random ending, which stays for as long as the
/// configuration and the secrets do, so that everyone else's file of secrets is known to be stale.
fn next_stamp(Stamped { text, stamp: hash }: &Stamped, old: &str, old_secrets: &str) -> String {
    let Some(rest) = old.find(hash).map(|start| &old[start..]) else { return hash.clone() };
    let kept =
        &rest[..rest.len() - rest.trim_start_matches(|next: char| next.is_ascii_hexdigit() || next == '-').len()];
    let has_changed = old_secrets.contains(&format!("\"{kept}\"")) && old_secrets != text.replace(hash, kept);
    if has_changed { format!("{hash}-{:x}", random()) } else { kept.to_owned() }
}

fn random() -> u64 {
    RandomState::new().hash_one(process::id())
}

/// The source of a generated module as a file in `folder` names it.
///
/// A crate knows a local module by its absolute path. The engine would copy such a module, which would then miss the
/// folders beside it, and the file would differ from one machine to the next.
pub(crate) fn module_source(source: &str, folder: &Path) -> Result<String> {
    if !Path::new(source).is_absolute() {
        return Ok(source.to_owned());
    }
    let gone = |cause| Error::from(cause).at(format_args!("{source} (`ModuleOptions::source` names another place)"));
    let (module, mut folder) = (fs::canonicalize(source).map_err(gone)?, real(&std::path::absolute(folder)?));
    let mut up = String::new();
    loop {
        if let Ok(down) = module.strip_prefix(&folder) {
            let down = down.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            return Ok(if up.is_empty() { format!("./{down}") } else { up + &down });
        }
        if !folder.pop() {
            return Ok(source.to_owned());
        }
        up += "../";
    }
}

/// An absolute path without links, though its last folders may not be there yet.
fn real(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => real(parent).join(name),
        (Some(parent), None) => real(parent).parent().unwrap_or(parent).to_owned(),
        _ => path.to_owned(),
    })
}

fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| Error::from(cause).at(format_args!("cannot write {}", path.display()))
}

/// The text of a file that a stack may replace, or `None` if there is no file.
fn read_own(path: &Path) -> io::Result<Option<String>> {
    match fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned()) {
        Ok(old) if old.is_empty() || old.contains(NOTICE) => Ok(Some(old)),
        Ok(_) => Err(io::Error::other("it was not written by a stack; choose another name, or remove it")),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

/// Refuses another configuration file that reads one of `variables`, since it would see null and not their default.
fn check_neighbours(folder: &Path, own_name: &str, variables: &[String]) -> Result<()> {
    if variables.is_empty() {
        return Ok(());
    }
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_configuration = [".tf", ".tofu", ".tf.json", ".tofu.json"].iter().any(|end| name.ends_with(end));
        if is_configuration && name != own_name && !name.starts_with('.') {
            let checked = fs::read_to_string(&path).map_err(Error::from);
            let checked = checked.and_then(|text| secrets::check_unmentioned(&text, variables));
            checked.map_err(|error| error.at(path.display()))?;
        }
    }
    Ok(())
}

/// Who may read a file.
#[derive(PartialEq)]
enum Readers {
    Owner,
    /// Those who could read the file that it replaces.
    AsBefore,
}

fn replace(path: &Path, json: &str, readers: Readers) -> io::Result<()> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let permissions: Option<Permissions> =
        fs::metadata(&path).ok().filter(|_| readers == Readers::AsBefore).map(|old| old.permissions());
    // Random, since a container that was killed here leaves a draft, and has the same process id next time.
    let draft = path.with_extension(format!("{:x}.tmp", random()));
    let mut options = File::options();
    #[cfg(unix)]
    if readers == Readers::Owner {
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    let mut file = options.write(true).create_new(true).open(&draft)?;
    let written = permissions
        .map_or(Ok(()), |permissions| file.set_permissions(permissions))
        .and_then(|()| file.write_all(json.as_bytes()))
        .and_then(|()| file.sync_all());
    drop(file);
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}
