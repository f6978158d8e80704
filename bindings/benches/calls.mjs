// The calls that languages.py describes, from JavaScript. Its first arguments are the package's folder and a way to call:
// at the level "simd128" or "scalar", or "rust" for the module's own Rust calls, which need the feature "bench".
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [folder, way, trackFile, positionsFile, count] = process.argv.slice(2);
const { Course, Race, RustCalls, Scanner, Simulation, Track, Tracker } = await import(pathToFileURL(`${folder}/node.js`).href);
const [cars, all] = [Number(count), new Float64Array(new Uint8Array(readFileSync(positionsFile)).buffer)];
const ticks = Array.from({ length: all.length / (3 * cars) }, (_, tick) => all.subarray(3 * cars * tick, 3 * cars * (tick + 1)));
const simd = way === "scalar" ? "scalar" : "simd128";
const rust = way === "rust" ? new RustCalls(all, cars, 0.0625) : null;

function report(name, fromRust, fromJavaScript, digest) {
    const call = rust ? fromRust : fromJavaScript;
    const samples = ticks.map((_, tick) => {
        const start = process.hrtime.bigint();
        call(tick);
        return Number(process.hrtime.bigint() - start);
    });
    console.log(name, digest(), JSON.stringify(samples));
}

const track = Track.fromBytes(readFileSync(trackFile));
const tracker = new Tracker(track, cars, { simd });
const race = new Race(tracker);
const [columns, places] = [{ s: new Float64Array(cars), v: new Float32Array(cars) }, new Uint32Array(cars)];
const follow = (tick) => [tracker.update(ticks[tick], 0.0625), tracker.fixes(columns)];
report("track", (tick) => rust.track(tracker, tick), follow, () => tracker.digest());
report("race", (tick) => rust.race(race, tick), (tick) => [race.update(ticks[tick], 0.0625), race.places(places)], () => race.digest());

const course = new Course(track);
const simulation = new Simulation(course, Math.floor(cars / 2), { simd });
const bodies = new Float64Array(3 * simulation.rows);
report("bots", () => rust.step(simulation), () => [simulation.step(), simulation.positions(bodies)], () => simulation.digest());

const [few, scanner, out] = [new Simulation(course, 32), new Scanner({ simd }), new Float32Array(32 * 1080)];
const sumOfBits = () => new Uint32Array(few.scan(scanner).buffer).reduce((sum, bits) => sum + bits, 0).toString(16).padStart(16, "0");
report("scan", () => rust.scan(few, scanner), () => few.scan(scanner, { out }), sumOfBits);
