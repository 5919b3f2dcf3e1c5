//! The wire format: one message per line, with tab-separated fields.

use std::str::Split;

use super::{Params, Record, Request, SolutionKind};
use crate::day::{Part, Parts};

pub trait Message: Sized {
    /// Returns one line, without a newline.
    fn encode(&self) -> String;
    fn decode(line: &str) -> Option<Self>;
}

type Fields<'a> = Split<'a, char>;

trait Field: Sized {
    fn write_to(&self, line: &mut String);
    fn read_from(fields: &mut Fields) -> Option<Self>;
}

/// Generates `encode` and `decode` from one list of fields, so they cannot get out of sync.
macro_rules! message {
    ($type:ty: $($variant:ident { $($field:ident),* })*) => {
        impl Message for $type {
            fn encode(&self) -> String {
                let mut line = String::new();
                match self {$(
                    Self::$variant { $($field),* } => {
                        line.push_str(stringify!($variant));
                        $($field.write_to(&mut line);)*
                    }
                )*}
                line
            }

            fn decode(line: &str) -> Option<Self> {
                let mut fields = line.split('\t');
                let message = match fields.next()? {
                    $(stringify!($variant) => Self::$variant {
                        $($field: Field::read_from(&mut fields)?),*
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
    Sample { path }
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
    fn write_to(&self, line: &mut String) {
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

    fn read_from(fields: &mut Fields) -> Option<Self> {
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
    fn write_to(&self, line: &mut String) {
        self.to_string().write_to(line);
    }

    fn read_from(fields: &mut Fields) -> Option<Self> {
        fields.next()?.parse().ok()
    }
}

impl Field for Option<String> {
    fn write_to(&self, line: &mut String) {
        self.is_some().write_to(line);
        self.iter().for_each(|text| text.write_to(line));
    }

    fn read_from(fields: &mut Fields) -> Option<Self> {
        if bool::read_from(fields)? { String::read_from(fields).map(Some) } else { Some(None) }
    }
}

impl Field for Params {
    fn write_to(&self, line: &mut String) {
        (self.len() as u64).write_to(line);
        for (name, value) in self {
            name.write_to(line);
            value.write_to(line);
        }
    }

    fn read_from(fields: &mut Fields) -> Option<Self> {
        let mut params = Self::new();
        for _ in 0..u64::read_from(fields)? {
            params.push((String::read_from(fields)?, String::read_from(fields)?));
        }
        Some(params)
    }
}

/// Encodes a type with few values as the value's index in the list.
macro_rules! enum_field {
    ($type:ty: $values:expr) => {
        impl Field for $type {
            fn write_to(&self, line: &mut String) {
                ($values.iter().take_while(|value| *value != self).count() as u64).write_to(line);
            }

            fn read_from(fields: &mut Fields) -> Option<Self> {
                $values.get(usize::try_from(u64::read_from(fields)?).ok()?).copied()
            }
        }
    };
}

enum_field!(bool: [false, true]);
enum_field!(Part: [Part::One, Part::Two]);
enum_field!(Parts: [Parts::Only(Part::One), Parts::Only(Part::Two), Parts::Both]);
enum_field!(SolutionKind: [SolutionKind::Parsed, SolutionKind::Raw, SolutionKind::OnePass]);

#[cfg(test)]
mod tests {
    use super::*;

    fn tricky_text(rng: &mut fastrand::Rng) -> String {
        let pieces = ["\t", "\n", "\\", "n", "t", "\r", "é", "0", "1", "Solved", "Load"];
        (0..rng.usize(..8)).map(|_| pieces[rng.usize(..pieces.len())]).collect()
    }

    #[test]
    fn any_text_round_trips_on_one_line() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..3000 {
            let answer = rng.bool().then(|| tricky_text(&mut rng));
            let record = Record::Solved { part: Part::Two, ns: rng.u64(..), answer };
            assert!(!record.encode().contains('\n'));
            assert_eq!(Record::decode(&record.encode()), Some(record));

            let params = vec![(tricky_text(&mut rng), tricky_text(&mut rng)); rng.usize(..3)];
            let request = Request::Load { day: tricky_text(&mut rng), params, length: 7 };
            assert_eq!(Request::decode(&request.encode()), Some(request));
        }
    }

    #[test]
    fn malformed_lines_are_rejected() {
        for line in ["", "Done\t", "Parsed", "Parsed\t-1", "Solved\t2\t5\t0", "UnreadParam\tx\\"] {
            assert_eq!(Record::decode(line), None, "{line:?}");
        }
        assert_eq!(Request::decode("Load\tx\t18446744073709551615"), None);
    }

    #[test]
    fn hello_format_is_stable() {
        assert_eq!(Record::Hello { version: 1, stamp: "s".into() }.encode(), "Hello\t1\ts");
    }
}
