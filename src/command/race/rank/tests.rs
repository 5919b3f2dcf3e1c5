//! Every finding, basis and sentence, from invented samples.

use tinsel::Part;
use tinsel::internal::Parts;

use super::close_pairs;
pub use super::rank;
use crate::race::clock::Resolution;
use crate::race::results::{Basis, Caveat, Entry, Fault, FaultKind, Finding, Heap, Race, Span};
use crate::race::samples::{Measured, Samples, Unranked};
use crate::race::side::{OtherSide, Side, SideKind};
use crate::race::stats::Gap;
use crate::report::standings::render;
use crate::report::verdict::{change, sentence};
use crate::run::results::Verdict;

const US: f64 = 1e3;
const MS: f64 = 1e6;
const FINE: Resolution = Resolution { step_ns: 1.0 };
const WINDOWS: Resolution = Resolution { step_ns: 100.0 };

/// `py` is a command, `HEAD` a revision, and any other label a folder.
fn side(name: &str) -> Side {
    let kind = match name {
        "py" => SideKind::Command,
        "HEAD" => SideKind::Revision,
        _ => SideKind::Folder,
    };
    Side { name: name.to_owned(), kind }
}

pub fn entry(name: &str) -> Entry {
    let (solution, side) = match name.split_once('@') {
        Some((solution, label)) => (Some(solution.to_owned()), side(label)),
        None if name == "py" => (None, side(name)),
        None => (Some(name.to_owned()), Side::own()),
    };
    let is_first_of_side = solution.as_ref().is_none_or(|name| name == "main");
    let (name, verdict, answers) = (name.to_owned(), Verdict::Unknown, Vec::new());
    Entry { name, side, solution, is_first_of_side, verdict, answers }
}

pub fn others(names: &[&str]) -> Vec<OtherSide> {
    names.iter().map(|name| OtherSide { side: side(name), obstacle: None }).collect()
}

pub fn py(ns: f64) -> Samples {
    Samples::new(entry("py")).process(ns)
}

/// An entrant that takes the same time in each of 30 rounds.
pub fn steady(name: &str, first_ns: f64) -> Samples {
    Samples { first: vec![first_ns; 30], ..Samples::new(entry(name)) }
}

impl Samples {
    pub fn hot(self, ns: f64) -> Self {
        Self {
            hot: vec![ns; 30],
            calls_per_batch: (30.0 * US / ns).clamp(1.0, 500.0) as u64,
            ..self
        }
    }

    pub fn allocating(self, allocations: u64) -> Self {
        Self { heap: Some(Heap { allocations, peak_bytes: 750 * allocations }), ..self }
    }

    pub fn process(self, ns: f64) -> Self {
        Self { process: vec![ns; 30], ..self }
    }

    pub fn parser(self, ns: f64) -> Self {
        Self { parse: vec![ns; 30], ..self }
    }

    fn only(mut self, count: usize) -> Self {
        self.first.truncate(count);
        self
    }

    /// Multiplies the time of every `nth` round.
    pub fn stalls(mut self, nth: usize, factor: f64) -> Self {
        for ns in self.first.iter_mut().step_by(nth) {
            *ns *= factor;
        }
        self
    }
}

pub fn measured(timed: impl Into<Vec<Samples>>) -> Measured {
    Measured {
        parts: Parts::Only(Part::One),
        span: Span::WithParsing,
        clock: FINE,
        others: Vec::new(),
        timed: timed.into(),
        unranked: Vec::new(),
        caveats: Vec::new(),
        notes: Vec::new(),
    }
}

/// Also checks that the order in which the entrants were entered decides no finding.
#[track_caller]
fn check(race: impl Fn() -> Measured, basis: Basis, expected: &str) {
    let forwards = rank(race());
    assert_eq!((forwards.basis, sentence(&forwards).as_str()), (basis, expected));
    let mut reversed = race();
    reversed.timed.reverse();
    assert_eq!(rank(reversed).winner(), forwards.winner());
}

fn plain(race: &Race, width: Option<usize>) -> String {
    console::strip_ansi_codes(&render(race, width)).into_owned()
}

#[test]
fn first_calls_give_each_finding() {
    type Entrants = fn() -> Vec<Samples>;
    let cases: [(Entrants, &str); 10] = [
        (
            || vec![steady("a", 30.0 * US), steady("b", 10.0 * US), steady("c", 20.0 * US)],
            "b is the fastest: 2.0× faster than c.",
        ),
        (
            || vec![steady("a", 10.0 * US), steady("b", 10.4 * US), steady("c", 90.0 * US)],
            "A tie: a and b are within 5%.",
        ),
        (
            || vec![steady("a", US), steady("b", US).stalls(2, 1.2), steady("c", 1.01 * US)],
            "Too close to call between a, c and b.",
        ),
        // A few stalls neither make a winner nor hide one.
        (
            || vec![steady("a", 10.0 * US), steady("b", 10.1 * US).stalls(5, 50.0)],
            "A tie: a and b are within 5%.",
        ),
        (
            || vec![steady("a", 10.0 * US).stalls(5, 50.0), steady("b", 12.0 * US)],
            "a is the fastest: 1.20× faster than b.",
        ),
        (
            || vec![steady("a", MS).only(5), steady("b", 2.9 * MS).only(5)],
            "No verdict: too few rounds fit in the time. Raise --budget for one.",
        ),
        (
            || vec![steady("a", MS), steady("b", 2.0 * MS).only(1)],
            "No verdict: too few rounds fit in the time. Raise --budget for one.",
        ),
        (
            || vec![steady("a", MS), steady("b", 4.0 * MS).only(1)],
            "a is the fastest: 4.0× faster than b.",
        ),
        (|| vec![steady("a", MS)], "Only a is ranked."),
        (Vec::new, "No solution could be ranked."),
    ];
    for (entrants, expected) in cases {
        check(|| measured(entrants()), Basis::FirstCall, expected);
    }
}

#[test]
fn short_first_calls_leave_it_to_hot_ones_or_to_nobody() {
    let too_short = "No verdict: these are too short for the clock.";
    check(
        || measured([steady("a", 400.0).hot(90.0), steady("b", 450.0).hot(30.0)]),
        Basis::Hot,
        "b is the fastest: 3.0× faster than a.",
    );
    check(
        || measured([steady("a", 400.0).hot(2.0), steady("b", 400.0).hot(4.0)]),
        Basis::Hot,
        too_short,
    );
    check(|| measured([steady("a", 400.0), steady("b", 600.0)]), Basis::FirstCall, too_short);
    // One reading just under the bound and one just over it are still two short readings.
    check(
        || measured([steady("a", 950.0).hot(500.0), steady("b", 1100.0).hot(510.0)]),
        Basis::Hot,
        "A tie: a and b are within 5%.",
    );
    check(
        || measured([steady("a", 400.0).hot(90.0), steady("b", 4.0 * US).hot(5.0)]),
        Basis::FirstCall,
        "a is the fastest: 10× faster than b.",
    );
}

#[test]
fn a_cache_loses_by_its_first_call_whatever_its_hot_time() {
    let with_memo = |memo_ns: f64, rounds: usize| {
        let entrants = [
            steady("a", 400.0).hot(100.0),
            steady("b", 400.0).hot(200.0),
            steady("memo", memo_ns).hot(2.0),
        ];
        measured(entrants.map(|samples| samples.only(rounds)))
    };
    for memo_ns in [900.0, 2.5 * MS] {
        check(|| with_memo(memo_ns, 30), Basis::Hot, "a is the fastest: 2.0× faster than b.");
    }
    assert_eq!(rank(with_memo(900.0, 3)).finding, Finding::TooFewRounds);
    let race = rank(with_memo(2.5 * MS, 30));
    assert_eq!(race.ranked()[2].1.ratio.middle.round(), 6250.0);
    assert!(plain(&race, None).contains("memo is ranked on its first call"));

    let race = rank(measured([steady("a", 9.0 * US).hot(US), steady("memo", MS).hot(2.0)]));
    assert_eq!((race.winner(), race.hot_winner.as_deref()), (Some("a"), Some("memo")));
}

#[test]
fn the_sentence_says_when_a_parser_that_was_left_out_dwarfs_the_parts() {
    let with_parser = |ns| Measured {
        span: Span::WithoutParsing,
        ..measured([steady("main", 2.0 * US).parser(ns), steady("b", 5.0 * US).parser(ns)])
    };
    let verdict = "main is the fastest: 2.5× faster than b";
    check(|| with_parser(20.0 * US), Basis::FirstCall, &format!("{verdict}."));
    let warned = format!("{verdict}, but the shared parser's 2.00 ms dwarfs them and is left out.");
    check(|| with_parser(2.0 * MS), Basis::FirstCall, &warned);
}

#[test]
fn each_pair_is_compared_on_the_finest_clock_that_both_have() {
    let main = || steady("main", 96.0 * US).process(1.8 * MS);
    let bob = || steady("main@bob", 10.0 * US).process(1.8 * MS);
    for (py_ns, expected, winner) in [
        (20.0 * MS, "main@bob is the fastest: 9.6× faster than main.", Some("bob")),
        (1.85 * MS, "A tie: main@bob and py are within 10%.", None),
        (0.9 * MS, "py is the fastest: 2.0× faster than main.", Some("py")),
    ] {
        let timed = [main(), bob(), py(py_ns)];
        let race = rank(Measured { others: others(&["bob", "py"]), ..measured(timed) });
        assert_eq!((race.basis, sentence(&race).as_str()), (Basis::Process, expected));
        assert_eq!(race.contest.winner().map(|side| &*side.name), winner);
        let changes: Vec<_> = race.comparisons.iter().filter_map(change).collect();
        let changes = console::strip_ansi_codes(&changes.concat()).into_owned();
        assert_eq!(changes, "main is 9.6× slower than bob.");
    }
}

#[test]
fn a_day_goes_to_the_side_that_has_beaten_every_other_and_never_to_a_rival() {
    let winner = |carol_ns: f64, daves_fault: FaultKind| {
        let timed = [
            steady("quick", US),
            steady("main", MS),
            steady("main@bob", 5.0 * MS).only(1),
            steady("main@carol", carol_ns),
        ];
        let fault = Fault { kind: daves_fault, reason: String::new() };
        let unranked = vec![Unranked { entry: entry("main@dave"), fault }];
        rank(Measured { unranked, ..measured(timed) }).contest.winner().map(|side| side.heading())
    };
    assert_eq!(winner(2.0 * MS, FaultKind::Wrong).as_deref(), Some("main"));
    assert_eq!(winner(0.5 * MS, FaultKind::Wrong).as_deref(), Some("carol"));
    assert_eq!(winner(1.05 * MS, FaultKind::Wrong), None);
    assert_eq!(winner(2.0 * MS, FaultKind::Disputed), None);
}

#[test]
fn a_large_gap_reads_the_same_in_the_table_and_in_both_sentences() {
    let timed = [steady("main", 4.0 * MS), steady("main@HEAD", 508.0 * MS).only(1)];
    let text = plain(&rank(Measured { others: others(&["HEAD"]), ..measured(timed) }), None);
    for words in ["508 ms  127× slower", "127× faster than main@HEAD.", "127× faster than at HEAD."]
    {
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn the_step_of_a_clock_shows_in_its_readings() {
    let step_of = |step: f64| {
        let readings =
            (0..300).map(|turn| (step * f64::from(turn / 7 + 1)) as u64 + turn as u64 % 2);
        Resolution::of_readings(readings.collect()).step_ns
    };
    assert!((99.0..=100.0).contains(&step_of(100.0)) && (40.0..=42.0).contains(&step_of(41.67)));
    assert_eq!([FINE, WINDOWS].map(Resolution::shortest_reading_ns), [US, 10.0 * US]);
}

#[test]
fn a_coarse_clock_names_no_winner_for_a_small_gap_and_still_finds_a_large_one() {
    let mut rng = fastrand::Rng::with_seed(100);
    let mut winners = |ns: f64, true_ratio: f64, clock: Resolution| {
        let mut entrant = |name, ns: f64| {
            let mut read = || ((ns / clock.step_ns + rng.f64()).floor()) * clock.step_ns;
            Samples { first: (0..30).map(|_| read()).collect(), ..steady(name, ns) }.hot(ns)
        };
        let mut race =
            || Measured { clock, ..measured([entrant("a", ns), entrant("b", ns * true_ratio)]) };
        let mut count = 0;
        for _ in 0..100 {
            if rank(race()).winner().is_some() {
                count += 1;
            }
        }
        count
    };
    for clock in [WINDOWS, Resolution { step_ns: 41.67 }] {
        for ns in [1.1 * US, 1.85 * US, 4.5 * US, 10.5 * US] {
            assert_eq!(winners(ns, 1.04, clock), 0, "{ns} ns on {clock:?}");
            assert_eq!(winners(ns, 1.6, clock), 100, "{ns} ns on {clock:?}");
        }
    }
}

#[test]
fn every_solution_of_either_side_is_compared_or_named() {
    let fault = Fault { kind: FaultKind::Wrong, reason: String::new() };
    let race = rank(Measured {
        others: others(&["HEAD"]),
        unranked: vec![Unranked { entry: entry("wrong"), fault }],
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
    let changes: Vec<_> = race.comparisons.iter().map(|one| (&*one.name, one.ratio.gap)).collect();
    assert_eq!(changes, [("main", Gap::Slower), ("short", Gap::Faster)]);
    let uncompared: Vec<_> = race.uncompared.iter().map(|one| [&*one.name, &*one.reason]).collect();
    let expected = [
        ["tiny", "both are too short for the clock"],
        ["renamed", "HEAD does not have it"],
        ["old", "only HEAD has it"],
        ["wrong", "one of the two has no rank"],
    ];
    assert_eq!(uncompared, expected);
}

#[test]
fn only_the_pairs_that_hold_up_a_verdict_go_on_to_the_next_stage() {
    let race = Measured {
        others: others(&["HEAD"]),
        ..measured([
            steady("main", 10.0 * US),
            steady("near", 10.0 * US).stalls(2, 1.2),
            steady("slow", 50.0 * US),
            steady("slow@HEAD", 50.0 * US).stalls(2, 1.2),
            steady("slower", 90.0 * US),
            steady("slowest", 90.0 * US).stalls(2, 1.2),
        ])
    };
    let names: Vec<_> = close_pairs(&race).into_iter().map(|pair| pair.names).collect();
    assert_eq!(names, [["slow", "slow@HEAD"], ["main", "near"]]);
}

#[test]
fn somebody_elses_program_must_differ_by_more_than_a_rival() {
    for (label, ratio, gap, expected) in [
        ("HEAD", 1.08, Gap::Faster, "main is the fastest: 1.08× faster than main@HEAD."),
        ("bob", 1.08, Gap::Tie, "A tie: main and main@bob are within 10%."),
        ("bob", 1.12, Gap::Faster, "main is the fastest: 1.12× faster than main@bob."),
    ] {
        let timed = [steady("main", MS), steady(&format!("main@{label}"), ratio * MS)];
        let race = rank(Measured { others: others(&[label]), ..measured(timed) });
        assert_eq!((race.comparisons[0].ratio.gap, sentence(&race).as_str()), (gap, expected));
    }
}

#[test]
fn the_sentence_says_what_else_has_swayed_the_times() {
    for (caveat, end) in [
        (Caveat::Prints("b".to_owned()), ", but what b printed is timed too."),
        (Caveat::WorkInRivals { ns: MS }, ", but the 1.00 ms that `rivals` takes are on no clock."),
        (Caveat::WorkInRivals { ns: 50.0 * US }, "."),
    ] {
        let timed = [steady("a", MS), steady("b", 2.0 * MS)];
        let race = rank(Measured { caveats: vec![caveat], ..measured(timed) });
        assert_eq!(sentence(&race), format!("a is the fastest: 2.0× faster than b{end}"));
    }
}

#[test]
fn a_race_with_no_ranks_claims_no_rounds_and_calls_no_disputed_answer_wrong() {
    let fault = Fault { kind: FaultKind::Disputed, reason: String::new() };
    let race =
        rank(Measured { unranked: vec![Unranked { entry: entry("main"), fault }], ..measured([]) });
    assert_eq!(
        plain(&race, None),
        "Part 1  nothing was ranked\n        first call\n  main  ? disputed"
    );
}
