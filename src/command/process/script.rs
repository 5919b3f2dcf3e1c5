//! Writes the requests that a worker runs by itself, with no launcher attached.

use tinsel::internal::{Message, PROTOCOL_VERSION, Params, Parts, Record, Request};

use crate::puzzle::PuzzleId;

pub struct Script {
    pub text: String,
}

impl Script {
    pub fn new() -> Self {
        let greeting = Record::Hello { version: PROTOCOL_VERSION, stamp: String::new() };
        Self { text: greeting.encode() + "\n" }
    }

    pub fn add(
        &mut self,
        id: &PuzzleId,
        solution: &str,
        parts: Parts,
        input: &str,
        params: Params,
    ) {
        let load = Request::Load { day: id.key(), params, length: input.len() as u64 };
        let solve = Request::Solve { solution: solution.to_owned(), parts, wanted: parts };
        self.text += &format!("{}\n{input}{}\n", load.encode(), solve.encode());
    }
}
