//! `cratewright search`.

use std::process::ExitCode;

use super::progress::during;
use super::project::{ManifestFlag, settings};
use super::{counted, print};
use crate::Result;
use crate::workflow::Found;

/// Finds items of the pinned schemas, generated or not, and prints the line that imports each. Exits with 1 for none.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cratewright search bucket
  cratewright search aws_sqs_queue
  cratewright search dead letter queue --limit 5")]
pub struct Search {
    /// A name as Rust or the schema spells it, a property's name, or words of a description.
    #[arg(required = true)]
    text: Vec<String>,
    /// Shows no more items than this.
    #[arg(long, value_name = "N", default_value_t = 20)]
    limit: usize,
    #[command(flatten)]
    manifest: ManifestFlag,
}

impl Search {
    pub fn run(self) -> Result<ExitCode> {
        let (settings, text) = (settings(), self.text.join(" "));
        let project = self.manifest.open(&settings)?;
        let state = project.pinned()?;
        let (found, all) = during("Searching", || state.search(&text, self.limit))?;
        // The rest is comments, so that any of it can be pasted into a program.
        for Found { use_line, noun, token, summary, needs } in &found {
            let needs = needs.as_ref().map(|needs| format!(" It needs {needs}.")).unwrap_or_default();
            let comment = format!("The {noun} {token}.{needs} {}", summary.as_deref().unwrap_or_default());
            print::line(format_args!("// {}\n{use_line}", comment.trim_end().replace(char::is_control, " ")))?;
        }
        match all - found.len() {
            _ if all == 0 => print::note(format_args!("No item of the pinned schemas matches {text:?}.")),
            0 => {}
            more => print::note(format_args!("`--limit` leaves out {}.", counted(more, "more item"))),
        }
        Ok(if all == 0 { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}
