//! Sends an answer, so that no guess is lost or sent twice, whatever stops the process.

mod computing;
pub mod doubts;
mod receipt;

use anyhow::{Context, Result, bail};
use chrono::DateTime;
use tinsel::Part;

use crate::base::files::shown;
use crate::base::text::wait_in_words;
use crate::fetch::Fetcher;
use crate::puzzle::Date;
use crate::site::Sent;
use crate::site::reply::{Judgement, Reply};
use crate::store::{Knowledge, OpenBook, PuzzleInput, Response};

pub use computing::compute;
pub use receipt::{Ending, Receipt};

/// The shortest penalty, for a rejection that names none.
const USUAL_WAIT_SECONDS: u32 = 60;

/// What the last day's button sends for its second star.
const FINAL_STAR: &str = "0";
/// How often in all an answer is sent, if the site keeps saying that it comes too soon.
const MOST_TRIES: usize = 3;

pub struct Submission<'a> {
    pub fetcher: Fetcher<'a>,
    pub date: Date,
    pub input: &'a PuzzleInput,
    pub part: Part,
    pub answer: &'a str,
    /// The answer is sent despite all that is known.
    pub force: bool,
    /// A cooldown is sat out, and is no reason to refuse.
    pub waits: bool,
}

impl Submission<'_> {
    /// Why the answer should not be sent. `doubt` is a reason that the store does not know of.
    pub fn refusal(&self, known: &Knowledge, doubt: Option<&str>) -> Option<Receipt> {
        if let Some(objection) = self.objection(known) {
            return Some(objection);
        }
        match doubt {
            Some(doubt) if !self.force => Some(Receipt::refused(doubt)),
            _ if self.waits => None,
            _ => self.cooldown(known),
        }
    }

    pub fn send(&self) -> Result<Receipt> {
        if !self.waits {
            return self.send_once();
        }
        let mut tries = 0;
        loop {
            self.sit_out_cooldown()?;
            let receipt = self.send_once()?;
            tries += 1;
            if receipt.ending != Ending::TooSoon || tries == MOST_TRIES {
                return Ok(receipt);
            }
        }
    }

    /// The last day's second star has no answer.
    pub fn is_final_star(&self) -> bool {
        self.fetcher.calendar.is_final_star(self.date, self.part)
    }

    /// What stored knowledge says against sending the answer at all.
    fn objection(&self, known: &Knowledge) -> Option<Receipt> {
        if self.is_accepted(known) {
            return Some(Receipt::unsent(
                Ending::AlreadyAccepted,
                "the site has accepted it already",
            ));
        }
        if self.force || self.is_final_star() {
            return None;
        }
        if let Some(accepted) = known.part(self.part).accepted_answer() {
            return Some(Receipt::refused(&format!("the site has accepted {accepted}")));
        }
        if self.part == Part::Two && known.part(Part::One).answer.as_deref() == Some(self.answer) {
            return Some(Receipt::refused("it is the answer to part 1"));
        }
        let reason = known.part(self.part).rules_out(self.answer)?;
        Some(Receipt::refused(&reason))
    }

    fn is_accepted(&self, known: &Knowledge) -> bool {
        known.part(self.part).accepted_answer() == Some(self.answer)
            || (self.is_final_star() && known.final_star)
    }

    /// A refusal for as long as a cooldown runs.
    fn cooldown(&self, known: &Knowledge) -> Option<Receipt> {
        let left = known.cooldown_until?.saturating_sub(self.fetcher.clock.now().timestamp());
        if left <= 0 || self.force {
            return None;
        }
        let wait = wait_in_words(left);
        let message = format!("the site takes no answer for another {wait}; --wait sits that out");
        Some(Receipt { wait_seconds: Some(left), ..Receipt::unsent(Ending::TooSoon, message) })
    }

    fn sit_out_cooldown(&self) -> Result<()> {
        let known = self.fetcher.store.known(&self.date.into(), self.input)?;
        if let Some(seconds) = known.cooldown_until
            && let Some(until) = DateTime::from_timestamp(seconds, 0)
        {
            self.fetcher.clock.wait_until(until, "the cooldown ends");
        }
        Ok(())
    }

    /// Holds the book's lock throughout, and looks again first: another process may have sent it.
    fn send_once(&self) -> Result<Receipt> {
        let (book, key) = (self.fetcher.store.answers(&self.date.into()), self.input.key());
        let book = book.open(&key)?;
        let known = book.read()?;
        if let Some(receipt) = self.objection(&known).or(self.cooldown(&known)) {
            return Ok(receipt);
        }
        if known.part(self.part).is_in_doubt(self.answer) && !self.force && !self.is_final_star() {
            let doubt = "it was sent before, no verdict was heard, and the puzzle page does not \
                show it as right";
            let known = self.consult_page(&book)?;
            return Ok(self.objection(&known).unwrap_or(Receipt::refused(doubt)));
        }

        let write_down = || {
            book.update(|known| known.part_mut(self.part).note(self.answer, Response::Unknown))?;
            Ok(())
        };
        match self.fetcher.site.answer(self.date, self.part, self.answer, write_down)? {
            Sent::Replied(html) => self.record(&book, &html),
            Sent::Unknown(error) => Ok(self.settle_lost_reply(&book, &error)),
            Sent::NotJudged(error) => {
                book.update(|known| known.part_mut(self.part).take_back(self.answer))?;
                Err(error.context("the answer was not judged"))
            }
        }
    }

    fn settle_lost_reply(&self, book: &OpenBook, error: &anyhow::Error) -> Receipt {
        let mut message =
            format!("{error:#}. It may have been judged; only --force sends it again");
        match self.consult_page(book) {
            Ok(known) if self.is_accepted(&known) => {
                let message = "the reply was lost, but the puzzle page shows it as right";
                return Receipt::sent(Ending::Right, message);
            }
            Ok(_) => {}
            Err(doubt) => message += &format!(". The puzzle page did not settle it: {doubt:#}"),
        }
        Receipt::sent(Ending::Unknown, message)
    }

    /// Gives what is known once the answers on the puzzle's page have been taken in.
    fn consult_page(&self, book: &OpenBook) -> Result<Knowledge> {
        self.fetcher.learn_answers_into(book, self.date, self.input)?;
        book.read()
    }

    fn record(&self, book: &OpenBook, html: &str) -> Result<Receipt> {
        let reply = Reply::parse(html);
        let ending = ending_of(reply.judgement);
        let wait_seconds = wait_of(&reply, ending);
        // One more second is added, for the part of this second that has passed.
        let cooldown_until =
            wait_seconds.map(|wait| self.fetcher.clock.now().timestamp() + wait + 1);
        if self.is_surprising(&book.read()?, ending, &reply) {
            book.update(|known| known.cooldown_until = cooldown_until)?;
            self.ensure_verdict_is_about_the_input(book, &reply)?;
        }
        let recorded = book.update(|known| {
            known.cooldown_until = cooldown_until;
            self.take_in(ending, known);
        });
        recorded.context(format!(
            "the site's reply could not be recorded. It was: {}",
            reply.message
        ))?;

        let message = match ending {
            Ending::WrongLevel => return self.explain_wrong_level(book),
            Ending::Unknown => {
                let kept = shown(&self.fetcher.store.keep_reply(self.date, html)?);
                let text = &reply.message;
                format!("the reply is of an unknown kind, and is kept in {kept}: {text:.300}")
            }
            _ if reply.is_someone_elses => {
                "it is right for someone else's input; is this the right account?".to_owned()
            }
            _ => String::new(),
        };
        Ok(Receipt { wait_seconds, ..Receipt::sent(ending, message) })
    }

    fn take_in(&self, ending: Ending, known: &mut Knowledge) {
        let own = known.part_mut(self.part);
        own.take_back(self.answer);
        match ending {
            Ending::Wrong => own.note(self.answer, Response::Wrong),
            Ending::TooHigh => own.note(self.answer, Response::TooHigh),
            Ending::TooLow => own.note(self.answer, Response::TooLow),
            Ending::Unknown => own.note(self.answer, Response::Unknown),
            Ending::Right if self.is_final_star() => known.final_star = true,
            Ending::Right => known.accept(self.part, self.answer),
            _ => {}
        }
    }

    /// Whether the verdict suggests that the token is of another account than the input.
    fn is_surprising(&self, known: &Knowledge, ending: Ending, reply: &Reply) -> bool {
        let known = known.part(self.part);
        match ending {
            Ending::Right => !self.is_final_star() && known.contradicts(self.answer).is_some(),
            _ if ending.is_rejection() => {
                reply.is_someone_elses || known.answer.as_deref() == Some(self.answer)
            }
            _ => false,
        }
    }

    /// If the site cannot be asked, the guess stays in doubt, for the puzzle page to settle.
    fn ensure_verdict_is_about_the_input(&self, book: &OpenBook, reply: &Reply) -> Result<()> {
        let unstored = format!("the site replied \"{:.300}\" That was not stored", reply.message);
        let mismatch = self.fetcher.account_mismatch(self.date, self.input);
        if let Some(mismatch) = mismatch.context(unstored.clone())? {
            book.update(|known| known.part_mut(self.part).take_back(self.answer))?;
            bail!("{unstored}: {mismatch}");
        }
        Ok(())
    }

    fn explain_wrong_level(&self, book: &OpenBook) -> Result<Receipt> {
        let known =
            self.consult_page(book).context("the site says that this part is not the open one")?;
        Ok(match known.part(self.part).accepted_answer() {
            Some(accepted) if accepted == self.answer => {
                Receipt::sent(Ending::AlreadyAccepted, "the site had accepted it already")
            }
            Some(accepted) => {
                let message = format!("this part is solved already, with {accepted}");
                Receipt::sent(Ending::WrongLevel, message)
            }
            None => Receipt::sent(Ending::WrongLevel, "this part is not open yet"),
        })
    }
}

fn ending_of(judgement: Judgement) -> Ending {
    match judgement {
        Judgement::Right | Judgement::YearFinished => Ending::Right,
        Judgement::Wrong => Ending::Wrong,
        Judgement::TooHigh => Ending::TooHigh,
        Judgement::TooLow => Ending::TooLow,
        Judgement::TooSoon => Ending::TooSoon,
        Judgement::WrongLevel => Ending::WrongLevel,
        Judgement::Unknown => Ending::Unknown,
    }
}

/// How many seconds the site takes no other answer for.
fn wait_of(reply: &Reply, ending: Ending) -> Option<i64> {
    let seconds = match ending {
        Ending::Wrong | Ending::TooHigh | Ending::TooLow | Ending::TooSoon => {
            reply.wait_seconds.unwrap_or(USUAL_WAIT_SECONDS)
        }
        _ => reply.wait_seconds?,
    };
    Some(seconds.into())
}
