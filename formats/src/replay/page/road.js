// Reads the road that scenery.rs wrote, and turns track coordinates into points.

/** @typedef {{left: Vector, right: Vector, up: Vector, flags: number}} Section */
/** @typedef {{from: number, to: number, sections: Section[], lines: DataView[]}} Route */
/** @typedef {{middle: Vector, across: Vector, up: Vector, forward: Vector, line: number}} Road `across` leads to the right edge, and `line` is the racing line's v */

const SECTION_BYTES = 28;
const [GAP, ROAD_ON_LEFT, ROAD_ON_RIGHT] = [1, 2, 4];
/** @type {Route[]} */
const routes = data.scenery.routes.map((route) => ({ ...route, sections: readSections(decode(route.sections)), lines: route.lines.map(decode) }));
/** @type {Vector[][]} */
const obstacles = data.scenery.obstacles.map((corners) => corners.map((corner) => scaled(corner, 0.01)));
const bounds = boundsOf(routes.flatMap((route) => route.sections));

/** @param {DataView} bytes @returns {Section[]} */
function readSections(bytes) {
  return Array.from({ length: bytes.byteLength / SECTION_BYTES }, (_, index) => {
    const at = index * SECTION_BYTES, point = (first) => [0, 4, 8].map((part) => bytes.getFloat32(at + first + part, true));
    return { left: point(0), right: point(12), up: unit([24, 25, 26].map((part) => bytes.getInt8(at + part))), flags: bytes.getUint8(at + 27) };
  });
}

/** @param {Section[]} sections @returns {{low: Vector, high: Vector}} */
function boundsOf(sections) {
  const most = (pick) => [0, 1, 2].map((axis) => sections.reduce((best, { left, right }) => pick(best, left[axis], right[axis]), sections[0].left[axis]));
  return { low: most(Math.min), high: most(Math.max) };
}

/** Runs of some spans, of which each begins where the last ended. @param {Route} route @param {number} spans @returns {Section[][]} */
function runsOf(route, spans) {
  return Array.from({ length: Math.ceil((route.sections.length - 1) / spans) }, (_, run) => route.sections.slice(run * spans, (run + 1) * spans + 1));
}

/** From 0 to 1 where a route covers an s. @param {Route} route @param {number} s @returns {number} */
function shareOf(route, s) {
  const into = s - route.from;
  return (data.closed ? into - data.length * Math.floor(into / data.length) : into) / (route.to - route.from);
}

/** That route if it covers an s, and else the main road. @param {number} number @param {number} s @returns {number} */
function routeAt(number, s) {
  const share = shareOf(routes[number], s);
  return share >= 0 && share <= 1 ? number : 0;
}

/** Beyond an open track's ends, the road goes straight on. @param {number} number @param {number} s @param {number} carClass @returns {Road} */
function roadAt(number, s, carClass = 0) {
  const route = routes[routeAt(number, s)], spans = route.sections.length - 1, place = spans * shareOf(route, s);
  const index = clamp(Math.floor(place), 0, spans - 1), t = place - index, [from, to] = [route.sections[index], route.sections[index + 1]];
  const [left, right, within] = [mix(from.left, to.left, t), mix(from.right, to.right, t), clamp(t, 0, 1)];
  const [up, across, line] = [unit(mix(from.up, to.up, within)), scaled(add(right, left, -1), 0.5), route.lines[carClass] ?? route.lines[0]];
  const lineAt = (at) => (line ? line.getInt16(2 * at, true) / 1e4 : 0);
  return { middle: add(left, across), across, up, forward: unit(cross(up, across)), line: blend(lineAt(index), lineAt(index + 1), within) };
}

/** @param {Road} road @param {number} v @param {number} height @returns {Vector} */
const pointOn = (road, v, height) => add(add(road.middle, road.across, v), road.up, height);
/** @param {Road} road @param {number} angle to the left of the road's direction @returns {Vector} */
const directionOn = (road, angle) => add(scaled(road.forward, Math.cos(angle)), cross(road.up, road.forward), Math.sin(angle));
