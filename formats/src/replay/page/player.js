// The controls, and the state that they change.

const [scrub, follow, debug, rate, views, camera, traffic] = ["scrub", "follow", "debug", "rate", "views", "camera", "traffic"].map(element);
// Pixels that a followed car is long, unless the view is closer already.
const CLOSE_UP = 22;
// Milliseconds between updates of the standings in play. Laying out the table costs more than drawing the race.
const STANDINGS_PAUSE = 400;
const player = {
  time: START,
  playing: false,
  lastFrame: 0,
  lastStandings: 0,
  dirty: true,
  /** @type {Car[]} */
  cars: [],
  /** @type {Car[]} */
  listed: [],
  view: wholeTrack(),
  // The map shows the whole track, and goes on doing so when its size changes.
  isFitted: true,
  // Of what the 3D view looks at while it follows nobody.
  height: (bounds.low[2] + bounds.high[2]) / 2,
  orbit: { turn: 0.5, tilt: 0.55, reach: 1 },
  view3d: openView3d(),
};

/** @param {Car|undefined} followed @returns {Camera} */
function cameraFor(followed) {
  if (followed) return camera.value === "chase" ? chaseCamera(followed, player.orbit) : orbitCamera(followed.point, 14 * CAR_LENGTH, player.orbit);
  const across = Math.min(map.clientWidth || innerWidth, map.clientHeight || innerHeight) / player.view.scale;
  return orbitCamera([player.view.x, player.view.y, player.height], 1.1 * across, player.orbit);
}

/** It is hidden while it is empty. @param {string} id @param {string} text */
function say(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

function show() {
  const cars = (player.cars = carsAt(player.time));
  const followed = follow.value === "leader" ? cars[0] : cars.find((car) => String(car.index) === follow.value);
  [map.hidden, element("view3d").hidden, camera.hidden] = [views.value === "3d", views.value === "map", views.value === "map"];
  if (player.isFitted) player.view = wholeTrack();
  if (followed) [player.view.x, player.view.y, player.height] = followed.point;
  const lines = debug.checked ? cars.flatMap((car) => linesOf(car, followed ? car === followed : cars.length <= 40)) : [];
  const moment = { time: player.time, cars, followed, lines, showsField: traffic.checked };
  if (!map.hidden) drawMap(player.view, moment);
  if (views.value !== "map") player.view3d.draw(cameraFor(followed), moment);
  drawStrip(player.time, followed);
  if (!player.playing || player.lastFrame - player.lastStandings >= STANDINGS_PAUSE) {
    showStandings(cars, followed);
    Object.assign(player, { lastStandings: player.lastFrame, listed: cars });
  }
  say("detail", followed ? describeCar(followed) : data.names[follow.value] ? `Car ${data.names[follow.value]} was not filmed at this time.` : "");
  say("reasons", debug.checked ? (followed ? explainCar(followed) : "Follow a car to read what its bot wants.") : "");
  say("clock", `${clock(player.time)} / ${clock(END)}`);
  say("play", player.playing ? "Pause" : "Play");
  scrub.value = player.time;
  element("legend").hidden = !debug.checked;
}

/** @param {number} now in milliseconds */
function animate(now) {
  if (player.playing) {
    player.time = Math.min(END, player.time + (clamp(now - player.lastFrame, 0, 250) / 1000) * rate.value);
    player.playing = player.time < END;
    player.dirty = true;
  }
  if (player.dirty) show();
  Object.assign(player, { dirty: false, lastFrame: now });
  requestAnimationFrame(animate);
}

/** @param {EventTarget} target @param {string} kind @param {(event: any) => unknown} act */
function on(target, kind, act = () => {}) {
  target.addEventListener(kind, (event) => {
    act(event);
    player.dirty = true;
  }, { passive: false });
}

function togglePlay() {
  player.playing = !player.playing;
  if (player.playing && player.time >= END) player.time = START;
}

/** @param {string|number} choice */
function followCar(choice) {
  follow.value = choice;
  if (follow.value === "none") return;
  player.view.scale = Math.max(player.view.scale, CLOSE_UP / CAR_LENGTH);
  player.isFitted = false;
}

/** @param {number} factor @param {number[]} about the pixel that stays in place */
function zoomMap(factor, [x, y] = [0, 0]) {
  const view = player.view, scale = clamp(view.scale * factor, wholeTrack().scale / 4, 400 / CAR_LENGTH), shift = 1 / view.scale - 1 / scale;
  Object.assign(player, { view: { x: view.x + x * shift, y: view.y + y * shift, scale }, isFitted: false });
}

/** @param {number} factor */
function zoomCamera(factor) {
  player.orbit.reach = clamp(player.orbit.reach / factor, 0.2, 200);
}

/** @param {number} factor */
function zoomShown(factor) {
  (map.hidden ? zoomCamera : zoomMap)(factor);
}

function fit() {
  followCar("none");
  Object.assign(player, { isFitted: true, height: (bounds.low[2] + bounds.high[2]) / 2, orbit: { ...player.orbit, reach: 1 } });
}

function fallBackToTheMap() {
  Object.assign(views, { value: "map", disabled: true, title: "The 3D view needs WebGL, which this browser does not offer." });
}

function listenToViews() {
  listenForGestures(map, {
    drag(x, y) {
      followCar("none");
      Object.assign(player, { view: { ...player.view, x: player.view.x - x / player.view.scale, y: player.view.y - y / player.view.scale }, isFitted: false });
    },
    zoom: zoomMap,
    tap([x, y]) {
      const { view } = player, away = (car) => Math.hypot(car.point[0] - view.x - x / view.scale, car.point[1] - view.y - y / view.scale);
      const [nearest] = player.cars.filter((car) => away(car) < Math.max(CAR_LENGTH, 12 / view.scale)).sort((a, b) => away(a) - away(b));
      if (nearest) followCar(nearest.index);
    },
  });
  listenForGestures(element("view3d"), {
    drag(x, y) {
      camera.value = "orbit";
      Object.assign(player.orbit, { turn: player.orbit.turn - x / 150, tilt: clamp(player.orbit.tilt - y / 150, -1.5, 1.5) });
    },
    zoom: zoomCamera,
    tap() {},
  });
  on(element("view3d"), "webglcontextlost", fallBackToTheMap);
  on(strip, "pointermove", (event) => say("crowd", stripPlace(event).words));
  on(strip, "click", (event) => {
    const { s, time, words } = stripPlace(event), [x, y, height] = roadAt(0, s).middle;
    followCar("none");
    say("crowd", words);
    traffic.checked = true;
    Object.assign(player, { time, height, isFitted: false, view: { x, y, scale: Math.min(map.clientWidth || innerWidth, 600) / (6 * STRETCH) } });
  });
}

/** @param {KeyboardEvent & {target: HTMLElement}} event */
function onKey(event) {
  const skip = (seconds) => () => (player.time = clamp(player.time + seconds, START, END));
  const next = (choice) => () => choice.disabled || (choice.selectedIndex = (choice.selectedIndex + 1) % choice.length);
  const keys = {
    " ": togglePlay, ArrowLeft: skip(-5), ArrowRight: skip(5), "+": () => zoomShown(1.6), "-": () => zoomShown(1 / 1.6),
    w: fit, l: () => followCar("leader"), v: next(views), c: next(camera), t: () => traffic.click(), d: () => debug.click(),
  };
  if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
  keys[event.key]();
  event.preventDefault();
}

function listenToControls() {
  on(element("play"), "click", togglePlay);
  on(scrub, "input", () => (player.time = Number(scrub.value)));
  on(follow, "change", () => followCar(follow.value));
  for (const control of [debug, views, camera, traffic]) on(control, "change");
  on(window, "resize");
  on(window, "hashchange", openLink);
  on(element("zoom-in"), "click", () => zoomShown(1.6));
  on(element("zoom-out"), "click", () => zoomShown(1 / 1.6));
  on(element("fit"), "click", fit);
  on(standings, "click", (event) => followCar(player.listed[event.target.closest("tr").sectionRowIndex].index));
  on(document, "keydown", onKey);
  // Else Firefox would also press the control that has the focus.
  on(document, "keyup", (event) => event.key === " " && event.preventDefault());
}

/** A link such as race.html#time=1:30&follow=leader&debug opens at that moment. */
function openLink() {
  const link = new URLSearchParams(location.hash.slice(1)), name = link.get("follow"), problems = [];
  const isOn = (key, usually) => (link.has(key) ? !["0", "false", "off", "no"].includes(link.get(key)) : usually);
  const time = (link.get("time") ?? String(START)).split(":").reduce((sum, part) => 60 * sum + Number(part), 0);
  if (Number.isNaN(time)) problems.push(`The link's time, ${link.get("time")}, is not like 90 or 1:30.`);
  player.time = clamp(time || START, START, END);
  const chosen = data.names.includes(name) ? data.names.indexOf(name) : name === "leader" ? name : "none";
  if (name && name !== "none" && chosen === "none") problems.push(`Car ${name} was not filmed.`);
  followCar(chosen);
  [debug.checked, traffic.checked] = [isOn("debug", false), isOn("traffic", data.names.length < data.allCars)];
  for (const [choice, key] of [[views, "view"], [camera, "camera"]]) {
    if (!choice.disabled && [...choice.options].some((option) => option.value === link.get(key))) choice.value = link.get(key);
  }
  say("link", problems.join(" "));
}

function begin() {
  document.title = data.title;
  const count = (number, word) => `${number.toLocaleString("en")} ${word}${number === 1 ? "" : "s"}`;
  const cars = data.names.length < data.allCars ? `${data.names.length} of the cars, with the first 20 of the result` : "every car";
  say("title", data.title);
  say("note", data.note);
  say("about", `${count(data.allCars, "car")}, ${(data.length / 1e3).toFixed(2)} km${data.laps ? `, ${count(data.laps, "lap")}` : ""}`);
  say("thinned", data.thinned ? `Thinned to keep the file small: ${cars}, in a frame every ${data.interval.toFixed(1)} s.` : "");
  data.names.forEach((name, index) => follow.add(new Option(name, index)));
  element("beams").hidden = !scans.size;
  Object.assign(scrub, { min: START, max: END });
  if (!player.view3d) fallBackToTheMap();
  listenToViews();
  listenToControls();
  openLink();
  show();
  requestAnimationFrame(animate);
}

begin();
