// The table of standings. Every name is set as text, never as markup.

/** @type {HTMLTableSectionElement} */
const standings = element("standings");
let placeInView = -1;

/** A finisher's time or gap as the command prints it, and else the metres to the leader. @param {Car} car @param {Car} leader @returns {string} */
function gapOf(car, leader) {
  const result = car.state === "finished" && data.results[car.index];
  if (result) {
    if (result.lapsBehind) return `+${result.lapsBehind} ${result.lapsBehind === 1 ? "lap" : "laps"}`;
    if (car !== leader && result.secondsBehind !== null) return `+${result.secondsBehind.toFixed(3)} s`;
    return clock(result.time) + (result.penalty > 0 ? ` +${result.penalty.toFixed(3)}` : "");
  }
  if (car.state !== "running") return car.state;
  const metres = Math.max(0, leader.distance - car.distance);
  return car === leader ? "" : metres < 1e4 ? `+${metres.toFixed(0)} m` : `+${(metres / 1e3).toFixed(1)} km`;
}

/** @param {Car[]} cars @param {Car|undefined} followed */
function showStandings(cars, followed) {
  while (standings.rows.length > cars.length) standings.deleteRow(-1);
  while (standings.rows.length < cars.length) standings.insertRow().append(...Array.from({ length: 4 }, () => document.createElement("td")));
  cars.forEach((car, place) => {
    const row = standings.rows[place], lap = clamp(Math.floor(car.distance / data.length) + 1, 1, data.laps ?? Infinity);
    [car.position, data.names[car.index], car.state === "finished" ? "done" : lap, gapOf(car, cars[0])].forEach((text, column) => {
      if (row.cells[column].textContent !== String(text)) row.cells[column].textContent = text;
    });
    row.cells[1].style.borderColor = css(colourOf(car.index));
    row.classList.toggle("followed", car === followed);
  });
  // Only when its place changes, so that the table can still be scrolled.
  const place = cars.indexOf(followed);
  if (place !== placeInView) standings.rows[place]?.scrollIntoView({ block: "nearest" });
  placeInView = place;
}
