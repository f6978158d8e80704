// Reads the frames that film.rs wrote, and gives the cars at any time.

/**
 * @typedef {object} Car
 * @property {number} index among the filmed cars
 * @property {number} x
 * @property {number} y
 * @property {number} distance metres of the race
 * @property {number} position in the whole field, from 1
 * @property {number[]} velocity
 * @property {number} speed
 * @property {number[]} toTarget
 * @property {number} route
 * @property {number} nextRoute
 * @property {number} heading
 * @property {number} throttle
 * @property {number} flags
 */

const CAR_BYTES = 34;
const [JUMPED, ON_LINE, BOOST, GRIP, AIRBORNE] = [1, 2, 4, 8, 16];
const data = JSON.parse(document.getElementById("data").textContent);
const bytes = new DataView(decode(data.frames).buffer);

/** @param {string} text @returns {Uint8Array} */
function decode(text) {
  const binary = atob(text), out = new Uint8Array(binary.length);
  for (let index = 0; index < out.length; index++) out[index] = binary.charCodeAt(index);
  return out;
}

/** @param {number} frame @param {number} index @returns {Car} */
function readCar(frame, index) {
  const at = (frame * data.names.length + index) * CAR_BYTES;
  const fixed = (offset) => bytes.getInt16(at + offset, true) / 50;
  return {
    index,
    x: bytes.getFloat32(at, true),
    y: bytes.getFloat32(at + 4, true),
    distance: bytes.getFloat32(at + 8, true),
    position: bytes.getUint32(at + 12, true),
    velocity: [fixed(16), fixed(18)],
    speed: fixed(20),
    toTarget: [fixed(22), fixed(24)],
    route: bytes.getUint16(at + 26, true),
    nextRoute: bytes.getUint16(at + 28, true),
    heading: bytes.getInt16(at + 30, true) / 1e4,
    throttle: bytes.getInt8(at + 32) / 100,
    flags: bytes.getUint8(at + 33),
  };
}

/**
 * Between frames a car follows the cubic that has both of their velocities. A respawn is a jump.
 * @param {Car} from @param {Car} to @param {number} t @param {number} seconds @returns {Car}
 */
function between(from, to, t, seconds) {
  if (t >= 1) return to;
  if (to.flags & JUMPED) return from;
  const blend = (a, b) => a + (b - a) * t;
  const cubic = (a, b, axis) => {
    const [start, end] = [from, to].map((car) => car.velocity[axis] * seconds);
    return a + t * (start + t * (3 * (b - a) - 2 * start - end + t * (start + end - 2 * (b - a))));
  };
  const turn = Math.atan2(Math.sin(to.heading - from.heading), Math.cos(to.heading - from.heading));
  return {
    ...from,
    x: cubic(from.x, to.x, 0),
    y: cubic(from.y, to.y, 1),
    distance: blend(from.distance, to.distance),
    speed: blend(from.speed, to.speed),
    velocity: [0, 1].map((axis) => blend(from.velocity[axis], to.velocity[axis])),
    toTarget: [0, 1].map((axis) => blend(from.toTarget[axis], to.toTarget[axis])),
    heading: from.heading + turn * t,
  };
}

/** The cars in race order. @param {number} time @returns {Car[]} */
function carsAt(time) {
  const times = data.times;
  let [frame, next] = [0, times.length - 1];
  while (next - frame > 1) {
    const middle = (frame + next) >> 1;
    if (times[middle] <= time) frame = middle;
    else next = middle;
  }
  const seconds = times[next] - times[frame], t = seconds > 0 ? (time - times[frame]) / seconds : 1;
  const cars = data.names.map((_, index) => between(readCar(frame, index), readCar(next, index), t, seconds));
  return cars.sort((a, b) => a.position - b.position);
}
