//! The baked `.track` format, which holds a whole finished track. docs/formats.md describes it.
//!
//! The types of a released version are frozen. A change adds a version, and keeps reading the others.

use serde::{Deserialize, Serialize};
use trackspace_core::internal::{
    Blueprint, Envelope, EnvelopeError, Parting, RoutePlan, Section, TrackModel, WARNING_KINDS, decode,
    junction, warning,
};
use trackspace_core::{Axes, GeoOrigin, Track, Warning};

use crate::error::{FormatError, Result};

/// The high bit and the line end show a transfer that treated the file as text.
const ENVELOPE: Envelope = Envelope { magic: b"\x89TRACK\r\n", newest: 1 };
const AXES: [Axes; 4] = [Axes::ZUp, Axes::YUp, Axes::ZUpLeft, Axes::YUpLeft];

#[derive(Serialize, Deserialize)]
struct TrackV1 {
    closed: bool,
    /// An index into `AXES`.
    axes: u8,
    /// Latitude and longitude.
    origin: Option<[f64; 2]>,
    routes: Vec<RouteV1>,
    warnings: Vec<WarningV1>,
}

#[derive(Serialize, Deserialize)]
struct RouteV1 {
    /// The route and `s` of the fork and the join.
    junctions: Option<[(u32, f64); 2]>,
    /// The metres and the gain in `s` from the fork to where the roads part.
    parting: Option<[f64; 2]>,
    gates: Vec<GateV1>,
}

/// Right-handed with z up, whatever the track's axes.
#[derive(Serialize, Deserialize)]
struct GateV1 {
    left: [f64; 3],
    right: [f64; 3],
    up: [f64; 3],
    share: f64,
    gap: bool,
}

#[derive(Serialize, Deserialize)]
struct WarningV1 {
    /// An index into `WARNING_KINDS`.
    kind: u8,
    route: u32,
    s: [f64; 2],
    gate: u32,
}

pub fn is_baked(bytes: &[u8]) -> bool {
    bytes.starts_with(&ENVELOPE.magic[..4])
}

pub fn write(track: &Track) -> Vec<u8> {
    let blueprint = Blueprint::of(track.model());
    let gate = |(gate, &gap): (&Section, &bool)| GateV1 {
        left: gate.left.into(),
        right: gate.right.into(),
        up: gate.up.into(),
        share: gate.share,
        gap,
    };
    let route = |plan: &RoutePlan| RouteV1 {
        junctions: plan.junctions.map(|ends| ends.map(|end| (end.route as u32, end.s))),
        parting: plan.parting.map(|parting| [parting.metres, parting.gained]),
        gates: plan.gates.iter().zip(&plan.gaps).map(gate).collect(),
    };
    let warning = |warning: &Warning| WarningV1 {
        kind: WARNING_KINDS.iter().take_while(|&&kind| kind != warning.kind).count() as u8,
        route: warning.route as u32,
        s: [warning.from_s, warning.to_s],
        gate: warning.gate as u32,
    };
    let stored = TrackV1 {
        closed: blueprint.closed,
        axes: AXES.iter().take_while(|&&axes| axes != blueprint.axes).count() as u8,
        origin: blueprint.origin.map(|origin| [origin.latitude(), origin.longitude()]),
        routes: blueprint.routes.iter().map(route).collect(),
        warnings: blueprint.warnings.iter().map(warning).collect(),
    };
    ENVELOPE.seal(1, &stored)
}

pub fn read(bytes: &[u8]) -> Result<Track> {
    let damaged = |why: &dyn std::fmt::Display| {
        FormatError::new(format!("the baked track is damaged ({why}); convert its source again"))
    };
    let blueprint = open(bytes).map_err(|error| match error {
        EnvelopeError::Newer(version) => FormatError::new(format!(
            "it is a baked track of version {version}, newer than the version {} that this release reads; upgrade trackspace",
            ENVELOPE.newest
        )),
        other => damaged(&other),
    })?;
    blueprint.assemble().map_err(|error| damaged(&error))
}

fn open(bytes: &[u8]) -> std::result::Result<Blueprint, EnvelopeError> {
    let (_, payload) = ENVELOPE.open(bytes)?;
    decode::<TrackV1>(payload)?.into_blueprint().ok_or(EnvelopeError::Contents)
}

impl TrackV1 {
    fn into_blueprint(self) -> Option<Blueprint> {
        let section = |gate: &GateV1| Section {
            left: gate.left.into(),
            right: gate.right.into(),
            up: gate.up.into(),
            share: gate.share,
        };
        let route = |route: &RouteV1| RoutePlan {
            gates: route.gates.iter().map(section).collect(),
            gaps: route.gates.iter().map(|gate| gate.gap).collect(),
            parting: route.parting.map(|[metres, gained]| Parting { metres, gained }),
            junctions: route.junctions.map(|ends| ends.map(|(route, s)| junction(route as usize, s))),
        };
        let warning = |stored: &WarningV1| {
            let kind = *WARNING_KINDS.get(usize::from(stored.kind))?;
            let sound = (stored.route as usize) < self.routes.len() && stored.s.iter().all(|s| s.is_finite());
            sound.then(|| warning(kind, stored.route as usize, stored.s, stored.gate as usize))
        };
        Some(Blueprint {
            routes: self.routes.iter().map(route).collect(),
            closed: self.closed,
            closure_guessed: false,
            axes: *AXES.get(usize::from(self.axes))?,
            origin: match self.origin {
                Some([latitude, longitude]) => Some(GeoOrigin::new(latitude, longitude)?),
                None => None,
            },
            warnings: self.warnings.iter().map(warning).collect::<Option<_>>()?,
        })
    }
}
