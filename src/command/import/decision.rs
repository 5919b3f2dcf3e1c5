//! Chooses one input per day from the candidates. If the choice is ambiguous, none is imported.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};
use tinsel::Part;

use super::candidates::Candidate;
use crate::base::files::{self, shown};
use crate::puzzle::Date;
use crate::puzzle::calendar::Calendar;
use crate::puzzle::letters::NormalisedAnswer;
use crate::store::{INPUT_LIMIT, NoInput};
use crate::store::{PuzzleInput, Source};

/// A file this many times shorter than another for the same day is assumed to be an example.
const EXAMPLE_RATIO: usize = 5;

#[derive(Default)]
pub struct Decision {
    pub choices: Vec<ChosenInput>,
    /// Files that turned out not to be inputs.
    pub skips: Vec<SkippedFile>,
    /// An error message for each input or answer that was skipped but may be wanted.
    pub doubts: Vec<String>,
}

pub struct ChosenInput {
    pub date: Date,
    /// The files that contain the input. Never empty.
    pub paths: Vec<PathBuf>,
    pub(super) bytes: Vec<u8>,
    pub(super) key: String,
    pub(super) answers: BTreeMap<Part, String>,
}

pub struct SkippedFile {
    pub path: PathBuf,
    pub reason: String,
}

struct LoadedCandidate<'a> {
    candidate: &'a Candidate,
    /// An unreadable file still blocks the day's other candidates, because it may be the right one.
    content: Result<Content>,
}

struct Content {
    bytes: Vec<u8>,
    key: String,
}

/// `given_year` is used for candidates whose year cannot be detected.
pub fn decide(candidates: &[Candidate], calendar: Calendar, given_year: Option<u16>) -> Decision {
    let mut decision = Decision::default();
    let by_day = decision.load_by_day(candidates, calendar, given_year);

    let mut accounts = BTreeSet::new();
    for file in by_day.values().flatten() {
        if let Some(account) = &file.candidate.account {
            accounts.insert(account.clone());
        }
    }
    let mixes_accounts = accounts.len() > 1;
    if mixes_accounts {
        decision.doubts.push(format!(
            "aocd has inputs of several accounts ({}), so none was imported; import one account's \
             folder at a time, with --account NAME for all but your own",
            accounts.into_iter().collect::<Vec<_>>().join(", ")
        ));
    }
    let ambiguous = if mixes_accounts { BTreeSet::new() } else { ambiguous_owner_dirs(&by_day) };
    if !ambiguous.is_empty() {
        decision.doubts.push(format!(
            "the inputs in {} may be somebody else's, so none was imported; import one folder \
             at a time, with --account NAME for all but your own",
            ambiguous.iter().cloned().collect::<Vec<_>>().join(" and ")
        ));
    }
    for (date, loaded) in by_day {
        if loaded.iter().all(|file| ambiguous.contains(&file.candidate.owner_dir)) {
            continue;
        }
        if mixes_accounts && loaded.iter().any(|file| file.candidate.account.is_some()) {
            continue;
        }
        if let Err(error) = decision.choose(date, loaded, calendar) {
            decision.doubts.push(format!("{date}: {error:#}"));
        }
    }
    decision
}

impl Decision {
    fn load_by_day<'a>(
        &mut self,
        candidates: &'a [Candidate],
        calendar: Calendar,
        given_year: Option<u16>,
    ) -> BTreeMap<Date, Vec<LoadedCandidate<'a>>> {
        let mut by_day: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for candidate in candidates {
            let content = read(candidate);
            if let Err(error) = &content
                && error.is::<NoInput>()
            {
                self.skip(candidate, error);
                continue;
            }
            if content.as_ref().is_ok_and(|content| is_puzzle_text(&content.bytes)) {
                self.skip(candidate, &anyhow!("it is the puzzle's text"));
                continue;
            }
            let date = match candidate.year.or(given_year) {
                Ok(year) => Date { year, day: candidate.day },
                Err(error) => {
                    self.doubts.push(format!("{}: {error}", shown(&candidate.path)));
                    continue;
                }
            };
            match calendar.ensure_exists(date) {
                Ok(()) => {
                    by_day.entry(date).or_default().push(LoadedCandidate { candidate, content })
                }
                Err(error) => self.skip(candidate, &error),
            }
        }
        for loaded in by_day.values_mut() {
            self.skip_examples(loaded);
        }
        by_day
    }

    /// An example misnamed as an input is nearly always much shorter than the real one.
    fn skip_examples(&mut self, loaded: &mut Vec<LoadedCandidate>) {
        let length =
            |file: &LoadedCandidate| file.content.as_ref().ok().map(|content| content.bytes.len());
        let longest = loaded.iter().filter_map(length).max().unwrap_or(0);
        let is_short =
            |file: &mut LoadedCandidate| length(file).is_some_and(|n| n * EXAMPLE_RATIO < longest);
        for file in loaded.extract_if(.., is_short) {
            let reason =
                anyhow!("it is far shorter than the day's other input, so probably an example");
            self.skip(file.candidate, &reason);
        }
    }

    fn skip(&mut self, candidate: &Candidate, reason: &anyhow::Error) {
        self.skips.push(SkippedFile { path: candidate.path.clone(), reason: reason.to_string() });
    }

    fn choose(
        &mut self,
        date: Date,
        loaded: Vec<LoadedCandidate>,
        calendar: Calendar,
    ) -> Result<()> {
        let mut candidates = Vec::new();
        let mut paths = Vec::new();
        let mut contents = Vec::new();
        for file in loaded {
            candidates.push(file.candidate);
            paths.push(file.candidate.path.clone());
            contents.push(file.content?);
        }
        let Content { bytes, key } = contents.remove(0);
        if contents.iter().any(|other| other.key != key) {
            let names: Vec<_> = paths.iter().map(|path| shown(path)).collect();
            bail!(
                "{} differ, so neither was imported; import only the folder with the right one",
                names.join(" and ")
            );
        }

        let mut answers = BTreeMap::new();
        // The last day has no second answer, even if another tool stores one.
        for part in calendar.parts_of(&date.into(), 2).iter() {
            match agreed_answer(&candidates, part) {
                Ok(Some(answer)) => {
                    answers.insert(part, answer);
                }
                Ok(None) => {}
                Err(error) => self.doubts.push(format!("{date}, part {part}: {error:#}")),
            }
        }
        self.choices.push(ChosenInput { date, paths, bytes, key, answers });
        Ok(())
    }
}

fn read(candidate: &Candidate) -> Result<Content> {
    let place = shown(&candidate.path);
    files::ensure_no_broken_link(&candidate.path)?;
    let bytes = files::read_bytes(&candidate.path, INPUT_LIMIT)?;
    let bytes = bytes.with_context(|| format!("{place} does not exist"))?;
    let key = PuzzleInput::new(&bytes, Source::File, place)?.key();
    for example in candidate.examples.iter().filter(|path| path.is_file()) {
        if files::read_bytes(example, INPUT_LIMIT).is_ok_and(|other| other.as_ref() == Some(&bytes))
        {
            bail!("{} is the same as {}", shown(&candidate.path), shown(example));
        }
    }
    Ok(Content { bytes, key })
}

fn is_puzzle_text(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes).to_lowercase();
    ["--- day ", "--- part two", "your puzzle input"].iter().any(|phrase| text.contains(phrase))
}

/// Returns the directories that may belong to different people, if there are several.
fn ambiguous_owner_dirs(by_day: &BTreeMap<Date, Vec<LoadedCandidate>>) -> BTreeSet<String> {
    let mut dirs = BTreeSet::new();
    let mut ambiguous = BTreeSet::new();
    for LoadedCandidate { candidate, .. } in by_day.values().flatten() {
        dirs.insert(&candidate.owner_dir);
        if candidate.is_owner_dir_in_inputs {
            ambiguous.insert(candidate.owner_dir.clone());
        }
    }
    if dirs.len() < 2 {
        return BTreeSet::new();
    }
    for pair in by_day.values().flat_map(|loaded| loaded.windows(2)) {
        let dirs = [&pair[0], &pair[1]].map(|file| file.candidate.owner_dir.clone());
        if let (Ok(one), Ok(other)) = (&pair[0].content, &pair[1].content)
            && one.key != other.key
            && dirs[0] != dirs[1]
        {
            ambiguous.extend(dirs);
        }
    }
    ambiguous.remove("");
    ambiguous
}

/// Returns the answer saved next to the copies of an input, failing if they disagree.
fn agreed_answer(candidates: &[&Candidate], part: Part) -> Result<Option<String>> {
    let mut paths_by_answer = BTreeMap::new();
    for candidate in candidates {
        let path = &candidate.answers[part as usize];
        if !path.is_file() {
            continue;
        }
        let answer = NormalisedAnswer::of(&files::read_text(path)?.unwrap_or_default()).text;
        if !answer.trim().is_empty() {
            paths_by_answer.insert(answer, shown(path));
        }
    }
    if paths_by_answer.len() > 1 {
        bail!(
            "{} differ, so neither was imported; run `tinsel fetch --answers` to ask the site",
            paths_by_answer.into_values().collect::<Vec<_>>().join(" and ")
        );
    }
    Ok(paths_by_answer.into_keys().next())
}
