//! The encoding: one line a message, with tabs between its fields.

use std::str::Split;

use super::{Kind, Params, Record, Request};
use crate::day::{Part, Parts};

pub trait Message: Sized {
    /// One line, without its newline.
    fn encode(&self) -> String;
    fn decode(line: &str) -> Option<Self>;
}

type Fields<'a> = Split<'a, char>;

trait Field: Sized {
    fn put(&self, line: &mut String);
    fn take(fields: &mut Fields) -> Option<Self>;
}

/// Lists each variant's fields once, so that the two directions cannot drift apart.
macro_rules! message {
    ($type:ty: $($variant:ident { $($field:ident),* })*) => {
        impl Message for $type {
            fn encode(&self) -> String {
                let mut line = String::new();
                match self {$(
                    Self::$variant { $($field),* } => {
                        line.push_str(stringify!($variant));
                        $($field.put(&mut line);)*
                    }
                )*}
                line
            }

            fn decode(line: &str) -> Option<Self> {
                let mut fields = line.split('\t');
                let message = match fields.next()? {
                    $(stringify!($variant) => Self::$variant {
                        $($field: Field::take(&mut fields)?),*
                    },)*
                    _ => return None,
                };
                fields.next().is_none().then_some(message)
            }
        }
    };
}

message!(Request:
    Describe { skip }
    Load { day, params, length }
    Solve { solution, parts, wanted }
    Time { solution, parts, calls, batches }
    Count { solution, parts, with_parse }
);

message!(Record:
    Hello { version, stamp }
    Day { key, title, parts }
    Solution { name, part, kind }
    Bundled { path, text }
    Parsed { ns }
    Solved { part, ns, answer }
    Failed { panicked, message }
    UnreadParam { name }
    UnsetParam { name }
    Timed { parse_ns, part1_ns, part2_ns }
    Answered { part, answer }
    Counted { allocations, peak_bytes }
    Done {}
);

impl Field for String {
    fn put(&self, line: &mut String) {
        line.push('\t');
        for c in self.chars() {
            match c {
                '\\' => line.push_str("\\\\"),
                '\t' => line.push_str("\\t"),
                '\n' => line.push_str("\\n"),
                _ => line.push(c),
            }
        }
    }

    fn take(fields: &mut Fields) -> Option<Self> {
        let mut text = Self::new();
        let mut chars = fields.next()?.chars();
        while let Some(c) = chars.next() {
            text.push(match c {
                '\\' => match chars.next()? {
                    't' => '\t',
                    'n' => '\n',
                    escaped => escaped,
                },
                _ => c,
            });
        }
        Some(text)
    }
}

impl Field for u64 {
    fn put(&self, line: &mut String) {
        self.to_string().put(line);
    }

    fn take(fields: &mut Fields) -> Option<Self> {
        fields.next()?.parse().ok()
    }
}

impl Field for Option<String> {
    fn put(&self, line: &mut String) {
        self.is_some().put(line);
        self.iter().for_each(|text| text.put(line));
    }

    fn take(fields: &mut Fields) -> Option<Self> {
        if bool::take(fields)? { String::take(fields).map(Some) } else { Some(None) }
    }
}

impl Field for Params {
    fn put(&self, line: &mut String) {
        (self.len() as u64).put(line);
        for (name, value) in self {
            name.put(line);
            value.put(line);
        }
    }

    fn take(fields: &mut Fields) -> Option<Self> {
        let mut params = Self::new();
        for _ in 0..u64::take(fields)? {
            params.push((String::take(fields)?, String::take(fields)?));
        }
        Some(params)
    }
}

/// A type with few values, sent as the value's position in the list.
macro_rules! one_of {
    ($type:ty: $values:expr) => {
        impl Field for $type {
            fn put(&self, line: &mut String) {
                ($values.iter().take_while(|value| *value != self).count() as u64).put(line);
            }

            fn take(fields: &mut Fields) -> Option<Self> {
                $values.get(usize::try_from(u64::take(fields)?).ok()?).copied()
            }
        }
    };
}

one_of!(bool: [false, true]);
one_of!(Part: [Part::One, Part::Two]);
one_of!(Parts: [Parts::Only(Part::One), Parts::Only(Part::Two), Parts::Both]);
one_of!(Kind: [Kind::Parsed, Kind::Raw, Kind::OnePass]);

#[cfg(test)]
mod tests {
    use super::*;

    fn awkward_text(rng: &mut fastrand::Rng) -> String {
        let pieces = ["\t", "\n", "\\", "n", "t", "\r", "é", "0", "1", "Solved", "Load"];
        (0..rng.usize(..8)).map(|_| pieces[rng.usize(..pieces.len())]).collect()
    }

    #[test]
    fn any_text_survives_the_trip_on_one_line() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..3000 {
            let answer = rng.bool().then(|| awkward_text(&mut rng));
            let record = Record::Solved { part: Part::Two, ns: rng.u64(..), answer };
            assert!(!record.encode().contains('\n'));
            assert_eq!(Record::decode(&record.encode()), Some(record));

            let params = vec![(awkward_text(&mut rng), awkward_text(&mut rng)); rng.usize(..3)];
            let request = Request::Load { day: awkward_text(&mut rng), params, length: 7 };
            assert_eq!(Request::decode(&request.encode()), Some(request));
        }
    }

    #[test]
    fn damaged_lines_are_refused() {
        for line in ["", "Done\t", "Parsed", "Parsed\t-1", "Solved\t2\t5\t0", "UnreadParam\tx\\"] {
            assert_eq!(Record::decode(line), None, "{line:?}");
        }
        assert_eq!(Request::decode("Load\tx\t18446744073709551615"), None);
    }

    #[test]
    fn the_greeting_keeps_its_form() {
        assert_eq!(Record::Hello { version: 1, stamp: "s".into() }.encode(), "Hello\t1\ts");
    }
}
