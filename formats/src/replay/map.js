// Draws the road and the cars.

/** @typedef {{x: number, y: number, scale: number}} View the centre in metres, and pixels per metre */

const SECTION = 7, [LEFT, RIGHT, LINE, GAP] = [0, 2, 4, 6];
// Sections in a piece of road, which is drawn only if it is in view.
const PIECE = 128;
const canvas = document.getElementById("map"), pen = canvas.getContext("2d");
const routes = data.scenery.routes;
const pieces = routes.flatMap(cutUp);

/** @param {object} route @param {number} index @param {number} part @returns {number[]} */
function pointOf(route, index, part) {
  return [route.sections[index * SECTION + part] / 100, route.sections[index * SECTION + part + 1] / 100];
}

/** @param {object} route @returns {object[]} */
function cutUp(route) {
  const spans = route.sections.length / SECTION - 1, out = [];
  for (let first = 0; first < spans; first += PIECE) {
    const piece = { road: new Path2D(), edges: new Path2D(), line: new Path2D(), box: [Infinity, Infinity, -Infinity, -Infinity] };
    for (let index = first; index < Math.min(first + PIECE, spans); index++) {
      const [a, b, c, d] = [[index, LEFT], [index + 1, LEFT], [index + 1, RIGHT], [index, RIGHT]].map((at) => pointOf(route, ...at));
      for (const [x, y] of [a, b, c, d]) {
        piece.box = [Math.min(piece.box[0], x), Math.min(piece.box[1], y), Math.max(piece.box[2], x), Math.max(piece.box[3], y)];
      }
      trace(piece.line, [pointOf(route, index, LINE), pointOf(route, index + 1, LINE)]);
      if (route.sections[index * SECTION + GAP]) continue;
      // Quads that wind the same way do not cancel where the road is upside down.
      const area = (c[0] - a[0]) * (d[1] - b[1]) - (c[1] - a[1]) * (d[0] - b[0]);
      trace(piece.road, area < 0 ? [a, b, c, d] : [d, c, b, a]);
      trace(piece.edges, [a, b]);
      trace(piece.edges, [d, c]);
    }
    out.push(piece);
  }
  return out;
}

/** @param {Path2D} path @param {number[][]} points @returns {Path2D} */
function trace(path, points) {
  points.forEach(([x, y], index) => (index ? path.lineTo(x, y) : path.moveTo(x, y)));
  return path;
}

/** @returns {View} */
function wholeTrack() {
  const [west, south, east, north] = [0, 1, 2, 3].map((side) =>
    pieces.reduce((most, piece) => (side < 2 ? Math.min : Math.max)(most, piece.box[side]), pieces[0].box[side]));
  const scale = 0.9 * Math.min(canvas.clientWidth / (east - west), canvas.clientHeight / (north - south));
  return { x: (west + east) / 2, y: (south + north) / 2, scale };
}

/** @param {number} index @returns {string} */
function colourOf(index) {
  return `hsl(${(index * 137.5 + 8) % 360} 85% 63%)`;
}

/** @param {Path2D} path @param {string} colour @param {number} width @param {number[]} dashes */
function stroke(path, colour, width, dashes = []) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width });
  pen.setLineDash(dashes);
  pen.stroke(path);
}

/**
 * The racing line of a route over a range of s, which is the main road's outside a branch.
 * @param {number} number @param {number} from @param {number} to @returns {Path2D}
 */
function pathOf(number, from, to) {
  const points = [], lap = data.scenery.closed ? data.length : Infinity;
  for (let step = 0; step <= 80; step++) {
    const s = from + ((to - from) * step) / 80;
    const into = (route) => (lap < Infinity ? (((s - route.from) % lap) + lap) % lap : s - route.from);
    const route = into(routes[number]) >= 0 && into(routes[number]) <= routes[number].to - routes[number].from ? routes[number] : routes[0];
    const spans = route.sections.length / SECTION - 1, index = Math.round((spans * into(route)) / (route.to - route.from));
    points.push(pointOf(route, Math.max(0, Math.min(index, spans)), LINE));
  }
  return trace(new Path2D(), points);
}

/** @param {Car} car @param {boolean} inFull with its whole branches @param {number} pixel */
function drawThoughts(car, inFull, pixel) {
  const ahead = Math.max(20, 2.5 * car.speed), from = (vector, times) => [[car.x, car.y], [car.x + times * vector[0], car.y + times * vector[1]]];
  pen.globalAlpha = inFull ? 1 : 0.45;
  stroke(pathOf(car.route, car.distance, car.distance + ahead), "#4fd6ff", 1.5 * pixel);
  if (inFull && car.route) stroke(pathOf(car.route, routes[car.route].from, routes[car.route].to), "#4fd6ff", 1.5 * pixel);
  const next = car.nextRoute ? [routes[car.nextRoute].from, routes[car.nextRoute].to] : [car.distance + ahead, car.distance + 2 * ahead];
  stroke(pathOf(car.nextRoute || car.route, ...next), "#9dff7a", 1.5 * pixel, [6 * pixel, 5 * pixel]);
  stroke(trace(new Path2D(), from(car.toTarget, 1)), "#ff7ad9", 1.5 * pixel);
  stroke(trace(new Path2D(), from(car.velocity, 0.4)), "#ffd54a", 2.5 * pixel);
  pen.globalAlpha = 1;
}

/** @param {Car} car @param {boolean} isFollowed @param {number} pixel */
function drawCar(car, isFollowed, pixel) {
  const [length, width] = data.size;
  pen.save();
  pen.translate(car.x, car.y);
  pen.rotate(car.heading);
  pen.fillStyle = colourOf(car.index);
  const shape = new Path2D();
  if (length < 8 * pixel) shape.arc(0, 0, 3.5 * pixel, 0, 2 * Math.PI);
  else shape.roundRect(-length / 2, -width / 2, length, width, [width / 8, width / 2.5, width / 2.5, width / 8]);
  pen.fill(shape);
  if (isFollowed || length >= 8 * pixel) stroke(shape, isFollowed ? "#fff" : "#0009", (isFollowed ? 2 : 1) * pixel);
  if (length >= 8 * pixel) {
    pen.fillStyle = "#0009";
    pen.fillRect(0, -0.35 * width, 0.16 * length, 0.7 * width);
    pen.fillStyle = car.flags & BOOST ? "#7fd8ff" : car.throttle < -0.1 ? "#ff2a2a" : "#0000";
    pen.fillRect(-0.58 * length, -0.4 * width, 0.1 * length, 0.8 * width);
  }
  pen.restore();
}

/** @param {View} view @param {Car[]} cars @param {Car|undefined} followed @param {boolean} debug */
function drawMap(view, cars, followed, debug) {
  const [width, height, ratio, pixel] = [canvas.clientWidth, canvas.clientHeight, devicePixelRatio, 1 / view.scale];
  Object.assign(canvas, { width: width * ratio, height: height * ratio });
  const zoom = ratio * view.scale, reach = [width / 2 + 40, height / 2 + 40].map((pixels) => pixels * pixel);
  pen.setTransform(zoom, 0, 0, -zoom, canvas.width / 2 - zoom * view.x, canvas.height / 2 + zoom * view.y);
  const inView = ([west, south, east, north]) =>
    west < view.x + reach[0] && east > view.x - reach[0] && south < view.y + reach[1] && north > view.y - reach[1];
  const shown = pieces.filter((piece) => inView(piece.box)), isClose = data.size[1] > pixel;
  for (const piece of shown) stroke(isClose ? piece.edges : piece.line, isClose ? "#c9d1db" : "#8d99a8", (isClose ? 3 : 2) * pixel);
  pen.fillStyle = "#39414d";
  for (const piece of isClose ? shown : []) pen.fill(piece.road);
  stroke(trace(new Path2D(), [pointOf(routes[0], 0, LEFT), pointOf(routes[0], 0, RIGHT)]), "#fff", Math.max(0.3 * data.size[1], 3 * pixel));
  pen.fillStyle = "#ff8a3d";
  for (const corners of data.scenery.obstacles) pen.fill(trace(new Path2D(), corners.map((corner) => corner.map((part) => part / 100))));

  const visible = cars.filter((car) => inView([car.x, car.y, car.x, car.y])).reverse();
  for (const car of debug ? visible : []) drawThoughts(car, !followed || car === followed, pixel);
  for (const car of visible) drawCar(car, car === followed, pixel);

  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  Object.assign(pen, { fillStyle: "#e4e8ee", font: "12px system-ui, sans-serif" });
  for (const car of visible.filter((car) => car === followed || data.size[0] > 24 * pixel)) {
    pen.fillText(data.names[car.index].slice(0, 20), width / 2 + (car.x - view.x) * view.scale + 8, height / 2 - (car.y - view.y) * view.scale - 12);
  }
  const metres = 10 ** Math.floor(Math.log10(160 * pixel));
  pen.fillRect(12, height - 14, metres * view.scale, 2);
  pen.fillText(metres >= 1000 ? `${metres / 1000} km` : `${metres} m`, 12, height - 20);
}
