// Reads the frames that car.rs wrote, and gives the cars at any time.

/**
 * @typedef {object} FilmedCar
 * @property {number} index among the filmed cars
 * @property {number} frame
 * @property {number} s
 * @property {number} v
 * @property {number} height
 * @property {number} distance metres of the race
 * @property {number} position in the whole field, from 1
 * @property {number} route that it is on
 * @property {number[]} chosenRoutes for this leg and the next
 * @property {number} sRate
 * @property {number} speed
 * @property {number} wantedSpeed
 * @property {number[]} angles of its nose and its velocity, to the left of the road's direction
 * @property {number} lane metres to the right of the middle
 * @property {number} toTarget metres
 * @property {number} throttle
 * @property {number} flags
 * @property {string} state
 * @property {number} carClass
 */
/** @typedef {FilmedCar & {road: Road, point: Vector, nose: Vector, size: number[]}} Car */

const CAR_BYTES = 44;
const [JUMPED, ON_LINE, BOOST, GRIP, AIRBORNE, HELD_UP, STUCK, BOT] = [1, 2, 4, 8, 16, 32, 64, 128];
const STATES = ["absent", "running", "finished", "retired", "disqualified"];
const frameBytes = decode(data.frames);

/** @param {number} frame @param {number} index @returns {FilmedCar} */
function readCar(frame, index) {
  const at = (frame * data.names.length + index) * CAR_BYTES;
  const [single, fixed] = [(offset) => frameBytes.getFloat32(at + offset, true), (offset) => frameBytes.getInt16(at + offset, true)];
  return {
    index,
    frame,
    s: (frameBytes.getInt32(at, true) / 2 ** 28) * data.length,
    v: single(4),
    height: single(8),
    distance: single(12),
    position: frameBytes.getUint32(at + 16, true),
    route: fixed(20),
    chosenRoutes: [fixed(22), fixed(24)],
    sRate: fixed(26) / 50,
    speed: fixed(28) / 50,
    wantedSpeed: fixed(30) / 50,
    angles: [fixed(32) / 1e4, fixed(34) / 1e4],
    lane: fixed(36) / 50,
    toTarget: fixed(38) / 50,
    throttle: frameBytes.getInt8(at + 40) / 100,
    flags: frameBytes.getUint8(at + 41),
    state: STATES[frameBytes.getUint8(at + 42)],
    carClass: frameBytes.getUint8(at + 43),
  };
}

/**
 * Cars move in track coordinates, so one that is on the road in two frames is on it between them. A respawn is a jump.
 * @param {FilmedCar} from @param {FilmedCar} to @param {number} t @param {number} seconds @returns {FilmedCar}
 */
function between(from, to, t, seconds) {
  if (to.flags & JUMPED || to.state === "absent") return from;
  const expected = ((from.sRate + to.sRate) / 2) * seconds;
  const way = to.s - from.s + (data.closed ? data.length * Math.round((expected - to.s + from.s) / data.length) : 0);
  // A cubic with both rates, which are limited so that it never turns back.
  const [start, end] = [from, to].map((car) => clamp((car.sRate * seconds) / (way || 1), 0, 3));
  const share = t * (start + t * (3 - 2 * start - end + t * (start + end - 2))), s = from.s + way * share;
  const route = routeAt(from.route, s) || routeAt(to.route, s);
  let v = blend(from.v, to.v, t);
  if (from.flags & to.flags & ON_LINE) {
    const [first, here, last] = [from.s, s, to.s].map((at) => roadAt(route, at, from.carClass).line);
    const widest = Math.max(Math.abs(from.v), Math.abs(to.v), Math.abs(here));
    v = clamp(v + here - blend(first, last, t), -widest, widest);
  }
  const turned = (angle, part) => angle + t * Math.atan2(Math.sin(to.angles[part] - angle), Math.cos(to.angles[part] - angle));
  const [height, speed] = [blend(from.height, to.height, t), blend(from.speed, to.speed, t)];
  return { ...from, s, v, route, height, speed, distance: blend(from.distance, to.distance, share), angles: from.angles.map(turned) };
}

/** The cars that are there, in race order. @param {number} time @returns {Car[]} */
function carsAt(time) {
  // The slider rounds its value, and must still reach the last frame.
  const frame = indexAt(data.times, time + 1e-6), seconds = data.times[frame + 1] - data.times[frame];
  const present = data.names.map((_, index) => readCar(frame, index)).filter((car) => car.state !== "absent");
  const cars = present.map((from) => {
    const car = seconds > 0 ? between(from, readCar(frame + 1, from.index), (time - data.times[frame]) / seconds, seconds) : from;
    const road = roadAt(car.route, car.s, car.carClass);
    return { ...car, road, point: pointOn(road, car.v, car.height), nose: directionOn(road, car.angles[0]), size: data.sizes[car.carClass] };
  });
  // A race that keeps no standings gives no positions.
  cars.sort((a, b) => a.position - b.position || b.distance - a.distance);
  return cars.map((car, place) => ({ ...car, position: car.position || place + 1 }));
}
