//! One cache line per gate, derived from the table, for cars that are scattered over the track.

use ultraviolet::DVec3;

use super::plane_order::{self, PlaneOrder};
use super::{GateTable, Route};
use crate::simd::{AlignedLine, Lanes, V3, prefetch};
use crate::tables::route::RouteCells;

/// The words of a [`GateLanes`], for one gate.
pub type PackedGate = AlignedLine;

/// One gate per lane. The sum of a high and a low part keeps 48 bits, so that differences between nearby
/// points are exact to a micrometre anywhere in the world.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "see `Section` and `GateTable`")]
pub struct GateLanes<F> {
    pub middle_high: V3<F>,
    pub middle_low: V3<F>,
    pub across: V3<F>,
    pub up: V3<F>,
    pub share: F,
    pub s_high: F,
    pub s_low: F,
    /// A packed `PlaneOrder`, for the cell that starts here.
    pub order: F,
}

impl<F: crate::simd::Ring> GateLanes<F> {
    /// Names the words of a line.
    #[inline(always)]
    pub fn from_words(words: [F; 16]) -> Self {
        Self {
            middle_high: V3::new(words[0], words[1], words[2]),
            middle_low: V3::new(words[3], words[4], words[5]),
            across: V3::new(words[6], words[7], words[8]),
            up: V3::new(words[9], words[10], words[11]),
            share: words[12],
            s_high: words[13],
            s_low: words[14],
            order: words[15],
        }
    }
}

/// The two gates of one cell per lane. Cells out of range are replaced by the last.
#[inline(always)]
pub fn load_cells<L: Lanes>(lanes: L, gates: &[PackedGate], cells: &[i32]) -> [GateLanes<L::F32>; 2] {
    assert!(gates.len() >= 2 && cells.len() >= L::COUNT);
    let (starts, ends) = (&gates[..gates.len() - 1], &gates[1..]);
    let cell = |lane: usize| (cells[lane] as u32 as usize).min(starts.len() - 1);
    [
        GateLanes::from_words(lanes.transpose(|lane| &starts[cell(lane)].0)),
        GateLanes::from_words(lanes.transpose(|lane| &ends[cell(lane)].0)),
    ]
}

/// Asks for the two gates of a cell, which may be out of range.
#[inline(always)]
pub fn prefetch_cell(gates: &[PackedGate], cell: i32) {
    prefetch(gates, cell as u32 as usize);
    prefetch(gates, (cell as u32 as usize).wrapping_add(1));
}

/// The lines of all gates.
pub fn pack(table: &GateTable, routes: &[Route]) -> Vec<PackedGate> {
    let mut packed = Vec::with_capacity(table.gates());
    for route in routes {
        let orders = plane_order::of_route(table, route.gates());
        packed.extend(route.gates().zip(orders).map(|(index, order)| pack_gate(table, index, order)));
    }
    packed
}

fn pack_gate(table: &GateTable, index: usize, order: [PlaneOrder; 2]) -> PackedGate {
    let high = |vector: DVec3| [vector.x as f32, vector.y as f32, vector.z as f32];
    let low = |value: f64| (value - f64::from(value as f32)) as f32;
    let (gate, s) = (table.gate(index), table.s[index]);
    let middle = gate.middle();
    let mut words = [0.0; 16];
    words[0..3].copy_from_slice(&high(middle));
    words[3..6].copy_from_slice(&[low(middle.x), low(middle.y), low(middle.z)]);
    words[6..9].copy_from_slice(&high(gate.across()));
    words[9..12].copy_from_slice(&high(gate.up));
    words[12..].copy_from_slice(&[
        gate.share as f32,
        s as f32,
        low(s),
        f32::from_bits(PlaneOrder::pack(order)),
    ]);
    AlignedLine(words)
}
