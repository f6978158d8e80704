// Turns a mouse or fingers on a canvas into drags, zooms and taps.

/**
 * Places are in pixels from the middle of the canvas, with y up.
 * @typedef {object} Gestures
 * @property {(x: number, y: number) => void} drag
 * @property {(factor: number, about: number[]) => void} zoom
 * @property {(place: number[]) => void} tap
 */

// The pixels by which a tap may move.
const TAP_SLACK = 4;

/** @param {HTMLCanvasElement} surface @param {Gestures} gestures */
function listenForGestures(surface, { drag, zoom, tap }) {
  /** @type {Map<number, number[]>} */
  const pointers = new Map();
  let moved = 0;
  const placeOf = (event) => {
    const box = surface.getBoundingClientRect();
    return [event.clientX - box.left - box.width / 2, box.top + box.height / 2 - event.clientY, 0];
  };
  on(surface, "wheel", (event) => {
    event.preventDefault();
    zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), placeOf(event));
  });
  on(surface, "pointerdown", (event) => {
    moved = pointers.size ? Infinity : 0;
    pointers.set(event.pointerId, placeOf(event));
  });
  // On the window, so that a drag goes on outside the canvas.
  window.addEventListener("pointermove", (event) => {
    const [before, now] = [pointers.get(event.pointerId), placeOf(event)];
    if (!before) return;
    const other = [...pointers.values()].find((place) => place !== before);
    pointers.set(event.pointerId, now);
    moved += distance(before, now);
    if (other) zoom(Math.max(distance(now, other), 1) / Math.max(distance(before, other), 1), other);
    else if (moved > TAP_SLACK) drag(now[0] - before[0], now[1] - before[1]);
    player.dirty = true;
  });
  on(window, "pointerup", (event) => pointers.delete(event.pointerId) && moved <= TAP_SLACK && tap(placeOf(event)));
  on(window, "pointercancel", (event) => pointers.delete(event.pointerId));
}
