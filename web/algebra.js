// Vectors are arrays, and 4x4 matrices are arrays of their columns' numbers in turn.

/** @typedef {readonly number[]} Vector */

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a.reduce((sum, x, i) => sum + x * b[i], 0);

/** @type {(a: Vector, b: Vector, factor?: number) => number[]} */
export const plus = (a, b, factor = 1) => a.map((x, i) => x + factor * b[i]);

/** @type {(a: Vector, factor: number) => number[]} */
export const times = (a, factor) => a.map((x) => x * factor);

/** @type {(a: Vector, b: Vector, part: number) => number[]} */
export const mix = (a, b, part) => plus(a, plus(b, a, -1), part);

/** @type {(a: Vector) => number[]} */
export const unit = (a) => times(a, 1 / Math.hypot(...a));

/** @type {(a: Vector, b: Vector) => number[]} */
export const cross = (a, b) =>
  [0, 1, 2].map((i) => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);

/** @type {(x: number, low: number, high: number) => number} */
export const clamp = (x, low, high) => Math.min(Math.max(x, low), high);

/** @type {(entry: (row: number, column: number) => number) => number[]} */
export const matrix = (entry) => Array.from({ length: 16 }, (_, i) => entry(i % 4, i >> 2));

/** @type {(m: Vector, j: number) => number[]} */
export const column = (m, j) => m.slice(4 * j, 4 * j + 4);

/** @type {(m: Vector, i: number) => number[]} */
export const row = (m, i) => [m[i], m[i + 4], m[i + 8], m[i + 12]];

/** @type {(m: Vector, x: Vector) => number[]} */
export const apply = (m, x) => [0, 1, 2, 3].map((i) => dot(row(m, i), x));

/** @type {(m: Vector) => number[]} */
export const transposed = (m) => matrix((i, j) => m[4 * i + j]);

/** @type {(a: Vector, b: Vector) => number[]} */
export const product = (a, b) => matrix((i, j) => dot(row(a, i), column(b, j)));

/**
 * Turns one axis towards w.
 * @param {number} axis
 * @param {number} angle in radians
 */
export function turnTowardsW(axis, angle) {
  const m = matrix((i, j) => Number(i === j));
  m[5 * axis] = m[15] = Math.cos(angle);
  m[4 * axis + 3] = Math.sin(angle);
  m[12 + axis] = -Math.sin(angle);
  return m;
}

/**
 * The shortest rotation that takes w to a unit vector.
 * @param {Vector} normal
 */
export function rotationFromWTo(normal) {
  if (normal[3] < -1 + 1e-12) return turnTowardsW(0, Math.PI);
  const sum = plus(normal, [0, 0, 0, 1]);
  return matrix(
    (i, j) => Number(i === j) - (sum[i] * sum[j]) / sum[3] + (j === 3 ? 2 * normal[i] : 0),
  );
}

/**
 * Which 3D slice is shown, and from where. `axes` and `origin` take the slice's coordinates to the
 * world's, and the camera stands in the slice.
 * @typedef {{ axes: Vector, origin: Vector, eye: Vector, target: Vector, fov: number }} View
 */

/**
 * The slice's space, centred on the camera's target and scaled so that the eye is one unit away.
 */
export class Stage {
  /**
   * @param {View} view
   * @param {number} aspect
   */
  constructor(view, aspect) {
    const arm = plus(view.eye, view.target, -1);
    this.view = view;
    this.unit = Math.hypot(...arm);
    this.eye = unit(arm);
    this.centre = plus(view.origin, apply(view.axes, [...view.target, 0]));
    this.normal = column(view.axes, 3);
    const level = cross([0, 1, 0], this.eye);
    this.right = Math.hypot(...level) > 1e-9 ? unit(level) : [1, 0, 0];
    this.up = cross(this.eye, this.right);
    const half = Math.tan((view.fov * Math.PI) / 360) / Math.min(1, aspect);
    this.half = [aspect * half, half];
  }

  /** @param {Vector} x a point of the world */
  place(x) {
    return times(apply(transposed(this.view.axes), plus(x, this.centre, -1)), 1 / this.unit);
  }

  /**
   * From (-1, -1) at the picture's bottom left to (1, 1), unless it is behind the eye.
   * @param {Vector} x a point of the stage
   */
  project(x) {
    const depth = 1 - dot(this.eye, x);
    return depth > 0
      ? [dot(this.right, x) / this.half[0] / depth, dot(this.up, x) / this.half[1] / depth]
      : null;
  }
}
