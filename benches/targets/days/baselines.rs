//! Baseline loops to compare day 2 with. Each answer is a list of times in nanoseconds.

use std::hint::black_box;
use std::time::Instant;

use tinsel::prelude::*;

use super::day02::{reader, scorers, simd};

pub struct Day03(Input);

impl Day for Day03 {
    const TITLE: &str = "Baselines";
    const PARTS: u8 = 1;

    fn parse(input: Input) -> Result<Self> {
        Ok(Self(input))
    }

    /// Times four functions in turn: `simd`, two ways to read the bytes, and a line-by-line solver.
    fn part1(&self) -> Result<Answer> {
        let solve = simd::fastest();
        let contenders: [&dyn Fn(Input); 4] = [
            &|input| drop(black_box(solve(input))),
            &|input| _ = black_box(read(input.bytes())),
            &|input| _ = black_box(read_with_widest_vectors(input.bytes())),
            &|input| _ = black_box(line_by_line(input.text())),
        ];
        let mut times = [const { Vec::new() }; 4];
        for _ in 0..101 {
            for (contender, times) in contenders.iter().zip(&mut times) {
                times.push(time_each(&[self.0; 200], |&input| contender(black_box(input))));
            }
        }
        Ok(times.map(median).join(" ").into())
    }

    fn rivals(rivals: &mut Rivals<Self>) {
        rivals.raw(Part::One, "fresh", branches_on_new_inputs);
    }
}

/// Times `branches` on many shuffled inputs, so the branch predictor cannot learn them.
fn branches_on_new_inputs(input: Input) -> Result<Answer> {
    let mut rounds = reader::rounds(input)?;
    let mut random = 1u64;
    let mut guides = Vec::new();
    for _ in 0..400 {
        for index in 1..rounds.len() {
            random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            rounds.swap(index, (random >> 33) as usize % (index + 1));
        }
        guides.push(rounds.clone());
    }

    let mut times = Vec::new();
    for _ in 0..9 {
        times.push(time_each(&guides, |guide| {
            black_box(guide.iter().copied().map(scorers::branches::part1).sum::<u32>());
        }));
    }
    Ok(median(times).into())
}

/// Returns the mean nanoseconds per item.
fn time_each<T>(items: &[T], work: impl Fn(&T)) -> f64 {
    let started = Instant::now();
    items.iter().for_each(work);
    started.elapsed().as_nanos() as f64 / items.len() as f64
}

fn median(mut times: Vec<f64>) -> String {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2].to_string()
}

/// Reads every byte, with enough independent accumulators that loads are the only bottleneck.
#[inline(always)]
fn read(bytes: &[u8]) -> [u8; 128] {
    let mut sums = [0u8; 128];
    for block in bytes.as_chunks::<128>().0 {
        sums.iter_mut().zip(block).for_each(|(sum, byte)| *sum ^= byte);
    }
    sums
}

fn read_with_widest_vectors(bytes: &[u8]) -> [u8; 128] {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx512bw")]
        fn avx512(bytes: &[u8]) -> [u8; 128] {
            read(bytes)
        }
        #[target_feature(enable = "avx2")]
        fn avx2(bytes: &[u8]) -> [u8; 128] {
            read(bytes)
        }
        // SAFETY: each runs only on a processor that has its feature.
        if is_x86_feature_detected!("avx512bw") {
            return unsafe { avx512(bytes) };
        } else if is_x86_feature_detected!("avx2") {
            return unsafe { avx2(bytes) };
        }
    }
    read(bytes)
}

fn line_by_line(text: &str) -> (u32, u32) {
    text.lines().map(str::as_bytes).fold((0, 0), |(first, second), line| {
        let (opponent, hint) = (usize::from(line[0] - b'A'), usize::from(line[2] - b'X'));
        let [one, two] = [scorers::table::PART1, scorers::table::PART2]
            .map(|table| u32::from(table[opponent][hint]));
        (first + one, second + two)
    })
}
