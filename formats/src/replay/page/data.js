// The data that page.rs wrote, and the helpers that all other scripts use.

/** @typedef {number[]} Vector x, y and z, with z up */

/** @param {string} id @returns {any} */
const element = (id) => document.getElementById(id);
const data = JSON.parse(element("data").textContent);
// A log of one car may give it no name.
data.names = data.names.map((name, index) => name || String(index));
const [START, END] = [data.times[0], data.times.at(-1)];
// The metres by which all that is drawn is sized.
const CAR_LENGTH = data.sizes[0][0];

/** @param {string} base64 @returns {DataView} */
function decode(base64) {
  const binary = atob(base64), out = new Uint8Array(binary.length);
  for (let index = 0; index < out.length; index++) out[index] = binary.charCodeAt(index);
  return new DataView(out.buffer);
}

/** The index of the last of some rising times that is not after one, or 0. @param {number[]} times @param {number} time @returns {number} */
function indexAt(times, time) {
  let [low, high] = [0, times.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (times[middle] <= time) low = middle;
    else high = middle;
  }
  return low;
}

/** @param {number} value @param {number} low @param {number} high @returns {number} */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
/** @param {number} a @param {number} b @param {number} t @returns {number} */
const blend = (a, b, t) => a + (b - a) * t;
/** @param {Vector} a @param {Vector} b @param {number} times @returns {Vector} */
const add = (a, b, times = 1) => [a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]];
/** @param {Vector} a @param {number} times @returns {Vector} */
const scaled = (a, times) => [times * a[0], times * a[1], times * a[2]];
/** @param {Vector} a @param {Vector} b @param {number} t @returns {Vector} */
const mix = (a, b, t) => add(a, add(b, a, -1), t);
/** @param {Vector} a @param {Vector} b @returns {number} */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @param {Vector} a @param {Vector} b @returns {Vector} */
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @param {Vector} a @param {Vector} b @returns {number} */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
/** @param {Vector} a @returns {Vector} */
const unit = (a) => scaled(a, 1 / (Math.hypot(...a) || 1));

/** @param {number} hue in degrees @param {number} lightness from 0 to 1 @returns {number[]} red, green and blue, from 0 to 255 */
function fromHue(hue, lightness) {
  return [0, 8, 4].map((turn) => {
    const sector = (turn + hue / 30) % 12;
    return Math.round(255 * (lightness - 0.85 * Math.min(lightness, 1 - lightness) * clamp(Math.min(sector - 3, 9 - sector), -1, 1)));
  });
}

/** @param {number[]} colour @returns {string} */
const css = (colour) => `rgb(${colour.join(" ")})`;
/** @param {number} index among the filmed cars @returns {number[]} */
const colourOf = (index) => fromHue((index * 137.5 + 8) % 360, 0.63);
/** @param {number} speed in m/s @returns {string} */
const speedText = (speed) => `${(3.6 * speed).toFixed(0)} km/h`;

/** As the command writes a time. @param {number} seconds @returns {string} */
function clock(seconds) {
  const all = Math.round(seconds * 1e3), [hours, minutes] = [Math.floor(all / 36e5), Math.floor(all / 6e4) % 60];
  const rest = ((all % 6e4) / 1e3).toFixed(3);
  if (hours) return `${hours}:${String(minutes).padStart(2, "0")}:${rest.padStart(6, "0")}`;
  return minutes ? `${minutes}:${rest.padStart(6, "0")}` : rest;
}

/** Gives a canvas a pixel for each of the screen's. @param {HTMLCanvasElement} surface */
function fitPixels(surface) {
  const [width, height] = [surface.clientWidth, surface.clientHeight].map((size) => Math.round(size * devicePixelRatio));
  if (surface.width !== width || surface.height !== height) Object.assign(surface, { width, height });
}
