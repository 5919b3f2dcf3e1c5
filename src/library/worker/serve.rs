//! The worker's side of the protocol.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::sync::mpsc::sync_channel;

use super::panics::{contain, record_panics, spawn_with_deep_stack};
use super::registry::Registry;
use super::solutions::Solutions;
use super::{phases, timing};
use crate::day::{Input, Result};
use crate::platform::{end_with_children, take_streams};
use crate::protocol::{Message, PROTOCOL_VERSION, Params, Record, Request};

/// Vector loads that straddle cache lines would make a solution's time depend on the allocator.
const INPUT_ALIGNMENT: usize = 64;

/// Solutions run on a second thread. This one keeps reading, to see at once when the launcher ends.
pub fn serve(registry: Registry) -> Result<()> {
    let (requests, records) = take_streams()?;
    let (sender, receiver) = sync_channel(1);
    record_panics();
    spawn_with_deep_stack(move || {
        let mut server = Server { registry, records, loaded: None };
        let stamp = registry.stamp.unwrap_or_default().to_owned();
        send(&server.records, &Record::Hello { version: PROTOCOL_VERSION, stamp });
        for (request, input) in receiver {
            if let Err(failure) = contain(&mut || server.answer(&request, input)) {
                send(&server.records, &failure);
            }
            send(&server.records, &Record::Done);
        }
    })?;

    let mut requests = BufReader::new(requests);
    while let Some(request) = read_request(&mut requests)
        && sender.send(request).is_ok()
    {}
    end_with_children()
}

fn read_request(requests: &mut BufReader<File>) -> Option<(Request, Option<Input>)> {
    let mut line = String::new();
    requests.read_line(&mut line).ok()?;
    let request = Request::decode(line.strip_suffix('\n')?)?;
    let input = match &request {
        Request::Load { params, length, .. } => Some(read_input(requests, *length, params).ok()?),
        _ => None,
    };
    Some((request, input))
}

pub fn read_input(source: &mut dyn Read, length: u64, params: &Params) -> Result<Input> {
    let length = usize::try_from(length)?;
    let buffer = vec![0; length + INPUT_ALIGNMENT].leak();
    let padding = buffer.as_ptr().addr().wrapping_neg() % INPUT_ALIGNMENT;
    let text = &mut buffer[padding..padding + length];
    source.read_exact(text)?;
    let input = Input::from_normalised(str::from_utf8(text)?);
    Ok(params.iter().fold(input, |input, (name, value)| input.with_param(name, value)))
}

fn send(mut records: &File, record: &Record) {
    if records.write_all((record.encode() + "\n").as_bytes()).is_err() {
        end_with_children();
    }
}

struct Server {
    registry: Registry,
    records: File,
    loaded: Option<(Solutions, Input)>,
}

impl Server {
    fn answer(&mut self, request: &Request, input: Option<Input>) -> Result<()> {
        let report = &mut |record| send(&self.records, &record);
        match (request, &mut self.loaded) {
            (Request::Describe { skip }, _) => describe(self.registry, *skip as usize, report),
            (Request::Load { day, .. }, loaded) => {
                *loaded = Some(self.registry.solutions_of(day)?).zip(input);
            }
            (_, None) => return Err("no input was loaded".into()),
            (Request::Solve { solution, parts, wanted }, Some((day, input))) => {
                phases::solve(day.plan(solution, *parts), input.wanting(*wanted), *parts, report);
            }
            (Request::Time { solution, parts, calls, batches }, Some((day, input))) => {
                let (plan, input) = (&mut day.plan(solution, *parts), input.wanting(*parts));
                let records = timing::time(plan, input, *calls as usize, *batches as usize)?;
                records.into_iter().for_each(report);
            }
            (Request::Count { solution, parts, with_parse }, Some((day, input))) => {
                let (plan, input) = (&mut day.plan(solution, *parts), input.wanting(*parts));
                timing::count(plan, input, *with_parse)?.into_iter().for_each(report);
            }
        }
        Ok(())
    }
}

fn describe(registry: Registry, skip: usize, report: &mut dyn FnMut(Record)) {
    for entry in registry.days.iter().skip(skip) {
        let (key, title) = (entry.key.to_owned(), entry.title.to_owned());
        report(Record::Day { key, title, parts: entry.parts.into() });
        match contain(&mut || (entry.solutions)()) {
            Ok(solutions) => {
                for (name, part, kind) in solutions.describe() {
                    report(Record::Solution { name: name.to_owned(), part, kind });
                }
            }
            Err(failure) => report(failure),
        }
    }
    for &(path, text) in registry.bundle {
        report(Record::Bundled { path: path.to_owned(), text: text.to_owned() });
    }
}
