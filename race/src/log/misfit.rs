//! Why a log is not on its track. The usual mistakes are undone in turn, to see which puts it on the road.

use trackspace_core::Track;
use trackspace_core::internal::{AxesConversion, TrackModel, plan};
use trackspace_spatial::{Fix, Locator, Status};
use ultraviolet::DVec3;

use super::warning::{LogWarning, LogWarningKind, distance_text, percent, warning};

const MOST_KEPT: usize = 256;
/// The share of a log that a remedy must put on the road.
const FITS: f64 = 0.7;
/// Between the usual units of length.
const SCALES: [f64; 10] = [0.1, 0.01, 0.001, 0.3048, 0.0254, 0.9144, 10.0, 100.0, 1000.0, 1.0 / 0.3048];

type Remedy = (fn([f64; 3]) -> [f64; 3], &'static str);

/// Of x east, y north and z up.
const AXES_REMEDIES: [Remedy; 5] = [
    (
        |[x, y, z]| [x, -y, z],
        "it fits in a mirror: see --axes, or negate a column as in --column y=HEADING:-m",
    ),
    (|[x, y, z]| [-x, y, z], "it fits in a mirror: negate x with --column x=HEADING:-m"),
    (|[x, y, z]| [y, x, z], "it fits with its two horizontal columns swapped: name them with --column"),
    (|[x, y, z]| [x, z, y], "it fits with y and z swapped: see --axes, or name them with --column"),
    (|[x, y, z]| [x, -z, y], "it fits with another axis up: see --axes, or name y and z with --column"),
];

/// Of latitude, longitude and elevation.
const EARTH_REMEDIES: [Remedy; 5] = [
    (|[north, east, up]| [north, -east, up], "it fits if west is positive: use --column lon=HEADING:-deg"),
    (|[north, east, up]| [-north, east, up], "it fits if south is positive: use --column lat=HEADING:-deg"),
    (|[north, east, up]| [-north, -east, up], "it fits with both signs changed: give --column the unit -deg"),
    (|[north, east, up]| [east, north, up], "it fits with latitude and longitude swapped: see --column"),
    (
        |[north, east, up]| [north.to_degrees(), east.to_degrees(), up],
        "it fits in radians: use --column lat=HEADING:rad --column lon=HEADING:rad",
    ),
];

/// An even selection of a log's positions, in the internal axes.
#[derive(Clone, Debug, Default)]
pub struct Spread {
    points: Vec<DVec3>,
    seen: u64,
    /// One position in two to this power is kept.
    thinning: u32,
}

impl Spread {
    pub fn add(&mut self, point: DVec3, flat: bool) {
        if self.seen.trailing_zeros() >= self.thinning {
            if self.points.len() == MOST_KEPT {
                self.points = self.points.iter().copied().step_by(2).collect();
                self.thinning += 1;
            }
            self.points.push(if flat { plan(point) } else { point });
        }
        self.seen += 1;
    }
}

pub struct Misfit<'a> {
    track: &'a Track,
    points: &'a [DVec3],
    bounds: Bounds,
}

impl<'a> Misfit<'a> {
    pub fn new(track: &'a Track, spread: &'a Spread) -> Self {
        let table = &track.model().table;
        let bounds = Bounds::of((0..table.gates()).map(|gate| table.gate(gate).centre()));
        Self { track, points: &spread.points, bounds }
    }

    /// `share` is that of the log which is beside the road.
    pub fn explain(&self, share: f64) -> LogWarning {
        self.other_scale().or_else(|| self.far_away()).unwrap_or_else(|| {
            let remedy = self.remedy().unwrap_or_else(|| {
                "check that it is from this track, that the road is wide enough (--width), \
                 and its columns and units (--column)"
                    .into()
            });
            warning(
                LogWarningKind::OffRoad,
                format!("{} of the log is off the road; {remedy}", percent(share)),
            )
        })
    }

    /// If no position comes within a tenth of the track's size and ten road widths.
    pub fn far_away(&self) -> Option<LogWarning> {
        let distance = |(point, fix): (&DVec3, Fix)| {
            let section = self.track.section_on(fix.route, fix.s.clamp(0.0, self.track.length()))?;
            Some(plan(*point - self.track.axes().to_internal(section.centre)).mag())
        };
        let nearest =
            self.points.iter().zip(self.locate(self.points)).filter_map(distance).reduce(f64::min)?;
        (nearest > (self.bounds.size() / 10.0).max(10.0 * self.track.ranges().width[1])).then(|| {
            let remedy = self.remedy().unwrap_or_else(|| {
                "check that it is from this track, and its columns and units (--column, --log-scale)".into()
            });
            let message = format!("the log lies {} from the track; {remedy}", distance_text(nearest));
            warning(LogWarningKind::FarAway, message)
        })
    }

    fn other_scale(&self) -> Option<LogWarning> {
        let ratio = self.bounds.size() / Bounds::of(self.points.iter().copied()).size();
        let factor = SCALES.into_iter().chain([ratio]).find(|&factor| {
            // A log that is shrunk to a dot fits any road that the dot is on.
            (0.7..30.0).contains(&(ratio / factor)) && self.fits(|point| point * factor)
        })?;
        let rounded: f64 = format!("{factor:.3e}").parse().ok()?;
        let message =
            format!("the log is at another scale than the track; it fits with --log-scale {rounded}");
        Some(warning(LogWarningKind::OtherScale, message))
    }

    fn remedy(&self) -> Option<String> {
        let axes = self.track.axes();
        let on_earth = self.track.geo_origin().and_then(|origin| {
            let projection = origin.projection(axes);
            EARTH_REMEDIES.iter().find(|(undo, _)| {
                self.fits(|point| {
                    axes.to_internal(projection.to_world(undo(projection.to_earth(axes.to_world(point)))))
                })
            })
        });
        let in_world = || AXES_REMEDIES.iter().find(|(undo, _)| self.fits(|point| undo(point.into()).into()));
        if let Some((_, remedy)) = on_earth.or_else(in_world) {
            return Some((*remedy).into());
        }
        let own = Bounds::of(self.points.iter().copied());
        let (shift, times) = (self.bounds.middle() - own.middle(), own.size() / self.bounds.size());
        if (0.7..1.4).contains(&times) && self.fits(|point| point + shift) {
            let [x, y, z] = axes.to_world(shift);
            return Some(format!("it has another origin, and fits if it is moved by {x:.1}, {y:.1}, {z:.1}"));
        }
        (times > 2.5)
            .then(|| format!("it is {times:.0} times the track's size: see --log-scale and --column"))
    }

    fn fits(&self, undo: impl Fn(DVec3) -> DVec3) -> bool {
        let moved: Vec<DVec3> = self.points.iter().copied().map(undo).collect();
        let on_road = self.locate(&moved).iter().filter(|fix| fix.status == Status::On).count();
        on_road as f64 >= FITS * moved.len() as f64
    }

    /// As seen from above.
    fn locate(&self, points: &[DVec3]) -> Vec<Fix> {
        let axes = self.track.axes();
        let flat: Vec<[f64; 2]> = points.iter().map(|&point| axes.horizontal(axes.to_world(point))).collect();
        Locator::new(self.track).locate(&flat).iter().collect()
    }
}

/// A box around points, as seen from above.
struct Bounds(DVec3, DVec3);

impl Bounds {
    fn of(points: impl Iterator<Item = DVec3>) -> Self {
        let empty = Self(DVec3::broadcast(f64::INFINITY), DVec3::broadcast(f64::NEG_INFINITY));
        points.map(plan).fold(empty, |Self(least, most), point| {
            Self(least.min_by_component(point), most.max_by_component(point))
        })
    }

    fn size(&self) -> f64 {
        (self.1 - self.0).mag()
    }

    fn middle(&self) -> DVec3 {
        (self.0 + self.1) / 2.0
    }
}
