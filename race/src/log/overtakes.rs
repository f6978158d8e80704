//! Overtakes in a log, whose cars are compared at equal times by interpolation.

use trackspace_core::internal::lerp;
use trackspace_spatial::Engine;
use trackspace_spatial::internal::{Entry, Ranking};

use super::passage::Passage;
use crate::standings::{Passes, Standings, is_overtake, passing_time, running_rank};
use crate::{Detail, Event, EventKind};

/// Follows the order through time, in steps as short as those of the quickest logger. A step costs only as
/// much as the cars whose logs span it, so cars that run one after another take linear time.
pub fn overtakes(passages: &[Vec<Passage>], keys: &[u64]) -> Vec<Event> {
    let (mut field, mut standings) = (Field::new(passages), Standings::default());
    standings.resize(passages.len());
    let (mut distances, mut earlier) = (vec![0.0; passages.len()], vec![0.0; passages.len()]);
    let (mut passes, mut events, mut before) = (Passes::default(), Vec::new(), f64::NEG_INFINITY);
    let (mut is_ranked, engine) = (vec![false; passages.len()], Engine::single_threaded());
    while let Some(now) = field.end_of_step() {
        for &row in field.running.iter().filter(|&&row| field.has_ended(row)) {
            standings.mark(row);
            is_ranked[row] = false;
        }
        field.running.retain(|&row| is_ranked[row]);
        field.admit(now);
        for &row in &field.running {
            let (all, first) = (&passages[row], field.next[row]);
            let next = first + all[first..].iter().take_while(|passage| passage.time <= now).count();
            (field.next[row], earlier[row]) = (next, distances[row]);
            let last = all[next - 1];
            distances[row] = match all.get(next).filter(|coming| coming.driven) {
                Some(coming) => {
                    lerp(last.distance, coming.distance, (now - last.time) / (coming.time - last.time))
                }
                None => last.distance,
            };
            let ends_early = next == all.len() && last.time < now;
            if first == 0 {
                standings.mark(row);
                is_ranked[row] = true;
            } else if ends_early || all[first..next].iter().any(|passage| !passage.driven) {
                standings.mark(row);
            }
        }
        standings.update(
            &engine,
            keys,
            &ByDistance { distances: &distances, is_ranked: &is_ranked },
            Some(&mut passes),
        );
        for [row, other] in passes.list.iter().map(|pass| [pass.passer as usize, pass.passed as usize]) {
            let started = passages[row][0].time.max(passages[other][0].time);
            let [passer, passed] = [row, other].map(|row| [earlier[row], distances[row]]);
            if is_overtake(passer, passed, started, before) {
                let time = passing_time(passer, passed, [before, now]);
                let detail = Detail::Overtake { row: other, key: keys[other] };
                let route = route_at(&passages[row], time);
                events.push(Event { time, row, key: keys[row], route, kind: EventKind::Overtake, detail });
            }
        }
        before = now;
    }
    events
}

struct ByDistance<'a> {
    distances: &'a [f64],
    is_ranked: &'a [bool],
}

impl Ranking for ByDistance<'_> {
    fn entry(&self, row: usize) -> Option<Entry> {
        self.is_ranked[row].then(|| Entry {
            rank: running_rank(self.distances[row]),
            group: 0,
            row: row as u32,
        })
    }

    fn rank(&self, entry: &Entry) -> u64 {
        running_rank(self.distances[entry.row as usize])
    }
}

/// Which cars' logs have begun and not ended.
struct Field<'a> {
    passages: &'a [Vec<Passage>],
    /// For each car, its first passage that is after the current time.
    next: Vec<usize>,
    running: Vec<usize>,
    /// The car that begins soonest is the last.
    waiting: Vec<usize>,
}

impl<'a> Field<'a> {
    fn new(passages: &'a [Vec<Passage>]) -> Self {
        let mut waiting: Vec<usize> = (0..passages.len()).filter(|&row| !passages[row].is_empty()).collect();
        waiting.sort_by(|&a, &b| passages[b][0].time.total_cmp(&passages[a][0].time));
        Self { passages, next: vec![0; passages.len()], running: Vec::new(), waiting }
    }

    /// The time of the last sample that comes before any car's second.
    fn end_of_step(&self) -> Option<f64> {
        let time = |row: usize, skip: usize| Some(self.passages[row].get(self.next[row] + skip)?.time);
        let second = |limit: f64, row: usize| time(row, 1).map_or(limit, |time| time.min(limit));
        let mut limit = self.running.iter().copied().fold(f64::INFINITY, second);
        let mut joining = 0;
        for &row in self.waiting.iter().rev() {
            (limit, joining) = (second(limit, row), joining + 1);
            if self.passages[row][0].time >= limit {
                break;
            }
        }
        let rows = self.running.iter().chain(self.waiting.iter().rev().take(joining));
        let firsts = rows.filter_map(|&row| time(row, 0));
        firsts.clone().filter(|&time| time < limit).reduce(f64::max).or_else(|| firsts.reduce(f64::min))
    }

    fn has_ended(&self, row: usize) -> bool {
        self.next[row] == self.passages[row].len()
    }

    fn admit(&mut self, now: f64) {
        while let Some(row) = self.waiting.pop_if(|&mut row| self.passages[row][0].time <= now) {
            self.running.push(row);
        }
    }
}

fn route_at(all: &[Passage], time: f64) -> usize {
    usize::from(all[all.partition_point(|passage| passage.time < time).min(all.len() - 1)].route)
}
