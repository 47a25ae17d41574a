//! The edits that mend a program after an upgrade.
//!
//! The report says what takes the place of each path, and the compiler says where the program uses it. The modules here
//! turn the two into edits of single tokens, so that comments and layout stay as they are.

mod cargo;
mod chain;
mod file;
mod imports;
mod members;
mod paths;
mod tree;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use self::cargo::Packages;
use self::file::Edit;
use self::members::Surroundings;
use self::paths::{Moves, Paths};
pub use self::tree::{Allow, Edited};
use crate::diff::{Class, CrateReport, Finder, Location, Origin, Phrase, Repair, Report, Role, Shape};
use crate::plan::Plan;
use crate::usage::tokens::Token;
use crate::usage::{File, Usage};
use crate::{Error, Result, read};

/// No round undoes an earlier one, so this many are never needed.
const ROUNDS: usize = 8;

/// Edits the source in the folders `used_by` for the new crates `plans`, and gives the report on what is left.
/// `compare` makes the report on the source as it stands. If anything fails, every file is as it was.
pub fn mend(
    used_by: &[PathBuf],
    plans: &[Plan<'_>],
    compare: impl Fn(&Usage) -> Result<Report>,
) -> Result<(Report, Edited)> {
    mend_unless(None, used_by, plans, compare)
}

/// Like [`mend`], but fails with `refusal` instead of making an edit. With none to make it goes on, so a run that was
/// killed after its edits can be repeated although they are not committed.
pub(crate) fn mend_unless(
    refusal: Option<Error>,
    used_by: &[PathBuf],
    plans: &[Plan<'_>],
    compare: impl Fn(&Usage) -> Result<Report>,
) -> Result<(Report, Edited)> {
    let (mut edited, mut done) = (Edited::default(), Vec::new());
    // One error can hide the places of another, so each round of edits is followed by a new report.
    for _ in 0..ROUNDS {
        let usage = Usage::scan(used_by)?;
        let report = compare(&usage)?;
        let scanned = report.crates.iter().filter(|krate| krate.found_by != Some(Finder::Compiler));
        if scanned.flat_map(|krate| &krate.changes).any(|change| change.uses.is_some() && !change.repairs.is_empty()) {
            return Err(Error::new(NO_COMPILER));
        }
        let upgraded =
            plans.iter().filter_map(|plan| Some((plan, report.crates.iter().find(|it| it.name == plan.crate_name)?)));
        let broken = Vec::from_iter(upgraded.filter(|(_, krate)| krate.count(Class::Build) > 0));
        let changed = Program::new(&usage, &broken)?.mend(&broken, &report, &mut done)?;
        if changed.is_empty() {
            done.sort_by_key(|(place, _): &(Location, _)| (place.file.clone(), place.line, place.column));
            done.dedup_by(|one, other| {
                (&one.0.file, &one.0.bytes, &one.1) == (&other.0.file, &other.0.bytes, &other.1)
            });
            return Ok((Report { edits: done, ..report }, edited));
        }
        if let Some(refusal) = refusal {
            return Err(refusal);
        }
        edited.write(&changed)?;
    }
    Err(Error::new("the edits did not come to an end, so none was made"))
}

const NO_COMPILER: &str = "only places that the compiler names are edited, and it could not be asked; give `--used-by` \
                           a folder of a Cargo project that depends on the crate";

/// One use of a path that has a repair.
struct Site<'r> {
    file: usize,
    /// The token of the name, or of a property path.
    at: usize,
    place: &'r Location,
    repair: &'r Repair,
    /// What happens to the value here, which may be less than happens to the property.
    shape: Shape,
    /// The compiler has an error for this line.
    fails: bool,
}

impl Site<'_> {
    fn new_name(&self) -> &str {
        last_name(&self.repair.to)
    }

    fn is_renamed(&self) -> bool {
        last_name(&self.repair.path) != self.new_name()
    }

    /// What its edit does, for the report.
    fn describe(&self) -> (Location, Phrase) {
        let Repair { path, to, role, .. } = self.repair;
        let (old, new) = if *role == Role::Item { (&**path, &**to) } else { (last_name(path), self.new_name()) };
        let phrase = match (self.shape, old == new) {
            (Shape::Same, true) => Phrase::new("Wrote out {}", [new]),
            (Shape::Same, false) => Phrase::new("Replaced {} with {}", [old, new]),
            (Shape::ToList, true) => Phrase::new("Took {} as a list of one", [new]),
            (Shape::ToList, false) => Phrase::new("Replaced {} with {}, a list of one", [old, new]),
            (Shape::ToOne, true) => Phrase::new("Took {} as one value", [new]),
            (Shape::ToOne, false) => Phrase::new("Replaced {} with {}, one value", [old, new]),
        };
        (self.place.clone(), phrase)
    }
}

fn last_name(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or_default()
}

/// The user's Rust files, as they were when the compiler saw them.
struct Program<'u> {
    /// The real path of each file.
    paths: Vec<&'u Path>,
    files: Vec<&'u File>,
    packages: Packages,
}

impl<'u> Program<'u> {
    fn new(usage: &'u Usage, crates: &[(&Plan<'_>, &CrateReport)]) -> Result<Self> {
        let (paths, files): (Vec<_>, Vec<_>) = usage.rust_files().unzip();
        let names = crates.iter().map(|(plan, _)| &*plan.crate_name).collect();
        Ok(Self { packages: Packages::around(usage, &paths, &names)?, paths, files })
    }

    /// Each file that is to change, with its text before and after. What is done goes into `done`.
    fn mend(
        &mut self,
        crates: &[(&Plan<'_>, &CrateReport)],
        report: &Report,
        done: &mut Vec<(Location, Phrase)>,
    ) -> Result<Vec<(PathBuf, [String; 2])>> {
        let mut edits = vec![Vec::new(); self.files.len()];
        for (plan, krate) in crates {
            let more = self.edits(plan, self.sites(krate, report), done);
            edits.iter_mut().zip(more).for_each(|(edits, more)| edits.extend(more));
        }
        let mut texts = Vec::new();
        for ((file, path), edits) in self.files.iter().zip(&self.paths).zip(edits) {
            let overlap = || Error::new("two edits overlap, so none was made").in_file(path.display());
            texts.push(file.edited(edits).ok_or_else(overlap)?);
        }
        for (plan, krate) in crates {
            done.extend(self.packages.mend(plan, krate, &texts)?);
        }
        let sources = self
            .paths
            .iter()
            .zip(&self.files)
            .zip(texts)
            .map(|((path, file), text)| (path.to_path_buf(), [file.text.clone(), text]));
        Ok(sources.chain(self.packages.texts()).filter(|(_, [before, after])| before != after).collect())
    }

    /// The places that the compiler names, and at which the old name is written.
    fn sites<'r>(&self, krate: &'r CrateReport, report: &Report) -> Vec<Site<'r>> {
        let failing: BTreeSet<_> = report.errors.iter().map(|error| (&error.place.file, error.place.line)).collect();
        let mut sites = BTreeMap::new();
        // A place is among the uses once, though several changes may meet there, as in a property path.
        let uses = krate
            .changes
            .iter()
            .filter(|change| change.class == Class::Build)
            .flat_map(|change| change.uses.iter().flatten());
        let broken: BTreeSet<_> = uses.map(|place| (&place.file, place.bytes.start)).collect();
        let is_broken =
            |place: &&Location| place.origin != Origin::Scanner && broken.contains(&(&place.file, place.bytes.start));
        for change in krate.changes.iter().filter(|change| !change.is_guess) {
            for place in change.places.iter().filter(is_broken) {
                let Some(repair) = change.repairs.iter().find(|repair| repair.path == place.path) else { continue };
                let Some((file, at)) = self.token_at(place) else { continue };
                // Under an alias, it is the import that is edited.
                let is_written = self.files[file].spelling(at) == last_name(&repair.path)
                    || (place.origin == Origin::OptionPath && self.files[file].token(at) == Some(&Token::Literal));
                let fails = failing.contains(&(&place.file, place.line));
                if is_written {
                    sites
                        .entry((file, at))
                        .or_insert_with(BTreeMap::new)
                        .insert(&repair.path, Site { file, at, place, repair, shape: repair.shape, fails });
                }
            }
        }
        // In a macro, one name may stand for several things. A property path may hold several names.
        let agree = |sites: &BTreeMap<_, Site<'_>>| {
            let edits = sites.values().filter(|site| site.place.origin != Origin::OptionPath);
            let edits = Vec::from_iter(edits.map(|site| (site.new_name(), site.repair.shape)));
            edits.iter().all(|edit| *edit == edits[0])
        };
        sites.into_values().filter(agree).flat_map(BTreeMap::into_values).collect()
    }

    fn token_at(&self, place: &Location) -> Option<(usize, usize)> {
        let file = self.paths.binary_search(&&*read::real_path(Path::new(&place.file)).ok()?).ok()?;
        Some((file, self.files[file].token_at(&place.bytes)?))
    }

    /// The edits of each file, for the sites of one crate.
    fn edits(&self, plan: &Plan<'_>, sites: Vec<Site<'_>>, done: &mut Vec<(Location, Phrase)>) -> Vec<Vec<Edit>> {
        let (items, mut members): (Vec<_>, Vec<_>) = sites.into_iter().partition(|site| site.repair.role == Role::Item);
        let names = Vec::from_iter((0..self.files.len()).map(|file| self.packages.library(file, &plan.crate_name)));
        let mut paths =
            Vec::from_iter(self.files.iter().zip(&names).map(|(file, name)| Paths::new(file, name.as_deref())));

        members::pass_along(&self.files, &mut members);
        let surroundings = Surroundings { files: &self.files, plan };
        for site in members {
            if let Some(edits) = surroundings.edits(&site) {
                paths[site.file].edits.extend(edits);
                done.push(site.describe());
            }
        }

        let moves = Moves::new(plan, &items, &paths);
        // A name that a macro turns into text may be a resource's name.
        let is_quoted = self.files.iter().any(|file| file.bare_mentions("stringify").next().is_some());
        for site in items.iter().filter(|site| !(is_quoted && self.files[site.file].is_given_to_macro(site.at))) {
            if paths[site.file].rename(site, &moves) {
                done.push(site.describe());
            }
        }
        paths.into_iter().map(|paths| paths.finish(&moves)).collect()
    }
}
