//! Chooses one input per day from the files that are named like inputs. Examples and puzzle text
//! are skipped. If the rest differ or may belong to several people, none is imported.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};
use tinsel::Part;

use super::candidates::Candidate;
use crate::base::files::{self, shown};
use crate::puzzle::Date;
use crate::puzzle::calendar::Calendar;
use crate::puzzle::letters::NormalisedAnswer;
use crate::store::{INPUT_LIMIT, NoInput, PuzzleInput, Source};

/// A file this many times shorter than another for the same day is assumed to be an example.
const EXAMPLE_RATIO: usize = 5;

#[derive(Default)]
pub struct Decision {
    pub choices: Vec<ChosenInput>,
    pub skips: Vec<SkippedFile>,
    /// An error message for each input or answer that was skipped but may be wanted.
    pub errors: Vec<String>,
}

pub struct ChosenInput {
    pub date: Date,
    /// The files that contain the input. Never empty.
    pub paths: Vec<PathBuf>,
    pub(super) bytes: Vec<u8>,
    pub(super) hash: String,
    pub(super) answers: BTreeMap<Part, String>,
}

pub struct SkippedFile {
    pub path: PathBuf,
    pub reason: String,
}

struct LoadedCandidate<'a> {
    candidate: &'a Candidate,
    /// An unreadable file may be the right one, so its error stops the day's input being imported.
    content: Result<Content>,
}

struct Content {
    bytes: Vec<u8>,
    hash: String,
}

/// `given_year` is the `--year` argument, for files whose year cannot be detected.
pub fn decide(candidates: &[Candidate], calendar: Calendar, given_year: Option<u16>) -> Decision {
    let mut decision = Decision::default();
    let by_day = decision.load_by_day(candidates, calendar, given_year);

    let accounts: BTreeSet<_> =
        by_day.values().flatten().filter_map(|file| file.candidate.account.clone()).collect();
    let mixes_accounts = accounts.len() > 1;
    if mixes_accounts {
        decision.errors.push(format!(
            "aocd has inputs of several accounts ({}), so none was imported; import one account's \
             folder at a time, with --account NAME for all but your own",
            accounts.into_iter().collect::<Vec<_>>().join(", ")
        ));
    }
    let ambiguous = if mixes_accounts { BTreeSet::new() } else { ambiguous_owner_dirs(&by_day) };
    if !ambiguous.is_empty() {
        decision.errors.push(format!(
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
            decision.errors.push(format!("{date}: {error:#}"));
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
                    self.errors.push(format!("{}: {error}", shown(&candidate.path)));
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
        let candidates: Vec<_> = loaded.iter().map(|file| file.candidate).collect();
        let paths: Vec<_> = candidates.iter().map(|candidate| candidate.path.clone()).collect();
        let mut contents: Vec<_> =
            loaded.into_iter().map(|file| file.content).collect::<Result<_>>()?;
        let Content { bytes, hash } = contents.remove(0);
        if contents.iter().any(|other| other.hash != hash) {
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
                Ok(answer) => answers.extend(answer.map(|answer| (part, answer))),
                Err(error) => self.errors.push(format!("{date}, part {part}: {error:#}")),
            }
        }
        self.choices.push(ChosenInput { date, paths, bytes, hash, answers });
        Ok(())
    }
}

fn read(candidate: &Candidate) -> Result<Content> {
    let place = shown(&candidate.path);
    files::ensure_no_broken_link(&candidate.path)?;
    let bytes = files::read_bytes(&candidate.path, INPUT_LIMIT)?;
    let bytes = bytes.with_context(|| format!("{place} does not exist"))?;
    let hash = PuzzleInput::new(&bytes, Source::File, place)?.key();
    for example in candidate.example_paths.iter().filter(|path| path.is_file()) {
        if files::read_bytes(example, INPUT_LIMIT).is_ok_and(|other| other.as_ref() == Some(&bytes))
        {
            bail!("{} is the same as {}", shown(&candidate.path), shown(example));
        }
    }
    Ok(Content { bytes, hash })
}

fn is_puzzle_text(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes).to_lowercase();
    ["--- day ", "--- part two", "your puzzle input"].iter().any(|phrase| text.contains(phrase))
}

/// Returns the directories that may belong to different people: those inside an inputs directory,
/// and those that hold different inputs for the same day.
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
        let owners = [&pair[0], &pair[1]].map(|file| file.candidate.owner_dir.clone());
        if let (Ok(one), Ok(other)) = (&pair[0].content, &pair[1].content)
            && one.hash != other.hash
            && owners[0] != owners[1]
        {
            ambiguous.extend(owners);
        }
    }
    ambiguous.remove("");
    ambiguous
}

/// Returns the answer saved next to the copies of an input, failing if they disagree.
fn agreed_answer(candidates: &[&Candidate], part: Part) -> Result<Option<String>> {
    let mut paths_by_answer = BTreeMap::new();
    for candidate in candidates {
        let path = &candidate.answer_paths[part as usize];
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
