// The whole field, from field.rs: the colours of its stretches, and the strip that shows them over time.

/** @typedef {{cars: number, speed: number}} Crowd */

const [STRETCHES, STRETCH] = [data.field.stretches, data.length / data.field.stretches];
const STRIP_ROWS = 60;
const fieldBytes = decode(data.field.samples);
/** @type {HTMLCanvasElement} */
const strip = element("strip");
const fieldRange = rangeOfField();

/** @param {number} sample @param {number} stretch @returns {Crowd} */
function crowdOf(sample, stretch) {
  const at = 4 * (sample * STRETCHES + stretch);
  return { cars: fieldBytes.getUint16(at, true), speed: fieldBytes.getUint16(at + 2, true) / 50 };
}

/** The most of each. @returns {Crowd} */
function rangeOfField() {
  const most = { cars: 1, speed: 1e-3 };
  for (let cell = 0; cell < fieldBytes.byteLength / 4; cell++) {
    const { cars, speed } = crowdOf(0, cell);
    Object.assign(most, { cars: Math.max(most.cars, cars), speed: Math.max(most.speed, speed) });
  }
  return most;
}

/** From 0 to 1. @param {Crowd} crowd @returns {number} */
const densityOf = (crowd) => Math.sqrt(crowd.cars / fieldRange.cars);
/** From red at rest, through yellow, to blue at full speed. @param {Crowd} crowd @returns {number[]} */
const speedColour = (crowd) => fromHue(210 * (crowd.speed / fieldRange.speed) ** 1.5, 0.55);

const stripPicture = paintField();

/** A pixel for each stretch, in rows that are evenly spaced in time. Each shows the most crowded of its samples. @returns {HTMLCanvasElement} */
function paintField() {
  const rows = Math.min(data.field.times.length, STRIP_ROWS), picture = Object.assign(document.createElement("canvas"), { width: STRETCHES, height: rows });
  const image = new ImageData(STRETCHES, rows);
  for (let row = 0; row < rows; row++) {
    const [first, last] = [row, row + 1].map((edge) => indexAt(data.field.times, blend(START, END, edge / rows)));
    for (let stretch = 0; stretch < STRETCHES; stretch++) {
      const crowds = Array.from({ length: last - first + 1 }, (_, later) => crowdOf(first + later, stretch));
      const crowd = crowds.reduce((most, next) => (next.cars > most.cars ? next : most));
      if (crowd.cars) image.data.set([...speedColour(crowd), blend(50, 255, densityOf(crowd))], 4 * (row * STRETCHES + stretch));
    }
  }
  picture.getContext("2d").putImageData(image, 0, 0);
  return picture;
}

/** @param {number} time @param {Car|undefined} followed */
function drawStrip(time, followed) {
  fitPixels(strip);
  const [brush, { width, height }] = [strip.getContext("2d"), strip], y = (height * (time - START)) / (END - START || 1);
  brush.clearRect(0, 0, width, height);
  Object.assign(brush, { imageSmoothingEnabled: false, fillStyle: "#fff" });
  brush.drawImage(stripPicture, 0, 0, width, height);
  brush.fillRect(0, y - devicePixelRatio / 2, width, devicePixelRatio);
  if (followed) brush.fillRect(width * shareOf(routes[0], followed.s) - devicePixelRatio, y - 4 * devicePixelRatio, 2 * devicePixelRatio, 8 * devicePixelRatio);
}

/** @param {MouseEvent} event on the strip @returns {{s: number, time: number, words: string}} */
function stripPlace(event) {
  const box = strip.getBoundingClientRect(), time = blend(START, END, clamp((event.clientY - box.top) / box.height, 0, 1));
  const stretch = clamp(Math.floor((STRETCHES * (event.clientX - box.left)) / box.width), 0, STRETCHES - 1);
  const { cars, speed } = crowdOf(indexAt(data.field.times, time), stretch), range = `${(stretch * STRETCH).toFixed(0)} to ${((stretch + 1) * STRETCH).toFixed(0)} m`;
  return { s: (stretch + 0.5) * STRETCH, time, words: `${clock(time)}, ${range}: ${cars} ${cars === 1 ? "car" : "cars"}${cars ? ` at ${speedText(speed)}` : ""}` };
}
