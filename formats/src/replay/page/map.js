// Draws the race from above. Whatever is higher is drawn later, so an upper deck covers a lower one.

/** @typedef {{x: number, y: number, scale: number}} View the centre in metres, and pixels per metre */
/** @typedef {{time: number, cars: Car[], followed: Car|undefined, lines: Line[], showsField: boolean}} Moment */
/** @typedef {{sections: Section[], low: Vector, high: Vector, paths?: {road: Path2D, edges: Path2D}}} Piece */

// Spans in a piece of road, which is drawn at one height, and only if it is in view.
const PIECE = 8;
/** @type {HTMLCanvasElement} */
const map = element("map");
const pen = map.getContext("2d");
/** @type {Piece[][]} */
const piecesOfRoutes = routes.map((route) => runsOf(route, PIECE).map((sections) => ({ sections, ...boundsOf(sections) })));
const pieces = piecesOfRoutes.flat().sort((a, b) => a.high[2] - b.high[2]);
const centrelines = piecesOfRoutes.reduce((path, own) => trace(path, [...own.map((piece) => piece.sections[0]), own.at(-1).sections.at(-1)].map(({ left, right }) => mix(left, right, 0.5))), new Path2D());
const stretchPaths = Array.from({ length: STRETCHES }, (_, stretch) =>
  trace(new Path2D(), Array.from({ length: 17 }, (_, step) => roadAt(0, (stretch + step / 16) * STRETCH).middle)));

/** @param {Path2D} path @param {Vector[]} points @returns {Path2D} */
function trace(path, points) {
  points.forEach(([x, y], index) => (index ? path.lineTo(x, y) : path.moveTo(x, y)));
  return path;
}

/** @param {Section[]} sections @returns {{road: Path2D, edges: Path2D}} */
function pathsOf(sections) {
  const [road, edges] = [new Path2D(), new Path2D()];
  sections.slice(1).forEach((to, index) => {
    const from = sections[index], [a, b, c, d] = [from.left, to.left, to.right, from.right];
    if (from.flags & GAP) return;
    // Quads that wind the same way do not cancel where the road turns upside down.
    trace(road, cross(add(c, a, -1), add(d, b, -1))[2] < 0 ? [a, b, c, d] : [d, c, b, a]).closePath();
    if (!(from.flags & to.flags & ROAD_ON_LEFT)) trace(edges, [a, b]);
    if (!(from.flags & to.flags & ROAD_ON_RIGHT)) trace(edges, [d, c]);
  });
  return { road, edges };
}

/** @returns {View} */
function wholeTrack() {
  const [width, height] = add(bounds.high, bounds.low, -1), [x, y] = mix(bounds.low, bounds.high, 0.5);
  return { x, y, scale: 0.9 * Math.min((map.clientWidth || innerWidth) / width, (map.clientHeight || innerHeight) / height) };
}

/** @param {Path2D} path @param {string} colour @param {number} width @param {number[]} dashes */
function stroke(path, colour, width, dashes = []) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width });
  pen.setLineDash(dashes);
  pen.stroke(path);
}

/** Higher road is lighter. @param {Piece} piece @param {number} pixel */
function drawPiece(piece, pixel) {
  const { road, edges } = (piece.paths ??= pathsOf(piece.sections));
  const colour = css(mix([57, 65, 77], [104, 114, 130], (piece.high[2] - bounds.low[2]) / Math.max(bounds.high[2] - bounds.low[2], 5 * CAR_LENGTH)));
  pen.fillStyle = colour;
  pen.fill(road);
  // It hides the seams between pieces.
  stroke(road, colour, pixel);
  stroke(edges, "#c9d1db", 1.5 * pixel);
}

/** That of the highest piece of its own road that could cover it. @param {Car} car @returns {number} */
function layerOf(car) {
  const [route, own] = [routes[routeAt(car.route, car.s)], piecesOfRoutes[routeAt(car.route, car.s)]];
  const index = Math.floor((shareOf(route, car.s) * (route.sections.length - 1)) / PIECE);
  const around = Math.ceil((car.size[0] * own.length) / (route.to - route.from));
  let layer = car.point[2];
  for (let near = index - around; near <= index + around; near++) layer = Math.max(layer, own.at(near % own.length).high[2]);
  return layer;
}

/** It is foreshortened as it climbs or rolls, and shows a dark underside. @param {Car} car @param {boolean} isFollowed @param {number} pixel */
function drawCar(car, isFollowed, pixel) {
  const [length, width] = car.size, side = cross(car.road.up, car.nose), shape = new Path2D();
  const part = (corners) => trace(new Path2D(), corners.map(([ahead, left]) => add(add(car.point, car.nose, ahead * length), side, left * width)));
  const isDot = length < 8 * pixel || Math.abs(car.road.up[2]) < 0.3;
  if (isDot) shape.arc(car.point[0], car.point[1], Math.max(3.5 * pixel, width / 2), 0, 2 * Math.PI);
  else shape.addPath(part([[-0.5, -0.5], [0.35, -0.5], [0.5, -0.25], [0.5, 0.25], [0.35, 0.5], [-0.5, 0.5], [-0.5, -0.5]]));
  pen.fillStyle = css(scaled(colourOf(car.index), car.road.up[2] < 0 ? 0.5 : 1));
  pen.fill(shape);
  if (isFollowed || !isDot) stroke(shape, isFollowed ? "#fff" : "#0009", (isFollowed ? 2 : 1) * pixel);
  if (isDot || car.road.up[2] < 0) return;
  pen.fillStyle = "#0009";
  pen.fill(part([[0.06, -0.35], [0.22, -0.35], [0.22, 0.35], [0.06, 0.35]]));
  pen.fillStyle = car.flags & BOOST ? "#7fd8ff" : car.throttle < -0.1 ? "#ff2a2a" : "#0000";
  pen.fill(part([[-0.58, -0.4], [-0.48, -0.4], [-0.48, 0.4], [-0.58, 0.4]]));
}

/** A band under the road, which is wider where there are more cars. @param {number} time @param {number} pixel */
function drawField(time, pixel) {
  const sample = indexAt(data.field.times, time), width = 2 * Math.hypot(...roadAt(0, 0).across);
  stretchPaths.forEach((path, stretch) => {
    const crowd = crowdOf(sample, stretch);
    if (crowd.cars) stroke(path, css(speedColour(crowd)), width + (4 + 22 * densityOf(crowd)) * pixel);
  });
}

/** @param {View} view @param {Car[]} cars @param {Car|undefined} followed */
function drawLabels(view, cars, followed) {
  const [width, height] = [map.clientWidth, map.clientHeight];
  const label = (text, at) => pen.fillText(text, width / 2 + (at[0] - view.x) * view.scale + 8, height / 2 - (at[1] - view.y) * view.scale - 12);
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  Object.assign(pen, { fillStyle: css(NEXT_PATH), font: "12px system-ui, sans-serif" });
  routes.slice(1).forEach((route, index) => label(routeName(index + 1), route.sections[route.sections.length >> 1].left));
  pen.fillStyle = "#e4e8ee";
  for (const car of cars.filter((car) => car === followed || CAR_LENGTH * view.scale > 24)) label(data.names[car.index].slice(0, 20), car.point);
  const metres = 10 ** Math.floor(Math.log10(160 / view.scale));
  pen.fillRect(12, height - 14, metres * view.scale, 2);
  pen.fillText(metres >= 1000 ? `${metres / 1000} km` : `${metres} m`, 12, height - 20);
}

/** @param {View} view @param {Moment} moment */
function drawMap(view, { time, cars, followed, lines, showsField }) {
  fitPixels(map);
  const [pixel, zoom] = [1 / view.scale, devicePixelRatio * view.scale], reach = [map.clientWidth, map.clientHeight].map((size) => (size / 2 + 40) * pixel);
  pen.resetTransform();
  pen.clearRect(0, 0, map.width, map.height);
  pen.setTransform(zoom, 0, 0, -zoom, map.width / 2 - zoom * view.x, map.height / 2 + zoom * view.y);
  pen.lineJoin = "round";
  const inView = (low, high) => low[0] < view.x + reach[0] && high[0] > view.x - reach[0] && low[1] < view.y + reach[1] && high[1] > view.y - reach[1];
  if (showsField) drawField(time, pixel);
  const isClose = CAR_LENGTH > 3 * pixel, visible = cars.filter((car) => inView(car.point, car.point)).reverse();
  if (!isClose) stroke(centrelines, "#8d99a8", 2 * pixel);
  const start = routes[0].sections[0], startLayer = Math.max(piecesOfRoutes[0][0].high[2], data.closed ? piecesOfRoutes[0].at(-1).high[2] : -Infinity);
  const drawObstacle = (corners) => Object.assign(pen, { fillStyle: "#ff8a3d" }).fill(trace(new Path2D(), corners));
  // Among things at one height, the sort keeps this order.
  const things = [
    ...pieces.filter((piece) => isClose && inView(piece.low, piece.high)).map((piece) => ({ layer: piece.high[2], draw: () => drawPiece(piece, pixel) })),
    { layer: startLayer, draw: () => stroke(trace(new Path2D(), [start.left, start.right]), "#fff", Math.max(CAR_LENGTH / 8, 3 * pixel)) },
    ...obstacles.filter(([corner]) => inView(corner, corner)).map((corners) => ({ layer: corners[0][2] + CAR_LENGTH, draw: () => drawObstacle(corners) })),
    ...visible.map((car) => ({ layer: layerOf(car), draw: () => drawCar(car, car === followed, pixel) })),
  ];
  for (const thing of things.sort((a, b) => a.layer - b.layer)) thing.draw();
  for (const { points, colour, dashed } of lines) stroke(trace(new Path2D(), points), css(colour), (colour === BEAM ? 1 : 2) * pixel, dashed ? [6 * pixel, 5 * pixel] : []);
  if (followed) {
    // It shows where the car is while a deck covers it.
    const ring = new Path2D();
    ring.arc(followed.point[0], followed.point[1], Math.max(0.8 * followed.size[0], 8 * pixel), 0, 2 * Math.PI);
    stroke(ring, "#fff8", pixel);
  }
  drawLabels(view, visible, followed);
}
