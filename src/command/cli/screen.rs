//! Prints the results of runs in the form that suits the command.

use crate::base::terminal;
use crate::report::one_day::DayView;
use crate::report::{json, mismatch, run_table};
use crate::run::results::DayResult;

/// The form in which results are shown.
pub enum Screen {
    /// One day's rows, each as soon as it is known.
    OneDay(DayView),
    Table,
    Json,
    /// Only errors, for a command whose JSON document is about something else.
    ErrorsOnly,
}

impl Screen {
    pub fn for_days(count: usize) -> Self {
        if count == 1 { Self::OneDay(DayView::default()) } else { Self::Table }
    }

    pub fn show(&mut self, so_far: &DayResult) {
        if let Self::OneDay(view) = self {
            terminal::print(view.so_far(so_far));
        }
    }

    /// Prints all that has not been shown yet.
    pub fn finish(self, results: &[DayResult]) {
        let has_told_mismatches = matches!(self, Self::OneDay(_));
        match self {
            Self::OneDay(mut view) => terminal::print(view.finish(&results[0])),
            Self::Table => terminal::print(run_table::lines(results, terminal::width())),
            Self::ErrorsOnly => terminal::print(run_table::errors(results)),
            Self::Json => {
                terminal::out(json::runs::document(results));
                terminal::print(run_table::errors(results));
            }
        }
        if has_told_mismatches {
            return;
        }
        for result in results {
            let has_prints = result.first_mismatch().is_some_and(|it| !it.prints.is_empty());
            if has_prints || result.lines_held_back > 0 {
                terminal::print(mismatch::lines(result));
            }
        }
    }
}
