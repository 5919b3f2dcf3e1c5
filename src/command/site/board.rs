//! Parses links to private leaderboards, and the site's leaderboard JSON.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Deserializer};

use crate::base::text::one_line;
use crate::settings::Token;

pub struct BoardLink {
    pub id: u64,
    pub year: Option<u16>,
    /// The key that lets anyone view the board. It is as secret as a session token.
    pub key: Option<Token>,
}

impl BoardLink {
    /// Parses an id, or a link with any host. Errors never quote the link, which may hold a key.
    pub fn parse(text: &str) -> Result<Self> {
        let link = text.trim().split('#').next().unwrap_or_default();
        let (path, query) = link.split_once('?').unwrap_or((link, ""));

        // The path ends in `YEAR/leaderboard/private/view/ID`.
        let mut reversed_segments = path.trim_end_matches('/').rsplit('/');
        let last = reversed_segments.next().unwrap_or_default();
        let Ok(id) = last.trim_end_matches(".json").parse() else {
            bail!("expected a leaderboard id, or a link that ends in /private/view/ID");
        };
        let year = reversed_segments.nth(3).unwrap_or_default().parse().ok();
        Ok(Self { id, year, key: parse_view_key(query)? })
    }
}

fn parse_view_key(query: &str) -> Result<Option<Token>> {
    for pair in query.split('&') {
        if let Some(key) = pair.strip_prefix("view_key=") {
            return Ok(Some(Token::exact(key).context("cannot use the link's key")?));
        }
    }
    Ok(None)
}

pub struct Board {
    /// Sorted by score, highest first.
    pub members: Vec<Member>,
}

#[derive(Deserialize)]
pub struct Member {
    #[serde(deserialize_with = "lenient_i64")]
    pub id: i64,
    name: Option<String>,
    pub stars: u32,
    pub local_score: i64,
    #[serde(default, deserialize_with = "lenient_i64")]
    last_star_ts: i64,
    #[serde(default)]
    completion_day_level: BTreeMap<u8, BTreeMap<u8, Star>>,
}

#[derive(Deserialize)]
struct Star {
    #[serde(deserialize_with = "lenient_i64")]
    get_star_ts: i64,
}

/// Older boards encode numbers as strings.
fn lenient_i64<'de, D: Deserializer<'de>>(deserializer: D) -> Result<i64, D::Error> {
    let number = match serde_json::Value::deserialize(deserializer)? {
        serde_json::Value::Null => Some(0),
        serde_json::Value::String(text) => text.parse().ok(),
        other => other.as_i64(),
    };
    number.ok_or_else(|| serde::de::Error::custom("expected a whole number"))
}

impl Board {
    pub fn parse(json: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct BoardJson {
            members: BTreeMap<String, Member>,
        }
        let board: BoardJson =
            serde_json::from_str(json).context("the site's reply is not a leaderboard")?;
        let mut members: Vec<_> = board.members.into_values().collect();
        members.sort_by_key(|member| {
            (Reverse(member.local_score), Reverse(member.stars), member.last_star_ts, member.id)
        });
        Ok(Self { members })
    }
}

impl Member {
    pub fn name(&self) -> String {
        match &self.name {
            Some(name) => one_line(name),
            None => format!("(anonymous user #{})", self.id),
        }
    }

    /// Returns when each of the day's stars was earned, in Unix seconds.
    pub fn times(&self, day: u8) -> [Option<i64>; 2] {
        [self.time_of_star(day, 1), self.time_of_star(day, 2)]
    }

    fn time_of_star(&self, day: u8, part: u8) -> Option<i64> {
        let star = self.completion_day_level.get(&day)?.get(&part)?;
        Some(star.get_star_ts)
    }

    pub fn days(&self) -> impl Iterator<Item = u8> {
        self.completion_day_level.keys().copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOARD: &str = r#"{"event":"2018","members":{
        "7":{"id":"7","name":null,"stars":1,"local_score":2,"last_star_ts":"15",
             "completion_day_level":{"3":{"1":{"get_star_ts":"15"}}}},
        "8":{"id":8,"name":"a\u001b[2J\nb","stars":0,"local_score":9,"completion_day_level":{}}}}"#;

    #[test]
    fn parses_old_and_new_formats_and_sorts_by_score() {
        let members = Board::parse(BOARD).unwrap().members;
        assert_eq!([members[0].name(), members[1].name()], ["a�[2J b", "(anonymous user #7)"]);
        assert_eq!(members[1].times(3), [Some(15), None]);
    }

    #[test]
    fn a_corrupt_board_is_rejected_or_stays_printable() {
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..2000 {
            let mut json = BOARD.to_owned();
            let at = rng.usize(..json.len());
            json.replace_range(at..=at, ["", "\"", "9", "-", "null", "\\u009b"][rng.usize(..6)]);
            let Ok(board) = Board::parse(&json) else { continue };
            for member in board.members {
                assert!(!member.name().contains(char::is_control));
            }
        }
    }

    #[test]
    fn parses_year_id_and_key_from_a_link() {
        let link =
            BoardLink::parse("https://x.invalid/2021/leaderboard/private/view/42?view_key=AB12")
                .unwrap();
        assert_eq!((link.id, link.year, link.key.unwrap().reveal()), (42, Some(2021), "AB12"));
        assert_eq!(BoardLink::parse("42").unwrap().year, None);
        assert!(!format!("{:#}", BoardLink::parse("42-s3cret").err().unwrap()).contains("s3cret"));
    }
}
