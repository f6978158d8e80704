//! Turns one cache line per lane into one vector per word.

use fearless_simd::prelude::*;

use super::Line;

/// A level that can transpose lines.
pub trait Transpose: Simd {
    /// The x, y and z of as many triples as a vector has lanes.
    #[inline(always)]
    fn triples(self, triples: &[[f64; 3]]) -> [Self::f64s; 3] {
        let (mut staged, count) = ([[0.0; 8]; 3], Self::f64s::LEN);
        for (lane, &[x, y, z]) in triples[..count].iter().enumerate() {
            (staged[0][lane], staged[1][lane], staged[2][lane]) = (x, y, z);
        }
        let [x, y, z] = &staged;
        [
            Self::f64s::from_slice(self, &x[..count]),
            Self::f64s::from_slice(self, &y[..count]),
            Self::f64s::from_slice(self, &z[..count]),
        ]
    }

    /// Transposes square blocks by perfect shuffles: interleaving the two halves of the vectors once per
    /// bit of the lane number swaps the roles of vector and lane.
    #[inline(always)]
    fn transpose<'a>(self, line_of_lane: impl Fn(usize) -> &'a Line) -> [Self::f32s; 16] {
        let count = Self::f32s::LEN;
        let mut words = [Self::f32s::splat(self, 0.0); 16];
        for lane in 0..count {
            let line = line_of_lane(lane);
            for block in 0..16 / count {
                words[block * count + lane] = Self::f32s::from_slice(self, &line[block * count..][..count]);
            }
        }
        words = shuffle_twice::<Self>(words);
        if count == 16 { shuffle_twice::<Self>(words) } else { words }
    }
}

#[inline(always)]
fn shuffle_twice<S: Simd>(words: [S::f32s; 16]) -> [S::f32s; 16] {
    shuffle::<S>(shuffle::<S>(words))
}

#[inline(always)]
fn shuffle<S: Simd>(words: [S::f32s; 16]) -> [S::f32s; 16] {
    let half = S::f32s::LEN / 2;
    let mut shuffled = words;
    for pair in 0..8 {
        let first = pair / half * 2 * half + pair % half;
        (shuffled[2 * pair], shuffled[2 * pair + 1]) = words[first].interleave(words[first + half]);
    }
    shuffled
}

#[cfg(target_arch = "aarch64")]
impl Transpose for fearless_simd::aarch64::Neon {}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
impl Transpose for fearless_simd::wasm32::WasmSimd128 {}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use fearless_simd::prelude::*;
    use fearless_simd::x86::{Avx2, Avx512, Sse2};
    use fearless_simd::{f32x4, f32x8, f32x16, f64x8};

    use super::{Line, Transpose};

    impl Transpose for Sse2 {}

    impl Transpose for Avx512 {
        /// The loads place the halves. No later shuffle overwrites an operand, so none needs a copy.
        #[inline(always)]
        fn transpose<'a>(self, line_of_lane: impl Fn(usize) -> &'a Line) -> [f32x16<Self>; 16] {
            let mut halves = [[f32x16::splat(self, 0.0); 8]; 2];
            for (slot, lane) in [0, 1, 2, 3, 8, 9, 10, 11].into_iter().enumerate() {
                let (low, high) = (line_of_lane(lane), line_of_lane(lane + 4));
                for (index, half) in halves.iter_mut().enumerate() {
                    half[slot] = f32x8::from_slice(self, &low[8 * index..][..8])
                        .combine(f32x8::from_slice(self, &high[8 * index..][..8]));
                }
            }
            let mut words = [f32x16::splat(self, 0.0); 16];
            for (index, half) in halves.into_iter().enumerate() {
                words[8 * index..][..8].copy_from_slice(&transpose_eights(self, half));
            }
            words
        }

        /// Left to itself, the compiler loads each vector three times, under masks.
        #[inline(always)]
        fn triples(self, triples: &[[f64; 3]]) -> [f64x8<Self>; 3] {
            let numbers = triples[..8].as_flattened();
            let vectors = [
                f64x8::from_slice(self, &numbers[..8]),
                f64x8::from_slice(self, &numbers[8..16]),
                f64x8::from_slice(self, &numbers[16..]),
            ];
            every_third(self, vectors)
        }
    }

    fearless_simd::kernel!(
        #[inline(always)]
        fn transpose_eights(level: Avx512, rows: [f32x16<Avx512>; 8]) -> [f32x16<Avx512>; 8] {
            let (mut quarters, mut words) = ([[_mm512_setzero_ps(); 4]; 2], rows);
            for row in 0..4 {
                quarters[0][row] = _mm512_shuffle_f32x4::<0x88>(rows[row].into(), rows[row + 4].into());
                quarters[1][row] = _mm512_shuffle_f32x4::<0xDD>(rows[row].into(), rows[row + 4].into());
            }
            for (index, [a, b, c, d]) in quarters.into_iter().enumerate() {
                let (ab_low, ab_high) = (_mm512_unpacklo_ps(a, b), _mm512_unpackhi_ps(a, b));
                let (cd_low, cd_high) = (_mm512_unpacklo_ps(c, d), _mm512_unpackhi_ps(c, d));
                words[4 * index] = _mm512_shuffle_ps::<0x44>(ab_low, cd_low).simd_into(level);
                words[4 * index + 1] = _mm512_shuffle_ps::<0xEE>(ab_low, cd_low).simd_into(level);
                words[4 * index + 2] = _mm512_shuffle_ps::<0x44>(ab_high, cd_high).simd_into(level);
                words[4 * index + 3] = _mm512_shuffle_ps::<0xEE>(ab_high, cd_high).simd_into(level);
            }
            words
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        fn every_third(level: Avx512, vectors: [f64x8<Avx512>; 3]) -> [f64x8<Avx512>; 3] {
            let [a, b, c]: [__m512d; 3] = [vectors[0].into(), vectors[1].into(), vectors[2].into()];
            // The three components take each place in the three vectors once, so blends gather them.
            let x = _mm512_mask_blend_pd(0x24, _mm512_mask_blend_pd(0x92, a, b), c);
            let y = _mm512_mask_blend_pd(0x49, _mm512_mask_blend_pd(0x24, a, b), c);
            let z = _mm512_mask_blend_pd(0x92, _mm512_mask_blend_pd(0x49, a, b), c);
            [
                _mm512_permutexvar_pd(_mm512_setr_epi64(0, 3, 6, 1, 4, 7, 2, 5), x).simd_into(level),
                _mm512_permutexvar_pd(_mm512_setr_epi64(1, 4, 7, 2, 5, 0, 3, 6), y).simd_into(level),
                _mm512_permutexvar_pd(_mm512_setr_epi64(2, 5, 0, 3, 6, 1, 4, 7), z).simd_into(level),
            ]
        }
    );

    /// AVX2 shuffles are cheap only inside each half of a register, so the loads place the halves.
    impl Transpose for Avx2 {
        #[inline(always)]
        fn transpose<'a>(self, line_of_lane: impl Fn(usize) -> &'a Line) -> [f32x8<Self>; 16] {
            let mut quarters = [[f32x8::splat(self, 0.0); 4]; 4];
            for lane in 0..4 {
                let (low, high) = (line_of_lane(lane), line_of_lane(lane + 4));
                for (index, quarter) in quarters.iter_mut().enumerate() {
                    quarter[lane] = f32x4::from_slice(self, &low[4 * index..][..4])
                        .combine(f32x4::from_slice(self, &high[4 * index..][..4]));
                }
            }
            let mut words = [f32x8::splat(self, 0.0); 16];
            for (index, quarter) in quarters.into_iter().enumerate() {
                words[4 * index..][..4].copy_from_slice(&transpose_halves(self, quarter));
            }
            words
        }
    }

    fearless_simd::kernel!(
        #[inline(always)]
        fn transpose_halves(level: Avx2, rows: [f32x8<Avx2>; 4]) -> [f32x8<Avx2>; 4] {
            let [a, b, c, d]: [__m256; 4] = [rows[0].into(), rows[1].into(), rows[2].into(), rows[3].into()];
            let (ab_low, ab_high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
            let (cd_low, cd_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
            [
                _mm256_shuffle_ps::<0x44>(ab_low, cd_low).simd_into(level),
                _mm256_shuffle_ps::<0xEE>(ab_low, cd_low).simd_into(level),
                _mm256_shuffle_ps::<0x44>(ab_high, cd_high).simd_into(level),
                _mm256_shuffle_ps::<0xEE>(ab_high, cd_high).simd_into(level),
            ]
        }
    );
}
