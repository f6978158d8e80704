/** Vectors lie one after another: x, y and z of the first, then of the second. Typed arrays are the quicker. */
export type Numbers = Float64Array | Float32Array | readonly number[];
export type Vector = [x: number, y: number, z: number];
export type Simd = "simd128" | "scalar";
/** Which axis points up. Three.js has "y-up", and Babylon.js "y-up-left". */
export type Axes = "z-up" | "y-up" | "z-up-left" | "y-up-left";
export type TrackKind = "oval" | "figure8" | "coaster" | "endurance" | "circuit";
export type Method = "hinge" | "curvature" | "time";

export interface BuildOptions {
    axes?: Axes;
    /** Whether it is a circuit. By default that is guessed. */
    closed?: boolean;
    /** Sweeps the road along a spline through its points, to this tolerance in metres. */
    spline?: number;
    /** Refuses a track that needs a repair. */
    strict?: boolean;
}

export interface ReadOptions extends BuildOptions {
    /** The file's name, for messages. */
    name?: string;
    /** The full width of the road along a bare line. */
    width?: number;
    /** Multiplies the file's coordinates and widths. */
    scale?: number;
    reverse?: boolean;
    /** The file is a recording of a whole outing, and the track is the circuit that it laps. */
    fromLaps?: boolean;
    /** The name of the road's object in a mesh, or of its line in GeoJSON or GPX. */
    object?: string;
}

export interface GeneratorOptions { length?: number; width?: number; seed?: number; axes?: Axes }

export interface Section {
    centre: Vector;
    leftEdge: Vector;
    rightEdge: Vector;
    forward: Vector;
    right: Vector;
    up: Vector;
    /** In 1/m, positive to the left. */
    curvature: number;
    /** The road has no surface here. */
    gap: boolean;
}

export interface TrackerOptions {
    /** The heights between which a car is on the road. */
    band?: [low: number, high: number];
    /** A car is relocated once it has travelled this many road widths along another stretch. */
    strayWidths?: number;
    /** A step longer than this distance, plus this speed times its duration, is a teleport. */
    teleportDistance?: number;
    teleportSpeed?: number;
    simd?: Simd;
}

/** Settles which stretch a car is on, as at a crossing. */
export interface Hint { s?: number; heading?: Numbers; route?: number }

export interface Car {
    /** Any whole number that no other car has. It breaks ties and orders digests. */
    key: number;
    group?: number;
    /** Roughly its first progress; by default within half a lap of the start line. */
    start?: number;
    hint?: Hint;
}

export interface Size { length?: number; width?: number }

/** Track coordinates, with one number per row in each array. */
export interface Fixes {
    /** Metres from the start line. */
    s: Float64Array;
    /** `s` unwrapped over laps. */
    progress: Float64Array;
    /** The change in progress since the last fix. */
    step: Float32Array;
    /** -1 at the left edge, +1 at the right. */
    v: Float32Array;
    /** Metres to the right of the centre point. */
    offset: Float32Array;
    /** Along the road's own up vector. */
    height: Float32Array;
    /** Metres to each edge; negative once past it. */
    left: Float32Array;
    right: Float32Array;
    /** 0 on the main road, else the branch's number. */
    route: Uint16Array;
    /** A `Status`. */
    status: Uint8Array;
    /** 1 if it was moved to another stretch on this tick. */
    relocated: Uint8Array;
}

export interface ScannerOptions {
    beams?: number;
    fov?: number;
    /** In place of `beams` and `fov`: radians to the left of the heading. */
    angles?: Numbers;
    maxRange?: number;
    mount?: [forward: number, left: number];
    /** The standard deviation of Gaussian noise, in metres. */
    noise?: number;
    seed?: number;
    simd?: Simd;
}

export interface Boxes {
    centres: Numbers;
    /** Quaternions: x, y, z and w. */
    rotations: Numbers;
    /** For each box, or once for all. */
    halfSizes: Numbers;
}

export interface ScanOptions {
    /** Scans only from these. */
    rows?: readonly number[] | Uint32Array;
    /** One per row. A car sees those of its own group. */
    boxes?: Boxes;
    /** Further boxes, which all cars see. */
    obstacles?: Boxes;
    out?: Float32Array;
}

/** A gate to pass on every lap, within a range of `v`. */
export interface Checkpoint { s: number; between?: [left: number, right: number]; route?: number }

/** In m/s, on a route or a range of `s`, with the seconds that breaking it costs. */
export interface SpeedLimit { speed: number; between?: [from: number, to: number]; route?: number; penalty?: number }

/** docs/racing.md explains each rule. */
export interface Rules {
    laps?: number;
    duration?: number;
    flag?: boolean;
    order?: "race" | "best-lap";
    sectors?: Numbers;
    checkpoints?: readonly Checkpoint[];
    speedLimits?: readonly SpeedLimit[];
    limits?: "centre" | "any-part" | "whole-car";
    cuts?: "count" | "void" | "penalty";
    cutGain?: number;
    wrongWayDistance?: number;
    respawnRunUp?: number;
    respawnSpacing?: number;
    standings?: boolean;
    gapSamples?: number;
    traffic?: boolean;
    passingMargin?: number;
    scoring?: "fair" | "classic";
    precisionPenalty?: number;
    severalRuns?: boolean;
    /** The kinds to collect; all by default. */
    events?: readonly RaceEvent["kind"][];
}

/** Skip kinds that you do not know. Laps, sectors, checkpoints and limits are numbered from 1. */
export type RaceEvent = { time: number; row: number; key: number; route: number } & (
    | { kind: "off_track" | "rejoin" | "wrong_way" | "finish" | "disqualified" }
    | { kind: "lap" | "void_lap"; lap: number; seconds: number; clean: boolean }
    | { kind: "sector"; lap: number; sector: number; seconds: number }
    | { kind: "cut" | "teleport"; metres: number }
    | { kind: "route"; fromRoute: number }
    | { kind: "overtake"; otherRow: number; otherKey: number }
    | { kind: "gate_missed"; checkpoint: number }
    | { kind: "speeding"; limit: number; speed: number }
    | { kind: "penalty"; seconds: number }
    | { kind: "contact"; speed: number; otherRow?: number; otherKey?: number; obstacle?: number }
    | { kind: "wall"; isLeft: boolean; speed: number }
);

export interface Timing {
    state: "waiting" | "running" | "finished" | "retired" | "disqualified";
    /** Completed laps. */
    laps: number;
    /** The progress that it has earned: the tracker's, less what teleports added. */
    distance: number;
    /** To the end of the race, or of the lap if the race has no end. */
    remaining: number;
    speed: number;
    lapStart: number;
    bestLap: number | null;
    finishTime: number | null;
    /** Seconds that are added to its result. */
    penalty: number;
    /** From 0 to 100, if the rules score it. */
    precision: number | null;
    /** Whether its current lap is still clean. */
    clean: boolean;
    offTrack: boolean;
    wrongWay: boolean;
}

export interface Gap { metres: number; seconds: number | null; laps: number }
export interface Standing extends Timing { position: number; row: number; key: number; toNext: Gap | null; toLeader: Gap | null }
export interface Lap { number: number; seconds: number; clean: boolean; partial: boolean }
export interface Respawn { route: number; s: number; position: Vector; forward: Vector; up: Vector }

export interface Neighbour {
    row: number;
    /** From centre to centre along the road, positive ahead. */
    distance: number;
    /** Positive to the right. */
    across: number;
    closingSpeed: number;
    /** Null if the two are not closing. */
    timeToContact: number | null;
}

export interface Traffic {
    ahead: Neighbour | null;
    behind: Neighbour | null;
    left: Neighbour | null;
    right: Neighbour | null;
    /** Where there is room to pass the car ahead. */
    side: "left" | "right" | null;
}

/** A preset, or the contents of a vehicle's file, whose names it keeps. See docs/vehicles.md. */
export type Vehicle = "f1tenth" | {
    grip?: number;
    accel?: number;
    full_accel_speed?: number;
    brake?: number;
    top_speed?: number;
    drag?: number;
    downforce?: number;
    grip_by_speed?: [speed: number, along: number, across: number][];
    accel_by_speed?: [speed: number, accel: number][];
    radius_by_speed?: [speed: number, radius: number][];
    length?: number;
    width?: number;
    mass?: number;
    boost?: number;
    boost_seconds?: number;
    grip_mode?: number;
    model?: "point" | "single-track";
    chassis?: Record<string, number | boolean>;
};

export interface LineOptions {
    vehicle?: Vehicle;
    /** Metres that the line keeps from both edges; 1 by default. */
    margin?: number;
    /** Makes the lap take this branch. */
    route?: number;
}

/** `position` has three numbers for each point, and the other arrays one. */
export type LinePoints = Record<
    "position" | "s" | "v" | "offset" | "curvature" | "speed" | "acceleration" | "time" | "distance" | "route" | "heading",
    Float64Array
>;

export interface BrakingZone { fromS: number; toS: number; fromSpeed: number; toSpeed: number }
export interface TroubleSpot { trouble: string; fromS: number; toS: number; speed: number; neededSpeed: number | null }

export interface CourseOptions {
    vehicle?: Vehicle;
    method?: Method;
    margin?: number;
    /** Leaves room for solid walls. */
    walls?: boolean;
    checkpoints?: readonly Checkpoint[];
}

/** A box that stands on the road, some metres to the right of the centreline. */
export interface Obstacle extends Size { s: number; offset: number; route?: number; group?: number }

export interface SimulationOptions {
    seed?: number;
    rules?: Rules;
    /** Cars pass through each other. */
    ghost?: boolean;
    /** The track's outline is solid. */
    walls?: boolean;
    wallBounce?: number;
    wallFriction?: number;
    /** The number of separate races. */
    groups?: number;
    grid?: "best" | "random" | "reversed";
    /** From 0 to 1: how often and how badly bots misjudge. */
    mistakes?: number;
    obstacles?: readonly Obstacle[];
    /** Eases the bots that are ahead of one car, and helps those behind it. */
    rubberBand?: { key: number; strength?: number; distance?: number };
    /** Further vehicles beside the course's own. The cars are shared out among them in turn. */
    classes?: readonly Vehicle[];
    /** The branches that a bot takes only when told to. */
    pitLanes?: readonly number[];
    /** Seconds per tick. */
    tick?: number;
    simd?: Simd;
}

export interface Control {
    /** From -1, all of the brakes, to 1, all of the engine. */
    throttle: number;
    /** The rate at which the nose should turn, in rad/s, positive to the left. */
    steer: number;
    boost?: boolean;
    grip?: boolean;
}

/** docs/orders.md explains each. */
export interface Orders {
    pace?: number;
    skill?: number;
    takeRoutes?: readonly number[];
    avoidRoutes?: readonly number[];
    lane?: number;
    speedLimit?: SpeedLimit;
    stop?: { s: number; route?: number; offset?: number; seconds?: number };
}

export interface CarBody {
    position: Vector;
    velocity: Vector;
    heading: Vector;
    /** The normal of the road under it. */
    up: Vector;
    yawRate: number;
    steerAngle: number;
    class: number;
    /** Seconds of boost in its tank. */
    boost: number;
    airborne: boolean;
    /** What its driver did in the last tick. */
    control: Control;
}

export interface Totals { carTicks: number; offTrackTicks: number; contacts: number; respawns: number; wallHits: number }
