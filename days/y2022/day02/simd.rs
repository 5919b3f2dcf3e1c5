//! Solves both parts in one pass with vector instructions, and still checks every byte.
//!
//! On x86, each four-byte round is read as two 16-bit numbers, and `A X\n` is subtracted. Both
//! results are from 0 to 2 exactly if the round is valid. That stays true after packing them into
//! bytes with saturation, so checking the largest byte validates the input. Each pair then becomes
//! a table index, and one byte shuffle per part looks up the scores of up to 64 rounds.

use tinsel::prelude::*;

use super::reader;
use super::scorers::table;

/// Returns the totals of both parts, or `None` unless every line has exactly the form `A X\n`.
pub type Scanner = fn(&[u8]) -> Option<[u32; 2]>;

const LOWEST_ROUND: u32 = u32::from_le_bytes(*b"A X\n");

/// A round scores at most 9, so a byte holds the sum of this many scores.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
const BLOCKS_PER_SUM: usize = 255 / 9;

/// One table per part, with a round's score at index `opponent + 4 * hint`.
const SCORES: [[u8; 16]; 2] = [flatten(table::PART1), flatten(table::PART2)];

const fn flatten(table: [[u8; 3]; 3]) -> [u8; 16] {
    let [[ax, ay, az], [bx, by, bz], [cx, cy, cz]] = table;
    [ax, bx, cx, 0, ay, by, cy, 0, az, bz, cz, 0, 0, 0, 0, 0]
}

/// Returns a solver that uses the fastest scanner. CPU features are detected once, not per call.
pub fn fastest() -> impl Fn(Input) -> Result<(Answer, Answer)> {
    let scan = scanners()[0];
    move |input| solve_with(scan, input)
}

#[inline]
pub fn solve_with(scan: Scanner, input: Input) -> Result<(Answer, Answer)> {
    let [first, second] = match scan(input.bytes()) {
        Some(totals) => totals,
        None => solve_with_parser(input)?,
    };
    Ok((first.into(), second.into()))
}

/// Returns the scanners that this CPU supports, fastest first.
pub fn scanners() -> Vec<Scanner> {
    let mut scanners = vector_scanners();
    scanners.push(portable);
    scanners
}

#[cfg(target_arch = "x86_64")]
fn vector_scanners() -> Vec<Scanner> {
    let mut scanners: Vec<Scanner> = Vec::new();
    // SAFETY: each scanner is returned only if the CPU has the feature that it needs.
    if is_x86_feature_detected!("avx512bw") {
        scanners.push(|bytes| unsafe { x86::avx512(bytes) });
    }
    if is_x86_feature_detected!("avx2") {
        scanners.push(|bytes| unsafe { x86::avx2(bytes) });
    }
    scanners
}

#[cfg(target_arch = "aarch64")]
fn vector_scanners() -> Vec<Scanner> {
    let mut scanners: Vec<Scanner> = Vec::new();
    if std::arch::is_aarch64_feature_detected!("neon") {
        // SAFETY: the CPU supports NEON.
        scanners.push(|bytes| unsafe { arm::neon(bytes) });
    }
    scanners
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn vector_scanners() -> Vec<Scanner> {
    Vec::new()
}

/// Parses irregular input with the shared parser, so `simd` and `main` report the same errors.
#[cold]
fn solve_with_parser(input: Input) -> Result<[u32; 2]> {
    let rounds = reader::rounds(input)?;
    let first = rounds.iter().copied().map(table::part1).sum();
    let second = rounds.iter().copied().map(table::part2).sum();
    Ok([first, second])
}

#[inline]
fn portable(bytes: &[u8]) -> Option<[u32; 2]> {
    let (rounds, []) = bytes.as_chunks::<4>() else { return None };
    let mut totals = [0; 2];
    for &round in rounds {
        let offsets = u32::from_le_bytes(round).wrapping_sub(LOWEST_ROUND);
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

/// One load deinterleaves the four columns of 16 rounds into four vectors, so no packing is needed.
#[cfg(target_arch = "aarch64")]
mod arm {
    use std::arch::aarch64::*;

    use super::{BLOCKS_PER_SUM, SCORES, portable};

    #[target_feature(enable = "neon")]
    pub fn neon(bytes: &[u8]) -> Option<[u32; 2]> {
        let (blocks, tail) = bytes.as_chunks::<64>();
        let mut totals = portable(tail)?;
        // SAFETY: here and below, each load reads exactly the array that it is given.
        let [scores1, scores2] = SCORES.map(|scores| unsafe { vld1q_u8(scores.as_ptr()) });
        let zero = vdupq_n_u8(0);
        let (mut highest, mut mismatches) = (zero, zero);

        for run in blocks.chunks(BLOCKS_PER_SUM) {
            let (mut sums1, mut sums2) = (zero, zero);
            for block in run {
                let uint8x16x4_t(left, gaps, right, ends) = unsafe { vld4q_u8(block.as_ptr()) };
                let opponents = vsubq_u8(left, vdupq_n_u8(b'A'));
                let hints = vsubq_u8(right, vdupq_n_u8(b'X'));
                highest = vmaxq_u8(highest, vmaxq_u8(opponents, hints));
                mismatches = vorrq_u8(mismatches, veorq_u8(gaps, vdupq_n_u8(b' ')));
                mismatches = vorrq_u8(mismatches, veorq_u8(ends, vdupq_n_u8(b'\n')));
                let rounds = vaddq_u8(opponents, vshlq_n_u8::<2>(hints));
                sums1 = vaddq_u8(sums1, vqtbl1q_u8(scores1, rounds));
                sums2 = vaddq_u8(sums2, vqtbl1q_u8(scores2, rounds));
            }
            totals[0] += u32::from(vaddlvq_u8(sums1));
            totals[1] += u32::from(vaddlvq_u8(sums2));
        }
        (vmaxvq_u8(highest) <= 2 && vmaxvq_u8(mismatches) == 0).then_some(totals)
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{BLOCKS_PER_SUM, LOWEST_ROUND, SCORES, portable};

    /// Defines a scanner for one vector width. Only the intrinsics differ between widths.
    macro_rules! scanner {
        (
            name: $name:ident,
            feature: $feature:literal,
            vector: $vector:ty,
            bytes_in_vector: $width:literal,
            repeat_32_bits: $splat:ident,
            repeat_table: $spread:ident,
            subtract_16_bits: $sub16:ident,
            pack_into_bytes: $pack:ident,
            max_of_bytes: $max8:ident,
            weigh_and_add_pairs: $weigh:ident,
            look_up_bytes: $look_up:ident,
            add_bytes: $add8:ident,
            sum_eight_bytes: $sum8:ident,
            add_64_bits: $add64:ident,
            shift_to_upper_half: $shift64:expr,
            any_byte_above: $above:expr,
        ) => {
            #[target_feature(enable = $feature)]
            pub fn $name(bytes: &[u8]) -> Option<[u32; 2]> {
                let (vectors, _) = bytes.as_chunks::<$width>();
                let (blocks, _) = vectors.as_chunks::<4>();
                let tail = portable(&bytes[size_of_val(blocks)..])?;

                let zero = $splat(0);
                let lowest_round = $splat(LOWEST_ROUND.cast_signed());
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
                        let front = $pack($sub16(a, lowest_round), $sub16(b, lowest_round));
                        let back = $pack($sub16(c, lowest_round), $sub16(d, lowest_round));
                        highest_front = $max8(highest_front, front);
                        highest_back = $max8(highest_back, back);
                        let rounds = $pack($weigh(front, weights), $weigh(back, weights));
                        sums1 = $add8(sums1, $look_up(scores1, rounds));
                        sums2 = $add8(sums2, $look_up(scores2, rounds));
                    }
                    // Part 2 goes in the upper halves, so one reduction sums both parts.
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
        name: avx512,
        feature: "avx512bw",
        vector: __m512i,
        bytes_in_vector: 64,
        repeat_32_bits: _mm512_set1_epi32,
        repeat_table: _mm512_broadcast_i32x4,
        subtract_16_bits: _mm512_sub_epi16,
        pack_into_bytes: _mm512_packs_epi16,
        max_of_bytes: _mm512_max_epu8,
        weigh_and_add_pairs: _mm512_maddubs_epi16,
        look_up_bytes: _mm512_shuffle_epi8,
        add_bytes: _mm512_add_epi8,
        sum_eight_bytes: _mm512_sad_epu8,
        add_64_bits: _mm512_add_epi64,
        shift_to_upper_half: _mm512_slli_epi64::<32>,
        any_byte_above: |bytes, limit| _mm512_cmpgt_epu8_mask(bytes, limit) != 0,
    }

    scanner! {
        name: avx2,
        feature: "avx2",
        vector: __m256i,
        bytes_in_vector: 32,
        repeat_32_bits: _mm256_set1_epi32,
        repeat_table: _mm256_broadcastsi128_si256,
        subtract_16_bits: _mm256_sub_epi16,
        pack_into_bytes: _mm256_packs_epi16,
        max_of_bytes: _mm256_max_epu8,
        weigh_and_add_pairs: _mm256_maddubs_epi16,
        look_up_bytes: _mm256_shuffle_epi8,
        add_bytes: _mm256_add_epi8,
        sum_eight_bytes: _mm256_sad_epu8,
        add_64_bits: _mm256_add_epi64,
        shift_to_upper_half: _mm256_slli_epi64::<32>,
        any_byte_above: |bytes, limit| {
            let excess = _mm256_subs_epu8(bytes, limit);
            _mm256_testz_si256(excess, excess) == 0
        },
    }
}
