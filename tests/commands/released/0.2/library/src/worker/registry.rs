use super::solutions::Solutions;
use crate::day::{Day, Result};

/// The days of a project, as listed by [`registry!`](crate::registry).
#[derive(Clone, Copy)]
pub struct Registry {
    pub(super) days: &'static [Entry],
    /// The path and the text of each example and sample that an installed worker carries.
    pub(super) bundle: &'static [(&'static str, &'static str)],
    /// What the launcher gave this build, to recognise it by.
    pub(super) stamp: Option<&'static str>,
}

impl Registry {
    #[doc(hidden)]
    pub const fn new(
        days: &'static [Entry],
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
        Err(format!("{key} is not in this build").into())
    }
}

/// A day with its type erased, so that all days fit in one list.
pub struct Entry {
    pub(super) key: &'static str,
    pub(super) title: &'static str,
    pub(super) parts: u8,
    pub(super) solutions: fn() -> Result<Solutions>,
}

impl Entry {
    /// `key` is the day's name in the registry, such as `2022/2`.
    pub const fn of<D: Day>(key: &'static str) -> Self {
        assert!(D::PARTS == 1 || D::PARTS == 2, "a day's PARTS is 1 or 2");
        Self { key, title: D::TITLE, parts: D::PARTS, solutions: Solutions::of::<D> }
    }
}

/// Lists a project's days as `const DAYS: Registry`, with one test of its examples for each.
///
/// The `tinsel` command writes the call in `days/main.rs` and keeps it up to date. It builds some
/// days alone with `--cfg only --cfg 'only="2022/2"'`.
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

    // Only a checkout of tinsel has a bundle. Its examples are checked by an integration test,
    // because cargo tells no other kind of test where it has put the command.
    (
        $($group:ident { $($key:literal => $module:ident :: $day:ident,)* })*
        @bundle { $($file:literal,)* }
    ) => {
        const DAYS: $crate::Registry = $crate::Registry::new(
            &[$($(
                #[cfg(any(not(only), only = $key))]
                $crate::internal::Entry::of::<$group::$module::$day>($key),
            )*)*],
            // Only an installed worker needs the bundled files. In any other worker, an edit to
            // one of them would cost a rebuild.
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
