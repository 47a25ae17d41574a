//! What the commands of the manifest workflow share: finding the manifest, and showing progress.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use super::print;
use crate::workflow::{Event, MANIFEST, Project, Settings};
use crate::{ErrorKind, Result};

#[derive(Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct ManifestFlag {
    /// The manifest. By default, `cratewright.toml` or `schema/cratewright.toml`, here or further up the repository.
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATH"))]
    manifest: Option<PathBuf>,
}

impl ManifestFlag {
    fn path(&self) -> Option<PathBuf> {
        self.manifest.clone().or_else(|| Project::find(Path::new(".")))
    }

    pub fn open<'s>(&self, settings: &'s Settings) -> Result<Project<'s>> {
        let absent = || {
            ErrorKind::Manifest.error(format!("there is no {MANIFEST} here or further up; `cratewright add` makes one"))
        };
        Project::open(&self.path().ok_or_else(absent)?, settings)
    }

    pub fn open_or_new<'s>(&self, settings: &'s Settings) -> Result<Project<'s>> {
        Project::open_or_new(&self.path().unwrap_or_else(|| MANIFEST.into()), settings)
    }
}

/// The machine's settings, with progress and warnings going to standard error.
pub fn settings() -> Settings {
    Settings { observer: Box::new(show), ..Settings::from_env() }
}

fn show(event: Event<'_>) {
    let on_terminal = std::io::stderr().is_terminal();
    let megabytes = |bytes: u64| format!("{:.1} MB", bytes as f64 / 1e6);
    match event {
        // A log gets one line at the start and one at the end.
        Event::Downloading { label, received: 0, .. } if !on_terminal => {
            print::note(format_args!("Downloading {label}"))
        }
        Event::Downloading { label, received, total } if on_terminal => {
            let total = total.map(|total| format!(" of {}", megabytes(total))).unwrap_or_default();
            print::aside(format_args!("\rDownloading {label}: {}{total}", megabytes(received)));
        }
        Event::Downloading { .. } => {}
        Event::Downloaded { .. } if on_terminal => print::note(""),
        Event::Downloaded { label, received } => {
            print::note(format_args!("Received {} of {label}", megabytes(received)))
        }
        Event::Asking(release) => print::note(format_args!("Asking {release} for its schema")),
        Event::Fetching(place) => print::note(format_args!("Fetching {place}")),
        Event::Warning(warning) => print::warnings([warning]),
    }
}
