//! Both parts in one pass, checking every byte.
//!
//! A clean round minus `A X\n` is two 16-bit numbers from 0 to 2, and anything else is not. Packing
//! them into bytes with saturation keeps that so, which makes a running maximum the whole check.
//! Each pair then becomes one byte, and two byte shuffles look up 64 rounds' scores at once.

use tinsel::prelude::*;

use super::reader;
use super::scorers::table;

/// Both totals, or `None` unless every line is exactly like `A X\n`.
pub type Scanner = fn(&[u8]) -> Option<[u32; 2]>;

const FIRST_ROUND: u32 = u32::from_le_bytes(*b"A X\n");

/// Each part's scores at `opponent + 4 * hint`.
const SCORES: [[u8; 16]; 2] = [flatten(table::PART1), flatten(table::PART2)];

const fn flatten(table: [[u8; 3]; 3]) -> [u8; 16] {
    let [[ax, ay, az], [bx, by, bz], [cx, cy, cz]] = table;
    [ax, bx, cx, 0, ay, by, cy, 0, az, bz, cz, 0, 0, 0, 0, 0]
}

/// Asks the processor what it can do once, and not on every call.
pub fn fastest() -> impl Fn(Input) -> Result<(Answer, Answer)> {
    let scan = scanners().next().unwrap_or(portable);
    move |input| solve_with(scan, input)
}

#[inline]
pub fn solve_with(scan: Scanner, input: Input) -> Result<(Answer, Answer)> {
    let [first, second] = scan(input.bytes()).map_or_else(|| forgiving(input), Ok)?;
    Ok((first.into(), second.into()))
}

/// The scanners that this processor can run, the fastest first.
pub fn scanners() -> impl Iterator<Item = Scanner> {
    #[cfg(target_arch = "x86_64")]
    let vector: [(bool, Scanner); 2] = [
        // SAFETY: each is handed out only if the processor has the feature that it needs.
        (is_x86_feature_detected!("avx512bw"), |bytes| unsafe { x86::avx512(bytes) }),
        (is_x86_feature_detected!("avx2"), |bytes| unsafe { x86::avx2(bytes) }),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let vector: [(bool, Scanner); 0] = [];
    let usable = vector.into_iter().filter_map(|(usable, scan)| usable.then_some(scan));
    usable.chain([portable as Scanner])
}

/// The shared reader decides whether an unclean input is forgiven, so errors are `main`'s too.
#[cold]
fn forgiving(input: Input) -> Result<[u32; 2]> {
    let rounds = reader::rounds(input)?;
    Ok([table::part1, table::part2].map(|score| rounds.iter().copied().map(score).sum()))
}

#[inline]
fn portable(bytes: &[u8]) -> Option<[u32; 2]> {
    let (rounds, []) = bytes.as_chunks::<4>() else { return None };
    let mut totals = [0; 2];
    for &round in rounds {
        let offsets = u32::from_le_bytes(round).wrapping_sub(FIRST_ROUND);
        let (opponent, hint) = (offsets & 0xffff, offsets >> 16);
        if opponent > 2 || hint > 2 {
            return None;
        }
        for (total, scores) in totals.iter_mut().zip(&SCORES) {
            *total += u32::from(scores[(opponent + 4 * hint) as usize]);
        }
    }
    Some(totals)
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{FIRST_ROUND, SCORES, portable};

    /// A round scores at most 9, so a byte holds the sum of this many.
    const BLOCKS_PER_SUM: usize = 255 / 9;

    /// The method is the same at both widths. Only the instructions' names differ.
    macro_rules! scanner {
        (
            $name:ident, $feature:literal, $vector:ty, $width:literal,
            $splat:ident, $spread:ident, $sub16:ident, $pack:ident, $max8:ident, $weigh:ident,
            $look_up:ident, $add8:ident, $sum8:ident, $add64:ident, $shift64:expr, $above:expr
        ) => {
            #[target_feature(enable = $feature)]
            pub fn $name(bytes: &[u8]) -> Option<[u32; 2]> {
                let (vectors, _) = bytes.as_chunks::<$width>();
                let (blocks, _) = vectors.as_chunks::<4>();
                let tail = portable(&bytes[size_of_val(blocks)..])?;

                let zero = $splat(0);
                let first_round = $splat(FIRST_ROUND.cast_signed());
                let weights = $splat(0x0401_0401);
                // SAFETY: here and below, vectors and arrays of one size hold any bit pattern.
                let [scores1, scores2] =
                    unsafe { transmute::<[[u8; 16]; 2], [__m128i; 2]>(SCORES) };
                let (scores1, scores2) = ($spread(scores1), $spread(scores2));
                let (mut highest_front, mut highest_back, mut totals) = (zero, zero, zero);

                for run in blocks.chunks(BLOCKS_PER_SUM) {
                    let (mut sums1, mut sums2) = (zero, zero);
                    for &block in run {
                        let [a, b, c, d] =
                            unsafe { transmute::<[[u8; $width]; 4], [$vector; 4]>(block) };
                        let front = $pack($sub16(a, first_round), $sub16(b, first_round));
                        let back = $pack($sub16(c, first_round), $sub16(d, first_round));
                        highest_front = $max8(highest_front, front);
                        highest_back = $max8(highest_back, back);
                        let rounds = $pack($weigh(front, weights), $weigh(back, weights));
                        sums1 = $add8(sums1, $look_up(scores1, rounds));
                        sums2 = $add8(sums2, $look_up(scores2, rounds));
                    }
                    // Part 2 rides in the upper halves, so that one reduction serves both.
                    let both = $add64($sum8(sums1, zero), $shift64($sum8(sums2, zero)));
                    totals = $add64(totals, both);
                }

                if $above($max8(highest_front, highest_back), $splat(0x0202_0202)) {
                    return None;
                }
                let lanes = unsafe { transmute::<$vector, [u64; $width / 8]>(totals) };
                let both: u64 = lanes.iter().sum();
                Some([both as u32 + tail[0], (both >> 32) as u32 + tail[1]])
            }
        };
    }

    scanner! {
        avx512, "avx512bw", __m512i, 64,
        _mm512_set1_epi32, _mm512_broadcast_i32x4, _mm512_sub_epi16, _mm512_packs_epi16,
        _mm512_max_epu8, _mm512_maddubs_epi16, _mm512_shuffle_epi8, _mm512_add_epi8,
        _mm512_sad_epu8, _mm512_add_epi64, _mm512_slli_epi64::<32>,
        |bytes, limit| _mm512_cmpgt_epu8_mask(bytes, limit) != 0
    }

    scanner! {
        avx2, "avx2", __m256i, 32,
        _mm256_set1_epi32, _mm256_broadcastsi128_si256, _mm256_sub_epi16, _mm256_packs_epi16,
        _mm256_max_epu8, _mm256_maddubs_epi16, _mm256_shuffle_epi8, _mm256_add_epi8,
        _mm256_sad_epu8, _mm256_add_epi64, _mm256_slli_epi64::<32>,
        |bytes, limit| {
            let excess = _mm256_subs_epu8(bytes, limit);
            _mm256_testz_si256(excess, excess) == 0
        }
    }
}
