//! What is written on the map: start line, direction, distances, names and the scale.

use trackspace_core::internal::{RouteCells, TrackModel, lerp, plan, unit};
use trackspace_spatial::Overlap;
use ultraviolet::DVec3;

use super::map::{Map, is_overpass};
use super::style::{BRANCH_INK, FAINT_INK, INK, MARGIN, PAGE_WIDTH, START};
use super::svg::{Pixel, Svg, distance_label, round_step, stroke};

/// Points along the road that labels keep clear of.
const OBSTACLES: usize = 3000;
const MOST_NAMED_BRANCHES: usize = 30;
const MOST_NAMED_OVERPASSES: usize = 12;
const MOST_NOTES: usize = 30;

/// A place on the road, on the page.
struct Anchor {
    middle: Pixel,
    forward: Pixel,
    half_width: f64,
}

impl Anchor {
    fn new(map: &Map<'_>, route: usize, s: f64) -> Self {
        // The direction over a few pixels, which the wiggles of a long track do not turn.
        let [behind, ahead] =
            [-4.0, 4.0].map(|pixels| map.section(route, s + pixels / map.pixels_per_metre).middle());
        let (forward, section) =
            (unit(plan(ahead - behind)).unwrap_or(DVec3::unit_x()), map.section(route, s));
        Self {
            middle: map.pixel(section.middle()),
            forward: [forward.x, -forward.y],
            half_width: map.half_width(&section),
        }
    }

    fn at(&self, ahead: f64, right: f64) -> Pixel {
        let ([x, y], [dx, dy]) = (self.middle, self.forward);
        [x + dx * ahead - dy * right, y + dy * ahead + dx * right]
    }
}

/// Places labels beside the road, each where it has the most room.
struct Labels<'a> {
    svg: &'a mut Svg,
    /// The middle and half the size of what is on the page.
    taken: Vec<(Pixel, Pixel)>,
    /// How many of those are road; the rest are labels.
    road: usize,
}

impl Labels<'_> {
    fn add(&mut self, anchor: &Anchor, text: &str, colour: &str, bold: bool) {
        let half = [3.4 * text.chars().count() as f64 + 2.0, 7.0];
        let depth = half[0] * anchor.forward[1].abs() + half[1] * anchor.forward[0].abs();
        let room = |middle: Pixel, skipped: usize| {
            let gap = |&(other, size): &(Pixel, Pixel)| {
                ((middle[0] - other[0]).abs() - half[0] - size[0])
                    .max((middle[1] - other[1]).abs() - half[1] - size[1])
            };
            self.taken[skipped..]
                .iter()
                .map(gap)
                .fold(middle[0].min(PAGE_WIDTH - middle[0]) - half[0], f64::min)
        };
        let options = [7.0, 18.0, 32.0].into_iter().flat_map(|gap| [(gap, -1.0), (gap, 1.0)]);
        let place = |(gap, side): (f64, f64)| anchor.at(0.0, side * (anchor.half_width + gap + depth));
        let merit = |option: (f64, f64)| {
            room(place(option), 0).min(2.0) + room(place(option), self.road).min(0.0) - 0.01 * option.0
        };
        let Some(best @ (gap, side)) = options.max_by(|&a, &b| merit(a).total_cmp(&merit(b))) else { return };
        let middle = place(best);
        // Only the bold labels are worth overprinting another.
        if !bold && room(middle, self.road) < -1.0 {
            return;
        }
        let leader = [0.0, gap - 2.0].map(|along| anchor.at(0.0, side * (anchor.half_width + along)));
        self.svg.line(leader, &stroke(colour, 0.9));
        let weight = if bold { r#" font-weight="bold""# } else { "" };
        self.svg.text(middle, 11.5, text, &format!(r#"text-anchor="middle" fill="{colour}"{weight}"#));
        self.taken.push((middle, half));
    }
}

/// Each note has a route, an `s` and a text.
pub fn draw(svg: &mut Svg, map: &Map<'_>, overlaps: &[Overlap], notes: &[(usize, f64, String)]) {
    let track = map.track;
    let mut taken = Vec::new();
    for (number, route) in track.routes().iter().enumerate() {
        let ([from, to], count) = (route.s_range(), OBSTACLES / (number + 1) + 1);
        taken.extend((0..=count).map(|index| {
            let section = map.section(number, lerp(from, to, index as f64 / count as f64));
            (map.pixel(section.middle()), [0.7 * map.half_width(&section); 2])
        }));
    }
    let mut labels = Labels { svg, road: taken.len(), taken };
    let ends = [(0.0, "Start"), (track.length(), "Finish")];
    for (s, name) in ends.into_iter().take(if track.is_closed() { 1 } else { 2 }) {
        let anchor = Anchor::new(map, 0, s);
        labels.svg.line(
            [-1.0, 1.0].map(|side| anchor.at(0.0, side * (anchor.half_width + 5.0))),
            &stroke(START, 3.0),
        );
        labels.add(&anchor, name, START, true);
    }
    let step = round_step(track.length() / 14.0);
    for s in (0..).map(|mark| f64::from(mark) * step).take_while(|&s| s < track.length() - 0.3 * step) {
        let arrow = Anchor::new(
            map,
            0,
            s + if s == 0.0 { (step / 2.0).min(24.0 / map.pixels_per_metre) } else { step / 2.0 },
        );
        if s + step / 2.0 < track.length() {
            let corners =
                [arrow.at(6.0, 0.0), arrow.at(-5.0, 4.5), arrow.at(-2.0, 0.0), arrow.at(-5.0, -4.5)];
            labels.svg.area(corners, &format!(r#"fill="{INK}" {}"#, stroke("white", 0.7)));
        }
        if s > 0.0 {
            labels.add(&Anchor::new(map, 0, s), &distance_label(s, step), FAINT_INK, false);
        }
    }
    for (number, route) in track.routes().iter().enumerate().skip(1).take(MOST_NAMED_BRANCHES) {
        let middle = lerp(route.s_range()[0], route.s_range()[1], 0.5);
        labels.add(&Anchor::new(map, number, middle), &format!("branch {number}"), BRANCH_INK, false);
    }
    for overlap in overlaps.iter().filter(|_| overlaps.len() <= MOST_NAMED_OVERPASSES) {
        let text = if is_overpass(overlap) {
            format!("{:.1} m above", overlap.clearance)
        } else {
            "crossing".into()
        };
        let span = track.model().wrap(overlap.upper.to_s - overlap.upper.from_s);
        labels.add(
            &Anchor::new(map, overlap.upper.route, overlap.upper.from_s + 0.4 * span),
            &text,
            INK,
            false,
        );
    }
    for (route, s, text) in notes.iter().filter(|_| notes.len() <= MOST_NOTES) {
        labels.add(&Anchor::new(map, *route, *s), text, START, false);
    }
    draw_scale(svg, map);
}

fn draw_scale(svg: &mut Svg, map: &Map<'_>) {
    let metres = round_step(70.0 / map.pixels_per_metre);
    let (right, y) = (PAGE_WIDTH - MARGIN, map.top - 20.0);
    let left = right - metres * map.pixels_per_metre;
    svg.line([[left, y - 5.0], [left, y], [right, y], [right, y - 5.0]], &stroke(INK, 1.2));
    svg.text(
        [(left + right) / 2.0, y - 11.0],
        11.5,
        &distance_label(metres, metres / 2.0),
        r#"text-anchor="middle""#,
    );
    if map.track.geo_origin().is_some() {
        svg.area(
            [[right - 6.0, y + 22.0], [right, y + 42.0], [right - 6.0, y + 37.0], [right - 12.0, y + 42.0]],
            "",
        );
        svg.text([right - 6.0, y + 52.0], 11.5, "N", r#"text-anchor="middle""#);
    }
}
