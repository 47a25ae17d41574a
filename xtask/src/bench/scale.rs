//! Generating a schema ten times the size of GCP 7.21.0, beside the same schema at its own size.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::{Map, Value};

use super::measure::from_nothing;
use super::{Row, corpus, installed, scratch, write};

pub fn run() -> Result<Vec<Row>> {
    let (dir, program) = (scratch("scale")?, installed("cratewright")?);
    let gcp: Value = serde_json::from_str(&cratewright::read::text(&corpus("gcp/gcp-7.21.0.json.gz")?)?)?;
    let cost = |copies| {
        multiply(&gcp, copies, &dir)?;
        let mut command = Command::new(&program);
        command.args(["generate", "schema.json", "--out", "out"]).current_dir(&dir);
        from_nothing(2, &command, &dir.join("out"))
    };
    let (tenth, full) = (cost(1)?, cost(10)?);
    Ok(Row::linear("Generate a schema ten times the size of GCP 7.21.0", full, tenth).into())
}

/// Writes the schema with that many copies of each module. References and examples stay within their copy.
fn multiply(schema: &Value, copies: usize, dir: &Path) -> Result<()> {
    let mut large = schema.clone();
    for section in ["resources", "functions", "types"] {
        let text = schema[section].to_string();
        let mut items: Map<_, _> = serde_json::from_str(&text)?;
        for copy in 1..copies {
            items.append(&mut serde_json::from_str(&text.replace("gcp:", &format!("gcp:copy{copy}")))?);
        }
        large[section] = items.into();
    }
    write(dir, &[("schema.json", &large.to_string())]);
    Ok(())
}
