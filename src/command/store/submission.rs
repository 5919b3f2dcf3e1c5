//! Sends an answer, so that no guess is lost or sent twice, whatever stops the process.

use anyhow::{Context, Result, bail};
use chrono::DateTime;
use serde::Serialize;
use tinsel::Part;

use super::answers::{OpenBook, Response};
use super::{Knowledge, PuzzleInput, Store};
use crate::base::files::shown;
use crate::base::text::wait_in_words;
use crate::puzzle::Date;
use crate::site::reply::{Judgement, Reply};
use crate::site::{Sent, Site};

/// What the last day's button sends for its second star.
pub const FINAL_STAR: &str = "0";
/// The shortest penalty, for a rejection that names none.
const USUAL_WAIT_SECONDS: u32 = 60;

pub struct Submission<'a> {
    pub site: &'a Site,
    pub store: &'a Store,
    pub date: Date,
    pub input: &'a PuzzleInput,
    pub part: Part,
    pub answer: &'a str,
    /// Sends it despite what is known.
    pub force: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    Right,
    AlreadyAccepted,
    Wrong,
    TooHigh,
    TooLow,
    TooSoon,
    WrongLevel,
    Unknown,
    /// Stopped here, before any request.
    Refused,
}

impl Ending {
    pub fn is_success(self) -> bool {
        matches!(self, Self::Right | Self::AlreadyAccepted)
    }
}

pub struct Receipt {
    pub ending: Ending,
    pub was_sent: bool,
    pub message: String,
    pub wait_seconds: Option<i64>,
}

impl Receipt {
    pub fn unsent(ending: Ending, message: String) -> Self {
        Self { ending, was_sent: false, message, wait_seconds: None }
    }

    pub fn refused(reason: &str) -> Self {
        Self::unsent(Ending::Refused, format!("{reason}; --force sends it anyway"))
    }

    fn sent(ending: Ending, message: String) -> Self {
        Self { ending, was_sent: true, message, wait_seconds: None }
    }
}

impl Submission<'_> {
    /// What stored knowledge says against sending it at all.
    pub fn objection(&self, known: &Knowledge) -> Option<Receipt> {
        let own = known.part(self.part);
        let accepted = own.accepted_answer();
        let first = known.part(Part::One).answer.as_deref().filter(|_| self.part == Part::Two);
        if accepted == Some(self.answer) || (self.is_final_star() && known.final_star) {
            Some(Receipt::unsent(
                Ending::AlreadyAccepted,
                "the site has accepted it already".to_owned(),
            ))
        } else if self.force || self.is_final_star() {
            None
        } else if let Some(accepted) = accepted {
            Some(Receipt::refused(&format!("the site has accepted {accepted}")))
        } else if first == Some(self.answer) {
            Some(Receipt::refused("it is the answer to part 1"))
        } else {
            own.rules_out(self.answer).map(|reason| Receipt::refused(&reason))
        }
    }

    /// A refusal for as long as a cooldown runs.
    pub fn cooldown(&self, known: &Knowledge) -> Option<Receipt> {
        let left = known.cooldown_until?.saturating_sub(self.site.clock.now().timestamp());
        let message = format!(
            "the site takes no answer for another {}; --wait sits that out",
            wait_in_words(left)
        );
        (left > 0 && !self.force).then(|| Receipt {
            wait_seconds: Some(left),
            ..Receipt::unsent(Ending::TooSoon, message)
        })
    }

    pub fn sit_out_cooldown(&self) -> Result<()> {
        let until = self.store.known(&self.date.into(), self.input)?.cooldown_until;
        if let Some(until) = until.and_then(|until| DateTime::from_timestamp(until, 0)) {
            self.site.clock.wait_until(until, "the cooldown ends");
        }
        Ok(())
    }

    /// Holds the book's lock throughout, and looks again first: another process may have sent it.
    pub fn send(&self) -> Result<Receipt> {
        let book = self.store.answers(&self.date.into());
        let key = self.input.key();
        let book = book.open(&key)?;
        let known = book.read()?;
        if let Some(receipt) = self.objection(&known).or_else(|| self.cooldown(&known)) {
            return Ok(receipt);
        }
        if known.part(self.part).is_in_doubt(self.answer) && !self.force && !self.is_final_star() {
            let doubt = "it was sent before, no verdict was heard, and the puzzle page does not \
                show it as right";
            return Ok(self
                .objection(&self.consult_page(&book)?)
                .unwrap_or_else(|| Receipt::refused(doubt)));
        }

        let note = |response| {
            book.update(|known| known.part_mut(self.part).note(self.answer, response)).map(drop)
        };
        match self
            .site
            .answer(self.date, self.part, self.answer, || note(Some(Response::Unknown)))?
        {
            Sent::Replied(html) => self.record(&book, &html),
            Sent::NotJudged(error) => {
                note(None).and(Err(error.context("the answer was not judged")))
            }
            Sent::Unknown(error) => Ok(self.settle_lost_reply(&book, &error)),
        }
    }

    fn settle_lost_reply(&self, book: &OpenBook, error: &anyhow::Error) -> Receipt {
        let mut message =
            format!("{error:#}. It may have been judged; only --force sends it again");
        match self.consult_page(book).map(|known| self.objection(&known)) {
            Ok(Some(Receipt { ending: Ending::AlreadyAccepted, .. })) => {
                let message = "the reply was lost, but the puzzle page shows it as right";
                return Receipt::sent(Ending::Right, message.to_owned());
            }
            Ok(_) => {}
            Err(doubt) => message += &format!(". The puzzle page did not settle it: {doubt:#}"),
        }
        Receipt::sent(Ending::Unknown, message)
    }

    fn record(&self, book: &OpenBook, html: &str) -> Result<Receipt> {
        let reply = Reply::parse(html);
        let (ending, response) = match reply.judgement {
            Judgement::Right | Judgement::YearFinished => (Ending::Right, None),
            Judgement::Wrong => (Ending::Wrong, Some(Response::Wrong)),
            Judgement::TooHigh => (Ending::TooHigh, Some(Response::TooHigh)),
            Judgement::TooLow => (Ending::TooLow, Some(Response::TooLow)),
            Judgement::TooSoon => (Ending::TooSoon, None),
            Judgement::WrongLevel => (Ending::WrongLevel, None),
            Judgement::Unknown => (Ending::Unknown, Some(Response::Unknown)),
        };
        let has_wait =
            matches!(ending, Ending::Wrong | Ending::TooHigh | Ending::TooLow | Ending::TooSoon);
        let wait_seconds =
            reply.wait_seconds.or(has_wait.then_some(USUAL_WAIT_SECONDS)).map(i64::from);
        // One more second, for the part of this one that has passed.
        let cooldown_until = wait_seconds.map(|wait| self.site.clock.now().timestamp() + wait + 1);
        if self.is_surprising(&book.read()?, ending, &reply) {
            book.update(|known| known.cooldown_until = cooldown_until)?;
            self.ensure_verdict_is_about_the_input(book, &reply)?;
        }
        let recorded = book.update(|known| {
            known.part_mut(self.part).note(self.answer, response);
            known.cooldown_until = cooldown_until;
            match ending {
                Ending::Right if self.is_final_star() => known.final_star = true,
                Ending::Right => known.accept(self.part, self.answer),
                _ => {}
            }
        });
        recorded.with_context(|| {
            format!("the site's reply could not be recorded. It was: {}", reply.message)
        })?;

        let message = match ending {
            Ending::WrongLevel => return self.explain_wrong_level(book),
            Ending::Unknown => {
                let kept = shown(&self.store.keep_reply(self.date, html)?);
                format!(
                    "the reply is of an unknown kind, and is kept in {kept}: {:.300}",
                    reply.message
                )
            }
            _ if reply.is_someone_elses => {
                "it is right for someone else's input; is this the right account?".to_owned()
            }
            _ => String::new(),
        };
        Ok(Receipt { wait_seconds, ..Receipt::sent(ending, message) })
    }

    /// Whether the verdict suggests that the token is of another account than the input.
    fn is_surprising(&self, known: &Knowledge, ending: Ending, reply: &Reply) -> bool {
        let known = known.part(self.part);
        match ending {
            Ending::Right => !self.is_final_star() && known.contradicts(self.answer).is_some(),
            Ending::Wrong | Ending::TooHigh | Ending::TooLow => {
                reply.is_someone_elses || known.answer.as_deref() == Some(self.answer)
            }
            _ => false,
        }
    }

    /// If the site cannot be asked, the guess stays in doubt, for the puzzle page to settle.
    fn ensure_verdict_is_about_the_input(&self, book: &OpenBook, reply: &Reply) -> Result<()> {
        let unstored = format!("the site replied \"{:.300}\" That was not stored", reply.message);
        if self.input.belongs_to_token(self.site, self.date).context(unstored.clone())? {
            return Ok(());
        }
        book.update(|known| known.part_mut(self.part).note(self.answer, None))?;
        bail!("{unstored}: {}", self.input.mismatch(self.site)?)
    }

    fn explain_wrong_level(&self, book: &OpenBook) -> Result<Receipt> {
        let known =
            self.consult_page(book).context("the site says that this part is not the open one")?;
        Ok(match known.part(self.part).accepted_answer() {
            Some(accepted) if accepted == self.answer => Receipt::sent(
                Ending::AlreadyAccepted,
                "the site had accepted it already".to_owned(),
            ),
            Some(accepted) => Receipt::sent(
                Ending::WrongLevel,
                format!("this part is solved already, with {accepted}"),
            ),
            None => Receipt::sent(Ending::WrongLevel, "this part is not open yet".to_owned()),
        })
    }

    fn consult_page(&self, book: &OpenBook) -> Result<Knowledge> {
        self.store.learn_into(book, self.site, self.date, self.input)?;
        book.read()
    }

    fn is_final_star(&self) -> bool {
        self.site.calendar.is_final_star(self.date, self.part)
    }
}
