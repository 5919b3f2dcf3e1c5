//! Several days' results: one table, a total, and a summary of what failed.

use owo_colors::OwoColorize;
use tinsel::Part;

use super::day::{
    DayPrinter, cell, examples_summary, picture_of, short_cell, solution_suffix, source_word,
};
use super::figures::whole_time_if;
use super::json;
use super::table::{Column, Table};
use crate::base::terminal;
use crate::base::text::{counted, one_line};
use crate::runner::results::{DayResult, PartResult, Status};

/// Prints what has not been printed yet, and says whether all went well.
pub fn conclude(results: &[DayResult], printer: Option<DayPrinter>, as_json: bool) -> bool {
    match (results, printer) {
        _ if as_json => {
            json::print(json::days(results));
            print_errors(results);
        }
        ([result], Some(printer)) => printer.finish(result),
        _ => print(results),
    }
    !results.iter().any(DayResult::has_failed)
}

fn print(results: &[DayResult]) {
    terminal::out(table(results).render(terminal::width()));

    for result in results {
        for part in [Part::One, Part::Two] {
            if let Some(picture) = result.leading(part).and_then(picture_of) {
                terminal::out(format!("\n{}, part {part}:\n{picture}", name(result)));
            }
        }
    }
    print_failures(results);
}

fn table(results: &[DayResult]) -> Table {
    // A failed example is in the summary in any case, so that column is the first to go.
    let mut table = Table::new([
        Column::left("day"),
        Column::left("title").optional(2),
        Column::left("part 1").cuttable(),
        Column::left("part 2").cuttable(),
        Column::right("parse"),
        Column::right("time 1"),
        Column::right("time 2"),
        Column::left("input"),
        Column::left("examples").optional(1),
    ]);
    let mut sums = [None; 3];
    for result in results {
        let mut row = vec![name(result), result.title.clone().unwrap_or_default()];
        for part in [Part::One, Part::Two] {
            row.push(result.leading(part).map(short_cell).unwrap_or_default());
        }
        for (sum, time) in sums.iter_mut().zip(result.times()) {
            row.push(coloured_time(time));
            if let Some(ns) = time {
                *sum = Some(sum.unwrap_or(0) + ns);
            }
        }
        row.push(
            result.origin.as_ref().map(|origin| source_word(origin.source)).unwrap_or_default(),
        );
        row.push(examples_summary(&result.examples).unwrap_or_default());
        table.row(row);
    }
    let total = coloured_time(sums.into_iter().flatten().reduce(|sum, ns| sum + ns));
    let mut row = vec![format!("{} {total}", "total".bold())];
    row.resize(4, String::new());
    row.extend(sums.map(coloured_time));
    table.row(row);
    table
}

fn coloured_time(ns: Option<u64>) -> String {
    whole_time_if(ns).cyan().to_string()
}

fn name(result: &DayResult) -> String {
    let account = result.account.name().map(|account| format!(" ({account})"));
    format!("{}{}", result.id, account.unwrap_or_default())
}

fn print_failures(results: &[DayResult]) {
    let failed: Vec<_> = results.iter().filter(|result| result.has_failed()).collect();
    if failed.is_empty() {
        return;
    }
    terminal::out(
        format!("\n{} of {} failed:", failed.len(), counted(results.len(), "day")).red().bold(),
    );
    for result in &failed {
        let mut headlines: Vec<_> = (failed_parts(result))
            .map(|(place, part)| match part.outcome.status {
                Status::BuildFailed | Status::NoInput => cell(part),
                _ => format!("{place}: {}", cell(part)),
            })
            .chain(result.problems.iter().map(|problem| one_line(problem)))
            .collect();
        headlines.dedup();
        headlines
            .iter()
            .for_each(|headline| terminal::out(format!("  {}, {headline}", name(result))));
    }
    print_errors(results);
}

/// The errors in full, on standard error. One that several parts share is given once.
pub fn print_errors(results: &[DayResult]) {
    for result in results {
        let mut seen = Vec::new();
        let of_parts = failed_parts(result).filter_map(|(place, part)| {
            let is_about_the_day =
                matches!(part.outcome.status, Status::BuildFailed | Status::NoInput);
            Some((
                if is_about_the_day { String::new() } else { format!(", {place}") },
                part.outcome.error.as_ref()?,
            ))
        });
        for (place, error) in
            of_parts.chain(result.problems.iter().map(|problem| (String::new(), problem)))
        {
            if !seen.contains(&error) {
                terminal::error(format!("{}{place}: {error}", name(result)));
                seen.push(error);
            }
        }
    }
}

fn failed_parts(result: &DayResult) -> impl Iterator<Item = (String, &PartResult)> {
    let place = |part: &PartResult| format!("part {}{}", part.part, solution_suffix(part));
    let examples = result.examples.iter().filter(|example| example.has_failed());
    let examples = examples.map(move |example| {
        (format!("example {}, {}", example.number, place(&example.result)), &example.result)
    });
    examples.chain(
        result.parts.iter().filter(|part| part.has_failed()).map(move |part| (place(part), part)),
    )
}
