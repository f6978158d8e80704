//! Shows in lanes that a box is clear of all walls, because it lies in the corridor of its car's cell.

use trackspace_core::internal::{CORRIDOR_HEIGHT, Corridor, Corridors, Lanes, V3};

/// The lanes whose box is certain to touch no wall. The centres and the arms, which lead from there to three faces, are in
/// the internal axes. `height` is the car's, over its cell.
#[inline(always)]
pub fn is_clear_of_walls<L: Lanes>(
    lanes: L,
    corridors: &Corridors,
    cells: &[i32],
    height: L::F32,
    centre: V3<L::F64>,
    arms: &[V3<L::F32>; 3],
) -> L::Mask {
    let (lines, cells, origin) = (&corridors.lines, &cells[..L::COUNT], corridors.origin);
    assert!(!lines.is_empty());
    let corridor = Corridor::from_words(
        lanes.transpose(|lane| &lines[(cells[lane] as u32 as usize).min(lines.len() - 1)].0),
    );
    let offset = lanes.to_single3(V3::new(centre.x - origin.x, centre.y - origin.y, centre.z - origin.z))
        - corridor.middle;
    let along = lanes.abs(offset.dot(corridor.along)) + extent(lanes, arms, corridor.along);
    let ([left, right], lost) = (corridor.outward, along * corridor.narrowing);
    lanes.lt(along, corridor.reach)
        & lanes.lt(offset.dot(left) + extent(lanes, arms, left) + lost, corridor.room[0])
        & lanes.lt(offset.dot(right) + extent(lanes, arms, right) + lost, corridor.room[1])
        & lanes.le(lanes.abs(height), CORRIDOR_HEIGHT)
}

#[inline(always)]
fn extent<L: Lanes>(lanes: L, [a, b, c]: &[V3<L::F32>; 3], direction: V3<L::F32>) -> L::F32 {
    lanes.abs(a.dot(direction)) + lanes.abs(b.dot(direction)) + lanes.abs(c.dot(direction))
}
