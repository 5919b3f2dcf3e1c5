//! How each side has done over several days.

use super::results::DayRace;
use super::side::Side;

pub struct Score {
    pub side: Side,
    /// On how many days it has a rank.
    pub days: usize,
    /// On how many of them it has beaten every other side.
    pub won: usize,
}

/// The user's side comes first, and the others in the order in which they were named.
pub fn scores(days: &[DayRace]) -> Vec<Score> {
    let mut scores = vec![Score { side: Side::own(), days: 0, won: 0 }];
    for other in days.iter().flat_map(|day| &day.others) {
        if scores.iter().all(|score| score.side != other.side) {
            scores.push(Score { side: other.side.clone(), days: 0, won: 0 });
        }
    }
    for race in days.iter().filter_map(DayRace::deciding_race) {
        for score in &mut scores {
            if race.contest.standings.iter().any(|it| it.entry.side == score.side) {
                score.days += 1;
            }
            if race.contest.winner() == Some(&score.side) {
                score.won += 1;
            }
        }
    }
    scores
}
