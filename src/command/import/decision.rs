//! Decides which candidates to take. Where there is a doubt, none is taken.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};
use tinsel::Part;

use super::candidates::FoundInput;
use crate::base::files::{self, shown};
use crate::puzzle::Date;
use crate::puzzle::calendar::Calendar;
use crate::puzzle::letters::Reading;
use crate::store::{INPUT_LIMIT, NoInput};
use crate::store::{PuzzleInput, Source};

/// A file that is this many times shorter than another of its day is taken for an example.
const EXAMPLE_RATIO: usize = 5;

#[derive(Default)]
pub struct Decision {
    pub choices: Vec<Choice>,
    /// Files that hold nothing worth taking.
    pub skips: Vec<Skip>,
    /// A sentence for each thing that was left though it may be wanted. It gives the reason, and
    /// says what the user can do.
    pub doubts: Vec<String>,
}

/// The one input of a day, and its answers.
pub struct Choice {
    pub date: Date,
    /// The files that hold the input, of which there is at least one.
    pub paths: Vec<PathBuf>,
    pub(super) bytes: Vec<u8>,
    pub(super) key: String,
    pub(super) answers: BTreeMap<Part, String>,
}

pub struct Skip {
    pub path: PathBuf,
    pub reason: String,
}

/// A candidate that claims a day.
struct Contender<'a> {
    candidate: &'a FoundInput,
    /// This is an error if the file cannot be read. Such a claim still keeps the other claims to
    /// its day from being taken, because the file may be the right one.
    content: Result<Content>,
}

struct Content {
    bytes: Vec<u8>,
    key: String,
}

/// `given_year` is the year of the candidates whose path gives no year.
pub fn decide(candidates: &[FoundInput], calendar: Calendar, given_year: Option<u16>) -> Decision {
    let mut decision = Decision::default();
    let claims = decision.claims_by_day(candidates, calendar, given_year);

    let mut accounts = BTreeSet::new();
    for claim in claims.values().flatten() {
        if let Some(account) = &claim.candidate.account {
            accounts.insert(account.clone());
        }
    }
    let mixes_accounts = accounts.len() > 1;
    if mixes_accounts {
        decision.doubts.push(format!(
            "aocd has inputs of several accounts ({}), so none was taken. Import one account's \
             folder at a time, with --account NAME for all but your own",
            Vec::from_iter(accounts).join(", ")
        ));
    }
    let contested = if mixes_accounts { BTreeSet::new() } else { contested_shelves(&claims) };
    if !contested.is_empty() {
        decision.doubts.push(format!(
            "the inputs in {} may be somebody else's, so none of them was taken. Import one folder \
             at a time, with --account NAME for all but your own",
            Vec::from_iter(contested.clone()).join(" and ")
        ));
    }
    for (date, claims) in claims {
        if claims.iter().all(|claim| contested.contains(&claim.candidate.shelf)) {
            continue;
        }
        if mixes_accounts && claims.iter().any(|claim| claim.candidate.account.is_some()) {
            continue;
        }
        if let Err(doubt) = decision.choose(date, claims, calendar) {
            decision.doubts.push(format!("{date}: {doubt:#}"));
        }
    }
    decision
}

impl Decision {
    fn claims_by_day<'a>(
        &mut self,
        candidates: &'a [FoundInput],
        calendar: Calendar,
        given_year: Option<u16>,
    ) -> BTreeMap<Date, Vec<Contender<'a>>> {
        let mut claims: BTreeMap<_, Vec<_>> = BTreeMap::new();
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
                Err(doubt) => {
                    self.doubts.push(format!("{}: {doubt}", shown(&candidate.path)));
                    continue;
                }
            };
            match calendar.ensure_exists(date) {
                Ok(()) => claims.entry(date).or_default().push(Contender { candidate, content }),
                Err(error) => self.skip(candidate, &error),
            }
        }
        for claims in claims.values_mut() {
            self.skip_examples(claims);
        }
        claims
    }

    /// An example that is named as an input is nearly always much shorter than the real one.
    fn skip_examples(&mut self, claims: &mut Vec<Contender>) {
        let length =
            |claim: &Contender| claim.content.as_ref().ok().map(|content| content.bytes.len());
        let longest = claims.iter().filter_map(length).max().unwrap_or(0);
        let is_short =
            |claim: &mut Contender| length(claim).is_some_and(|n| n * EXAMPLE_RATIO < longest);
        for claim in claims.extract_if(.., is_short) {
            let reason = anyhow!("it is far shorter than the day's other input, as an example is");
            self.skip(claim.candidate, &reason);
        }
    }

    fn skip(&mut self, candidate: &FoundInput, reason: &anyhow::Error) {
        self.skips.push(Skip { path: candidate.path.clone(), reason: reason.to_string() });
    }

    fn choose(&mut self, date: Date, claims: Vec<Contender>, calendar: Calendar) -> Result<()> {
        let mut candidates = Vec::new();
        let mut paths = Vec::new();
        let mut contents = Vec::new();
        for claim in claims {
            candidates.push(claim.candidate);
            paths.push(claim.candidate.path.clone());
            contents.push(claim.content?);
        }
        let Content { bytes, key } = contents.remove(0);
        if contents.iter().any(|other| other.key != key) {
            let names: Vec<_> = paths.iter().map(|path| shown(path)).collect();
            bail!(
                "{} differ, so neither was taken. Import only the folder that holds the right one",
                names.join(" and ")
            );
        }

        let mut answers = BTreeMap::new();
        // The last day has no second answer, whatever a tool keeps in its place.
        for part in calendar.parts_of(&date.into(), 2).iter() {
            match agreed_answer(&candidates, part) {
                Ok(Some(answer)) => {
                    answers.insert(part, answer);
                }
                Ok(None) => {}
                Err(doubt) => self.doubts.push(format!("{date}, part {part}: {doubt:#}")),
            }
        }
        self.choices.push(Choice { date, paths, bytes, key, answers });
        Ok(())
    }
}

fn read(candidate: &FoundInput) -> Result<Content> {
    let place = shown(&candidate.path);
    files::ensure_no_broken_link(&candidate.path)?;
    let bytes = files::read_bytes(&candidate.path, INPUT_LIMIT)?;
    let bytes = bytes.with_context(|| format!("{place} is gone"))?;
    let key = PuzzleInput::new(&bytes, Source::File, place)?.key();
    for example in candidate.examples.iter().filter(|path| path.is_file()) {
        if files::read_bytes(example, INPUT_LIMIT).is_ok_and(|other| other.as_ref() == Some(&bytes))
        {
            bail!("{} is the same as {}", shown(&candidate.path), shown(example));
        }
    }
    Ok(Content { bytes, key })
}

/// Whether a file holds the puzzle's description.
fn is_puzzle_text(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes).to_lowercase();
    ["--- day ", "--- part two", "your puzzle input"].iter().any(|phrase| text.contains(phrase))
}

/// The shelves that may belong to different people, where there are several.
fn contested_shelves(claims: &BTreeMap<Date, Vec<Contender>>) -> BTreeSet<String> {
    let mut shelves = BTreeSet::new();
    let mut contested = BTreeSet::new();
    for Contender { candidate, .. } in claims.values().flatten() {
        shelves.insert(&candidate.shelf);
        if candidate.is_shelved_among_inputs {
            contested.insert(candidate.shelf.clone());
        }
    }
    if shelves.len() < 2 {
        return BTreeSet::new();
    }
    for pair in claims.values().flat_map(|claims| claims.windows(2)) {
        let shelves = [&pair[0], &pair[1]].map(|claim| claim.candidate.shelf.clone());
        if let (Ok(one), Ok(other)) = (&pair[0].content, &pair[1].content)
            && one.key != other.key
            && shelves[0] != shelves[1]
        {
            contested.extend(shelves);
        }
    }
    contested.remove("");
    contested
}

/// The answer that the files beside all copies of an input agree on.
fn agreed_answer(candidates: &[&FoundInput], part: Part) -> Result<Option<String>> {
    let mut paths_by_answer = BTreeMap::new();
    for candidate in candidates {
        let path = &candidate.answers[part as usize];
        if !path.is_file() {
            continue;
        }
        let answer = Reading::of(&files::read_text(path)?.unwrap_or_default()).text;
        if !answer.trim().is_empty() {
            paths_by_answer.insert(answer, shown(path));
        }
    }
    if paths_by_answer.len() > 1 {
        bail!(
            "{} differ, so neither was taken. `tinsel fetch --answers` asks the site",
            Vec::from_iter(paths_by_answer.into_values()).join(" and ")
        );
    }
    Ok(paths_by_answer.into_keys().next())
}
