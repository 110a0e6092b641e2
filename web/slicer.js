// The twin of src/geometry/slicer.cpp, with the normals and rest coordinates that body.frag needs.

import { REST_STEPS, STRAIN_STEPS } from "./decode.js";

/** A corner is a position on the stage, a normal, 1 on a cut face, and four rest coordinates. */
export const CORNER_FLOATS = 11;

/**
 * One piece's corners, and the box round all of it on the stage.
 * @typedef {{ style: import("./decode.js").Style, first: number, count: number, low: number[], high: number[] }} Section
 */

export class Slicer {
  /** @param {number[][]} cases for each mask of corners below, the ends of the edges that are cut */
  constructor(cases) {
    this.cases = cases;
    this.corners = new Float32Array(1 << 16);
    this.length = 0;
    /** @type {Section[]} */
    this.sections = [];
    this.x = new Float64Array(0);
    this.normals = new Float64Array(0);
  }

  /**
   * @param {import("./decode.js").Still} still
   * @param {import("./algebra.js").Stage} stage
   */
  slice({ frame, next, part }, stage) {
    this.length = 0;
    const later = new Map(next.pieces.map(({ track, counts }) => [track, counts]));
    this.sections = frame.pieces.map((piece) => {
      const first = this.length / CORNER_FLOATS;
      const { low, high } = this.place(piece, later.get(piece.track) ?? piece.counts, part, stage);
      if (low[3] < 0 && high[3] >= 0) {
        this.findNormals(piece.skin);
        this.cut(piece);
      }
      return { style: piece.style, first, count: this.length / CORNER_FLOATS - first, low, high };
    });
  }

  /**
   * Puts a piece's vertices on the stage.
   * @param {import("./decode.js").Piece} piece
   * @param {Int32Array} later
   * @param {number} part
   * @param {import("./algebra.js").Stage} stage
   */
  place({ skin, style, counts }, later, part, { view, centre, unit }) {
    const n = skin.vertices;
    if (this.x.length < 4 * n) this.x = new Float64Array(4 * n);
    const { x } = this;
    const m = Float64Array.from(view.axes, (entry) => entry / unit);
    const low = [Infinity, Infinity, Infinity, Infinity];
    const high = [-Infinity, -Infinity, -Infinity, -Infinity];
    const p = new Float64Array(4);
    for (let v = 0; v < n; ++v) {
      for (let i = 0, at = v; i < 4; ++i, at += n)
        p[i] = style.quantum * (counts[at] + part * (later[at] - counts[at])) - centre[i];
      for (let i = 0; i < 4; ++i) {
        const value =
          m[4 * i] * p[0] + m[4 * i + 1] * p[1] + m[4 * i + 2] * p[2] + m[4 * i + 3] * p[3];
        x[4 * v + i] = value;
        if (value < low[i]) low[i] = value;
        if (value > high[i]) high[i] = value;
      }
    }
    return { low, high };
  }

  /**
   * Sums the 4D normals of the tetrahedra round each copy of a vertex. A slice's normal is the part
   * of that which lies in it, so w is left out.
   * @param {import("./decode.js").Skin} skin
   */
  findNormals({ originals, tetrahedra, count }) {
    if (this.normals.length < 3 * originals.length)
      this.normals = new Float64Array(3 * originals.length);
    const { x, normals } = this;
    normals.fill(0, 0, 3 * originals.length);
    const e = new Float64Array(12);
    for (let t = 0; t < count; ++t) {
      const origin = 4 * originals[tetrahedra[t]];
      for (let k = 0; k < 3; ++k) {
        const tip = 4 * originals[tetrahedra[t + (k + 1) * count]];
        for (let i = 0; i < 4; ++i) e[4 * k + i] = x[tip + i] - x[origin + i];
      }
      for (let i = 0; i < 3; ++i) {
        const j = (i + 1) % 3;
        const k = (i + 2) % 3;
        const minor =
          e[3] * (e[4 + j] * e[8 + k] - e[4 + k] * e[8 + j]) +
          e[7] * (e[8 + j] * e[k] - e[8 + k] * e[j]) +
          e[11] * (e[j] * e[4 + k] - e[k] * e[4 + j]);
        for (let corner = 0; corner < 4; ++corner)
          normals[3 * tetrahedra[t + corner * count] + i] += minor;
      }
    }
  }

  /** @param {import("./decode.js").Piece} piece */
  cut(piece) {
    const { originals, tetrahedra, count } = piece.skin;
    for (let t = 0; t < count; ++t) {
      let mask = 0;
      for (let i = 0; i < 4; ++i)
        if (this.x[4 * originals[tetrahedra[t + i * count]] + 3] < 0) mask |= 1 << i;
      const ends = this.cases[mask];
      for (let last = 4; last < ends.length; last += 2) {
        this.addCorner(piece, t, ends[0], ends[1]);
        this.addCorner(piece, t, ends[last - 2], ends[last - 1]);
        this.addCorner(piece, t, ends[last], ends[last + 1]);
      }
    }
  }

  /**
   * Where the edge between two corners of a tetrahedron meets the slice.
   * @param {import("./decode.js").Piece} piece
   * @param {number} t
   * @param {number} below
   * @param {number} above
   */
  addCorner({ skin, counts }, t, below, above) {
    if (this.length + CORNER_FLOATS > this.corners.length) {
      const old = this.corners;
      this.corners = new Float32Array(2 * old.length);
      this.corners.set(old);
    }
    const { x, normals, corners, length: at } = this;
    const { tetrahedra, originals, rest, count, vertices: n } = skin;
    const a = tetrahedra[t + above * count];
    const b = tetrahedra[t + below * count];
    const high = originals[a];
    const low = originals[b];
    const s = x[4 * high + 3] / (x[4 * high + 3] - x[4 * low + 3]);
    let size = 1e-300;
    for (let i = 0; i < 3; ++i)
      size += Math.abs(normals[3 * a + i] + s * (normals[3 * b + i] - normals[3 * a + i]));
    for (let i = 0; i < 3; ++i) {
      corners[at + i] = x[4 * high + i] + s * (x[4 * low + i] - x[4 * high + i]);
      corners[at + 3 + i] =
        (normals[3 * a + i] + s * (normals[3 * b + i] - normals[3 * a + i])) / size;
    }
    corners[at + 6] = tetrahedra[t + 4 * count];
    for (let i = 0; i < 4; ++i)
      corners[at + 7 + i] =
        (rest[i * n + high] + s * (rest[i * n + low] - rest[i * n + high])) / REST_STEPS;
    if (counts.length > 4 * n)
      corners[at + 7] =
        (counts[4 * n + high] + s * (counts[4 * n + low] - counts[4 * n + high])) / STRAIN_STEPS;
    this.length += CORNER_FLOATS;
  }

  /** What the last slice's solids enclose, on the stage. */
  volume() {
    const c = this.corners;
    let sum = 0;
    for (const { style, first, count } of this.sections) {
      if (style.look[11] > 0) continue; // a sheet
      for (
        let p = CORNER_FLOATS * first;
        p < CORNER_FLOATS * (first + count);
        p += 3 * CORNER_FLOATS
      ) {
        const [q, r] = [p + CORNER_FLOATS, p + 2 * CORNER_FLOATS];
        for (let i = 0; i < 3; ++i)
          sum +=
            c[p + i] *
            (c[q + ((i + 1) % 3)] * c[r + ((i + 2) % 3)] -
              c[q + ((i + 2) % 3)] * c[r + ((i + 1) % 3)]);
      }
    }
    return sum / 6;
  }
}
