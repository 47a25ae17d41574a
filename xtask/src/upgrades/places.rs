//! Holds the places that a report lists against the errors of plain `cargo check`.

use std::collections::BTreeMap;
use std::ops::Range;

use cratewright::diff::{Class, Origin, Report};

use super::project::{self, Failure, Programs};
use super::uses;

/// The errors that point at a name which is not there, whose very line has to be listed.
const NO_SUCH_NAME: &[&str] = &["E0412", "E0425", "E0432", "E0433", "E0599", "E0609"];

pub fn faults(report: &Report, errors: &BTreeMap<usize, Vec<Failure>>, programs: &Programs) -> Vec<String> {
    let (mut faults, mut breaks) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for (change, place) in uses(report) {
        let about = format!("{}:{} is listed for {}", place.file, place.line, change.path);
        let Some((number, code)) = project::number(&place.file).and_then(|number| programs.get_key_value(&number))
        else {
            faults.push(format!("{about}, and is in no program"));
            continue;
        };
        let written = code.get(place.bytes.clone()).unwrap_or_default();
        if place.origin == Origin::Scanner
            || !place.path.split("::").any(|name| name == written || written.contains('"'))
        {
            faults.push(format!("{about}, and has `{written}` for `{}`", place.path));
        }
        if change.class == Class::Build {
            breaks.entry(*number).or_default().push(place.line);
            let failures = errors.get(number).map_or(&[][..], Vec::as_slice);
            // An import that fails hides the rest of its program, and any other error the rest of its statement.
            let is_near = |it: &Failure| it.code == "E0432" || statement(code, &it.lines).contains(&place.line);
            if !failures.iter().any(is_near) {
                faults.push(format!("{about}, and compiles"));
            }
        }
    }
    for (number, failures) in errors {
        for failure in failures {
            // A module is gone because its items are, and an import may name those on its later lines.
            let is_module = programs[number][failure.bytes.end..].starts_with("::{");
            let is_exact = NO_SUCH_NAME.contains(&&*failure.code) && !is_module;
            let lines = if is_exact { failure.lines.clone() } else { statement(&programs[number], &failure.lines) };
            if !breaks.get(number).is_some_and(|listed| listed.iter().any(|line| lines.contains(line))) {
                faults.push(format!("example_{number}.rs:{} is not listed: {}", failure.lines.start, failure.message));
            }
        }
    }
    faults
}

/// The lines of the statement around some lines of a translated example.
fn statement(code: &str, lines: &Range<usize>) -> Range<usize> {
    let ends = (1..).zip(code.lines()).filter(|(_, line)| line.ends_with(';')).map(|(number, _)| number);
    let (before, after): (Vec<_>, Vec<_>) = ends.partition(|number| *number < lines.start);
    let end = after.into_iter().find(|number| number + 1 >= lines.end).unwrap_or(lines.end);
    before.last().map_or(1, |number| number + 1)..end + 1
}
