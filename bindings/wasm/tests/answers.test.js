// Each class passes its arguments on in the right places, mostly on a straight where the answers are known.
import assert from "node:assert/strict";
import test from "node:test";

import { Course, HingeChain, Race, RacingLine, Scanner, Simulation, Status, Track, Tracker } from "trackspace";

/** @type {(found: number | null | undefined, expected: number, tolerance?: number) => void} */
const near = (found, expected, tolerance = 1e-4) => assert.ok(Math.abs((found ?? NaN) - expected) <= tolerance, `${found} is not ${expected}`);
// 1,000 m along x, and 10 m wide.
const straight = Track.fromCentreline(Array.from({ length: 101 }, (_, index) => [10 * index, 0, 0]).flat(), 10, { closed: false });

test("a track comes from the bytes of a file, and goes back to bytes", () => {
    const table = new TextEncoder().encode("\ufeffx;y\r\n0;0\r\n50,5;0\r\n50,5;0\r\n100;0\r\n");
    const track = Track.fromBytes(table, { width: 8, scale: 2, reverse: true });
    const copy = Track.fromBytes(track.toBytes());
    assert.deepEqual([copy.length, copy.closed, copy.routes], [200, false, 1]);
    assert.deepEqual([...copy.place([50], [1], [2])].map(Math.round), [150, 4, 2]);
    near(copy.section(50).forward[0], -1);
    near(copy.locate([20, 1, 0]).s[0], 180);
    assert.equal(copy.outline().length, 2);
});

test("a tracker takes doubles, floats and plain arrays, and fills the caller's arrays", () => {
    const [tracker, positions] = [new Tracker(straight, 3), [120, -2.5, 0.5, 98, 7, 0.5, NaN, 0, 0]];
    for (const given of [positions, new Float64Array(positions), new Float32Array(positions)]) {
        tracker.update(given, 0.1);
        assert.deepEqual([...tracker.fixes().status], [Status.On, Status.Off, Status.Invalid]);
    }
    const v = new Float32Array(3);
    tracker.fixes({ v });
    near(v[0], 0.5);
    tracker.remove(1);
    assert.equal(tracker.add({ key: 2 ** 40, hint: { heading: [1, 0, 0] } }), 1);
});

test("a large batch gives the same bits at both levels", () => {
    const [track, cars] = [Track.generate("coaster", { seed: 7 }), 50_000];
    const trackers = [new Tracker(track, cars), new Tracker(track, cars, { simd: "scalar" })];
    for (const step of [0, 0.9]) {
        const s = Float64Array.from({ length: cars }, (_, car) => (car * track.length) / cars + step);
        trackers.forEach((tracker) => tracker.update(track.place(s, s.map((at) => 1.2 * Math.sin(at))), 0.02));
    }
    assert.deepEqual(trackers.map((tracker) => tracker.simd), ["simd128", "scalar"]);
    assert.equal(trackers[0].digest(), trackers[1].digest());
});

test("a race applies its rules, and is restored from bytes", () => {
    /** @type {import("trackspace").Rules} */
    const rules = { sectors: [55], speedLimits: [{ speed: 15, between: [20, 90], penalty: 5 }], traffic: true, scoring: "fair" };
    const [race, again] = [new Race(new Tracker(straight, 2), rules), new Race(new Tracker(straight, 2), rules)];
    const events = Array.from({ length: 51 }, (_, tick) => {
        race.update([5 + 2 * tick, 1, 0, 1 + tick, 0, 0], 0.1);
        return race.events();
    }).flat();
    near(events.find((event) => event.kind === "sector")?.time, 2.6);
    near(events.find((event) => event.kind === "speeding")?.speed, 20);
    const [leader, second] = race.standings();
    assert.deepEqual([leader.penalty, leader.precision, leader.toNext, leader.bestLap, [...race.places()]], [5, 100, null, null, [1, 2]]);
    near(second.toLeader?.metres, 54);
    near(race.traffic(1).ahead?.distance, 54);
    again.restore(race.toBytes());
    assert.equal(again.digest(), race.digest());
    race.retire(0);
    assert.deepEqual([race.timing(0).state, race.standings(0, 1).map((line) => line.row)], ["retired", [1]]);
    assert.equal(race.join({ key: 9, length: 3 }), 2);
    assert.ok(race.respawn(1).s < 51);
});

test("a scan meets walls and boxes", () => {
    const [tracker, positions, headings] = [new Tracker(straight, 2), [100, 1, 0.5, 110, 1, 0.5], [1, 0, 0, 1, 0, 0]];
    const scanner = new Scanner({ beams: 3, fov: Math.PI });
    tracker.update(positions, 0.1);
    assert.deepEqual([...tracker.scan(scanner, positions, headings)].map(Math.round), [6, 30, 4, 6, 30, 4]);
    const boxes = { centres: positions, rotations: [0, 0, 0, 1, 0, 0, 0, 1], halfSizes: [2, 1, 0.5] };
    near(tracker.scan(scanner, positions, headings, { boxes, rows: [0], out: new Float32Array(3) })[1], 8);
});

test("a line on a straight is a steady acceleration, and a hinge chain comes to rest on its line", () => {
    const line = RacingLine.plan(straight, { vehicle: { accel: 2 } });
    near(line.lapTime, Math.sqrt(1000), 0.01);
    near(line.at([390], 10).speed[0], 40, 0.1);
    near(RacingLine.profile(straight, line.points().position).lapTime, 14 + 510 / 70, 0.02);
    const oval = Track.generate("oval", { length: 400 });
    const [chain, planned] = [new HingeChain(oval), RacingLine.plan(oval, { method: "hinge" })];
    while (chain.step());
    near(chain.positions()[30], planned.points().position[30], 0.01);
    assert.ok(planned.brakingZones().every((zone) => zone.fromSpeed > zone.toSpeed));
});

test("bots race, obey orders, and let the caller drive", () => {
    const simulation = new Simulation(new Course(straight), 3, { walls: true, obstacles: [{ s: 700, offset: 0 }] });
    simulation.setOrders(1, { stop: { s: 60, seconds: 1000 } });
    simulation.restart(2, 300, 0, 20);
    simulation.setControl(2, { throttle: 0, steer: -0.3 });
    simulation.step(300);
    assert.equal(simulation.events().find((event) => event.kind === "wall")?.isLeft, false);
    simulation.leave(2);
    simulation.step(2400);
    near(simulation.positions()[3], 60, 1);
    assert.deepEqual([simulation.timing(0).state, simulation.running, simulation.totals().wallHits > 0], ["finished", 1, true]);
    assert.deepEqual(simulation.body(1).position, [...simulation.positions().subarray(3, 6)]);

    const small = new Simulation(new Course(straight, { vehicle: "f1tenth" }), 1);
    small.setWheelTargets(0, 0, 3);
    small.step(300);
    near(small.velocities()[0], 3, 0.05);
});
