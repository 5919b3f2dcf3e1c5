//! Submits an answer. No guess is lost or sent twice, even if the process is killed.

mod compute;
mod outcome;
pub mod validate;

use anyhow::{Context, Result, bail, ensure};
use chrono::DateTime;
use tinsel::Part;

use crate::base::files::{FileFingerprints, fingerprint_path, shown};
use crate::base::text::format_wait;
use crate::fetch::Fetcher;
use crate::process::ensure_not_interrupted;
use crate::puzzle::Date;
use crate::site::SendOutcome;
use crate::site::reply::{Judgement, Reply};
use crate::store::{GuessVerdict, LockedAnswers, PuzzleInput, StoredAnswers};

pub use compute::{Computed, compute};
pub use outcome::{SubmitOutcome, SubmitResult};

/// The site's shortest cooldown, assumed if a rejection does not state one.
const DEFAULT_COOLDOWN_SECONDS: u32 = 60;

/// The answer that the site's button sends for the last day's second star.
const FINAL_STAR_ANSWER: &str = "0";
/// The limit on attempts while the site keeps replying "too soon".
const MAX_ATTEMPTS: usize = 3;

pub struct Submission<'a> {
    pub fetcher: Fetcher<'a>,
    pub date: Date,
    pub input: &'a PuzzleInput,
    pub part: Part,
    pub answer: &'a str,
    /// The files that the answer was computed from. Empty for an answer that the user typed.
    pub sources: FileFingerprints,
    /// Send even if stored answers or guesses rule the answer out.
    pub force: bool,
    /// Wait for a cooldown to end instead of refusing.
    pub wait: bool,
}

impl Submission<'_> {
    /// Returns why the answer should not be sent. `doubt` comes from [`validate`].
    pub fn refusal(&self, known: &StoredAnswers, doubt: Option<&str>) -> Option<SubmitResult> {
        if let Some(refusal) = self.stored_refusal(known) {
            return Some(refusal);
        }
        match doubt {
            Some(doubt) if !self.force => Some(SubmitResult::refused(doubt)),
            _ if self.wait => None,
            _ => self.cooldown_refusal(known),
        }
    }

    pub fn send(&self) -> Result<SubmitResult> {
        if !self.wait {
            return self.send_once();
        }
        let mut attempts = 0;
        loop {
            self.wait_for_cooldown()?;
            let result = self.send_once()?;
            attempts += 1;
            if result.outcome != SubmitOutcome::TooSoon || attempts == MAX_ATTEMPTS {
                return Ok(result);
            }
        }
    }

    /// The last day's second star has no answer.
    pub fn is_final_star(&self) -> bool {
        self.fetcher.calendar.is_final_star(self.date, self.part)
    }

    fn stored_refusal(&self, known: &StoredAnswers) -> Option<SubmitResult> {
        if self.is_accepted(known) {
            return Some(SubmitResult::unsent(
                SubmitOutcome::AlreadyAccepted,
                "the site has accepted it already",
            ));
        }
        if self.force || self.is_final_star() {
            return None;
        }
        if let Some(accepted) = known.part(self.part).accepted_answer() {
            return Some(SubmitResult::refused(&format!("the site has accepted {accepted}")));
        }
        if self.part == Part::Two && known.part(Part::One).answer.as_deref() == Some(self.answer) {
            return Some(SubmitResult::refused("it is the answer to part 1"));
        }
        let reason = known.part(self.part).rules_out(self.answer)?;
        Some(SubmitResult::refused(&reason))
    }

    fn is_accepted(&self, known: &StoredAnswers) -> bool {
        known.part(self.part).accepted_answer() == Some(self.answer)
            || (self.is_final_star() && known.final_star)
    }

    fn cooldown_refusal(&self, known: &StoredAnswers) -> Option<SubmitResult> {
        let left = known.cooldown_until?.saturating_sub(self.fetcher.clock.now().timestamp());
        if left <= 0 || self.force {
            return None;
        }
        let wait = format_wait(left);
        let message = format!("the cooldown lasts another {wait}");
        Some(SubmitResult {
            wait_seconds: Some(left),
            ..SubmitResult::unsent(SubmitOutcome::TooSoon, message)
        })
    }

    fn wait_for_cooldown(&self) -> Result<()> {
        let known = self.fetcher.store.known(&self.date.into(), self.input)?;
        if let Some(seconds) = known.cooldown_until
            && let Some(until) = DateTime::from_timestamp(seconds, 0)
        {
            let is_stale = || self.ensure_fresh().is_err();
            self.fetcher.clock.wait_until(until, "the cooldown ends", is_stale);
        }
        self.ensure_fresh()
    }

    /// Fails if a save has made the answer stale. `--force` does not override this.
    fn ensure_fresh(&self) -> Result<()> {
        for (path, fingerprint) in &self.sources {
            ensure!(
                fingerprint_path(path) == *fingerprint,
                "nothing was sent: {} changed after the answer was computed; submit again",
                shown(path)
            );
        }
        // `--watch` also reports saves of the examples and of `.env`.
        ensure_not_interrupted().context("nothing was sent")
    }

    /// Locks the answers file, and rechecks it in case another process has sent the answer.
    fn send_once(&self) -> Result<SubmitResult> {
        let (answers, key) = (self.fetcher.store.answers(&self.date.into()), self.input.key());
        let answers = answers.open(&key)?;
        let known = answers.read()?;
        if let Some(result) = self.stored_refusal(&known).or(self.cooldown_refusal(&known)) {
            return Ok(result);
        }
        if known.part(self.part).is_awaiting_verdict(self.answer)
            && !self.force
            && !self.is_final_star()
        {
            let doubt = "it was sent before but got no verdict, and the puzzle page does not \
                show it as right";
            let known = self.sync_with_page(&answers)?;
            return Ok(self.stored_refusal(&known).unwrap_or(SubmitResult::refused(doubt)));
        }

        let record_pending = || {
            // This is the last moment: the prompt, the lock and the throttle can all take long.
            self.ensure_fresh()?;
            answers.update(|known| {
                known.part_mut(self.part).record_guess(self.answer, GuessVerdict::Unknown)
            })?;
            Ok(())
        };
        match self.fetcher.site.answer(self.date, self.part, self.answer, record_pending)? {
            SendOutcome::Replied(html) => self.record(&answers, &html),
            SendOutcome::Unknown(error) => Ok(self.recover_lost_reply(&answers, &error)),
            SendOutcome::NotJudged(error) => {
                answers.update(|known| known.part_mut(self.part).cancel_guess(self.answer))?;
                Err(error.context("the answer was not judged"))
            }
        }
    }

    fn recover_lost_reply(&self, answers: &LockedAnswers, error: &anyhow::Error) -> SubmitResult {
        let mut message =
            format!("{error:#}. The site may have judged the answer; use --force to send it again");
        match self.sync_with_page(answers) {
            Ok(known) if self.is_accepted(&known) => {
                let message = "the reply was lost, but the puzzle page shows it as right";
                return SubmitResult::sent(SubmitOutcome::Right, message);
            }
            Ok(_) => {}
            Err(cause) => message += &format!(". Checking the puzzle page also failed: {cause:#}"),
        }
        SubmitResult::sent(SubmitOutcome::Unknown, message)
    }

    /// Stores the accepted answers from the puzzle page, and returns the updated record.
    fn sync_with_page(&self, answers: &LockedAnswers) -> Result<StoredAnswers> {
        self.fetcher.learn_answers_into(answers, self.date, self.input)?;
        answers.read()
    }

    fn record(&self, answers: &LockedAnswers, html: &str) -> Result<SubmitResult> {
        let reply = Reply::parse(html);
        let outcome = outcome_of(reply.judgement);
        let wait_seconds = cooldown_seconds(&reply, outcome);
        // Add a second, because the timestamp is rounded down.
        let cooldown_until =
            wait_seconds.map(|wait| self.fetcher.clock.now().timestamp() + wait + 1);
        if self.suggests_wrong_account(&answers.read()?, outcome, &reply) {
            answers.update(|known| known.cooldown_until = cooldown_until)?;
            self.ensure_same_account(answers, &reply)?;
        }
        let recorded = answers.update(|known| {
            known.cooldown_until = cooldown_until;
            self.store_verdict(outcome, known);
        });
        recorded.context(format!(
            "the site's reply could not be recorded. It was: {}",
            reply.message
        ))?;

        let message = match outcome {
            SubmitOutcome::WrongLevel => return self.explain_wrong_level(answers),
            SubmitOutcome::Unknown => {
                let path = shown(&self.fetcher.store.save_reply(self.date, html)?);
                let text = &reply.message;
                format!("the site's reply was not recognised, and is saved in {path}: {text:.300}")
            }
            _ if reply.is_someone_elses => {
                "it is right for someone else's input; is this the right account?".to_owned()
            }
            _ => String::new(),
        };
        Ok(SubmitResult { wait_seconds, ..SubmitResult::sent(outcome, message) })
    }

    fn store_verdict(&self, outcome: SubmitOutcome, known: &mut StoredAnswers) {
        let part = known.part_mut(self.part);
        part.cancel_guess(self.answer);
        match outcome {
            SubmitOutcome::Wrong => part.record_guess(self.answer, GuessVerdict::Wrong),
            SubmitOutcome::TooHigh => part.record_guess(self.answer, GuessVerdict::TooHigh),
            SubmitOutcome::TooLow => part.record_guess(self.answer, GuessVerdict::TooLow),
            SubmitOutcome::Unknown => part.record_guess(self.answer, GuessVerdict::Unknown),
            SubmitOutcome::Right if self.is_final_star() => known.final_star = true,
            SubmitOutcome::Right => known.accept(self.part, self.answer),
            _ => {}
        }
    }

    /// Detects verdicts that suggest the token belongs to a different account than the input.
    fn suggests_wrong_account(
        &self,
        known: &StoredAnswers,
        outcome: SubmitOutcome,
        reply: &Reply,
    ) -> bool {
        let known = known.part(self.part);
        match outcome {
            SubmitOutcome::Right => {
                !self.is_final_star() && known.contradicts(self.answer).is_some()
            }
            _ if outcome.is_rejection() => {
                reply.is_someone_elses || known.answer.as_deref() == Some(self.answer)
            }
            _ => false,
        }
    }

    /// If the site is unreachable, the guess stays pending until the puzzle page is checked.
    fn ensure_same_account(&self, answers: &LockedAnswers, reply: &Reply) -> Result<()> {
        let message = format!("the site replied \"{:.300}\" That was not stored", reply.message);
        let mismatch = self.fetcher.account_mismatch(self.date, self.input);
        if let Some(mismatch) = mismatch.context(message.clone())? {
            answers.update(|known| known.part_mut(self.part).cancel_guess(self.answer))?;
            bail!("{message}: {mismatch}");
        }
        Ok(())
    }

    fn explain_wrong_level(&self, answers: &LockedAnswers) -> Result<SubmitResult> {
        let known = self
            .sync_with_page(answers)
            .context("the site says that this part is locked or already solved")?;
        Ok(match known.part(self.part).accepted_answer() {
            Some(accepted) if accepted == self.answer => SubmitResult::sent(
                SubmitOutcome::AlreadyAccepted,
                "the site had accepted it already",
            ),
            Some(accepted) => {
                let message = format!("this part is solved already, with {accepted}");
                SubmitResult::sent(SubmitOutcome::WrongLevel, message)
            }
            None => SubmitResult::sent(SubmitOutcome::WrongLevel, "this part is not open yet"),
        })
    }
}

fn outcome_of(judgement: Judgement) -> SubmitOutcome {
    match judgement {
        Judgement::Right | Judgement::YearFinished => SubmitOutcome::Right,
        Judgement::Wrong => SubmitOutcome::Wrong,
        Judgement::TooHigh => SubmitOutcome::TooHigh,
        Judgement::TooLow => SubmitOutcome::TooLow,
        Judgement::TooSoon => SubmitOutcome::TooSoon,
        Judgement::WrongLevel => SubmitOutcome::WrongLevel,
        Judgement::Unknown => SubmitOutcome::Unknown,
    }
}

fn cooldown_seconds(reply: &Reply, outcome: SubmitOutcome) -> Option<i64> {
    let seconds = match outcome {
        SubmitOutcome::Wrong
        | SubmitOutcome::TooHigh
        | SubmitOutcome::TooLow
        | SubmitOutcome::TooSoon => reply.wait_seconds.unwrap_or(DEFAULT_COOLDOWN_SECONDS),
        _ => reply.wait_seconds?,
    };
    Some(seconds.into())
}
