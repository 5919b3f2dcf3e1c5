//! The document of `import`.

use std::path::Path;

use serde::Serialize;

use super::DayName;
use crate::import::{Import, Imported, Proof, Report};
use crate::puzzle::PuzzleId;
use crate::report::import::state_of;

#[derive(Default, Serialize)]
struct Document {
    dry_run: bool,
    inputs: Vec<Entry>,
    days: Vec<Entry>,
    /// The new files of code and examples, by their paths in the project.
    files: Vec<String>,
    dependencies: Vec<String>,
    notes: Vec<String>,
    errors: Vec<String>,
}

#[derive(Serialize)]
struct Entry {
    year: Option<u16>,
    day: Option<String>,
    /// Its path in the other folder.
    from: String,
    status: Status,
    reason: Option<String>,
    /// What came of building and running a day that was copied.
    proof: Option<&'static str>,
    /// The part of such a day that no function was found for.
    missing_part: Option<u8>,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
enum Status {
    Copied,
    Present,
    Left,
}

pub fn document(import: &Import, report: &Report) -> String {
    let entry = |id: Option<&PuzzleId>, path: &Path, status, reason: Option<&str>| {
        let name = id.map(DayName::from);
        let (year, day) = name.map_or((None, None), |name| (name.year, Some(name.day)));
        let from = import.repository.shown(path);
        Entry {
            year,
            day,
            from,
            status,
            reason: reason.map(str::to_owned),
            proof: None,
            missing_part: None,
        }
    };
    let errors = report.doubts.clone();
    let mut document = Document { dry_run: import.is_dry_run, errors, ..Document::default() };
    for (choice, imported) in &report.inputs {
        let (status, reason) = match imported {
            Imported::Done { input_is_new: true, .. } => (Status::Copied, None),
            Imported::Done { .. } => (Status::Present, None),
            Imported::Occupied(_) => (Status::Left, Some("the project has another input")),
        };
        if let Imported::Done { contradictions, .. } = imported {
            document.notes.extend(contradictions.iter().map(|it| format!("{}, {it}", choice.date)));
        }
        document.inputs.push(entry(Some(&choice.date.into()), &choice.paths[0], status, reason));
    }
    for skip in &report.skips {
        document.inputs.push(entry(None, &skip.path, Status::Left, Some(&skip.reason)));
    }

    if let Some(days) = &report.days {
        for copied in &days.copied {
            let (proof, is_amiss) = match copied.proof {
                Proof::NotBuilt => ("not-built", false),
                Proof::Broken(_) => ("broken", true),
                Proof::Unproven => ("builds", false),
                Proof::PassesAnExample => ("example", false),
                Proof::GivesAKnownAnswer => ("known-answer", false),
                Proof::InDoubt(_) => ("in-doubt", true),
                Proof::Wrong(_) => ("wrong", true),
            };
            let reason = if is_amiss { Some(state_of(copied)) } else { None };
            let day = entry(Some(&copied.day.id), &copied.day.path, Status::Copied, None);
            let missing_part = copied.day.missing_part().map(super::part_number);
            document.days.push(Entry { proof: Some(proof), reason, missing_part, ..day });
        }
        for (id, path) in &days.kept {
            document.days.push(entry(Some(id), path, Status::Present, None));
        }
        for left in &days.refused {
            document.days.push(entry(
                left.id.as_ref(),
                &left.path,
                Status::Left,
                Some(&left.reason),
            ));
        }
        document.files = days.files.iter().map(|path| path.display().to_string()).collect();
        document.dependencies = days.dependencies.iter().map(|(name, _)| name.clone()).collect();
        document.notes.extend(days.notes.iter().cloned());
    }
    super::document(document)
}
