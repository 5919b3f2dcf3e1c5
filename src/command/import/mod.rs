//! Brings in the inputs and answers that other tools have saved.
//!
//! [`search`] finds the candidates, [`decide`] chooses among them, and [`Store::import`] copies.

mod candidates;
mod decision;

use anyhow::Result;

pub use candidates::search;
pub use decision::{Choice, decide};

use crate::base::files;
use crate::store::Store;

pub enum Imported {
    Done {
        input_is_new: bool,
        new_answers: usize,
        /// A sentence for each answer that was left out because it contradicts what is stored.
        contradictions: Vec<String>,
    },
    /// The day has another input here, which was kept.
    Occupied,
}

impl Store {
    /// Copies what is not here yet.
    pub fn import(&self, choice: &Choice) -> Result<Imported> {
        let id = choice.date.into();
        let path = self.input_path(&id);
        let _lock = self.claim(&path)?;
        let input_is_new = files::write_new(&path, &choice.bytes)?;
        let is_same_input = matches!(self.cached(&id), Ok(Some(kept)) if kept.key() == choice.key);
        if !is_same_input {
            return Ok(Imported::Occupied);
        }

        let book = self.answers(&id);
        let mut new_answers = 0;
        let mut contradictions = Vec::new();
        book.open(&choice.key)?.update(|known| {
            for (&part, answer) in &choice.answers {
                if let Some(reason) = known.part(part).contradicts(answer) {
                    contradictions.push(format!("part {part}: {answer} was left out, as {reason}"));
                } else if known.part(part).answer.is_none() {
                    known.accept(part, answer);
                    new_answers += 1;
                }
            }
        })?;
        Ok(Imported::Done { input_is_new, new_answers, contradictions })
    }
}
