// The viewer's own view, and the pointer, touches and keys that change it.

import { apply, clamp, column, plus, product, times, turnTowardsW } from "./algebra.js";
import { RULER_REACH } from "./overlay.js";

const DEGREE = Math.PI / 180;

/** @typedef {"slide" | "xw" | "yw" | "zw" | "heading" | "pitch" | "zoom"} Control */

/** @type {Record<string, [Control, number]>} */
const KEYS = {
  q: ["slide", -0.04],
  e: ["slide", 0.04],
  a: ["xw", -5],
  d: ["xw", 5],
  s: ["yw", -5],
  w: ["yw", 5],
  z: ["zw", -5],
  x: ["zw", 5],
  j: ["heading", -5],
  l: ["heading", 5],
  k: ["pitch", -5],
  i: ["pitch", 5],
  "+": ["zoom", -0.1],
  "-": ["zoom", 0.1],
};

/** @type {(view: import("./algebra.js").View) => number} */
export const reachOf = ({ eye, target }) => RULER_REACH * Math.hypot(...plus(eye, target, -1));

/** It starts from the author's view, as that is when the viewer first takes hold. */
export class Steering {
  /** @param {() => import("./algebra.js").View} authorsView */
  constructor(authorsView) {
    this.authorsView = authorsView;
    /** @type {import("./algebra.js").View | null} */
    this.base = null;
    /** Angles are in degrees, `slide` is a part of the ruler's reach, and `zoom` a logarithm. */
    this.values = { slide: 0, xw: 0, yw: 0, zw: 0, heading: 0, pitch: 0, zoom: 0 };
    this.onChange = () => {};
  }

  /** @param {import("./algebra.js").View | null} base null follows the author */
  reset(base = null) {
    this.base = base;
    this.values = { slide: 0, xw: 0, yw: 0, zw: 0, heading: 0, pitch: 0, zoom: 0 };
    this.onChange();
  }

  /** @type {(control: Control, amount: number) => void} */
  change(control, amount) {
    this.base ??= this.authorsView();
    const value = this.values[control] + amount;
    const limit = { slide: 10, pitch: 170, zoom: 4 }[String(control)];
    this.values[control] = limit
      ? clamp(value, -limit, limit)
      : value - 360 * Math.round(value / 360.001);
    this.onChange();
  }

  /** @returns {import("./algebra.js").View} */
  view() {
    if (!this.base) return this.authorsView();
    const { origin, eye, target, fov } = this.base;
    const { slide, xw, yw, zw, heading, pitch, zoom } = this.values;
    const axes = [xw, yw, zw].reduce(
      (m, angle, axis) => product(m, turnTowardsW(axis, angle * DEGREE)),
      this.base.axes,
    );
    const pivot = plus(origin, apply(this.base.axes, [...target, 0]));
    const [x, y, z] = plus(eye, target, -1);
    const round = Math.atan2(x, z) + heading * DEGREE;
    const rise = clamp(Math.atan2(y, Math.hypot(x, z)) + pitch * DEGREE, -89 * DEGREE, 89 * DEGREE);
    const way = [
      Math.cos(rise) * Math.sin(round),
      Math.sin(rise),
      Math.cos(rise) * Math.cos(round),
    ];
    return {
      axes,
      origin: plus(
        plus(pivot, apply(axes, [...target, 0]), -1),
        column(axes, 3),
        slide * reachOf(this.base),
      ),
      eye: plus(target, times(way, Math.hypot(x, y, z) * Math.exp(zoom))),
      target,
      fov,
    };
  }

  /**
   * Returns whether it is one of its own.
   * @param {string} key
   */
  press(key) {
    if (key === "v") this.reset();
    else if (Object.hasOwn(KEYS, key)) this.change(...KEYS[key]);
    else return false;
    return true;
  }

  /**
   * One pointer orbits, or slides the slice if it starts on the ruler. Two pinch, and turn through w.
   * @param {HTMLElement} surface
   * @param {import("./overlay.js").Overlay} overlay
   */
  listen(surface, overlay) {
    /** @type {Map<number, number[]>} */
    const pointers = new Map();
    let isOnRuler = false;
    surface.addEventListener("pointerdown", ({ pointerId, offsetX, offsetY }) => {
      surface.setPointerCapture(pointerId);
      pointers.set(pointerId, [offsetX, offsetY]);
      isOnRuler =
        offsetX > overlay.ruler.left &&
        offsetY > overlay.ruler.top &&
        offsetY < overlay.ruler.bottom;
    });
    for (const end of /** @type {const} */ (["pointerup", "pointercancel"]))
      surface.addEventListener(end, ({ pointerId }) => pointers.delete(pointerId));
    surface.addEventListener(
      "pointermove",
      ({ pointerId, offsetX, offsetY, shiftKey, ctrlKey }) => {
        const last = pointers.get(pointerId);
        if (!last) return;
        const now = [offsetX, offsetY];
        const [right, down] = times(plus(now, last, -1), 200 / surface.clientHeight);
        const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
        pointers.set(pointerId, now);
        if (other)
          this.change(
            "zoom",
            Math.log(
              (1 + Math.hypot(...plus(last, other, -1))) /
                (1 + Math.hypot(...plus(now, other, -1))),
            ),
          );
        if (other || shiftKey || ctrlKey) {
          this.change("xw", (other ? 0.3 : 0.6) * right);
          this.change("yw", (other ? -0.3 : -0.6) * down);
        } else if (isOnRuler) {
          this.change(
            "slide",
            ((last[1] - offsetY) * overlay.ruler.metres) / reachOf(this.base ?? this.authorsView()),
          );
        } else {
          this.change("heading", -right);
          this.change("pitch", down);
        }
      },
    );
    surface.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        const amount =
          Math.sign(event.deltaY + event.deltaX) *
          Math.min(1, Math.abs(event.deltaY + event.deltaX) / 50);
        if (event.shiftKey) this.change("slide", -0.04 * amount);
        else this.change("zoom", 0.1 * amount);
      },
      { passive: false },
    );
  }
}
