//! Prints run results as a single day, a table or JSON.

use crate::base::{screen, terminal};
use crate::report::one_day::DayView;
use crate::report::{json, mismatch, run_table};
use crate::run::results::DayResult;

pub enum Printer {
    /// Prints each row as soon as it is known.
    OneDay(DayView),
    Table,
    Json,
    /// For a command that prints its own JSON document.
    ErrorsOnly,
}

impl Printer {
    pub fn for_days(count: usize) -> Self {
        if count == 1 { Self::OneDay(DayView::default()) } else { Self::Table }
    }

    pub fn show(&mut self, so_far: &DayResult) {
        // Rows that are printed into an animation would be lost with its screen.
        if let Self::OneDay(view) = self
            && !screen::is_taken_over()
        {
            terminal::print(view.so_far(so_far));
        }
    }

    pub fn finish(self, results: &[DayResult]) {
        let shows_mismatches = matches!(self, Self::OneDay(_));
        match self {
            Self::OneDay(mut view) => terminal::print(view.finish(&results[0])),
            Self::Table => terminal::print(run_table::lines(results, terminal::width())),
            Self::ErrorsOnly => terminal::print(run_table::errors(results)),
            Self::Json => {
                terminal::out(json::runs::document(results));
                terminal::print(run_table::errors(results));
            }
        }
        if shows_mismatches {
            return;
        }
        for result in results {
            let has_prints =
                result.first_mismatch().is_some_and(|example| !example.prints.is_empty());
            if has_prints || result.hidden_print_lines > 0 {
                terminal::print(mismatch::lines(result));
            }
        }
    }
}
