//! Tests every verdict on fake samples.

use super::{open_pairs, rank};
use crate::race::clock::Resolution;
use crate::race::fixtures::*;
use crate::race::results::{Caveat, FaultKind, Span};
use crate::race::samples::{Measured, Samples};
use crate::race::stats::Gap;
use crate::report::race::verdict::{progress, sentence};

const WINDOWS_CLOCK: Resolution = Resolution { step_ns: 100.0 };

/// Checks the start of the verdict, and that the order of the entrants does not affect the winner.
#[track_caller]
fn check(timed: impl Into<Vec<Samples>>, expected: &str) {
    let mut race = measured(timed);
    let forwards = rank(&race);
    assert!(sentence(&forwards).starts_with(expected), "{}", sentence(&forwards));
    race.timed.reverse();
    let winner = forwards.winner().map(|winner| &winner.name);
    assert_eq!(rank(&race).winner().map(|winner| &winner.name), winner);
}

#[test]
fn first_calls_give_each_verdict() {
    let [a, b, c] = ["a", "b", "c"].map(|name| move |us| steady(name, us * US));
    check(
        [a(30.0), b(10.0), c(20.0)],
        "b is the fastest, 2.0× faster than c (95% interval 2.0–2.0×).",
    );
    check([a(10.0), b(10.4), c(90.0)], "A tie between a and b: within 5%.");
    check([a(1.0), b(1.0).stalls(2, 1.2), c(1.01)], "No verdict between a, c and b: too close");
    // A few stalls neither make a winner nor hide one.
    check([a(10.0), b(10.1).stalls(5, 50.0)], "A tie between a and b");
    check([a(10.0).stalls(5, 50.0), b(12.0)], "a is the fastest, 1.20× faster than b");
    check([a(10.0).rounds(5), b(29.0).rounds(5)], "No verdict between a and b: too few rounds");
    check([a(10.0), b(20.0).rounds(1)], "No verdict between a and b: too few rounds");
    check([a(10.0), b(40.0).rounds(1)], "a is the fastest, 4.0× faster than b.");
    check([a(10.0)], "Only a is ranked.");
    check([], "Nobody is ranked.");
}

#[test]
fn hot_calls_decide_only_if_first_calls_are_too_short() {
    let [a, b] = ["a", "b"].map(|name| move |ns| steady(name, ns));
    check([a(400.0).hot(90.0), b(450.0).hot(30.0)], "b is the fastest in a hot loop, 3.0× faster");
    check(
        [a(400.0).hot(2.0), b(400.0).hot(4.0)],
        "No verdict between a and b in a hot loop: too short",
    );
    check([a(400.0), b(600.0)], "No verdict between a and b: too short for the clock.");
    // One reading just under the bound and one just over it are still two short readings.
    check([a(950.0).hot(500.0), b(1100.0).hot(510.0)], "A tie between a and b in a hot loop");
    check([a(400.0).hot(90.0), b(4.0 * US).hot(5.0)], "a is the fastest, 10× faster than b");
}

#[test]
fn a_cache_loses_by_its_first_call_whatever_its_hot_time() {
    let with_memo = |ns| {
        [steady("a", 400.0).hot(100.0), steady("b", 400.0).hot(200.0), steady("memo", ns).hot(2.0)]
    };
    for memo_ns in [900.0, 2.5 * MS] {
        check(with_memo(memo_ns), "a is the fastest in a hot loop, 2.0× faster than b");
    }
    check(
        with_memo(900.0).map(|samples| samples.rounds(3)),
        "No verdict between a and memo: too few",
    );
    assert_eq!(rank(&measured(with_memo(2.5 * MS))).ranked[2].ratio.estimate.round(), 6250.0);

    let race = rank(&measured([steady("a", 9.0 * US).hot(US), steady("memo", MS).hot(2.0)]));
    assert_eq!(race.winner().unwrap().name, "a");
    assert_eq!(race.hot_winner.unwrap(), "memo");
}

#[test]
fn a_program_loses_only_by_more_than_its_start_up() {
    let within = "within start-up cost.";
    for (main_ms, py_ms, expected) in [
        (2.0, 1.0, "py is the fastest, 2.0× faster than main".to_owned()),
        (1.0, 1.0, format!("No verdict between main and py: {within}")),
        (0.01, 1.0, format!("No verdict between main and py: {within}")),
        (1.0, 3.0, format!("No verdict between main and py: {within}")),
        (1.0, 4.0, "main is the fastest, 4.0× faster than py".to_owned()),
        (50.0, 51.0, "A tie between main and py: within 10%.".to_owned()),
    ] {
        check([steady("main", main_ms * MS), program("py", py_ms * MS)], &expected);
    }
    check([program("bob", MS), program("py", 2.0 * MS)], "No verdict between bob and py: within");
}

#[test]
fn a_saved_time_needs_a_large_gap_and_no_more_rounds() {
    for (main_ms, expected) in [
        (900.0, "main is the fastest, 3.3× faster than bob."),
        (1100.0, "No verdict between main and bob: a saved time needs a gap over 3×."),
        (8000.0, "No verdict between bob and main: a saved time"),
        (9900.0, "bob is the fastest, 3.3× faster than main."),
    ] {
        let mut bob = program("bob", 3000.0 * MS).rounds(1);
        bob.entrant.is_saved = true;
        let timed = [steady("main", main_ms * MS), bob];
        assert!(open_pairs(&measured(timed.clone())).is_empty());
        check(timed, expected);
    }
}

#[test]
fn the_last_race_is_compared_with_parsing_and_gets_no_rank() {
    let with_last = |main: Samples, last: Samples| {
        let race = rank(&Measured { span: Span::WithoutParsing, ..part_one([main, last]) });
        assert_eq!((race.ranked.len(), race.comparisons.len()), (1, 0));
        console::strip_ansi_codes(&progress(&race).unwrap()).into_owned()
    };
    assert_eq!(
        with_last(steady("main", MS).with_phases(39.0 * MS, 0.0), steady("main@last", 20.0 * MS)),
        "20.0 ms → 40.0 ms: main is 2.0× slower than at your last race."
    );
    let [main, last] = [steady("main", 300.0 * MS), steady("main@last", 600.0 * MS)];
    let after = |rounds| with_last(main.clone().rounds(rounds), last.clone().rounds(rounds));
    assert!(after(1).starts_with("600 ms → 300 ms, one run each: main may be as fast"));
    assert!(after(2).ends_with("main is 2.0× faster than at your last race."));
}

#[test]
fn the_step_of_a_clock_shows_in_its_readings() {
    let step_of = |step: f64| {
        let readings =
            (0..300).map(|turn| (step * f64::from(turn / 7 + 1)) as u64 + turn as u64 % 2);
        Resolution::from_readings(readings.collect()).step_ns
    };
    assert!((99.0..=100.0).contains(&step_of(100.0)) && (40.0..=42.0).contains(&step_of(41.67)));
    assert_eq!([FINE_CLOCK, WINDOWS_CLOCK].map(Resolution::shortest_reading_ns), [US, 10.0 * US]);
}

#[test]
fn a_coarse_clock_names_no_winner_for_a_small_gap_and_still_finds_a_large_one() {
    let mut rng = fastrand::Rng::with_seed(100);
    let mut winners = |ns: f64, true_ratio: f64, clock: Resolution| {
        let mut entrant = |name, ns: f64| {
            let mut read = || call((ns / clock.step_ns + rng.f64()).floor() * clock.step_ns);
            Samples { first: (0..30).map(|_| read()).collect(), ..steady(name, ns) }.hot(ns)
        };
        let mut race =
            || Measured { clock, ..measured([entrant("a", ns), entrant("b", ns * true_ratio)]) };
        (0..100).filter(|_| rank(&race()).winner().is_some()).count()
    };
    for clock in [WINDOWS_CLOCK, Resolution { step_ns: 41.67 }] {
        for ns in [1.1 * US, 1.85 * US, 4.5 * US, 10.5 * US] {
            assert_eq!(winners(ns, 1.04, clock), 0, "{ns} ns on {clock:?}");
            assert_eq!(winners(ns, 1.6, clock), 100, "{ns} ns on {clock:?}");
        }
    }
}

#[test]
fn every_solution_of_either_side_is_compared_or_named() {
    let race = rank(&Measured {
        others: others(&["HEAD"]),
        unranked: vec![failed("wrong", FaultKind::Wrong)],
        ..measured([
            steady("main", 20.0 * US),
            steady("main@HEAD", 10.0 * US),
            steady("short", 400.0).hot(20.0),
            steady("short@HEAD", 400.0).hot(80.0),
            steady("tiny", 400.0).hot(2.0),
            steady("tiny@HEAD", 400.0).hot(3.0),
            steady("renamed", MS),
            steady("old@HEAD", US),
            steady("wrong@HEAD", US),
        ])
    });
    let changes: Vec<_> =
        race.comparisons.iter().map(|pair| (&*pair.name, pair.ratio.gap)).collect();
    assert_eq!(changes, [("main", Gap::Slower), ("short", Gap::Faster)]);
    let uncompared: Vec<_> =
        race.uncompared.iter().map(|solution| [&*solution.name, &*solution.reason]).collect();
    let expected = [
        ["tiny", "both are too short for the clock"],
        ["renamed", "HEAD does not have it"],
        ["old", "only HEAD has it"],
        ["wrong", "one of the two has no rank"],
    ];
    assert_eq!(uncompared, expected);
}

#[test]
fn only_pairs_that_block_a_verdict_get_more_rounds() {
    let race = measured([
        steady("main", 10.0 * US),
        steady("near", 10.0 * US).stalls(2, 1.2),
        steady("slow", 50.0 * US),
        steady("slow@HEAD", 50.0 * US).stalls(2, 1.2),
        steady("slower", 90.0 * US),
        steady("slowest", 90.0 * US).stalls(2, 1.2),
    ]);
    let names: Vec<_> = open_pairs(&race).into_iter().map(|pair| pair.names).collect();
    assert_eq!(names, [["slow", "slow@HEAD"], ["main", "near"]]);
}

#[test]
fn somebody_elses_code_must_differ_by_more_than_a_revision() {
    let main = || steady("main", MS);
    check(
        [main(), steady("main@HEAD", 1.08 * MS)],
        "main is the fastest, 1.08× faster than main@HEAD",
    );
    check([main(), steady("main@bob", 1.08 * MS)], "A tie between main and bob: within 10%.");
    check([main(), steady("main@bob", 1.12 * MS)], "main is the fastest, 1.12× faster than bob");
}

#[test]
fn a_caveat_is_kept_only_if_it_matters_for_these_times() {
    let caveats = |parse_ns, rivals_ns| {
        let timed =
            [2.0, 5.0].map(|us| steady(&format!("{us}"), us * US).with_phases(parse_ns, 0.0));
        let caveats = vec![Caveat::WorkInRivals { ns: rivals_ns }];
        rank(&Measured { span: Span::WithoutParsing, caveats, ..part_one(timed) }).caveats
    };
    assert!(caveats(20.0 * US, 100.0).is_empty());
    assert!(
        caveats(MS, US) == [Caveat::WorkInRivals { ns: US }, Caveat::SlowSharedParser { ns: MS }]
    );
}
