// What a car is doing and why: in words, and as lines that both views draw.

/** @typedef {{points: Vector[], colour: number[], dashed?: boolean}} Line */

const [VELOCITY, TARGET, PATH, NEXT_PATH, BEAM] = [[255, 213, 74], [255, 122, 217], [79, 214, 255], [157, 255, 122], [255, 110, 90]];
const scans = new Map(data.scans.map(([frame, index, beams]) => [`${frame} ${index}`, beams]));

/** @param {Car} car @returns {boolean} */
const isRacingBot = (car) => Boolean(car.flags & BOT) && car.state === "running";
/** @param {number} number @returns {string} */
const routeName = (number) => (number ? `branch ${number}` : "main road");

/** A bot's path on a route: its lane if it keeps one, and else the racing line. @param {Car} car @param {number} route @param {number} s @returns {Vector} */
function pathPoint(car, route, s) {
  const road = roadAt(route, s, car.carClass);
  return pointOn(road, car.flags & ON_LINE ? road.line : clamp(car.lane / Math.hypot(...road.across), -1, 1), CAR_LENGTH / 20);
}

/** @param {Car} car @param {number} route @param {number} from @param {number} to @returns {Vector[]} */
function pathOf(car, route, from, to) {
  return Array.from({ length: 61 }, (_, step) => pathPoint(car, route, Math.min(blend(from, to, step / 60), data.closed ? Infinity : data.length)));
}

/** @param {Car} car @returns {Line[]} */
function beamsOf(car) {
  const bytes = decode(scans.get(`${car.frame} ${car.index}`) ?? ""), then = readCar(car.frame, car.index);
  // They are drawn from where the car was as it scanned, so that they end on what they met.
  const road = roadAt(then.route, then.s), [centre, nose] = [pointOn(road, then.v, then.height), directionOn(road, then.angles[0])];
  const [sensor, ...ends] = Array.from({ length: bytes.byteLength / 8 }, (_, beam) =>
    add(add(centre, nose, bytes.getFloat32(8 * beam, true)), cross(road.up, nose), bytes.getFloat32(8 * beam + 4, true)));
  return ends.map((end) => ({ points: [sensor, end], colour: BEAM }));
}

/** @param {Car} car @param {boolean} inFull with its paths and beams @returns {Line[]} */
function linesOf(car, inFull) {
  /** @type {Line[]} */
  const lines = inFull ? beamsOf(car) : [];
  if (isRacingBot(car)) {
    const [route, next] = car.chosenRoutes, ahead = Math.max(5 * CAR_LENGTH, 2.5 * car.speed);
    const [from, to] = next ? [routes[next].from, routes[next].to] : [car.s + ahead, car.s + 2 * ahead];
    if (inFull) {
      lines.push({ points: pathOf(car, route, car.s, car.s + ahead), colour: PATH });
      lines.push({ points: pathOf({ ...car, flags: ON_LINE }, next || route, from, to), colour: NEXT_PATH, dashed: true });
    }
    lines.push({ points: [car.point, pathPoint(car, route, car.s + car.toTarget)], colour: TARGET });
  }
  return [...lines, { points: [car.point, add(car.point, directionOn(car.road, car.angles[1]), 0.4 * car.speed)], colour: VELOCITY }];
}

/** @param {Car} car @returns {string} */
function describeCar(car) {
  const words = [`Car ${data.names[car.index]}`, `P${car.position}`, speedText(car.speed)];
  if (car.state !== "running") words.push(car.state);
  else if (car.flags & BOT) words.push(car.flags & STUCK ? "stuck" : car.flags & ON_LINE ? "on the line" : "in a lane");
  if (routes.length > 1) words.push(`on ${car.route ? "" : "the "}${routeName(car.route)}`);
  if (Math.abs(car.v) > 1) words.push("off the road");
  if (bounds.high[2] - bounds.low[2] > CAR_LENGTH) words.push(`${(car.point[2] - bounds.low[2]).toFixed(1)} m up`);
  if (car.road.up[2] < 0.5) words.push(car.road.up[2] < -0.5 ? "upside down" : Math.abs(car.road.forward[2]) > 0.7 ? "on a steep slope" : "on its side");
  const modes = { boost: BOOST, "grip mode": GRIP, "in the air": AIRBORNE };
  return [...words, ...Object.keys(modes).filter((mode) => car.flags & modes[mode])].join(" · ");
}

/** @param {Car} car @returns {string} */
function explainCar(car) {
  if (!isRacingBot(car)) return car.state === "running" ? "No bot drives this car." : "Its race is over.";
  const doing = car.throttle < -0.05 ? "Braking" : car.throttle > 0.05 && car.wantedSpeed > car.speed ? "Accelerating" : "Holding its speed";
  const reason = car.flags & HELD_UP ? " for a car or an obstacle ahead" : car.throttle < -0.05 ? " for a corner or a limit" : "";
  const lane = car.flags & ON_LINE ? "" : ` Its lane is ${Math.abs(car.lane).toFixed(1)} m ${car.lane < 0 ? "left" : "right"} of the middle.`;
  const plan = routes.length > 1 ? ` It has chosen ${car.chosenRoutes.map(routeName).join(", and then ")}.` : "";
  return `${doing}${doing === "Accelerating" && reason ? ", but held back by what is ahead" : reason}: it wants ${speedText(car.wantedSpeed)}.${lane}${plan}`;
}
