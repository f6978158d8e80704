//! GPX 1.0 and 1.1: tracks, or else routes.

use roxmltree::Node;

use super::line::{EarthPath, EarthPoint, check_place};
use crate::error::{FormatError, Result};
use crate::table::value::clock_time;
use crate::xml::{self, LineCounter, children};

pub fn paths(text: &str) -> Result<Vec<EarthPath>> {
    let document = xml::parse(text.trim_start())?;
    let root = document.root_element();
    if root.tag_name().name() != "gpx" {
        let found = root.tag_name().name();
        return Err(xml::error_at(
            root,
            format!("expected <gpx> or a driveline's <quads>, but found <{found}>"),
        ));
    }
    let has_track = root.descendants().any(|node| node.tag_name().name() == "trkpt");
    let mut lines = LineCounter::default();
    let mut paths = Vec::new();
    for path in children(root, if has_track { "trk" } else { "rte" }) {
        let holders: Vec<Node<'_, '_>> =
            if has_track { children(path, "trkseg").collect() } else { vec![path] };
        let part = |holder| {
            let points = children(holder, if has_track { "trkpt" } else { "rtept" });
            points.map(|node| point(node, lines.line_of(node))).collect::<Result<Vec<_>>>()
        };
        let parts = holders.into_iter().map(part).collect::<Result<_>>()?;
        paths.push(EarthPath { name: child_text(path, "name").map(str::to_owned), parts });
    }
    if paths.is_empty() {
        return Err(FormatError::new("it holds no track (<trk>) and no route (<rte>)"));
    }
    Ok(paths)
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
