//! Decides which candidates to take. Where there is a doubt, none is taken.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use tinsel::Part;

use super::candidates::{Candidate, Year};
use crate::base::files::{self, shown};
use crate::puzzle::Date;
use crate::puzzle::calendar::Calendar;
use crate::puzzle::letters::Reading;
use crate::store::{INPUT_LIMIT, NoInput};
use crate::store::{PuzzleInput, Source};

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
struct Claim<'a> {
    candidate: &'a Candidate,
    /// This is an error if the file cannot be read. Such a claim still keeps the other claims to
    /// its day from being taken, because the file may be the right one.
    content: Result<Content>,
}

struct Content {
    bytes: Vec<u8>,
    key: String,
}

/// `given_year` is the year of the candidates whose path gives no year.
pub fn decide(candidates: &[Candidate], calendar: Calendar, given_year: Option<u16>) -> Decision {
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
    for (date, claims) in claims {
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
        candidates: &'a [Candidate],
        calendar: Calendar,
        given_year: Option<u16>,
    ) -> BTreeMap<Date, Vec<Claim<'a>>> {
        let mut claims: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for candidate in candidates {
            let content = read(candidate);
            if let Err(error) = &content
                && error.is::<NoInput>()
            {
                self.skip(candidate, error);
                continue;
            }
            let date = match date_of(candidate, given_year) {
                Ok(date) => date,
                Err(doubt) => {
                    self.doubts.push(format!("{}: {doubt}", shown(&candidate.path)));
                    continue;
                }
            };
            match calendar.ensure_exists(date) {
                Ok(()) => claims.entry(date).or_default().push(Claim { candidate, content }),
                Err(error) => self.skip(candidate, &error),
            }
        }
        claims
    }

    fn skip(&mut self, candidate: &Candidate, reason: &anyhow::Error) {
        self.skips.push(Skip { path: candidate.path.clone(), reason: reason.to_string() });
    }

    fn choose(&mut self, date: Date, claims: Vec<Claim>, calendar: Calendar) -> Result<()> {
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

fn read(candidate: &Candidate) -> Result<Content> {
    let place = shown(&candidate.path);
    files::ensure_no_broken_link(&candidate.path)?;
    let bytes = files::read_bytes(&candidate.path, INPUT_LIMIT)?;
    let bytes = bytes.with_context(|| format!("{place} is gone"))?;
    let key = PuzzleInput::new(bytes.clone(), Source::File, place)?.key();
    Ok(Content { bytes, key })
}

fn date_of(candidate: &Candidate, given_year: Option<u16>) -> Result<Date> {
    let year = match candidate.year {
        Year::Known(year) => year,
        Year::Unknown => given_year.context("its year is unknown; give --year")?,
        Year::Disputed { by_path, by_config } => bail!(
            "its path says {by_path} and its .cargo/config.toml says {by_config}; correct one"
        ),
    };
    Ok(Date { year, day: candidate.day })
}

/// The answer that the files beside all copies of an input agree on.
fn agreed_answer(candidates: &[&Candidate], part: Part) -> Result<Option<String>> {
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
