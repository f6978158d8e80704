// The triangles of the 3D view. They are shaded here, by a fixed sun.

// A vertex is its position and its colour.
const VERTEX_NUMBERS = 6;
const SUN = unit([0.35, -0.25, 0.9]);
const [ASPHALT, KERB, RED_KERB, DECK, WALL, GLASS] = [[88, 94, 106], [225, 228, 232], [214, 72, 62], [122, 112, 102], [176, 186, 200], [28, 34, 44]];

/** Vertices from an origin of their own, since f32 cannot hold a far point finely enough. */
class Mesh {
  /** @param {Vector} origin */
  constructor(origin) {
    this.origin = origin;
    /** @type {number[]} */
    this.numbers = [];
  }

  /** @param {Vector} point @param {number[]} colour */
  vertex(point, colour) {
    this.numbers.push(point[0] - this.origin[0], point[1] - this.origin[1], point[2] - this.origin[2], colour[0] / 255, colour[1] / 255, colour[2] / 255);
  }

  /** Its corners go anticlockwise, as seen from its outside. @param {Vector[]} corners @param {number[]} colour */
  quad(corners, colour) {
    const [a, b, c, d] = corners, lit = scaled(colour, 0.78 + 0.3 * dot(unit(cross(add(c, a, -1), add(d, b, -1))), SUN));
    for (const corner of [a, b, c, a, c, d]) this.vertex(corner, lit);
  }

  /** @param {Vector[]} bottom anticlockwise from above @param {Vector[]} top @param {number[]} colour @param {number[]} sides */
  block(bottom, top, colour, sides = colour) {
    this.quad(top, colour);
    this.quad([...bottom].reverse(), GLASS);
    bottom.forEach((corner, index) => this.quad([corner, bottom[(index + 1) % 4], top[(index + 1) % 4], top[index]], sides));
  }

  /** As pairs of vertices. @param {Line} line */
  line({ points, colour, dashed }) {
    for (let index = 1; index < points.length; index += dashed ? 2 : 1) {
      this.vertex(points[index - 1], colour);
      this.vertex(points[index], colour);
    }
  }
}

/** A slab with kerbs, and walls where they are solid. @param {Section[]} sections @returns {Mesh} */
function roadMesh(sections) {
  const mesh = new Mesh(sections[0].left), [thickness, wallHeight] = [CAR_LENGTH / 8, CAR_LENGTH / 4];
  sections.slice(1).forEach((to, index) => {
    const from = sections[index], isStriped = (index >> 2) % 2 === 1;
    if (from.flags & GAP) return;
    const at = (section, [share, height]) => add(mix(section.left, section.right, share), section.up, height);
    const band = (first, second, colour) => mesh.quad([at(from, first), at(from, second), at(to, second), at(to, first)], colour);
    const [hasLeft, hasRight] = [ROAD_ON_LEFT, ROAD_ON_RIGHT].map((flag) => !(from.flags & to.flags & flag));
    band([hasLeft ? 0.03 : 0, 0], [hasRight ? 0.97 : 1, 0], scaled(ASPHALT, isStriped ? 0.94 : 1));
    band([1, -thickness], [0, -thickness], DECK);
    for (const edge of [0, 1].filter((edge) => [hasLeft, hasRight][edge])) {
      band([0.97 * edge, 0], [0.03 + 0.97 * edge, 0], isStriped ? RED_KERB : KERB);
      band([edge, edge ? 0 : -thickness], [edge, edge ? -thickness : 0], DECK);
      if (data.scenery.walls) band([edge, edge ? 0 : wallHeight], [edge, edge ? wallHeight : 0], WALL);
    }
  });
  return mesh;
}

/** A chequered plain under the lowest road, by which height can be judged. @param {number} side @param {number} column @param {number} row of its middle square @returns {Mesh} */
function groundMesh(side, column, row) {
  const corner = ([x, y]) => [x * side, y * side, bounds.low[2] - CAR_LENGTH / 4], mesh = new Mesh(corner([column, row]));
  for (let x = column - 20; x < column + 20; x++) {
    for (let y = row - 20; y < row + 20; y++) mesh.quad([corner([x, y]), corner([x + 1, y]), corner([x + 1, y + 1]), corner([x, y + 1])], (x + y) & 1 ? [74, 116, 78] : [68, 108, 73]);
  }
  return mesh;
}

/** The start line and the obstacles. @returns {Mesh} */
function fixturesMesh() {
  const mesh = new Mesh([0, 0, 0]), [start, after] = [roadAt(0, 0), roadAt(0, CAR_LENGTH / 4)], lift = CAR_LENGTH / 200;
  mesh.quad([pointOn(start, -1, lift), pointOn(start, 1, lift), pointOn(after, 1, lift), pointOn(after, -1, lift)], KERB);
  for (const corners of obstacles) {
    const normal = unit(cross(add(corners[2], corners[0], -1), add(corners[3], corners[1], -1)));
    mesh.block(corners, corners.map((corner) => add(corner, normal, (normal[2] < 0 ? -1 : 1) * (CAR_LENGTH / 4))), [255, 138, 61]);
  }
  return mesh;
}

/** @param {Mesh} mesh @param {Car} car @param {number} magnified so that a far car can be seen */
function addCar(mesh, car, magnified) {
  const [length, width] = car.size.map((size) => size * magnified), [up, colour] = [car.road.up, colourOf(car.index)], side = cross(up, car.nose);
  // A simulated car's centre rides a quarter of its width over the road, and a logged one may lie on it.
  const floor = add(car.point, up, -clamp(car.height, 0, car.size[1] / 4));
  const level = (back, front, half, height) => [[back, -half], [front, -half], [front, half], [back, half]].map(([ahead, left]) =>
    add(add(add(floor, car.nose, ahead * length), side, left * width), up, height * width));
  mesh.block(level(-0.5, 0.5, 0.5, 0.04), level(-0.49, 0.42, 0.47, 0.36), colour);
  if (magnified > 1) return;
  mesh.block(level(-0.36, 0.2, 0.42, 0.36), level(-0.24, 0.04, 0.34, 0.6), colour, GLASS);
  const lamp = car.flags & BOOST ? [127, 216, 255] : car.throttle < -0.1 ? [340, 40, 40] : [90, 24, 24];
  mesh.block(level(-0.51, -0.48, 0.42, 0.22), level(-0.51, -0.48, 0.42, 0.31), lamp);
}
