//! SuperTuxKart drivelines: the quads of `quads.xml`, joined as `graph.xml` says.

use roxmltree::Node;
use trackspace_core::limits::MAX_ROUTES;
use trackspace_core::{Axes, Gate};
use ultraviolet::DVec3;

use super::course::{Course, Shape, SideRoad, check_count};
use super::reading::{Direction, Reading};
use crate::error::{FormatError, Result, excerpt};
use crate::text;
use crate::xml::{self, LineCounter};

/// Start left, start right, end right, end left.
type Quad = [[f64; 3]; 4];

/// The main road, and for each node of the graph its quad and the nodes that follow it.
#[derive(Default)]
struct Graph {
    main: Vec<usize>,
    closed: bool,
    quads: Vec<usize>,
    next: Vec<Vec<usize>>,
    /// The single edges, in the file's order.
    forks: Vec<[usize; 2]>,
}

pub fn read(quads: &str, graph: Option<(&str, &[u8])>, reading: &mut Reading) -> Result<Course> {
    let Quads { corners: quads, lines: quad_lines, is_shut } = parse_quads(quads, reading.direction)?;
    let graph = match graph {
        Some((name, bytes)) => text::decode(bytes)
            .and_then(|text| Graph::parse(&text, quads.len()))
            .map_err(|error| error.in_file(name))?,
        None => {
            reading.notes.push("there is no graph.xml, so all the quads are taken as one lap".into());
            Graph {
                main: (0..quads.len()).collect(),
                closed: true,
                quads: (0..quads.len()).collect(),
                ..Graph::default()
            }
        }
    };
    let quad = |node: usize| &quads[graph.quads[node]];
    let (gates, nodes): (Vec<Gate>, Vec<usize>) =
        gates_of(&graph.main, graph.closed, &quad).into_iter().unzip();
    let lines = nodes.into_iter().map(|node| quad_lines[graph.quads[node]]).collect();

    let (mut paths, unreached) = graph.branches(|_| false);
    if is_shut.contains(&true) {
        let all = paths.len();
        paths = graph.branches(|node| is_shut[graph.quads[node]]).0;
        let shut = all.saturating_sub(paths.len());
        if shut > 0 {
            reading
                .notes
                .push(format!("{shut} of {all} branches are for the other direction only, and are left out"));
        }
    }
    if unreached > 0 {
        reading
            .notes
            .push(format!("{unreached} quads are on no way from the main road back to it, and are left out"));
    }
    let branch = |Path { fork, nodes, join }: Path| {
        let (leaves, meets) = (end_of(quad(fork.1)), start_of(quad(join.1)));
        let gates = match nodes[..] {
            [] => vec![leaves, meets],
            _ => gates_of(&nodes, false, &quad).into_iter().map(|(gate, _)| gate).collect(),
        };
        SideRoad { gates, ends: [(fork.0, middle(&leaves).into()), (join.0, middle(&meets).into())] }
    };
    let course = Course::new(Shape::Gates(gates), lines, reading.axes.unwrap_or(Axes::YUpLeft));
    Ok(Course { closed: Some(graph.closed), branches: paths.into_iter().map(branch).collect(), ..course })
}

fn start_of(quad: &Quad) -> Gate {
    Gate::new(quad[0], quad[1])
}

fn end_of(quad: &Quad) -> Gate {
    Gate::new(quad[3], quad[2])
}

fn middle(gate: &Gate) -> DVec3 {
    (DVec3::from(gate.left) + DVec3::from(gate.right)) / 2.0
}

/// Each quad's start, and its end too where the next quad begins clearly farther on.
fn gates_of<'a>(nodes: &[usize], closed: bool, quad: &impl Fn(usize) -> &'a Quad) -> Vec<(Gate, usize)> {
    let mut gates = Vec::new();
    for (index, &node) in nodes.iter().enumerate() {
        let (start, end) = (start_of(quad(node)), end_of(quad(node)));
        let length = middle(&end) - middle(&start);
        let next = nodes.get(index + 1).or(nodes.first().filter(|_| closed));
        let apart = |&next: &usize| {
            (middle(&start_of(quad(next))) - middle(&end)).dot(length) > 0.1 * length.mag_sq()
        };
        gates.push((start, node));
        gates.extend(next.is_none_or(apart).then_some((end, node)));
    }
    gates
}

/// The game reads two things that its exporter writes and XML forbids: text after the declaration, and `--`
/// in a comment. This leaves out the declaration's line and the comments, but keeps their line breaks.
fn well_formed(text: &str) -> String {
    let breaks = |skipped: &str| "\n".repeat(skipped.matches('\n').count());
    let root = text.match_indices('<').find(|&(at, _)| !text[at..].starts_with("<?")).map_or(0, |(at, _)| at);
    let (mut kept, mut rest) = (breaks(&text[..root]), &text[root..]);
    while let Some((before, (comment, after))) =
        rest.split_once("<!--").and_then(|(before, comment)| Some((before, comment.split_once("-->")?)))
    {
        kept.extend([before, &breaks(comment)]);
        rest = after;
    }
    kept + rest
}

#[derive(Default)]
struct Quads {
    corners: Vec<Quad>,
    lines: Vec<u64>,
    /// Whether each is only for those who drive the track the other way.
    is_shut: Vec<bool>,
}

fn parse_quads(text: &str, direction: Direction) -> Result<Quads> {
    let text = well_formed(text);
    let document = xml::parse(&text)?;
    let other_way = if direction == Direction::AsDrawn { "reverse" } else { "forward" };
    let (mut quads, mut counter) = (Quads::default(), LineCounter::default());
    for node in xml::children(document.root_element(), "quad") {
        let [a, b, c, d] = ["p0", "p1", "p2", "p3"].map(|name| corner(node, name, &quads.corners));
        let line = counter.line_of(node);
        quads.corners.push([a?, b?, c?, d?]);
        quads.lines.push(line);
        quads.is_shut.push(node.attribute("direction") == Some(other_way));
        check_count(quads.corners.len(), line)?;
    }
    if quads.corners.is_empty() {
        return Err(FormatError::new("it holds no <quad>"));
    }
    Ok(quads)
}

fn corner(node: Node<'_, '_>, name: &str, earlier: &[Quad]) -> Result<[f64; 3]> {
    let text = xml::attribute(node, name)?;
    let point = match text.split_once(':') {
        Some((quad, corner)) => {
            let (quad, corner): (usize, usize) =
                (xml::number(node, name, quad)?, xml::number(node, name, corner)?);
            earlier.get(quad).and_then(|quad| quad.get(corner)).copied()
        }
        None => {
            let numbers = text.split_ascii_whitespace().map(|word| xml::number(node, name, word));
            <[f64; 3]>::try_from(numbers.collect::<Result<Vec<f64>>>()?).ok()
        }
    };
    point.ok_or_else(|| {
        xml::error_at(
            node,
            format!("{name} is {}; expected \"x y z\", or \"quad:corner\" of an earlier quad", excerpt(text)),
        )
    })
}

/// A branch's nodes, between the route and node that it leaves and those that it meets.
struct Path {
    fork: (usize, usize),
    nodes: Vec<usize>,
    join: (usize, usize),
}

impl Graph {
    fn parse(text: &str, quad_count: usize) -> Result<Self> {
        let text = well_formed(text);
        let document = xml::parse(&text)?;
        let mut graph = Self::default();
        let mut links = 0;
        for element in document.root_element().children().filter(Node::is_element) {
            let index = |name: &str, count: usize| match xml::number(
                element,
                name,
                xml::attribute(element, name)?,
            )? {
                index if index < count => Ok(index),
                index => {
                    Err(xml::error_at(element, format!("{name} is {index}, but there are only {count}")))
                }
            };
            let ends =
                || Ok::<_, FormatError>([index("from", graph.quads.len())?, index("to", graph.quads.len())?]);
            match element.tag_name().name() {
                "node-list" => {
                    graph.quads.extend(index("from-quad", quad_count)?..=index("to-quad", quad_count)?)
                }
                "node" => graph.quads.push(index("quad", quad_count)?),
                "edge" => {
                    let [from, to] = ends()?;
                    graph.next[from].push(to);
                    graph.forks.push([from, to]);
                }
                kind @ ("edge-loop" | "edge-line") => {
                    let [from, to] = ends()?;
                    (from..to).for_each(|node| graph.next[node].push(node + 1));
                    links += to.saturating_sub(from);
                    if graph.main.is_empty() {
                        (graph.main, graph.closed) = ((from..=to).collect(), kind == "edge-loop");
                    }
                }
                _ => {}
            }
            if graph.quads.len().max(links).max(graph.forks.len()) > 16 * quad_count
                || graph.forks.len() > 2 * MAX_ROUTES
            {
                return Err(xml::error_at(
                    element,
                    "the graph has far more nodes or edges than its quads can have",
                ));
            }
            graph.next.resize(graph.quads.len(), Vec::new());
        }
        let (Some(&first), Some(&last)) = (graph.main.first(), graph.main.last()) else {
            return Err(FormatError::new("it has no main road; expected an <edge-loop> or an <edge-line>"));
        };
        graph.closed |= graph.forks.contains(&[last, first]);
        graph.forks.retain(|&[from, to]| {
            [from, to] != [last, first] && !(to == from + 1 && (first..last).contains(&from))
        });
        Ok(graph)
    }

    /// The branches, each after those that it touches, and the number of nodes on none. None has a shut node.
    fn branches(&self, is_shut: impl Fn(usize) -> bool) -> (Vec<Path>, usize) {
        let mut route_of: Vec<Option<usize>> = vec![None; self.quads.len()];
        self.main.iter().for_each(|&node| route_of[node] = Some(0));
        let mut waiting = self.forks.clone();
        let mut paths: Vec<Path> = Vec::new();
        while let Some(index) = waiting.iter().position(|&[from, _]| route_of[from].is_some()) {
            let [from, mut node] = waiting.remove(index);
            let (route, mut nodes) = (paths.len() + 1, Vec::new());
            while route_of[node].is_none() {
                route_of[node] = Some(route);
                nodes.push(node);
                node = self.next[node].first().copied().unwrap_or(node);
            }
            match (route_of[from], route_of[node]) {
                (Some(fork), Some(join)) if join != route && !nodes.iter().any(|&node| is_shut(node)) => {
                    let used = nodes.last().map(|&last| [last, node]);
                    waiting.retain(|edge| Some(*edge) != used && !nodes.windows(2).any(|pair| pair == edge));
                    paths.push(Path { fork: (fork, from), nodes, join: (join, node) });
                }
                _ => nodes.iter().for_each(|&node| route_of[node] = None),
            }
        }
        (paths, route_of.iter().filter(|route| route.is_none()).count())
    }
}
