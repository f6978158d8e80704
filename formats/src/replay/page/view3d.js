// The 3D view: its cameras, and the drawing of meshes with WebGL.

/** @typedef {{eye: Vector, target: Vector, up: Vector}} Camera */
/** @typedef {{turn: number, tilt: number, reach: number}} Orbit angles in radians, and the distance as a share of the usual one */

// Spans in a chunk of road, whose mesh is made when the camera first comes near.
const CHUNK = 128;
// The chunks that are drawn in full, nearest first. The rest of the road is a line.
const MOST_CHUNKS = 48;
const SKY = [0.62, 0.73, 0.85];
const FOCAL_LENGTH = 1.7;
const VERTEX_SHADER = `
  attribute vec3 position, colour;
  uniform vec3 origin;
  uniform mat3 axes;
  uniform vec4 lens;
  varying vec3 shade, place;
  void main() {
    place = (position + origin) * axes;
    shade = colour;
    gl_Position = vec4(place.xy * lens.xy, place.z - 2.0 * lens.z, place.z);
    place /= lens.w;
  }`;
const FRAGMENT_SHADER = `
  precision mediump float;
  varying vec3 shade, place;
  void main() { gl_FragColor = vec4(mix(vec3(${SKY}), shade, exp(-length(place))), 1.0); }`;

/** Behind a car on its own road, so that it follows through a loop. @param {Car} car @param {Orbit} orbit @returns {Camera} */
function chaseCamera(car, orbit) {
  const length = car.size[0] * Math.min(orbit.reach, 4), behind = roadAt(car.route, car.s - 2.8 * length);
  return { eye: pointOn(behind, car.v, Math.max(car.height, 0) + 1.2 * length), target: add(car.point, car.road.up, 0.5 * length), up: car.road.up };
}

/** @param {Vector} target @param {number} metres @param {Orbit} orbit @returns {Camera} */
function orbitCamera(target, metres, { turn, tilt, reach }) {
  return { eye: add(target, [Math.sin(turn) * Math.cos(tilt), -Math.cos(turn) * Math.cos(tilt), Math.sin(tilt)], metres * reach), target, up: [0, 0, 1] };
}

class View3d {
  /** @param {WebGLRenderingContext} gl */
  constructor(gl) {
    const program = gl.createProgram();
    for (const [kind, source] of Object.entries({ VERTEX_SHADER, FRAGMENT_SHADER })) {
      const shader = gl.createShader(gl[kind]);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    ["position", "colour"].forEach((name, index) => {
      gl.bindAttribLocation(program, index, name);
      gl.enableVertexAttribArray(index);
    });
    gl.linkProgram(program);
    gl.useProgram(program);
    gl.enable(gl.DEPTH_TEST);
    this.gl = gl;
    this.uniforms = Object.fromEntries(["origin", "axes", "lens"].map((name) => [name, gl.getUniformLocation(program, name)]));
    this.chunks = routes.flatMap((route) => runsOf(route, CHUNK)).map((sections) => {
      const { low, high } = boundsOf(sections);
      return { sections, centre: mix(low, high, 0.5), radius: distance(low, high) / 2, stored: null };
    });
    const lines = new Mesh([0, 0, 0]), under = ({ left, right, up }) => add(mix(left, right, 0.5), up, -CAR_LENGTH / 16);
    for (const route of routes) lines.line({ points: route.sections.filter((section) => !(section.flags & GAP)).map(under), colour: GLASS });
    this.centrelines = this.store(lines);
    this.fixtures = this.store(fixturesMesh());
    this.changing = gl.createBuffer();
    this.ground = { key: "", stored: this.store(new Mesh([0, 0, 0])) };
  }

  /** @param {Mesh} mesh @param {WebGLBuffer} buffer @returns {{buffer: WebGLBuffer, origin: Vector, count: number}} */
  store(mesh, buffer = this.gl.createBuffer()) {
    this.gl.bindBuffer(this.gl.ARRAY_BUFFER, buffer);
    this.gl.bufferData(this.gl.ARRAY_BUFFER, new Float32Array(mesh.numbers), this.gl.DYNAMIC_DRAW);
    return { buffer, origin: mesh.origin, count: mesh.numbers.length / VERTEX_NUMBERS };
  }

  /** @param {{buffer: WebGLBuffer, origin: Vector, count: number}} stored @param {number} kind @param {Vector} eye */
  drawStored({ buffer, origin, count }, kind, eye) {
    const gl = this.gl;
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    for (const index of [0, 1]) gl.vertexAttribPointer(index, 3, gl.FLOAT, false, 4 * VERTEX_NUMBERS, 12 * index);
    gl.uniform3fv(this.uniforms.origin, add(origin, eye, -1));
    gl.drawArrays(kind, 0, count);
  }

  /** It hides nothing, so the road can be seen from below. @param {Vector} eye @param {number} sight */
  drawGround(eye, sight) {
    const side = 2 ** Math.round(Math.log2(sight / 12)), [column, row] = eye.map((part) => Math.round(part / side)), key = `${side} ${column} ${row}`;
    if (key !== this.ground.key) this.ground = { key, stored: this.store(groundMesh(side, column, row), this.ground.stored.buffer) };
    this.drawStored(this.ground.stored, this.gl.TRIANGLES, eye);
    this.gl.clear(this.gl.DEPTH_BUFFER_BIT);
  }

  /** @param {Camera} camera @param {Moment} moment */
  draw({ eye, target, up }, { cars, lines }) {
    const [gl, surface] = [this.gl, element("view3d")], away = distance(eye, target);
    fitPixels(surface);
    gl.viewport(0, 0, surface.width, surface.height);
    gl.clearColor(SKY[0], SKY[1], SKY[2], 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    const forward = unit(add(target, eye, -1)), right = unit(cross(forward, up)), sight = 200 * CAR_LENGTH + 4 * away;
    const shortest = Math.min(surface.width, surface.height);
    gl.uniformMatrix3fv(this.uniforms.axes, false, [...right, ...cross(right, forward), ...forward]);
    gl.uniform4f(this.uniforms.lens, (FOCAL_LENGTH * shortest) / surface.width, (FOCAL_LENGTH * shortest) / surface.height, away / 20, sight);
    this.drawGround(eye, sight);

    const ahead = this.chunks.filter((chunk) => dot(add(chunk.centre, eye, -1), forward) > -chunk.radius);
    ahead.sort((a, b) => distance(a.centre, eye) - distance(b.centre, eye));
    for (const chunk of ahead.slice(0, MOST_CHUNKS)) this.drawStored((chunk.stored ??= this.store(roadMesh(chunk.sections))), gl.TRIANGLES, eye);
    if (away > 100 * CAR_LENGTH) this.drawStored(this.centrelines, gl.LINES, eye);
    this.drawStored(this.fixtures, gl.TRIANGLES, eye);
    const [bodies, thoughts] = [new Mesh(eye), new Mesh(eye)];
    for (const car of cars.filter((car) => distance(car.point, eye) < 2 * sight)) addCar(bodies, car, Math.max(1, away / (100 * CAR_LENGTH)));
    this.drawStored(this.store(bodies, this.changing), gl.TRIANGLES, eye);
    for (const line of lines) thoughts.line(line);
    this.drawStored(this.store(thoughts, this.changing), gl.LINES, eye);
  }
}

/** `null` where there is no WebGL. @returns {View3d|null} */
function openView3d() {
  const gl = element("view3d").getContext("webgl");
  return gl && new View3d(gl);
}
