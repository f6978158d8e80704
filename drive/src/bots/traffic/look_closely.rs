//! Picks a bot's neighbours one by one, where the next few in its queue are not the ones that matter.
//!
//! On a wide road those are spread across it, so the bot picks the ones near its own lateral. Near a fork or a join
//! it also takes the cars on the other route, and measures them from its own path.

use trackspace_core::internal::{Model, RouteCells, TrackModel, V3};
use trackspace_spatial::internal::{Entry, RoadRank};

use super::decide::DRIFT_SECONDS;
use super::field::Field;
use super::slots::{AHEAD, BEHIND};
use crate::course::{CourseTables, JunctionView, PathKind};

/// A road is wide where a bot has this many of its widths as room to either side.
const WIDE_WIDTHS: f32 = 4.5;
/// Widths of a bot from its centre to another's side, within which it then sees that one.
const SEEN_WIDTHS: f32 = 3.0;
/// Entries that it looks through each way for every one that it may take, per width of room.
const SEARCHED: f32 = 4.0;
/// Seconds for which it foresees the way of a car that is coming to a join.
const FORESIGHT: f32 = 2.0;

/// A car or an obstacle, as one bot sees it.
#[derive(Clone, Copy, Default)]
pub struct Seen {
    pub row: u32,
    /// Ahead of the bot.
    pub metres: f64,
    pub lateral: f32,
    pub drift: f32,
}

/// The nearest behind a bot, the bot, and the nearest ahead of it, in that order.
pub struct Neighbours {
    all: [Seen; BEHIND + 1 + AHEAD],
    behind: usize,
    ahead: usize,
}

impl Neighbours {
    pub fn as_slice(&self) -> &[Seen] {
        &self.all[BEHIND - self.behind..=BEHIND + self.ahead]
    }

    /// It is dropped if its side has enough that are nearer.
    fn offer(&mut self, seen: Seen, is_ahead: bool) {
        let (count, most) = if is_ahead { (&mut self.ahead, AHEAD) } else { (&mut self.behind, BEHIND) };
        let at = |rank: usize| if is_ahead { BEHIND + 1 + rank } else { BEHIND - 1 - rank };
        let rank =
            (0..*count).take_while(|&rank| self.all[at(rank)].metres.abs() <= seen.metres.abs()).count();
        if rank < most {
            *count = most.min(*count + 1);
            (rank + 1..*count).rev().for_each(|later| self.all[at(later)] = self.all[at(later - 1)]);
            self.all[at(rank)] = seen;
        }
    }
}

pub struct CloseLook<'a> {
    field: &'a Field<'a>,
    model: &'a Model,
    /// The route that each bot follows.
    routes: &'a [u16],
}

/// The bot that looks.
struct Viewer<'a> {
    row: u32,
    course: &'a CourseTables,
    follows: usize,
    s: f64,
    metres_per_s: f64,
    lateral: f32,
    /// Metres to either side within which it sees another's side.
    reach: f32,
}

impl<'a> CloseLook<'a> {
    /// `None` on a track where no bot ever needs one.
    pub fn new(field: &'a Field<'a>, routes: &'a [u16]) -> Option<Self> {
        let (model, mut courses) = (field.tracker.track().model(), field.classes.courses().iter());
        let is_wide = courses
            .any(|course| course.tables().paths.most_room > WIDE_WIDTHS * course.vehicle().width as f32);
        (is_wide || model.routes.len() > 1).then_some(Self { field, model, routes })
    }

    pub fn is_needed(&self, entry: &Entry, route: usize) -> bool {
        let (row, s) = (entry.row as usize, RoadRank(entry.rank).s());
        row < self.field.tracker.rows()
            && (self.is_wide(row) || self.junctions_near(row, route, s).next().is_some())
    }

    /// The neighbours of the bot at an index of its queue.
    pub fn around(&self, queue: &[Entry], route: usize, index: usize) -> Neighbours {
        let (Entry { row, rank, group }, observed) = (queue[index], self.field.observations);
        let (car, order) = (row as usize, self.field.road.order());
        let course = self.field.classes.of(self.field.class_of[car]);
        let width = course.vehicle.width as f32;
        let viewer = Viewer {
            row,
            course,
            follows: self.routes[car].into(),
            s: RoadRank(rank).s(),
            metres_per_s: self.model.routes[route].metres_per_s(),
            lateral: observed.lateral.values()[car],
            reach: if self.is_wide(car) {
                SEEN_WIDTHS * width
            } else {
                observed.room.values()[car] + SEEN_WIDTHS * width
            },
        };
        let own = Seen { row, metres: 0.0, lateral: viewer.lateral, drift: observed.drift.values()[car] };
        let mut found = Neighbours { all: [own; BEHIND + 1 + AHEAD], behind: 0, ahead: 0 };
        self.search(&viewer, (queue, route), [index, index + 1], None, &mut found);
        for junction in self.junctions_near(car, route, viewer.s) {
            let others = &order.entries()[order.on_route(group, junction.other)];
            let metres = self.model.shorter_way(viewer.s - junction.s) * viewer.metres_per_s;
            let level = junction.s + metres / self.model.routes[junction.other].metres_per_s();
            let rank = RoadRank::at(self.model, junction.other, self.model.wrap(level)).0;
            let index = others.partition_point(|entry| entry.rank < rank);
            self.search(&viewer, (others, junction.other), [index; 2], Some(junction), &mut found);
        }
        found
    }

    fn is_wide(&self, row: usize) -> bool {
        let width = self.field.classes.of(self.field.class_of[row]).vehicle.width as f32;
        self.field.observations.room.values()[row] > WIDE_WIDTHS * width
    }

    fn junctions_near(&self, row: usize, route: usize, s: f64) -> impl Iterator<Item = &'a JunctionView> {
        let (model, all) = (self.model, &self.field.classes.of(self.field.class_of[row]).junctions[route]);
        all.iter().filter(move |junction| {
            model.shorter_way(s - junction.s).abs() * model.routes[route].metres_per_s() < junction.reach
        })
    }

    /// Goes through a queue, backward from before one index and forward from another.
    fn search(
        &self,
        viewer: &Viewer<'_>,
        (queue, route): (&[Entry], usize),
        [before, after]: [usize; 2],
        junction: Option<&JunctionView>,
        found: &mut Neighbours,
    ) {
        let room = self.field.observations.room.values()[viewer.row as usize];
        let most = AHEAD * (SEARCHED * (room / viewer.course.vehicle.width as f32).max(1.0)) as usize;
        let is_ring = self.model.closed && route == 0;
        let (earlier, later) = (&queue[..before], &queue[after..]);
        let forward = later.iter().chain(earlier.iter().filter(|_| is_ring)).take(most);
        let backward = earlier.iter().rev().chain(later.iter().rev().filter(|_| is_ring)).take(most);
        let see = |entry: &Entry| self.see(viewer, entry, route, junction);
        // Those on the other side of the bot, as past the far side of a circuit, are found from there.
        let is_own = junction.is_none();
        let ahead = forward.filter_map(see).filter(|seen| seen.metres >= 0.0);
        ahead.take(AHEAD).for_each(|seen| found.offer(seen, true));
        let behind =
            backward.filter_map(see).filter(|seen| seen.metres < 0.0 || (is_own && seen.metres == 0.0));
        behind.take(BEHIND).for_each(|seen| found.offer(seen, false));
    }

    /// `None` if it cannot get in the bot's way.
    fn see(
        &self,
        viewer: &Viewer<'_>,
        entry: &Entry,
        route: usize,
        junction: Option<&JunctionView>,
    ) -> Option<Seen> {
        let (model, car, s) = (self.model, entry.row as usize, RoadRank(entry.rank).s());
        let (observed, metres_per_s) = (self.field.observations, model.routes[route].metres_per_s());
        let (course, follows, half_width, mut lateral, mut drift, speed) = match self
            .field
            .road
            .obstacle_in(car)
        {
            Some((_, obstacle)) => {
                (self.field.classes.first(), route, obstacle.half_width, obstacle.lateral, 0.0, 0.0)
            }
            None => {
                let course = self.field.classes.of(self.field.class_of[car]);
                let [lateral, drift, speed] =
                    [&observed.lateral, &observed.drift, &observed.speed].map(|column| column.values()[car]);
                (course, self.routes[car].into(), course.vehicle.width as f32 / 2.0, lateral, drift, speed)
            }
        };
        // Across a junction, cars are level if they are equally far from it.
        let origin = junction.map_or(viewer.s, |junction| junction.s);
        let past = model.shorter_way(s - origin) * metres_per_s;
        let metres = past - model.shorter_way(viewer.s - origin) * viewer.metres_per_s;
        if follows != viewer.follows {
            let converted = |past: f64| {
                let [own, level] =
                    [metres_per_s, viewer.metres_per_s].map(|scale| model.wrap(origin + past / scale));
                let path = course.paths.at(PathKind::Middle, follows, own);
                viewer.lateral_of(level, path.position + path.left() * lateral)
            };
            let now = converted(past);
            let merges = junction.filter(|junction| junction.is_join && past < 0.0);
            let seconds =
                if merges.is_some() { FORESIGHT } else { DRIFT_SECONDS } * viewer.course.units.time as f32;
            let soon = past + f64::from(speed.max(0.0) * seconds);
            let soon = converted(if merges.is_some() { soon.min(0.0) } else { soon });
            match (now, soon) {
                (Some(now), soon) => {
                    let unit = DRIFT_SECONDS * viewer.course.units.time as f32;
                    (lateral, drift) = (now, drift + (soon.unwrap_or(now) - now) / unit);
                }
                // Far along the same road, their paths are alike. On another road they are out of the way.
                (None, _) if junction.is_some_and(|junction| (past < 0.0) == junction.is_join) => {
                    return None;
                }
                (None, _) => {}
            }
        } else if junction
            .is_some_and(|junction| (past < 0.0) == junction.is_join && past.abs() > junction.shared)
        {
            return None;
        }
        let soon = lateral + drift * DRIFT_SECONDS * viewer.course.units.time as f32;
        let apart = (lateral.min(soon) - viewer.lateral).max(viewer.lateral - lateral.max(soon)) - half_width;
        (apart < viewer.reach).then_some(Seen { row: entry.row, metres, lateral, drift })
    }
}

impl Viewer<'_> {
    /// That of a point, from the bot's middle path at an `s`. `None` if the point is not beside that place.
    fn lateral_of(&self, s: f64, point: V3<f32>) -> Option<f32> {
        let (path, length) =
            (self.course.paths.at(PathKind::Middle, self.follows, s), self.course.vehicle.length as f32);
        let apart = point - path.position;
        let (along, left) = (apart.dot(path.forward), apart.dot(path.left()));
        let is_beside = along.abs() < 3.0 * length + left.abs() && apart.dot(path.up).abs() < length;
        is_beside.then_some(left - path.bend * along * along / 2.0)
    }
}
