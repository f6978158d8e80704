//! The minimal walk, which is the yardstick of the benchmarks.

use std::time::Duration;

use trackspace::Track;
use trackspace_scenarios::internal::stopwatch::time_ticks;
use trackspace_scenarios::internal::workload::Workload;
use ultraviolet::DVec3;

use crate::common::Contestant;

/// `s` and `v` of each car.
pub type Answers = [[f64; 2]];

/// One gate, with all that the walk needs in one row.
#[derive(Clone, Copy)]
pub struct Row {
    pub middle: DVec3,
    normal: DVec3,
    /// The gate's direction, scaled to give `v`.
    across: DVec3,
    pub s: f64,
}

/// The gates of a circuit, with the first repeated at the end.
pub fn rows(track: &Track) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for gate in track.gates(0).chain(track.gates(0).take(1)) {
        let (left, right) = (DVec3::from(gate.left), DVec3::from(gate.right));
        let (middle, across) = ((left + right) / 2.0, right - left);
        let s = rows.last().map_or(0.0, |last| last.s + (middle - last.middle).mag());
        let normal = DVec3::from(gate.up.unwrap()).cross(across).normalized();
        rows.push(Row { middle, normal, across: across * (2.0 / across.mag_sq()), s });
    }
    rows
}

pub fn coordinates(start: &Row, end: &Row, t: f64, point: DVec3) -> [f64; 2] {
    let (middle, across) =
        (start.middle + (end.middle - start.middle) * t, start.across + (end.across - start.across) * t);
    [start.s + (end.s - start.s) * t, (point - middle).dot(across)]
}

/// The segment that each car starts in.
fn first_segments(workload: &Workload, s: &[f64]) -> Vec<u32> {
    let segment = |car: usize| {
        let wanted = workload.truth(0, car)[0].rem_euclid(workload.track.length());
        (s.partition_point(|&start| start <= wanted) - 1).min(s.len() - 2) as u32
    };
    (0..workload.cars()).map(segment).collect()
}

/// The minimal walk: scalar f64 from the last segment, with `t` from two gate-plane distances.
pub struct Walk {
    rows: Vec<Row>,
    first_segments: Vec<u32>,
    segments: Vec<u32>,
}

impl Walk {
    pub fn new(workload: &Workload) -> Self {
        let rows = rows(&workload.track);
        let first_segments = first_segments(workload, &rows.iter().map(|row| row.s).collect::<Vec<_>>());
        Self { rows, segments: first_segments.clone(), first_segments }
    }

    pub fn restart(&mut self) {
        self.segments.clone_from(&self.first_segments);
    }

    /// With `PREFETCH` it is no longer minimal: it asks for later cars' gates early, as trackspace does.
    pub fn tick<const PREFETCH: bool>(&mut self, positions: &[[f64; 3]], answers: &mut Answers) {
        let (rows, count) = (&self.rows, self.rows.len() - 1);
        for (car, (&position, answer)) in positions.iter().zip(answers).enumerate() {
            if let (true, Some(&later)) = (PREFETCH, self.segments.get(car + 16)) {
                (0..4).for_each(|row| trackspace_core::internal::prefetch(rows, later as usize + row));
            }
            let (point, mut segment) = (DVec3::from(position), self.segments[car] as usize);
            let ahead = |row: usize| (point - rows[row].middle).dot(rows[row].normal);
            let (mut from, mut to) = (ahead(segment), ahead(segment + 1));
            while to >= 0.0 {
                segment = if segment + 1 == count { 0 } else { segment + 1 };
                (from, to) = (to, ahead(segment + 1));
            }
            while from < 0.0 {
                segment = if segment == 0 { count - 1 } else { segment - 1 };
                (from, to) = (ahead(segment), from);
            }
            self.segments[car] = segment as u32;
            *answer = coordinates(&rows[segment], &rows[segment + 1], from / (from - to), point);
        }
    }
}

/// Runs a rival through a workload, and checks its last answers to the precision that its method has.
pub fn checked(
    workload: &Workload,
    [s_error, v_error]: [f64; 2],
    mut tick: impl FnMut(&[[f64; 3]], &mut Answers),
) -> Vec<Duration> {
    let mut answers = vec![[0.0; 2]; workload.cars()];
    let times = time_ticks(&workload.ticks, |positions| tick(positions, &mut answers));
    let last = workload.ticks.len() - 1;
    for (car, &[s, v]) in answers.iter().enumerate() {
        let right =
            workload.s_error(last, car, s) <= s_error && (v - workload.truth(last, car)[1]).abs() <= v_error;
        assert!(right, "car {car} is at {:?}, not at s = {s}, v = {v}", workload.truth(last, car));
    }
    times
}

pub fn contestant<'a, const PREFETCH: bool>(name: &str, workload: &'a Workload) -> Contestant<'a> {
    let mut walk = Walk::new(workload);
    Contestant::new(name, workload.cars(), move || {
        walk.restart();
        checked(workload, [0.01, 0.01], |positions, answers| walk.tick::<PREFETCH>(positions, answers))
    })
}
