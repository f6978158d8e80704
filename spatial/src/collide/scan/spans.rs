//! Which segment ends each run of beams, as the sweep finds them in any order.

use trackspace_core::internal::Lanes;

use super::beams::{Beams, Window};
use super::canvas::{Canvas, Line, NOTHING};
use super::view::Points;

/// A run of beams that end on one segment.
#[derive(Clone, Copy, Debug, Default)]
struct Span {
    /// The scan that it belongs to, so that the table needs no clearing.
    scan: u64,
    end: u32,
    code: i32,
    /// The segment's ends among the points.
    points: [u32; 2],
}

/// The spans of one scan, by their first beam. A last entry takes the empty ones, which saves a branch.
#[derive(Debug, Default)]
pub struct Spans {
    by_first: Vec<Span>,
    scan: u64,
}

impl Spans {
    #[inline(always)]
    pub fn clear(&mut self, beams: &Beams) {
        self.by_first.resize(beams.count() as usize + 1, Span::default());
        self.scan += 1;
    }

    /// The points have no meaning if the beams meet nothing.
    #[inline(always)]
    pub fn add(&mut self, window: Window, [from, to]: [usize; 2], code: i32) {
        let count = self.by_first.len() as i32 - 1;
        let Window { first, end } = window.in_first_turn(count);
        let span =
            Span { scan: self.scan, end: end.min(count) as u32, code, points: [from as u32, to as u32] };
        self.by_first[std::hint::select_unpredictable(window.is_empty(), count, first) as usize] = span;
        if end > count {
            self.by_first[0] = Span { end: (end - count) as u32, ..span };
        }
    }

    /// Sets every range. Beams that are in no span get the greatest, and are listed as `unsettled`.
    #[inline(always)]
    pub fn fill<L: Lanes>(
        &self,
        lanes: L,
        beams: &Beams,
        points: &Points,
        canvas: &mut Canvas,
        unsettled: &mut Vec<Window>,
    ) {
        let (mut first, spans) = (0, &self.by_first[..beams.count() as usize]);
        unsettled.clear();
        while let Some(span) = spans.get(first) {
            let mut end = span.end as usize;
            if span.scan == self.scan && span.code != NOTHING {
                let line =
                    Line::through(points.at(span.points[0] as usize), points.at(span.points[1] as usize));
                canvas.fill(lanes, beams, [first, end], Some(line), span.code);
            } else {
                if span.scan != self.scan {
                    end = first + spans[first..].iter().take_while(|span| span.scan != self.scan).count();
                    unsettled.push(Window { first: first as i32, end: end as i32 });
                }
                canvas.fill(lanes, beams, [first, end], None, NOTHING);
            }
            first = end;
        }
    }
}
