//! Computes every number that the race reports show, so that the reports only format them. A side
//! is the user or one opponent, and is scored by its `main`.

use tinsel::internal::Parts;

use super::results::{Breakdown, DayRace, EntrantInfo, FaultKind, Finding, Race, Ranked};
use crate::opponent::Side;

pub struct Scoreboard<'a> {
    pub days: Vec<DayScore<'a>>,
    /// The user comes first, and the others follow in the order in which they were named.
    pub sides: Vec<SideScore>,
    /// The number of days on which every side has a time.
    pub shared_days: usize,
    /// The sum of the user's times over all days that have one.
    pub own_total: Option<Breakdown>,
}

pub struct SideScore {
    pub side: Side,
    /// The number of days on which the side has a time.
    pub days: usize,
    pub won: usize,
    /// The sum over the shared days.
    pub total_ns: Option<f64>,
    pub includes_start_up: bool,
    pub includes_saved_time: bool,
}

pub struct DayScore<'a> {
    pub results: &'a DayRace,
    /// The race that decides the day: the one with the most parts that any side has entered.
    pub deciding: Option<&'a Race>,
    /// The races for one part whose outcome does not follow from the deciding race.
    pub notable: Vec<&'a Race>,
    /// One row for each entrant, the fastest first.
    pub rows: Vec<Row<'a>>,
    /// One cell for each of the scoreboard's sides.
    pub cells: Vec<Cell<'a>>,
    /// How the sides compare. `None` if no side has a time, or an answer is disputed.
    pub finding: Option<Finding<'a>>,
    /// The side that has beaten every other, or that alone finished the day.
    pub winner: Option<&'a Side>,
    /// The user's time, unless a part failed.
    pub own: Option<&'a Ranked>,
    /// `own` as a share of the user's total over all days.
    pub own_share: f64,
}

pub struct Row<'a> {
    pub entrant: &'a EntrantInfo,
    /// Its result in the deciding race.
    pub ranked: Option<&'a Ranked>,
    /// Parsing, part 1 and part 2. These come from another race if it is not in the deciding one.
    pub phases: [Option<f64>; 3],
    /// Its time as a share of the slowest entrant's.
    pub bar: Option<f64>,
    pub fault: Option<FaultKind>,
}

#[derive(Clone, Copy)]
pub enum Cell<'a> {
    Time(&'a Ranked),
    Fault(FaultKind),
    CannotRun,
    /// It solves fewer parts than another side.
    OnePart,
    Absent,
}

impl<'a> Scoreboard<'a> {
    pub fn new(results: &'a [DayRace]) -> Self {
        let own = Side::own();
        let mut sides = vec![&own];
        for other in results.iter().flat_map(|day| &day.others) {
            if !sides.contains(&&other.side) {
                sides.push(&other.side);
            }
        }
        let mut days: Vec<_> = results.iter().map(|day| DayScore::new(day, &sides)).collect();
        let own_total =
            days.iter().filter_map(|day| Some(day.own?.breakdown)).reduce(add_breakdowns);
        for day in &mut days {
            if let (Some(own), Some(all)) = (day.own, own_total) {
                day.own_share = own.breakdown.total / all.total.max(1.0);
            }
        }

        // Totals cover the days on which every side has a time. Ignore sides that have none at all.
        let times_of = |index: usize| days.iter().filter_map(move |day| day.cells[index].time());
        let active: Vec<_> =
            (0..sides.len()).filter(|&index| times_of(index).count() > 0).collect();
        let mut shared: Vec<_> = days.iter().filter(|day| day.deciding.is_some()).collect();
        shared.retain(|day| active.iter().all(|&index| day.cells[index].time().is_some()));

        let mut scores = Vec::new();
        for (index, side) in sides.into_iter().enumerate() {
            let shared_times = shared.iter().filter_map(|day| day.cells[index].time());
            scores.push(SideScore {
                side: side.clone(),
                days: times_of(index).count(),
                won: days.iter().filter(|day| day.winner == Some(side)).count(),
                total_ns: shared_times.map(|time| time.breakdown.total).reduce(|a, b| a + b),
                includes_start_up: times_of(index).any(|time| time.entrant.is_program()),
                includes_saved_time: times_of(index).any(|time| time.entrant.is_saved),
            });
        }
        Self { shared_days: shared.len(), days, sides: scores, own_total }
    }

    pub fn has_opponents(&self) -> bool {
        self.sides.len() > 1
    }
}

fn add_breakdowns(mut sum: Breakdown, other: Breakdown) -> Breakdown {
    for (sum, ns) in sum.phases.iter_mut().zip(other.phases) {
        if let Some(ns) = ns {
            *sum.get_or_insert(0.0) += ns;
        }
    }
    Breakdown { total: sum.total + other.total, ..sum }
}

impl<'a> DayScore<'a> {
    fn new(results: &'a DayRace, sides: &[&Side]) -> Self {
        let has_a_side = |race: &&Race| race.entrants().any(|entrant| entrant.is_representative);
        let deciding = results.races.iter().rfind(has_a_side);
        let mut day = Self {
            results,
            deciding,
            notable: Vec::new(),
            rows: Vec::new(),
            cells: sides.iter().map(|side| Cell::new(results, deciding, side)).collect(),
            finding: None,
            winner: None,
            own: results.widest_race_of(sides[0]).and_then(|race| ranked_side(race, sides[0])),
            own_share: 0.0,
        };
        let Some(deciding) = deciding else { return day };
        day.rows = rows(results, deciding);
        day.notable = results.races.iter().filter(|race| is_notable(race, deciding)).collect();
        // A disputed answer may be the right one, so nobody wins.
        if !deciding.is_disputed() {
            day.finding = Finding::of(&deciding.ranked_sides);
        }
        if let Some(finding) = &day.finding
            && finding.unbeaten.is_empty()
            && sides.len() > 1
        {
            day.winner = Some(&finding.leader.entrant.side);
        }
        day
    }
}

fn ranked_side<'a>(race: &'a Race, side: &Side) -> Option<&'a Ranked> {
    race.ranked.iter().find(|ranked| ranked.entrant.represents(side))
}

fn rows<'a>(results: &'a DayRace, deciding: &'a Race) -> Vec<Row<'a>> {
    let slowest_ns = deciding.ranked.iter().map(|ranked| ranked.first_ns).fold(1.0, f64::max);
    let mut rows: Vec<Row> = Vec::new();
    for entrant in deciding.entrants().chain(results.races.iter().flat_map(Race::entrants)) {
        if rows.iter().any(|row| row.entrant.name == entrant.name) {
            continue;
        }
        let find =
            |race: &'a Race| race.ranked.iter().find(|other| other.entrant.name == entrant.name);
        let ranked = find(deciding);
        let any_result = ranked.or_else(|| results.races.iter().rev().find_map(find));
        let mut unranked = results.races.iter().flat_map(|race| &race.unranked);
        rows.push(Row {
            entrant,
            ranked,
            phases: any_result.map(|ranked| ranked.breakdown.phases).unwrap_or_default(),
            bar: ranked.map(|ranked| ranked.first_ns / slowest_ns),
            fault: unranked
                .find(|other| other.entrant.name == entrant.name)
                .map(|other| other.fault.kind),
        });
    }
    rows
}

/// Whether a race has an entrant that the deciding race lacks, or a different winner.
fn is_notable(race: &Race, deciding: &Race) -> bool {
    if race.parts == deciding.parts || race.parts == Parts::Both || race.ranked.len() < 2 {
        return false;
    }
    let place_of = |entrant: &EntrantInfo| {
        deciding.ranked.iter().position(|ranked| ranked.entrant.name == entrant.name)
    };
    let places: Vec<_> = race.ranked.iter().map(|ranked| place_of(&ranked.entrant)).collect();
    places.contains(&None) || (race.winner().is_some() && places.iter().min() != places.first())
}

impl<'a> Cell<'a> {
    fn new(results: &'a DayRace, deciding: Option<&'a Race>, side: &Side) -> Self {
        let Some(race) = results.widest_race_of(side) else {
            let cannot_run = match results.others.iter().find(|other| other.side == *side) {
                Some(other) => other.skip_reason.is_some(),
                None => side.is_own() && results.has_failed(),
            };
            return if cannot_run { Self::CannotRun } else { Self::Absent };
        };
        if let Some(unranked) = race.unranked.iter().find(|other| other.entrant.represents(side)) {
            return Self::Fault(unranked.fault.kind);
        }
        match deciding.and_then(|deciding| ranked_side(deciding, side)) {
            Some(ranked) => Self::Time(ranked),
            None => Self::OnePart,
        }
    }

    pub fn time(self) -> Option<&'a Ranked> {
        match self {
            Self::Time(ranked) => Some(ranked),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::race::fixtures::*;
    use crate::race::samples::Measured;

    #[test]
    fn a_day_goes_to_the_side_that_beat_every_other_and_never_to_a_rival() {
        let winner = |carol_ms: f64, daves_fault| {
            let timed = [
                steady("quick", US),
                steady("main", MS),
                steady("main@bob", 5.0 * MS).rounds(1),
                steady("main@carol", carol_ms * MS),
            ];
            let unranked = vec![failed("main@dave", daves_fault)];
            let results =
                [day(1, &["bob", "carol", "dave"], [Measured { unranked, ..measured(timed) }])];
            Scoreboard::new(&results).days[0].winner.map(Side::heading)
        };
        assert_eq!(winner(2.0, FaultKind::Wrong).as_deref(), Some("main"));
        assert_eq!(winner(0.5, FaultKind::Wrong).as_deref(), Some("carol"));
        assert_eq!(winner(1.05, FaultKind::Wrong), None);
        assert_eq!(winner(2.0, FaultKind::Disputed), None);
    }

    #[test]
    fn totals_merge_worker_and_program_times_and_skip_partial_days() {
        let main = || steady("main", MS);
        let results = [
            day(1, &["bob"], [measured([main(), steady("main@bob", 2.0 * MS)])]),
            day(2, &["bob"], [measured([main(), program("bob", 30.0 * MS)])]),
            day(3, &["bob"], [part_one([main()]), measured([steady("main@bob", 900.0 * MS)])]),
        ];
        let board = Scoreboard::new(&results);
        let scores: Vec<_> =
            board.sides.iter().map(|score| (score.days, score.won, score.total_ns)).collect();
        assert_eq!(scores, [(2, 2, Some(2.0 * MS)), (3, 1, Some(32.0 * MS))]);
        assert_eq!(board.shared_days, 2);
    }
}
