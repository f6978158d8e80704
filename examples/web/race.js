// Races bots live on a generated track, and shows the leader's lidar. The address can set the form, as in ?cars=60&seed=4.
import init, { Course, Scanner, Simulation, Track } from "trackspace";

const [canvas] = document.getElementsByTagName("canvas");
const [form] = document.getElementsByTagName("form");
const [status] = document.getElementsByTagName("p");
const [table] = document.getElementsByTagName("ol");
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** @param {string} name */
const setting = (name) => Number(new FormData(form).get(name));
/** @param {number} row */
const colour = (row) => `hsl(${(row * 137) % 360} 80% 62%)`;

/** @param {Float64Array} points */
function pathThrough(points) {
    const path = new Path2D();
    for (let index = 0; index < points.length; index += 3) path.lineTo(points[index], points[index + 1]);
    return path;
}

function newRace() {
    const track = Track.generate("circuit", { seed: setting("seed") });
    const course = new Course(track);
    const [line, walls] = [course.line(), track.outline()];
    try {
        const road = new Path2D();
        walls.forEach((wall) => road.addPath(pathThrough(wall)));
        const [xs, ys] = [0, 1].map((axis) => walls.flatMap((wall) => [...wall.filter((_, index) => index % 3 === axis)]));
        const bounds = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
        const simulation = new Simulation(course, setting("cars"), { grid: "random", mistakes: 0.3, rules: { laps: setting("laps") } });
        return { simulation, road, bounds, line: pathThrough(line.points().position), owed: 0 };
    } finally {
        [track, course, line].forEach((object) => object.free());
    }
}

/** @param {ReturnType<typeof newRace>} race */
function draw({ simulation, road, line, bounds: [left, right, bottom, top] }) {
    [canvas.width, canvas.height] = [canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
    const scale = 0.92 * Math.min(canvas.width / (right - left), canvas.height / (top - bottom));
    pen.setTransform(scale, 0, 0, -scale, (canvas.width - scale * (left + right)) / 2, (canvas.height + scale * (bottom + top)) / 2);
    Object.assign(pen, { fillStyle: "#39424a", strokeStyle: "#6b7884", lineWidth: 1 / scale });
    pen.fill(road, "evenodd");
    pen.stroke(line);

    const [positions, headings, leaders] = [simulation.positions(), simulation.headings(), simulation.standings(0, 12)];
    const first = 3 * leaders[0].row;
    const [angles, ahead] = [scanner.angles, Math.atan2(headings[first + 1], headings[first])];
    pen.beginPath();
    simulation.scan(scanner, { rows: [leaders[0].row] }).forEach((range, beam) => {
        pen.moveTo(positions[first], positions[first + 1]);
        pen.lineTo(positions[first] + range * Math.cos(ahead + angles[beam]), positions[first + 1] + range * Math.sin(ahead + angles[beam]));
    });
    pen.strokeStyle = "#ffd75e99";
    pen.stroke();
    for (let row = 0; row < simulation.rows; row++) {
        pen.beginPath();
        pen.arc(positions[3 * row], positions[3 * row + 1], (4 * devicePixelRatio) / scale, 0, 2 * Math.PI);
        pen.fillStyle = colour(row);
        pen.fill();
    }

    table.replaceChildren(...leaders.map(({ row, laps, state, toLeader }) => {
        const item = document.createElement("li");
        const leading = state === "finished" ? "winner" : `lap ${laps + 1}`;
        item.textContent = `car ${row}: ${toLeader ? `+${toLeader.seconds?.toFixed(1) ?? "?"} s` : leading}`;
        item.style.color = colour(row);
        return item;
    }));
    status.textContent = `${simulation.time.toFixed(1)} s, ${simulation.running} running, ${simulation.simd}`;
}

await init();
const scanner = new Scanner({ beams: 31, fov: Math.PI, maxRange: 120 });
/** @type {ReturnType<typeof newRace> | undefined} */
let race;
let lastFrame = performance.now();

function restart() {
    race?.simulation.free();
    race = undefined;
    try {
        draw((race = newRace()));
    } catch (error) {
        status.textContent = String(error);
    }
}

function frame() {
    const now = performance.now();
    if (race && race.simulation.running > 0) {
        // A hidden tab gets no frames, and must not catch up all at once.
        race.owed += (Math.min(now - lastFrame, 100) / 1000 / race.simulation.tick) * setting("speed");
        race.simulation.step(Math.floor(race.owed));
        race.owed %= 1;
    }
    if (race) draw(race);
    lastFrame = now;
    requestAnimationFrame(frame);
}

for (const input of form.getElementsByTagName("input")) input.value = new URLSearchParams(location.search).get(input.name) ?? input.value;
form.addEventListener("submit", (event) => {
    event.preventDefault();
    restart();
});
restart();
frame();
