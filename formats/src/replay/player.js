// The controls and the standings. Every name is set as text, never as markup.

const element = (id) => document.getElementById(id);
const [scrub, follow, debug, rate] = ["scrub", "follow", "debug", "rate"].map(element);
const [START, END] = [data.times[0], data.times.at(-1)];
// Pixels that a followed car is long, unless the view is closer already.
const CLOSE_UP = 22;
const player = { time: START, playing: false, lastFrame: 0, view: { x: 0, y: 0, scale: 1 }, cars: [], dirty: true };

/** @param {number} seconds @param {number} digits @returns {string} */
function clock(seconds, digits) {
  const rounded = Number(seconds.toFixed(digits));
  return `${Math.floor(rounded / 60)}:${(rounded % 60).toFixed(digits).padStart(3 + digits, "0")}`;
}

/** @param {Car} car @returns {number|null} */
function finishOf(car) {
  const time = data.finishes[car.index];
  return time !== null && time <= player.time ? time : null;
}

/** @param {Car} car @param {Car} leader @returns {string} */
function gapOf(car, leader) {
  if (finishOf(car) !== null) {
    return car === leader || finishOf(leader) === null ? clock(finishOf(car), 3) : `+${(finishOf(car) - finishOf(leader)).toFixed(3)} s`;
  }
  const metres = Math.max(0, leader.distance - car.distance);
  return car === leader ? "" : metres < 1e4 ? `+${metres.toFixed(0)} m` : `+${(metres / 1e3).toFixed(1)} km`;
}

/** @param {Car[]} cars @param {Car|undefined} followed */
function showStandings(cars, followed) {
  cars.forEach((car, place) => {
    const row = element("standings").rows[place];
    const lap = Math.min(Math.max(1, Math.floor(car.distance / data.length) + 1), data.laps ?? Infinity);
    [car.position, data.names[car.index], finishOf(car) === null ? lap : "done", gapOf(car, cars[0])].forEach((text, column) => {
      if (row.cells[column].textContent !== String(text)) row.cells[column].textContent = text;
    });
    row.cells[1].style.borderColor = colourOf(car.index);
    row.classList.toggle("followed", car === followed);
  });
}

/** @param {Car|undefined} car */
function showDetail(car) {
  element("detail").hidden = !car;
  if (!car) return;
  const routeName = (number) => (number ? `branch ${number}` : "main road");
  const states = [[BOOST, "boost"], [GRIP, "grip mode"], [AIRBORNE, "in the air"]].filter(([flag]) => car.flags & flag);
  element("detail").textContent = [
    `Car ${data.names[car.index]}`, `P${car.position}`, `${(3.6 * car.speed).toFixed(0)} km/h`,
    car.flags & ON_LINE ? "on the line" : "in a lane",
    ...(routes.length > 1 ? [`${routeName(car.route)}, then ${routeName(car.nextRoute)}`] : []),
    ...states.map((state) => state[1]),
  ].join(" · ");
}

function show() {
  const cars = (player.cars = carsAt(player.time));
  const followed = follow.value === "leader" ? cars[0] : cars.find((car) => String(car.index) === follow.value);
  if (followed) Object.assign(player.view, { x: followed.x, y: followed.y });
  drawMap(player.view, cars, followed, debug.checked);
  showStandings(cars, followed);
  showDetail(followed);
  scrub.value = player.time;
  element("clock").textContent = `${clock(player.time, 1)} / ${clock(END, 1)}`;
  element("play").textContent = player.playing ? "Pause" : "Play";
  element("legend").hidden = !debug.checked;
}

/** @param {number} now in milliseconds */
function animate(now) {
  if (player.playing) {
    player.time = Math.min(END, player.time + (Math.min(now - player.lastFrame, 250) / 1000) * rate.value);
    player.playing = player.time < END;
    player.dirty = true;
  }
  if (player.dirty) show();
  Object.assign(player, { dirty: false, lastFrame: now });
  requestAnimationFrame(animate);
}

/** @param {EventTarget} target @param {string} kind @param {(event: any) => void} act */
function on(target, kind, act) {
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
  if (follow.value !== "none") player.view.scale = Math.max(player.view.scale, CLOSE_UP / data.size[0]);
}

/** Metres from the middle of the view to a pointer. @param {MouseEvent} event @returns {number[]} */
function offsetOf(event) {
  return [event.offsetX - canvas.clientWidth / 2, canvas.clientHeight / 2 - event.offsetY].map((pixels) => pixels / player.view.scale);
}

/** @param {number} factor @param {number[]} about the offset that stays in place */
function zoom(factor, [x, y] = [0, 0]) {
  const view = player.view, scale = Math.min(Math.max(view.scale * factor, wholeTrack().scale / 4), 400 / data.size[0]);
  const share = 1 - view.scale / scale;
  Object.assign(view, { x: view.x + x * share, y: view.y + y * share, scale });
}

function listenToMap() {
  let dragged = 0;
  on(canvas, "wheel", (event) => {
    event.preventDefault();
    zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), offsetOf(event));
  });
  on(canvas, "pointerdown", (event) => {
    dragged = 0;
    canvas.setPointerCapture(event.pointerId);
  });
  on(canvas, "pointermove", (event) => {
    if (!event.buttons) return;
    dragged += Math.hypot(event.movementX, event.movementY);
    if (dragged > 4) follow.value = "none";
    player.view.x -= event.movementX / player.view.scale;
    player.view.y += event.movementY / player.view.scale;
  });
  on(canvas, "click", (event) => {
    const [x, y] = offsetOf(event), away = (car) => Math.hypot(car.x - player.view.x - x, car.y - player.view.y - y);
    const nearest = player.cars.reduce((best, car) => (away(car) < away(best) ? car : best));
    if (dragged <= 4 && away(nearest) < Math.max(data.size[0], 12 / player.view.scale)) followCar(nearest.index);
  });
}

function listenToControls() {
  on(element("play"), "click", togglePlay);
  on(scrub, "input", () => (player.time = Number(scrub.value)));
  on(follow, "change", () => followCar(follow.value));
  on(debug, "change", () => {});
  on(window, "resize", () => {});
  on(element("zoom-in"), "click", () => zoom(1.6));
  on(element("zoom-out"), "click", () => zoom(1 / 1.6));
  on(element("fit"), "click", () => {
    followCar("none");
    player.view = wholeTrack();
  });
  on(element("standings"), "click", (event) => followCar(player.cars[event.target.closest("tr").sectionRowIndex].index));
  on(document, "keydown", (event) => {
    const jump = { ArrowLeft: -5, ArrowRight: 5 }[event.key];
    if (event.key === " " && !event.target.closest("button, select, #debug")) togglePlay();
    else if (jump && !event.target.closest("select")) player.time = Math.min(Math.max(player.time + jump, START), END);
    else return;
    event.preventDefault();
  });
}

function begin() {
  document.title = element("title").textContent = data.title;
  const laps = data.laps ? `, ${data.laps} ${data.laps === 1 ? "lap" : "laps"}` : "";
  element("about").textContent = `${data.allCars.toLocaleString("en")} ${data.allCars === 1 ? "car" : "cars"}, ${(data.length / 1e3).toFixed(2)} km${laps}`;
  const cars = data.names.length < data.allCars ? `${data.names.length} of the cars, from the front of the grid and evenly from the rest` : "every car";
  element("thinned").textContent = `Thinned to keep the file small: ${cars}, in a frame every ${data.interval.toFixed(1)} s.`;
  element("thinned").hidden = !data.thinned;
  data.names.forEach((name, index) => {
    follow.add(new Option(name, index));
    const row = element("standings").insertRow();
    for (let column = 0; column < 4; column++) row.insertCell();
  });
  Object.assign(scrub, { min: START, max: END });
  player.view = wholeTrack();
  listenToMap();
  listenToControls();
  // A link such as race.html#time=12&follow=leader&debug opens at that moment.
  const link = new URLSearchParams(location.hash.slice(1));
  player.time = Math.min(Math.max(Number(link.get("time")) || START, START), END);
  const chosen = link.get("follow") === "leader" ? "leader" : data.names.indexOf(link.get("follow"));
  followCar(chosen === -1 ? "none" : chosen);
  debug.checked = link.has("debug");
  show();
  requestAnimationFrame(animate);
}

begin();
