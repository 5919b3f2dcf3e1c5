//! Stores what the site has replied to an answer.

use anyhow::{Context, Result, bail};

use super::{Ending, Receipt, Submission};
use crate::base::files::shown;
use crate::site::reply::{Judgement, Reply};
use crate::store::{Knowledge, OpenBook, Response};

/// The shortest penalty, for a rejection that names none.
const USUAL_WAIT_SECONDS: u32 = 60;

impl Submission<'_> {
    pub(super) fn record(&self, book: &OpenBook, html: &str) -> Result<Receipt> {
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
