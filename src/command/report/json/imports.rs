//! The JSON output of `import`.

use std::path::Path;

use serde::Serialize;

use super::DayName;
use crate::import::{Import, InputOutcome, Report, Verification};
use crate::puzzle::PuzzleId;
use crate::report::import::describe_copied_day;

#[derive(Default, Serialize)]
struct Document {
    dry_run: bool,
    inputs: Vec<ImportedFile>,
    days: Vec<ImportedFile>,
    /// The new source and example files, relative to the project root.
    files: Vec<String>,
    dependencies: Vec<String>,
    notes: Vec<String>,
    errors: Vec<String>,
}

#[derive(Serialize)]
struct ImportedFile {
    year: Option<u16>,
    day: Option<String>,
    /// The path in the imported directory.
    from: String,
    status: Status,
    reason: Option<String>,
    /// The result of building and running a copied day.
    proof: Option<&'static str>,
    missing_part: Option<u8>,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
enum Status {
    Copied,
    Present,
    /// Skipped.
    Left,
}

pub fn document(import: &Import, report: &Report) -> String {
    let entry = |id: Option<&PuzzleId>, path: &Path, status, reason: Option<&str>| {
        let name = id.map(DayName::from);
        let (year, day) = name.map_or((None, None), |name| (name.year, Some(name.day)));
        let from = import.repository.shown(path);
        ImportedFile {
            year,
            day,
            from,
            status,
            reason: reason.map(str::to_owned),
            proof: None,
            missing_part: None,
        }
    };
    let errors = report.errors.clone();
    let mut document = Document { dry_run: import.is_dry_run, errors, ..Document::default() };
    for (choice, imported) in &report.inputs {
        let (status, reason) = match imported {
            InputOutcome::Done { input_is_new: true, .. } => (Status::Copied, None),
            InputOutcome::Done { .. } => (Status::Present, None),
            InputOutcome::Occupied(_) => (Status::Left, Some("the project has another input")),
        };
        if let InputOutcome::Done { contradictions, .. } = imported {
            document
                .notes
                .extend(contradictions.iter().map(|note| format!("{}, {note}", choice.date)));
        }
        document.inputs.push(entry(Some(&choice.date.into()), &choice.paths[0], status, reason));
    }
    for skip in &report.skips {
        document.inputs.push(entry(None, &skip.path, Status::Left, Some(&skip.reason)));
    }

    if let Some(days) = &report.days {
        for copied in &days.copied {
            let (proof, has_problem) = match copied.verification {
                Verification::NotBuilt => ("not-built", false),
                Verification::Broken(_) => ("broken", true),
                Verification::Unproven => ("builds", false),
                Verification::PassesAnExample => ("example", false),
                Verification::GivesAKnownAnswer => ("known-answer", false),
                Verification::InDoubt(_) => ("in-doubt", true),
                Verification::Wrong(_) => ("wrong", true),
            };
            let reason = if has_problem { Some(describe_copied_day(copied)) } else { None };
            let day = entry(Some(&copied.day.id), &copied.day.path, Status::Copied, None);
            let missing_part = copied.day.missing_part().map(super::part_number);
            document.days.push(ImportedFile { proof: Some(proof), reason, missing_part, ..day });
        }
        for (id, path) in &days.already_present {
            document.days.push(entry(Some(id), path, Status::Present, None));
        }
        for skipped in &days.skipped {
            let (id, reason) = (skipped.id.as_ref(), Some(skipped.reason.as_str()));
            document.days.push(entry(id, &skipped.path, Status::Left, reason));
        }
        document.files = days.files.iter().map(|path| path.display().to_string()).collect();
        document.dependencies = days.dependencies.iter().map(|(name, _)| name.clone()).collect();
        document.notes.extend(days.notes.iter().cloned());
    }
    super::document(document)
}
