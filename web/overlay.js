// The ruler, the compass, labels, strokes and ropes, as src/render/overlay_painter.cpp draws them.

import { clamp, dot, mix, row } from "./algebra.js";

const BACKING = "#1c1f28d0";
const DARK = "#1c1f28";
const AXIS_COLOURS = ["#f0825a", "#5acdaa", "#7aa4ff", "#ffce40"];
const MOST_TICKS = 6;

/** The ruler reaches this part of the camera's distance either way. */
export const RULER_REACH = 0.28;

export class Overlay {
  /** @param {CanvasRenderingContext2D} pen */
  constructor(pen) {
    this.pen = pen;
    this.width = 1;
    this.height = 1;
    this.line = 15;
    /** Where the ruler's scale is, and how many metres a pixel of it is. */
    this.ruler = { left: 0, top: 0, bottom: 0, metres: 0 };
  }

  /**
   * @param {import("./decode.js").Still} still
   * @param {import("./algebra.js").Stage} stage
   * @param {import("./slicer.js").Section[]} sections
   * @param {Record<string, string>} names
   * @param {number} reach of the ruler, in metres
   */
  draw(still, stage, sections, names, reach) {
    const { pen } = this;
    this.width = pen.canvas.clientWidth;
    this.height = pen.canvas.clientHeight;
    this.line = clamp(Math.min(this.width, this.height) / 36, 11, 20);
    pen.resetTransform();
    pen.scale(pen.canvas.width / this.width, pen.canvas.height / this.height);
    pen.clearRect(0, 0, this.width, this.height);
    pen.font = `${0.9 * this.line}px Inter, system-ui, sans-serif`;
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    pen.lineCap = "round";

    for (const cords of still.frame.cords) this.segments(cords, 8, stage, "#292b38", 2);
    for (const stroke of still.frame.strokes) {
      this.segments(stroke, 4, stage, DARK, 5);
      this.segments(stroke, 4, stage, "white", 2.4);
    }
    for (const [body, name] of Object.entries(names)) {
      const own = still.captions.find((caption) => caption.body === name);
      if (own || still.labels)
        this.label(
          own?.text ?? name,
          sections.filter(({ style }) => String(style.body) === body),
          stage,
        );
    }
    this.compass(stage);
    this.scale(stage, sections, reach);
  }

  /** @param {import("./algebra.js").Vector} point of the lens */
  pixel([x, y]) {
    return [((x + 1) * this.width) / 2, ((1 - y) * this.height) / 2];
  }

  /**
   * @param {string} colour
   * @param {number[]} box its left, top, width and height
   * @param {number} rounding
   */
  plate(colour, [x, y, width, height], rounding = 0.4 * this.line) {
    this.pen.fillStyle = colour;
    this.pen.beginPath();
    this.pen.roundRect(x, y, width, height, rounding);
    this.pen.fill();
  }

  /** @type {(words: string, x: number, y: number, colour?: string) => void} */
  write(words, x, y, colour = "#ebedf5") {
    this.pen.fillStyle = colour;
    this.pen.fillText(words, x, y);
  }

  /** @type {(from: number[], to: number[], colour: string, width: number) => void} */
  stroke([x, y], to, colour, width) {
    this.pen.strokeStyle = colour;
    this.pen.lineWidth = width;
    this.pen.beginPath();
    this.pen.moveTo(x, y);
    this.pen.lineTo(to[0], to[1]);
    this.pen.stroke();
  }

  /**
   * @param {number[]} numbers of points of the world
   * @param {number} stride 4 for a path, and 8 for loose segments
   * @param {import("./algebra.js").Stage} stage
   * @param {string} colour
   * @param {number} width
   */
  segments(numbers, stride, stage, colour, width) {
    for (let i = 0; i + 8 <= numbers.length; i += stride) {
      const [from, to] = [i, i + 4].map((at) =>
        stage.project(stage.place(numbers.slice(at, at + 4))),
      );
      if (from && to) this.stroke(this.pixel(from), this.pixel(to), colour, width);
    }
  }

  /**
   * @param {string} words
   * @param {import("./slicer.js").Section[]} sections of the body
   * @param {import("./algebra.js").Stage} stage
   */
  label(words, sections, stage) {
    const low = [0, 1, 2, 3].map((i) => Math.min(...sections.map((own) => own.low[i])));
    const high = [0, 1, 2, 3].map((i) => Math.max(...sections.map((own) => own.high[i])));
    const middle = mix(low, high, 0.5);
    const top = sections.length > 0 && stage.project([middle[0], high[1], middle[2]]);
    if (!top) return;
    const [x, y] = this.pixel(top);
    const { line } = this;
    const text = low[3] < 0 && high[3] >= 0 ? words : `${words}, off the slice`;
    const width = this.pen.measureText(text).width + line;
    this.stroke([x, y], [x, y - line], BACKING, 0.1 * line);
    this.plate(BACKING, [x - width / 2, y - 2.6 * line, width, 1.6 * line]);
    this.write(text, x, y - 1.8 * line);
  }

  /** @param {import("./algebra.js").Stage} stage */
  compass({ view, right, up, eye }) {
    const radius = 3 * this.line;
    const middle = [this.width - radius - 0.7 * this.line, radius + 0.7 * this.line];
    /** @type {(colour: string, at: number[], size: number) => void} */
    const disc = (colour, [x, y], size) =>
      this.plate(colour, [x - size, y - size, 2 * size, 2 * size], size);
    const needles = AXIS_COLOURS.map((colour, axis) => {
      const way = row(view.axes, axis);
      const tip = [
        middle[0] + 0.7 * radius * dot(right, way),
        middle[1] - 0.7 * radius * dot(up, way),
      ];
      return {
        colour,
        name: "xyzw"[axis],
        tip,
        nearness: dot(eye, way),
        isHollow: Math.abs(way[3]) > 0.71,
      };
    }).sort((a, b) => a.nearness - b.nearness);
    disc(BACKING, middle, radius);
    for (const { colour, tip } of needles) this.stroke(middle, tip, colour, 0.12 * this.line);
    for (const { colour, name, tip, isHollow } of needles) {
      disc(colour, tip, 0.62 * this.line);
      if (isHollow) disc(DARK, tip, 0.52 * this.line);
      this.write(name, tip[0], tip[1] - 0.05 * this.line, isHollow ? colour : DARK);
    }
  }

  /**
   * @param {import("./algebra.js").Stage} stage
   * @param {import("./slicer.js").Section[]} sections
   * @param {number} reach
   */
  scale({ normal, centre, unit }, sections, reach) {
    const { line } = this;
    const level = dot(normal, centre);
    const middle = 2 * reach * Math.round(level / (2 * reach));
    const [x, y, height] = [
      this.width - 6.7 * line,
      7.3 * line,
      clamp(this.height - 14 * line, 6 * line, 19 * line),
    ];
    const [top, bottom, left, width] = [
      y + 2.2 * line,
      y + height - line,
      x + 3 * line,
      2.6 * line,
    ];
    this.ruler = { left: x, top: y, bottom: y + height, metres: (2 * reach) / (bottom - top) };
    /** @type {(own: number) => number} */
    const heightOf = (own) =>
      clamp((top + bottom) / 2 - (own - middle) / this.ruler.metres, top, bottom);
    const axis = normal.findIndex((part) => Math.abs(part) > 0.9999);
    this.plate(BACKING, [x, y, 6 * line, height]);
    this.write(
      axis < 0 ? "depth, m" : `${normal[axis] < 0 ? "−" : ""}${"xyzw"[axis]}, m`,
      x + 3 * line,
      y + line,
    );

    const power = 10 ** Math.floor(Math.log10(0.4 * reach));
    const spacing = power * ([1, 2, 5].find((factor) => factor * power >= 0.4 * reach) ?? 10);
    for (let i = 0; i < MOST_TICKS; ++i) {
      const tick = Math.ceil((middle - reach) / spacing) + i;
      if (tick * spacing > middle + reach) break;
      const at = heightOf(tick * spacing);
      this.plate(tick === 0 ? "#fff6" : "#fff2", [left, at, width, 1], 0);
      if (Math.abs(at - heightOf(level)) > 1.1 * line)
        this.write(
          String(Number((tick * spacing).toPrecision(3))),
          left - 1.4 * line,
          at,
          "#9ea6b8",
        );
    }

    const bodies = [...new Set(sections.map(({ style }) => style.body))];
    const lane = Math.min(0.9 * line, width / bodies.length);
    for (const { style, low, high } of sections) {
      const from = heightOf(level + unit * high[3]);
      const colour = style.look.slice(0, 3).map((part) => 51 + 204 * part);
      const place =
        left + width / 2 + lane * (bodies.indexOf(style.body) - bodies.length / 2 + 0.15);
      this.plate(
        `rgb(${colour.join(" ")})`,
        [place, from, 0.7 * lane, Math.max(2, heightOf(level + unit * low[3]) - from)],
        0.2 * line,
      );
    }
    const at = heightOf(level);
    this.stroke([left - line, at], [left + width, at], AXIS_COLOURS[3], 0.14 * line);
    this.plate(
      AXIS_COLOURS[3],
      [x + 0.2 * line, at - 0.6 * line, 2.7 * line, 1.2 * line],
      0.3 * line,
    );
    this.write((Math.round(100 * level) / 100 + 0).toFixed(2), x + 1.55 * line, at, DARK);
  }
}
