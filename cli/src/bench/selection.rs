//! The options that choose what is measured, which `bench` and `compare --against` share.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use trackspace::{Engine, Simd, Track};
use trackspace_core::internal::{Digest, TrackModel};

use crate::failure::{Failure, Outcome};
use crate::input::{is_standard, name_of};
use crate::logs::LogFormat;
use crate::options::{Loaded, TrackOptions};
use crate::output::tell;
use trackspace_scenarios::internal::scenario::{Road, Scenario, Setting};
use trackspace_scenarios::internal::scenes::log::{Log, MOST_ROWS};

#[derive(Args)]
#[command(next_help_heading = "What to measure (a list, such as --cars 1000,10000, makes a sweep)")]
pub struct Selection {
    /// Run only these scenarios; `bench --list` describes them [default: all that suit]
    #[arg(long, value_name = "NAME", value_delimiter = ',', hide_possible_values = true, value_parser = scenario())]
    pub scenario: Vec<Scenario>,
    /// The number of cars [default: the scenario's own]
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    cars: Vec<u32>,
    /// The length of the generated track [default: the scenario's own]
    #[arg(long, value_name = "M", value_delimiter = ',', value_parser = length, conflicts_with_all = ["track", "edges"])]
    length: Vec<f64>,
    /// Threads for large batches
    #[arg(long, value_name = "N", value_delimiter = ',', default_value = "1", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Vec<u16>,
    /// auto, avx512, avx2, sse2, neon or scalar; or all that the processor has
    #[arg(long, value_name = "LEVEL", value_delimiter = ',', default_value = "auto", value_parser = levels)]
    simd: Vec<Levels>,
    /// Run on this track instead of a generated one
    #[arg(long, value_name = "FILE")]
    track: Option<PathBuf>,
    /// Measure this position log, on --track
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    #[command(flatten)]
    track_options: Option<TrackOptions>,
}

fn scenario() -> impl TypedValueParser<Value = Scenario> {
    let named =
        |name: String| Scenario::ALL.iter().copied().find(|scenario| scenario.name() == name).ok_or(name);
    PossibleValuesParser::new(Scenario::ALL.iter().map(|scenario| scenario.name())).try_map(named)
}

#[derive(Clone)]
struct Levels(Vec<Simd>);

fn levels(name: &str) -> Result<Levels, String> {
    Ok(Levels(match name {
        "auto" => Simd::available().take(1).collect(),
        "all" => Simd::available().collect(),
        _ => vec![name.parse().map_err(|error| format!("{error}, auto, all"))?],
    }))
}

fn length(text: &str) -> Result<f64, String> {
    let metres = text.parse().ok().filter(|metres| (100.0..=1e7).contains(metres));
    metres.ok_or_else(|| "expected metres, from 100 to 10000000".into())
}

/// Every combination that the options ask for.
pub struct Plan {
    pub cases: Vec<(Scenario, Setting)>,
    pub engines: Vec<Engine>,
    /// The name of the user's track.
    pub track: Option<String>,
}

impl Selection {
    /// The files that are read.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.track.iter().chain(&self.log).chain(self.track_options.iter().flat_map(TrackOptions::files))
    }

    /// The dimensions that have more than one value.
    pub(super) fn swept(&self) -> Vec<Dimension> {
        let counts = [
            (Dimension::Cars, distinct(&self.cars).len()),
            (Dimension::Length, distinct(&self.length).len()),
            (Dimension::Threads, distinct(&self.threads).len()),
            (Dimension::Simd, self.levels().len()),
        ];
        counts.into_iter().filter_map(|(dimension, values)| (values > 1).then_some(dimension)).collect()
    }

    pub fn plan(&self) -> Outcome<Plan> {
        let mut engines = Vec::new();
        for level in self.levels() {
            for threads in distinct(&self.threads) {
                engines.push(Engine::new().with_simd(level)?.with_threads(threads.into())?);
            }
        }
        let (own, track) = self.own_files()?;
        let mut cases = Vec::new();
        for scenario in self.scenarios(&own) {
            // A log has its own number of cars, and a body no length.
            let cars = or_default(if scenario == Scenario::Log { &[] } else { &self.cars });
            for length in or_default(if scenario == Scenario::Terrain { &[] } else { &self.length }) {
                let setting = |cars: &Option<u32>| Setting {
                    cars: cars.map(|cars| cars as usize),
                    length,
                    ..own.clone()
                };
                cases.extend(cars.iter().map(|cars| (scenario, setting(cars))));
            }
        }
        Ok(Plan { cases, engines, track })
    }

    fn levels(&self) -> Vec<Simd> {
        distinct(&self.simd.iter().flat_map(|levels| levels.0.clone()).collect::<Vec<_>>())
    }

    fn scenarios(&self, own: &Setting) -> Vec<Scenario> {
        let is_resized = own.road.is_some() || !self.cars.is_empty() || !self.length.is_empty();
        let is_wanted = |scenario: &Scenario| match scenario {
            _ if own.log.is_some() => *scenario == Scenario::Log,
            Scenario::Log => false,
            // It differs from `resolve` only in size.
            Scenario::Million => !is_resized,
            _ => own.road.is_none() || scenario.takes_a_track(),
        };
        if self.scenario.is_empty() {
            Scenario::ALL.iter().copied().filter(is_wanted).collect()
        } else {
            distinct(&self.scenario)
        }
    }

    fn own_files(&self) -> Outcome<(Setting, Option<String>)> {
        if self.track.is_none() && self.track_options.is_none() {
            return match self.log {
                Some(_) => Err(Failure::Usage("--log needs the --track that it was driven on".into())),
                None => Ok((Setting::default(), None)),
            };
        }
        if [&self.track, &self.log].iter().all(|path| path.as_deref().is_some_and(is_standard)) {
            return Err(Failure::Usage("--track and --log cannot both be standard input".into()));
        }
        let (mut name, none) = (None, TrackOptions::default());
        let road = Road::new(|| {
            self.track_options.as_ref().unwrap_or(&none).load(self.track.as_deref()).map(
                |Loaded { track, name: loaded, .. }| {
                    name = Some(loaded);
                    track
                },
            )
        });
        let road = road.map_err(|failure| match failure {
            Failure::Usage(_) => {
                Failure::Usage("the track options need either --track FILE or --edges A B".into())
            }
            other => other,
        })?;
        let log = self.log.as_deref().map(|path| read_log(path, &road.track)).transpose()?;
        Ok((Setting { road: Some(road), log: log.map(Rc::new), ..Setting::default() }, name))
    }
}

fn read_log(path: &Path, track: &Track) -> Outcome<Log> {
    let mut reader = LogFormat::default().open(path, track, &TrackOptions::default(), false)?;
    let log = Log::read(&mut reader, track)?
        .ok_or_else(|| Failure::Input(format!("{}: it has no positions", name_of(path))))?;
    if reader.next().is_some() {
        tell("note", format_args!("{}: only the first {MOST_ROWS} rows are used", name_of(path)));
    }
    Ok(log)
}

/// Tells one of the user's tracks or logs from another, whatever their files are called.
pub fn input_digest(scenario: Scenario, setting: &Setting) -> Option<u64> {
    let mut digest = Digest::default();
    digest.add(setting.road.as_ref()?.track.model().digest());
    setting.log.iter().filter(|_| scenario == Scenario::Log).for_each(|log| digest.add(log.digest));
    Some(digest.value())
}

/// A quantity that a sweep can go over.
#[derive(Clone, Copy, PartialEq)]
pub enum Dimension {
    Cars,
    Length,
    Threads,
    Simd,
}

/// The values in their order, each once.
pub fn distinct<T: Clone + PartialEq>(values: &[T]) -> Vec<T> {
    let is_first = |&(index, value): &(usize, &T)| !values[..index].contains(value);
    values.iter().enumerate().filter(is_first).map(|(_, value)| value.clone()).collect()
}

fn or_default<T: Clone + PartialEq>(values: &[T]) -> Vec<Option<T>> {
    if values.is_empty() { vec![None] } else { distinct(values).into_iter().map(Some).collect() }
}
