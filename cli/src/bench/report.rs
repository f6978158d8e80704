//! The results of a run, as they are stored. docs/benchmarking.md describes each field.
//!
//! Every later release must open these files: add only optional fields, and change nothing else without a new
//! version, a reader for the old one and a fixture.

use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

pub const FORMAT_VERSION: u32 = 1;
/// The gate's exact rank tests count in 128 bits, which holds the arrangements of two runs of this many.
pub const MOST_ROUNDS: usize = 60;

#[derive(Clone, Serialize, Deserialize)]
pub struct Report {
    pub version: u32,
    /// The version of the program.
    pub trackspace: String,
    pub machine: Machine,
    /// In a sweep, these two are the first of their lists.
    pub simd: String,
    pub threads: usize,
    /// The name of the user's track.
    pub track: Option<String>,
    /// Which loop each `reference_ns` is the time of. The first had no number.
    #[serde(default)]
    pub reference_version: Option<u32>,
    pub scenarios: Vec<Measured>,
}

/// What must be the same for times to be compared.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub processor: String,
    pub cores: usize,
    pub os: String,
    pub arch: String,
    /// The program was built with debug assertions.
    pub debug: bool,
}

/// What was measured.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Case {
    pub name: String,
    pub version: u32,
    pub cars: usize,
    pub length: Option<f64>,
    /// The digest of the user's track and log.
    pub input: Option<String>,
    pub simd: String,
    pub threads: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Measured {
    #[serde(flatten)]
    pub case: Case,
    pub digest: String,
    /// In the median tick.
    pub ns_per_car: f64,
    pub stages: Vec<Stage>,
    /// The share of the time that is spent outside the work which threads can divide.
    #[serde(default)]
    pub serial_share: Option<f64>,
    pub ticks: usize,
    pub median_tick_ns: f64,
    pub p99_tick_ns: f64,
    pub worst_tick_ns: f64,
    pub cars_per_frame: u64,
    pub memory_bytes: Option<u64>,
    pub track_bytes: Option<u64>,
    pub work: Option<Counters>,
    /// The median tick of the best pass of each round, as a multiple of `ns_per_car`.
    pub rounds: Vec<f64>,
    pub reference_ns: f64,
    /// The reference beside each round, as a multiple of `reference_ns`. Without them, all are 1.
    #[serde(default)]
    pub references: Vec<f64>,
    /// Typical passes from when the machine was at its slowest.
    #[serde(default)]
    pub slow_spell: Option<Spell>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Spell {
    pub rounds: Vec<f64>,
    pub references: Vec<f64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Stage {
    pub name: String,
    pub ns_per_car: f64,
}

/// Sums over the timed ticks of one pass.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Counters {
    pub positions: u64,
    pub segments: u64,
    pub misses: u64,
    pub lookups: u64,
}

impl Machine {
    pub fn this() -> Self {
        let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let brand = system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|brand| !brand.is_empty());
        Self {
            processor: brand.unwrap_or("unknown processor").into(),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            os: std::env::consts::OS.into(),
            arch: std::env::consts::ARCH.into(),
            debug: cfg!(debug_assertions),
        }
    }
}

impl std::fmt::Display for Machine {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { processor, cores, os, arch, debug } = self;
        let (plural, build) = (if *cores == 1 { "" } else { "s" }, if *debug { ", debug build" } else { "" });
        write!(formatter, "{processor}, {cores} core{plural}, {arch} {os}{build}")
    }
}
