//! A report as tables.

use super::report::{Case, Counters, Measured, Report};
use crate::document::{Block, figures, grouped, kilometres};
use trackspace_scenarios::internal::scenario::Scenario;

/// The columns that tell the rows of a report apart. Those that are the same in all are left out.
pub struct Labels {
    simd: bool,
    threads: bool,
}

impl Labels {
    pub fn new<'a>(mut rows: impl Iterator<Item = (&'a str, usize)>) -> Self {
        let first = rows.next().unwrap_or_default();
        rows.fold(Self { simd: false, threads: false }, |labels, (simd, threads)| Self {
            simd: labels.simd || simd != first.0,
            threads: labels.threads || threads != first.1,
        })
    }

    pub fn headings(&self, rest: &[&'static str]) -> Vec<&'static str> {
        let engine = self.simd.then_some("SIMD").into_iter().chain(self.threads.then_some(">threads"));
        ["scenario", ">cars", ">km"].into_iter().chain(engine).chain(rest.iter().copied()).collect()
    }

    pub fn row(&self, case: &Case, rest: impl IntoIterator<Item = String>) -> Vec<String> {
        let mut row =
            vec![case.name.clone(), grouped(case.cars as u64), or_dash(case.length.map(kilometres))];
        row.extend(self.simd.then(|| case.simd.clone()));
        row.extend(self.threads.then(|| case.threads.to_string()));
        row.extend(rest);
        row
    }
}

pub fn or_dash(text: Option<String>) -> String {
    text.unwrap_or_else(|| "-".into())
}

pub fn threads(count: usize) -> String {
    format!("{count} thread{}", if count == 1 { "" } else { "s" })
}

pub fn blocks(report: &Report) -> Vec<Block> {
    let labels = Labels::new(report.scenarios.iter().map(|row| (row.case.simd.as_str(), row.case.threads)));
    let mut setting = vec![format!("trackspace {} on {}", report.trackspace, report.machine)];
    setting.extend((!labels.simd).then(|| report.simd.clone()));
    setting.extend((!labels.threads).then(|| threads(report.threads)));
    setting.extend(report.track.iter().map(|track| format!("track {track}")));
    let table = |headings: &[&'static str], cells: fn(&Measured) -> Vec<String>| {
        let rows = report.scenarios.iter().map(|row| labels.row(&row.case, cells(row)));
        Block::Table(labels.headings(headings), rows.collect())
    };
    let mut blocks = vec![
        Block::Text(format!("{}. The answers were checked.", setting.join("; "))),
        table(&[">ns per car", ">median µs", ">p99 µs", ">worst µs", ">cars per 60 Hz frame"], times),
        Block::Text("Work per car and tick, and memory:".into()),
        table(&[">segments", ">misses", ">lookups", ">state MB", ">track MB", "digest"], work),
    ];
    let staged = report.scenarios.iter().filter(|row| row.stages.len() > 1).map(|row| {
        let stages = row.stages.iter().map(|stage| format!("{} {}", stage.name, figures(stage.ns_per_car)));
        labels.row(
            &row.case,
            [
                or_dash(row.serial_share.map(|share| format!("{:.1}%", 100.0 * share))),
                stages.collect::<Vec<_>>().join(", "),
            ],
        )
    });
    let staged: Vec<Vec<String>> = staged.collect();
    if !staged.is_empty() {
        blocks.push(Block::Table(labels.headings(&[">serial", "ns per car of each stage"]), staged));
    }
    blocks
}

fn times(row: &Measured) -> Vec<String> {
    let ticks = [row.median_tick_ns, row.p99_tick_ns, row.worst_tick_ns].map(|ns| figures(ns / 1e3));
    [figures(row.ns_per_car)].into_iter().chain(ticks).chain([grouped(row.cars_per_frame)]).collect()
}

fn work(row: &Measured) -> Vec<String> {
    let each = row.work.map(|Counters { positions, segments, misses, lookups }| {
        [segments, misses, lookups].map(|count| count as f64 / positions as f64)
    });
    let counters = (0..3).map(|counter| each.map(|each| format!("{:.4}", each[counter])));
    let bytes =
        [row.memory_bytes, row.track_bytes].map(|bytes| bytes.map(|bytes| figures(bytes as f64 / 1e6)));
    counters.chain(bytes).map(or_dash).chain([row.digest.clone()]).collect()
}

/// What `--list` gives for one scenario.
#[derive(serde::Serialize)]
struct Listed {
    name: String,
    version: u32,
    cars: Option<usize>,
    length: Option<f64>,
    description: String,
}

#[derive(serde::Serialize)]
pub struct List {
    scenarios: Vec<Listed>,
}

pub fn list() -> (List, Block) {
    let listed = |&scenario: &Scenario| Listed {
        name: scenario.to_string(),
        version: scenario.version(),
        cars: (scenario != Scenario::Log).then_some(scenario.default_cars()),
        length: (!matches!(scenario, Scenario::Log | Scenario::Terrain | Scenario::Lobbies))
            .then_some(scenario.default_length()),
        description: scenario.description().into(),
    };
    let row = |Listed { name, version, cars, length, description }: &Listed| {
        let (cars, length) =
            (or_dash(cars.map(|cars| grouped(cars as u64))), or_dash(length.map(kilometres)));
        vec![name.clone(), version.to_string(), cars, length, description.clone()]
    };
    let scenarios: Vec<Listed> = Scenario::ALL.iter().map(listed).collect();
    let rows = scenarios.iter().map(row).collect();
    (List { scenarios }, Block::Table(vec!["scenario", ">version", ">cars", ">km", "work"], rows))
}
