//! The `Registry` of a project's days, and the `registry!` macro that builds it.

use super::solutions::Solutions;
use crate::day::{Day, Result};

/// The days of a project, as listed by [`registry!`](crate::registry).
#[derive(Clone, Copy)]
pub struct Registry {
    pub(super) days: &'static [DayEntry],
    /// The path and contents of each example and sample embedded in an installed worker.
    pub(super) bundle: &'static [(&'static str, &'static str)],
    /// The ID that the launcher gave this build.
    pub(super) stamp: Option<&'static str>,
}

impl Registry {
    #[doc(hidden)]
    pub const fn new(
        days: &'static [DayEntry],
        bundle: &'static [(&'static str, &'static str)],
        stamp: Option<&'static str>,
    ) -> Self {
        Self { days, bundle, stamp }
    }

    pub(super) fn solutions_of(self, key: &str) -> Result<Solutions> {
        for entry in self.days {
            if entry.key == key {
                return (entry.solutions)();
            }
        }
        Err(format!("{key} is not in this build; build it again").into())
    }
}

/// A day with its type erased, so that all days fit in one list.
pub struct DayEntry {
    pub(super) key: &'static str,
    pub(super) title: &'static str,
    pub(super) parts: u8,
    pub(super) solutions: fn() -> Result<Solutions>,
}

impl DayEntry {
    /// `key` is the day's name in the registry, such as `2022/2`.
    pub const fn of<D: Day>(key: &'static str) -> Self {
        assert!(D::PARTS == 1 || D::PARTS == 2, "`Day::PARTS` must be 1 or 2");
        Self { key, title: D::TITLE, parts: D::PARTS, solutions: Solutions::of::<D> }
    }
}

/// Defines `const DAYS: Registry` for a project's days, and a test of each day's examples.
///
/// The `tinsel` command writes this call in `days/main.rs` and keeps it up to date. It builds a
/// subset of the days with `--cfg only --cfg 'only="2022/2"'`.
///
/// ```no_run
/// #![allow(unexpected_cfgs)]
/// # mod y2022 { pub mod day02 {
/// #     use tinsel::prelude::*;
/// #     pub struct Day02;
/// #     impl Day for Day02 {
/// #         const TITLE: &str = "";
/// #         fn parse(_: Input) -> Result<Self> { Ok(Self) }
/// #         fn part1(&self) -> Result<Answer> { Ok(Answer::Unsolved) }
/// #     }
/// # } }
/// tinsel::registry! {
///     y2022 {
///         "2022/2" => day02::Day02,
///     }
/// }
///
/// fn main() -> std::process::ExitCode {
///     DAYS.main()
/// }
/// ```
#[macro_export]
macro_rules! registry {
    ($($group:ident { $($key:literal => $module:ident :: $day:ident,)* })*) => {
        $crate::registry! { $($group { $($key => $module::$day,)* })* @bundle {} }

        #[cfg(all(test, not(only)))]
        mod examples {$(
            mod $group {$(
                #[test]
                fn $module() {
                    $crate::internal::check_examples(env!("CARGO_MANIFEST_DIR"), $key);
                }
            )*}
        )*}
    };

    // Only a checkout of tinsel has a bundle. An integration test checks its examples, because
    // cargo passes the path of the `tinsel` binary only to integration tests.
    (
        $($group:ident { $($key:literal => $module:ident :: $day:ident,)* })*
        @bundle { $($file:literal,)* }
    ) => {
        const DAYS: $crate::Registry = $crate::Registry::new(
            &[$($(
                #[cfg(any(not(only), only = $key))]
                $crate::internal::DayEntry::of::<$group::$module::$day>($key),
            )*)*],
            // Only an installed worker needs the bundled files. In any other worker, editing one
            // would trigger a rebuild.
            &[$(
                #[cfg(feature = "cli")]
                ($file, include_str!(concat!("../", $file))),
            )*],
            option_env!("TINSEL_STAMP"),
        );

        #[cfg(count_allocations)]
        #[global_allocator]
        static ALLOCATOR: $crate::internal::CountingAllocator = $crate::internal::CountingAllocator;
    };
}
