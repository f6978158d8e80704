// A wrong argument is an error that names it, and leaves every object usable.
import assert from "node:assert/strict";
import test from "node:test";

import { Course, Race, Scanner, Simulation, Track, Tracker } from "trackspace";

const track = Track.generate("oval");

test("wrong lengths, types and names", () => {
    const tracker = new Tracker(track, 2);
    const mistakes = [
        [() => tracker.update(new Float64Array(9), 0.1), /positions/],
        [() => tracker.update(new Float64Array(5), 0.1), /multiple of 3/],
        [() => tracker.update(null, 0.1), /positions must be/],
        [() => tracker.update([[1, 2, 3], [4, 5, 6]], 0.1), /positions\[0\] must be a number/],
        [() => tracker.update(new Float64Array(6)), /time step/],
        [() => tracker.fixes({ s: new Float64Array(1) }), /out.s must have 2/],
        [() => tracker.fixes({ s: new Float32Array(2) }), /Float64Array/],
        [() => tracker.remove(-1), /row must be a whole number/],
        [() => tracker.remove(0.5), /row must be a whole number/],
        [() => tracker.remove(), /undefined/],
        [() => new Tracker(track, 1e9), /at most/],
        [() => new Tracker(track, 1, { simd: "avx2" }), /avx2/],
        [() => new Race(tracker, { lap: 3 }), /rules has no "lap"; it has laps/],
        [() => new Race(tracker, { checkpoints: [{ s: "10" }] }), /rules.checkpoints\[0\].s/],
        [() => new Race(tracker).restore(new Uint8Array(9)), /damaged|not a/],
        [() => new Course(track, { vehicle: { grip: NaN } }), /NaN/],
        [() => new Course(track, { vehicle: { topSpeed: 3 } }), /top_speed/],
        [() => new Simulation(new Course(track), 4e9, { ghost: true }), /memory|cars/],
        [() => new Scanner({ beams: 4e9 }), /beams/],
        [() => Track.generate("oval", { length: 9e7 }), /./],
        [() => Track.generate("square"), /oval/],
        [() => Track.fromBytes(new Uint8Array(40), { name: "asset" }), /asset/],
        [() => Track.fromBytes("x,y"), /Uint8Array/],
    ];
    for (const [call, message] of mistakes) {
        assert.throws(call, (error) => !(error instanceof WebAssembly.RuntimeError) && message.test(error.message), String(call));
    }
    tracker.update(track.place([5, 9]), 0.1);
    assert.equal(Math.round(tracker.fixes().s[1]), 9);
});

test("null and freed objects", () => {
    const [course, scanner] = [new Course(track), new Scanner()];
    const simulation = new Simulation(course, 2);
    course.free();
    scanner.free();
    assert.throws(() => new Tracker(null, 1), /Track/);
    assert.throws(() => new Simulation(course, 2), /moved/);
    assert.throws(() => simulation.scan(scanner), /moved/);
    simulation.step();
    simulation.free();
    assert.throws(() => simulation.step(), /moved/);
});
