//! The memory floor: it moves what a warm tick moves, and solves nothing.
//!
//! For each car the warm tick reads a position, two gate rows, and the columns `guess`, `cell`, `laps`, `progress`,
//! `offset`, `height` and `status`. It writes `s`, `progress`, `step`, `v`, `offset`, `height`, `left`, `right`, `cell`,
//! `guess` and `transition`. Keep this file in step with `spatial/src/tracker/wide.rs`.

use std::array::from_fn;

use trackspace::Engine;
use trackspace_core::internal::{Kernel, Lanes, MAX_LANES, PackedGate, TrackModel, prefetch_cell};
use trackspace_scenarios::internal::stopwatch::time_ticks;
use trackspace_scenarios::internal::workload::Workload;
use trackspace_spatial::internal::Dispatch;

use crate::common::Contestant;

/// Rows between asking for a car's gates and using them.
const PREFETCH_ROWS: usize = 64;
/// The word of a gate row that holds its `s`.
const S_WORD: usize = 13;

trackspace_core::columns! {
    struct Columns, ColumnsMut {
        s: f64 = 0.0,
        progress: f64 = 0.0,
        step: f32 = 0.0,
        v: f32 = 0.0,
        offset: f32 = 0.0,
        height: f32 = 0.0,
        left: f32 = 0.0,
        right: f32 = 0.0,
        cell: i32 = 0,
        guess: i32 = 0,
        laps: i32 = 0,
        status: u8 = 0,
        transition: u8 = 0,
    }
}

struct Tick<'a, const PREFETCH: bool> {
    gates: &'a [PackedGate],
    positions: &'a [[f64; 3]],
    columns: ColumnsMut<'a>,
}

fn group<T>(column: &mut [T], row: usize) -> &mut [T; MAX_LANES] {
    column[row..].first_chunk_mut().unwrap()
}

impl<const PREFETCH: bool> Kernel for Tick<'_, PREFETCH> {
    type Output = ();

    /// The compiler turns these arrays into the level's own vectors. One word brings in a gate's whole line.
    #[inline(always)]
    fn run<L: Lanes>(self, _: L) {
        let Self { gates, positions, columns } = self;
        for (index, numbers) in positions.as_flattened().as_chunks::<{ 3 * MAX_LANES }>().0.iter().enumerate()
        {
            let row = index * MAX_LANES;
            if let (true, Some(later)) =
                (PREFETCH, columns.guess.get(row + PREFETCH_ROWS..row + PREFETCH_ROWS + MAX_LANES))
            {
                later.iter().for_each(|&cell| prefetch_cell(gates, cell));
            }
            let (cells, mut middle) = (*group(columns.guess, row), [0.0; MAX_LANES]);
            for (middle, cell) in middle.iter_mut().zip(cells) {
                let pair = &gates[cell as u32 as usize..][..2];
                *middle = pair[0].0[S_WORD] + pair[1].0[S_WORD];
            }
            let (last, laps) = (*group(columns.cell, row), *group(columns.laps, row));
            let [offset, height] = [*group(columns.offset, row), *group(columns.height, row)];
            let across: [f32; MAX_LANES] =
                from_fn(|lane| offset[lane] - height[lane] + (last[lane] + laps[lane]) as f32);
            let progress = group(columns.progress, row);
            *progress =
                from_fn(|lane| progress[lane] + numbers[MAX_LANES + lane] + numbers[2 * MAX_LANES + lane]);
            *group(columns.s, row) = from_fn(|lane| f64::from(middle[lane] * 0.5));
            *group(columns.step, row) = across;
            *group(columns.v, row) = across;
            *group(columns.offset, row) = across;
            *group(columns.height, row) = across;
            *group(columns.left, row) = across;
            *group(columns.right, row) = across;
            *group(columns.cell, row) = cells;
            *group(columns.transition, row) = *group(columns.status, row);
            *group(columns.guess, row) = from_fn(|lane| numbers[lane].to_bits() as i32);
        }
    }
}

/// The floor is told each car's next cell. That rides in the bytes of the positions, so it moves nothing more.
pub fn contestant<'a, const PREFETCH: bool>(name: &str, workload: &'a Workload) -> Contestant<'a> {
    let (model, cars, mut ticks) = (workload.track.model(), workload.cars(), workload.ticks.clone());
    assert!(cars.is_multiple_of(MAX_LANES));
    for (tick, positions) in ticks.iter_mut().enumerate() {
        for car in 0..cars {
            let cell = model.spot(0, workload.truth(tick + 1, car)[0]).cell;
            positions.as_flattened_mut()[car / MAX_LANES * 3 * MAX_LANES + car % MAX_LANES] =
                f64::from_bits(cell as u64);
        }
    }
    Contestant::new(name, cars, move || {
        let (mut columns, backend) = (Columns::default(), Engine::new().backend());
        columns.resize(cars);
        let times = time_ticks(&ticks, |positions| {
            let columns = std::hint::black_box(columns.view());
            backend.run(Tick::<PREFETCH> { gates: &model.packed, positions, columns });
        });
        let mut answers = columns.s.values().iter().enumerate();
        assert!(
            answers.all(|(car, &s)| workload.s_error(ticks.len() - 1, car, s) < 1.1),
            "it read other gates"
        );
        times
    })
}
