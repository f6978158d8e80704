//! GPX 1.0 and 1.1: tracks and routes.

use roxmltree::Node;

use super::path::{EarthPath, EarthPoint, PathKind, check_place};
use crate::error::{FormatError, Result, excerpt};
use crate::foreign;
use crate::table::value::clock_time;
use crate::xml::{self, LineCounter, children};

/// The tracks, or else the routes.
pub fn paths(text: &str) -> Result<Vec<EarthPath>> {
    let mut paths = tracks_and_routes(text)?;
    let is_track = |path: &EarthPath| path.kind == PathKind::Line;
    let has_track = paths.iter().any(|path| is_track(path) && path.parts.iter().any(|part| !part.is_empty()));
    paths.retain(|path| is_track(path) == has_track);
    Ok(paths)
}

pub fn tracks_and_routes(text: &str) -> Result<Vec<EarthPath>> {
    let text = xml::with_declaration_first(text);
    let document = xml::parse(&text)?;
    let root = document.root_element();
    if root.tag_name().name() != "gpx" {
        let found = root.tag_name().name();
        foreign::check_root(found).map_err(FormatError::new)?;
        return Err(xml::error_at(
            root,
            format!("expected <gpx> or a driveline's <quads>, but found <{found}>"),
        ));
    }
    let mut lines = LineCounter::default();
    let mut paths = Vec::new();
    for path in root.children() {
        let (kind, parts): (PathKind, Vec<Vec<Node<'_, '_>>>) = match path.tag_name().name() {
            "trk" => (
                PathKind::Line,
                children(path, "trkseg").map(|part| children(part, "trkpt").collect()).collect(),
            ),
            "rte" => (PathKind::Route, vec![route_points(path)]),
            _ => continue,
        };
        let part = |nodes: Vec<Node<'_, '_>>| {
            nodes.into_iter().map(|node| point(node, lines.line_of(node))).collect()
        };
        let parts = parts.into_iter().map(part).collect::<Result<_>>()?;
        paths.push(EarthPath { name: child_text(path, "name").map(str::to_owned), kind, parts });
    }
    if paths.iter().all(|path| path.kind == PathKind::Line && path.parts.iter().all(Vec::is_empty)) {
        return Err(FormatError::new("it holds no track (<trk>) and no route (<rte>)"));
    }
    Ok(paths)
}

/// Refuses a track or a route whose points have times, of which none can be read.
pub fn check_times(text: &str) -> Result<()> {
    let text = xml::with_declaration_first(text);
    for path in xml::parse(&text)?.root_element().children() {
        let points = path.descendants().filter(|node| ["trkpt", "rtept"].contains(&node.tag_name().name()));
        let mut times = points.filter_map(|point| Some((point, child_text(point, "time")?)));
        if let Some((point, time)) =
            times.clone().next().filter(|_| times.all(|(_, time)| clock_time(time).is_none()))
        {
            let cause = format!(
                "<time> holds {}, which is not an ISO 8601 time such as 2026-05-01T10:00:00Z",
                excerpt(time)
            );
            return Err(xml::error_at(point, cause));
        }
    }
    Ok(())
}

/// Garmin's planners put the road between two route points into the first, as `rpt` points. They repeat places.
fn route_points<'a, 'b>(route: Node<'a, 'b>) -> Vec<Node<'a, 'b>> {
    let is_shape = |node: &Node<'_, '_>| node.tag_name().name() == "rpt";
    let with_shape = |point: Node<'a, 'b>| std::iter::once(point).chain(point.descendants().filter(is_shape));
    let mut points: Vec<_> = children(route, "rtept").flat_map(with_shape).collect();
    let place =
        |node: &Node<'_, '_>| ["lat", "lon"].map(|name| node.attribute(name)?.trim().parse::<f64>().ok());
    points.dedup_by(|next, kept| (is_shape(next) || is_shape(kept)) && place(next) == place(kept));
    points
}

fn child_text<'a>(node: Node<'a, '_>, name: &'static str) -> Option<&'a str> {
    children(node, name).next()?.text().map(str::trim).filter(|text| !text.is_empty())
}

fn point(node: Node<'_, '_>, line: u64) -> Result<EarthPoint> {
    let degrees = |name: &str| xml::number(node, name, xml::attribute(node, name)?);
    let elevation = child_text(node, "ele").map_or(Ok(f64::NAN), |text| xml::number(node, "ele", text))?;
    let place = [degrees("lat")?, degrees("lon")?, elevation];
    check_place(place).map_err(|cause| FormatError::at(line, cause))?;
    Ok(EarthPoint { place, time: child_text(node, "time").and_then(clock_time), line })
}
