//! Uses the whole public API of release 0.1.

use tinsel::prelude::*;

pub struct Day01 {
    numbers: Vec<u32>,
    words: Vec<&'static str>,
    factor: u32,
}

impl Day for Day01 {
    const TITLE: &str = "Everything";
    const PARTS: u8 = 2;

    fn parse(input: Input) -> Result<Self> {
        if let Some(word) = input.lines().find(|line| line.starts_with('-')) {
            let error: Error = input.error_at(word, "expected no sign");
            return Err(error);
        }
        let factor = if input.wants(Part::Two) { input.param("factor", 1)? } else { 0 };
        let words = input.parse_lines(|line| Ok(line.get(..1).ok_or("an empty line")?))?;
        Ok(Self { numbers: input.lines_as::<u32>()?, words, factor })
    }

    fn part1(&self) -> Result<Answer> {
        Ok(self.numbers.iter().sum::<u32>().into())
    }

    fn part2(&self) -> Result<Answer> {
        Ok(self.words.concat().repeat(self.factor.try_into()?).into())
    }

    fn rivals(rivals: &mut Rivals<Self>) {
        rivals.parsed(Part::One, "same", Self::part1);
        rivals.raw(Part::Two, "same", |input| Self::parse(input)?.part2());
        rivals.both("together", |input| Ok((Self::parse(input)?.part1()?, Answer::Unsolved)));
    }
}

#[test]
fn inputs_answers_and_errors_behave_as_released() -> Result<(), tinsel::Error> {
    let input = Input::from("20\n30\n").with_param("factor", 2);
    assert_eq!((input.text(), input.bytes()), ("20\n30", &b"20\n30\n"[..]));
    assert_eq!(Day01::parse(input)?.part2()?, Answer::from("2323"));
    assert_eq!(
        input.blocks().map(|block| Answer::from(&block)).collect::<Vec<_>>(),
        ["20\n30".into()]
    );
    let error = Day01::parse(Input::from(String::from("-1"))).err().ok_or("no error")?;
    assert_eq!(format!("{error}"), format!("{error:?}"));

    let unsigned: [Answer; 7] = [
        1u8.into(),
        1u16.into(),
        1u32.into(),
        1u64.into(),
        1u128.into(),
        1usize.into(),
        (&1u8).into(),
    ];
    let signed: [Answer; 6] =
        [1i8.into(), 1i16.into(), 1i32.into(), 1i64.into(), 1i128.into(), 1isize.into()];
    assert!(unsigned.iter().chain(&signed).all(|answer| *answer == signed[0].clone()));
    assert_eq!(
        [Answer::from('a'), Answer::from(&String::from("a"))].map(|answer| answer.to_string()),
        ["a", "a"]
    );
    assert_eq!(
        (Answer::default(), Part::One.max(Part::Two).to_string()),
        (Answer::Unsolved, "2".into())
    );
    let _: [fn() -> std::process::ExitCode; 1] = [tinsel::hand_over];
    let _: fn(tinsel::Registry) -> std::process::ExitCode = tinsel::Registry::main;
    Ok(())
}
