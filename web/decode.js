// Unpacks what src/output/web_page.cpp and surface_coder.cpp have packed: JSON, a zero byte, and then
// a stream of zigzag varints.

import { clamp, mix } from "./algebra.js";

export const REST_STEPS = 2048;
export const STRAIN_STEPS = 128;

/**
 * A surface's tetrahedra name copies of its vertices, which differ across creases. Each array
 * holds one row after another: all the x, then all the y.
 * @typedef {{ vertices: number, rest: Int32Array, originals: Int32Array, count: number, tetrahedra: Int32Array }} Skin
 * @typedef {{ body: number, look: number[], quantum: number }} Style
 * @typedef {{ track: number, skin: Skin, style: Style, counts: Int32Array }} Piece
 * @typedef {{ time: number, floor?: number, walls?: number[][], strokes: number[][], cords: number[][] }} Setting
 * @typedef {Setting & { pieces: Piece[] }} Frame
 * @typedef {{ text: string, body: string, start: number, end: number }} Caption
 * @typedef {{ duration: number, labels: boolean, captions: Caption[], times: number[], views: import("./algebra.js").View[] }} Shot
 * @typedef {{ title: string, backdrop: number, names: Record<string, string>, cases: number[][], shaders: Record<string, string>, shots: Shot[], frames: Frame[], atlas: { size: number[], voxels: Uint8Array } }} Recording
 */

class Varints {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.at = 0;
  }

  next() {
    let folded = 0;
    for (let weight = 1, byte = 128; byte >= 128; weight *= 128) {
      byte = this.bytes[this.at++];
      folded += (byte & 127) * weight;
    }
    return folded % 2 === 0 ? folded / 2 : -(folded + 1) / 2;
  }

  /**
   * Each number of a row is stored as its difference from the one before.
   * @param {number} rows
   * @param {number} length
   */
  rows(rows, length) {
    const values = new Int32Array(rows * length);
    for (let i = 0; i < values.length; ++i)
      values[i] = (i % length === 0 ? 0 : values[i - 1]) + this.next();
    return values;
  }
}

/**
 * @param {Varints} stream
 * @param {Skin[]} skins
 */
function readSkin(stream, skins) {
  const index = stream.next();
  if (index === skins.length) {
    const rest = stream.rows(4, stream.next());
    const originals = stream.rows(1, stream.next());
    const tetrahedra = stream.rows(5, stream.next()); // the fifth row is 1 on a cut face
    skins.push({
      vertices: rest.length / 4,
      rest,
      originals,
      count: tetrahedra.length / 5,
      tetrahedra,
    });
  }
  return skins[index];
}

/**
 * @param {string} base64
 * @returns {Promise<Recording>}
 */
export async function decode(base64) {
  const packed = Uint8Array.from(atob(base64.trim()), (letter) => letter.charCodeAt(0));
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(unpacked).arrayBuffer());
  const end = bytes.indexOf(0);
  const json = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  const stream = new Varints(bytes.subarray(end + 1));

  /** @type {Skin[]} */
  const skins = [];
  /** @type {{ skin: Skin, rows: number, last: Int32Array | null, move: Int32Array | null }[]} */
  const tracks = [];
  /** @type {(numbers: number[]) => Piece} */
  const readPiece = ([track, style]) => {
    const own = (tracks[track] ??= {
      skin: readSkin(stream, skins),
      rows: stream.next(),
      last: null,
      move: null,
    });
    const { skin, last, move } = own;
    const counts = stream.next() === 0 && last ? last : stream.rows(own.rows, skin.vertices);
    if (last && counts !== last) {
      for (let i = 0; i < counts.length; ++i) counts[i] += last[i] + (move ? move[i] : 0);
    }
    own.move = last && counts !== last ? counts.map((count, i) => count - last[i]) : null;
    own.last = counts;
    return { track, skin, style: json.styles[style], counts };
  };
  for (const frame of json.frames) frame.pieces = frame.pieces.map(readPiece);
  const size = [stream.next(), stream.next(), stream.next()];
  const count = size[0] * size[1] * size[2];
  const channels = stream.rows(3, count);
  const voxels = new Uint8Array(3 * count).map(
    (_, i) => channels[(i % 3) * count + Math.floor(i / 3)],
  );
  return { ...json, atlas: { size, voxels } };
}

/**
 * What the film shows at one of its seconds: a frame, the next, and how far it is between them.
 * @param {Recording} recording
 * @param {number} time
 */
export function stillAt({ shots, frames }, time) {
  let index = 0;
  while (index + 1 < shots.length && time >= shots[index].duration) time -= shots[index++].duration;
  const shot = shots[index];
  const place = clamp(time / shot.duration || 0, 0, 1) * (shot.times.length - 1);
  const i = Math.min(Math.floor(place), shot.times.length - 2);
  const [a, b] = shot.views.slice(i, i + 2);
  const part = place - i;
  const view = {
    axes: mix(a.axes, b.axes, part),
    origin: mix(a.origin, b.origin, part),
    eye: mix(a.eye, b.eye, part),
    target: mix(a.target, b.target, part),
    fov: a.fov + part * (b.fov - a.fov),
  };

  const simulated = shot.times[i] + part * (shot.times[i + 1] - shot.times[i]);
  const later = frames.findIndex((frame) => frame.time > simulated + 1e-6);
  const frame = frames.at(later < 0 ? -1 : Math.max(0, later - 1)) ?? frames[0];
  const next = frames[later] ?? frame;
  return {
    view,
    frame,
    next,
    part: next === frame ? 0 : clamp((simulated - frame.time) / (next.time - frame.time), 0, 1),
    labels: shot.labels,
    captions: shot.captions.filter(({ start, end }) => start <= time && time < end),
  };
}

/** @typedef {ReturnType<typeof stillAt>} Still */
