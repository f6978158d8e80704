//! Chooses the instruction set at run time.

use std::fmt;
use std::str::FromStr;

use fearless_simd::{Level, Simd as _};

use super::native::Native;
use super::{Lanes, Scalar};
use crate::UnknownName;
use crate::support::names::choose_name;

/// An instruction set for the kernels. All of them give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Simd {
    /// 16 lanes, on x86-64 from Ice Lake and Zen 4 on.
    Avx512,
    /// 8 lanes, on x86-64.
    Avx2,
    /// 4 lanes, on every x86-64 processor.
    Sse2,
    /// 4 lanes, on 64-bit Arm.
    Neon,
    /// One lane, anywhere.
    Scalar,
    /// 4 lanes, in WebAssembly that was compiled with `-C target-feature=+simd128`.
    Simd128,
}

impl Simd {
    const WIDEST_FIRST: [Self; 6] =
        [Self::Avx512, Self::Avx2, Self::Sse2, Self::Neon, Self::Simd128, Self::Scalar];

    /// The levels that this processor has, widest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::WIDEST_FIRST.into_iter().filter(|&level| Backend::new(level).is_some())
    }

    /// The name on the command line, such as `avx2`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::Sse2 => "sse2",
            Self::Neon => "neon",
            Self::Simd128 => "simd128",
            Self::Scalar => "scalar",
        }
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Simd {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        choose_name(name, &Self::WIDEST_FIRST, Self::name)
    }
}

/// Work that is written once for all levels. Mark `run` as `#[inline(always)]`.
pub trait Kernel {
    /// What the work returns.
    type Output;
    /// Does the work with the given lanes.
    fn run<L: Lanes>(self, lanes: L) -> Self::Output;
}

/// A level together with the proof that the processor has it.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Backend {
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::x86::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Sse2(fearless_simd::x86::Sse2),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::aarch64::Neon),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Simd128(fearless_simd::wasm32::WasmSimd128),
    Scalar,
}

impl Backend {
    /// `None` if the processor lacks the level.
    pub fn new(level: Simd) -> Option<Self> {
        match level {
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512 => Level::new().as_avx512().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2 => Level::new().as_avx2().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            Simd::Sse2 => Level::new().as_sse2().map(Self::Sse2),
            #[cfg(target_arch = "aarch64")]
            Simd::Neon => Level::new().as_neon().map(Self::Neon),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Simd::Simd128 => Level::new().as_wasm_simd128().map(Self::Simd128),
            Simd::Scalar => Some(Self::Scalar),
            _ => None,
        }
    }

    /// The widest level of this processor.
    pub fn widest() -> Self {
        Simd::WIDEST_FIRST.into_iter().find_map(Self::new).unwrap_or(Self::Scalar)
    }

    /// Which level this is.
    pub fn level(self) -> Simd {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => Simd::Avx512,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => Simd::Avx2,
            #[cfg(target_arch = "x86_64")]
            Self::Sse2(_) => Simd::Sse2,
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => Simd::Neon,
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Self::Simd128(_) => Simd::Simd128,
            Self::Scalar => Simd::Scalar,
        }
    }

    /// Runs a kernel with this level's instructions switched on.
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        macro_rules! with {
            ($proof:ident) => {
                $proof.vectorize(
                    #[inline(always)]
                    || kernel.run(Native($proof)),
                )
            };
        }
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(proof) => with!(proof),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(proof) => with!(proof),
            #[cfg(target_arch = "x86_64")]
            Self::Sse2(proof) => with!(proof),
            #[cfg(target_arch = "aarch64")]
            Self::Neon(proof) => with!(proof),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Self::Simd128(proof) => with!(proof),
            Self::Scalar => kernel.run(Scalar),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::Line;

    struct CheckTranspose;

    impl Kernel for CheckTranspose {
        type Output = ();
        fn run<L: Lanes>(self, lanes: L) {
            let lines: Vec<Line> =
                (0..16).map(|lane| std::array::from_fn(|word| (100 * lane + word) as f32)).collect();
            for (word, vector) in lanes.transpose(|lane| &lines[lane]).into_iter().enumerate() {
                let mut found = [0.0; 16];
                lanes.store(vector, &mut found);
                assert!((0..L::COUNT).all(|lane| found[lane] == lines[lane][word]), "word {word}: {found:?}");
            }
            let mut back = [crate::simd::AlignedLine::default(); 16];
            lanes.store_lines(lanes.transpose(|lane| &lines[lane]), &mut back);
            assert!((0..L::COUNT).all(|lane| back[lane].0 == lines[lane]));
        }
    }

    struct CheckOrder;

    impl Kernel for CheckOrder {
        type Output = ();
        fn run<L: Lanes>(self, lanes: L) {
            let values = [f32::NAN, -0.0, 0.0, 1.0, f32::NEG_INFINITY];
            for (a, b) in values.into_iter().flat_map(|a| values.map(|b| (a, b))) {
                let (all_a, all_b, mut found) =
                    (lanes.splat(a), lanes.splat(std::hint::black_box(b)), [[0.0; 16]; 2]);
                lanes.store(lanes.min(all_a, all_b), &mut found[0]);
                lanes.store(lanes.max(all_a, all_b), &mut found[1]);
                let expected = [if a < b { a } else { b }, if b < a { a } else { b }];
                assert_eq!(found.map(|found| found[0].to_bits()), expected.map(f32::to_bits), "{a} {b}");
            }
        }
    }

    #[test]
    fn every_level_orders_nan_and_zeros_alike() {
        for level in Simd::available() {
            Backend::new(level).unwrap().run(CheckOrder);
        }
    }

    #[test]
    fn every_level_transposes() {
        for level in Simd::available() {
            Backend::new(level).unwrap().run(CheckTranspose);
        }
    }
}
