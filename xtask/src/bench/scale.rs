//! Work on a schema, beside the same work on a tenth of it: GCP 7.21.0, and the shapes that invite quadratic work.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::{Map, Value};
use testkit::write_all;

use super::shapes::SHAPES;
use super::{LINEAR, Row, installed};
use crate::measure::from_nothing;
use crate::schemas;
use crate::tools::scratch;

pub fn run() -> Result<Vec<Row>> {
    let (dir, program) = (scratch("scale")?, installed("cratewright")?);
    let gcp: Value = serde_json::from_str(&cratewright::read::text(&schemas::release("gcp/gcp-7.21.0"))?)?;
    let cost = |copies| {
        multiply(&gcp, copies, &dir)?;
        let mut command = Command::new(&program);
        command.args(["generate", "schema.json", "--out", "out"]).current_dir(&dir);
        from_nothing(2, &command, &dir.join("out"))
    };
    let (tenth, full) = (cost(1)?, cost(10)?);
    let mut rows = Vec::from(Row::linear("Generate a schema ten times the size of GCP 7.21.0", full, tenth));
    for shape in SHAPES {
        let cost = |size| {
            let mut command = Command::new(&program);
            command.arg(shape.command).current_dir(&dir);
            for (index, schema) in (shape.schemas)(size).iter().enumerate() {
                let name = format!("shape-{index}.json");
                write_all(&dir, &[(&name, &schema.to_string())]);
                command.arg(name);
            }
            if shape.command != "diff" {
                command.args(["--out", "out"]);
            }
            from_nothing(5, &command, &dir.join("out"))
        };
        let (tenth, full) = (cost(shape.size / 10)?, cost(shape.size)?);
        rows.push(Row::plain(&format!("`{}` of {} {}", shape.command, shape.size, shape.of), "CPU s", full.cpu));
        rows.push(Row::limit("That time, beside a tenth of the size", "times", full.cpu / tenth.cpu, LINEAR));
    }
    Ok(rows)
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
    write_all(dir, &[("schema.json", &large.to_string())]);
    Ok(())
}
