//! Computes the answer to submit by running the day.

use std::slice;

use anyhow::Result;
use tinsel::internal::{MAIN, Params};

use super::validate::Target;
use crate::base::files::{FileFingerprints, fingerprint_path};
use crate::cargo::Profile;
use crate::process::{Prints, Timeout};
use crate::run::results::DayResult;
use crate::run::{AnswerCache, Inputs, MainInput, Plan, run_day};
use crate::store::Store;

pub struct Computed {
    pub result: DayResult,
    /// Whether the answer is from an earlier run.
    pub is_cached: bool,
    /// The input and code that the answer came from.
    pub sources: FileFingerprints,
}

/// Runs the examples, then the input unless the same binary has a cached answer for it.
pub fn compute(
    target: &Target,
    solution: &str,
    store: &Store,
    prints: Prints,
    show: &mut dyn FnMut(&DayResult),
) -> Result<Computed> {
    let Target { codebase, id, part, input } = target;
    let input_path = store.input_path(id);
    let mut sources = FileFingerprints::from([(input_path.clone(), fingerprint_path(&input_path))]);
    let day = codebase.load_one(id, Profile::Checked)?;
    if let Ok(project) = codebase.project() {
        // A cached worker doesn't list `days/main.rs` or cargo's config among its sources.
        for path in project.sources_of(slice::from_ref(id)) {
            sources.entry(path).or_insert_with_key(|path| fingerprint_path(path));
        }
    }
    sources.extend(day.program.sources.clone());
    // A build script may watch a whole directory, which can hold files that always change.
    sources.retain(|path, _| !path.is_dir());

    let plan = Plan {
        solution: Some(solution.to_owned()),
        part: Some(*part),
        timeout: Timeout { given: None, usual: None },
        params: Params::new(),
        prints,
    };
    let cache = AnswerCache { day: &day, input };
    let cached = if solution == MAIN { cache.get(*part) } else { None };
    let main = match cached {
        Some(_) => MainInput::None,
        None => MainInput::Found { input, known: store.known(id, input) },
    };
    let inputs = Inputs { examples: codebase.examples(id), main, account: store.account.clone() };
    let mut result = run_day(&day, &plan, inputs, show)?;
    let is_cached = cached.is_some();
    if let Some(outcome) = cached {
        result.add_cached(*part, outcome, input);
    } else {
        cache.update(&result);
    }
    Ok(Computed { result, is_cached, sources })
}
