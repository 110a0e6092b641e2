// Draws a slice in WebGL 2 with the program's own shaders, as src/render/renderer.cpp does.

import { cross, dot, matrix, plus, product, row, times, unit } from "./algebra.js";
import { CORNER_FLOATS } from "./slicer.js";

const SUN = unit([-0.42, 0.8, 0.5]);
const SHADOW_SIZE = 1024;
const CONTACT_SIZE = 192;
const NO_FLOOR = [0, 0, 0, 1];
const CLIP_TO_TEXTURE = matrix((i, j) => (j === 3 ? (i === 3 ? 1 : 0.5) : 0.5 * Number(i === j)));
const PRELUDE = `#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DShadow;
precision highp sampler3D;
#define BINDING(unit)
#define SOFT_SHADOWS 0
`;

/** @typedef {Record<string, number | readonly number[]>} Uniforms */

/**
 * A cube of clip space round a point, which is seen along a direction.
 * @param {import("./algebra.js").Vector} centre
 * @param {import("./algebra.js").Vector} way
 * @param {number} radius
 */
function parallelView(centre, way, radius) {
  const right = unit(cross(way, Math.abs(way[2]) < 0.9 ? [0, 0, 1] : [1, 0, 0]));
  const rows = [right, cross(right, way), way].map((axis) =>
    times([...axis, -dot(axis, centre)], 1 / radius),
  );
  return matrix((i, j) => (i < 3 ? rows[i][j] : Number(j === 3)));
}

/**
 * To clip space; and back, for the direction of a pixel alone.
 * @param {import("./algebra.js").Stage} stage
 */
function perspective({ right, up, eye, half }) {
  const [near, far] = [0.02, 200];
  const depth = [...times(eye, -1), 1];
  const z = plus(times(depth, (far + near) / (far - near)), [
    0,
    0,
    0,
    (-2 * far * near) / (far - near),
  ]);
  const rows = [[...times(right, 1 / half[0]), 0], [...times(up, 1 / half[1]), 0], z, depth];
  return {
    to_clip: matrix((i, j) => rows[i][j]),
    from_clip: [...times(right, half[0]), 0, ...times(up, half[1]), 0, 0, 0, 0, 0, 0, 0, 0, 1],
  };
}

/**
 * The floor, its grid and the walls, as src/render/stage.cpp has them.
 * @param {import("./algebra.js").Stage} stage
 * @param {import("./decode.js").Setting} setting
 */
function surroundings({ view, centre, eye, unit: length }, { floor, walls }) {
  const up = row(view.axes, 1).slice(0, 3);
  const plane = [...up, (centre[1] - (floor ?? 0)) / length];
  const hasFloor = floor !== undefined && Math.hypot(...up) > 1e-6 && dot(plane, [...eye, 1]) > 0;
  const level = Math.log(length / 3) / Math.log(4);
  const spacing = 4 ** Math.floor(level);
  const [low, high] = (walls ?? [centre, centre]).map((corner) =>
    times(plus(corner, centre, -1), 1 / length),
  );
  if (floor !== undefined) low[1] = -1e4;
  return {
    floor_plane: hasFloor ? times(plane, 1 / Math.hypot(...up)) : NO_FLOOR,
    to_world: view.axes,
    grid_scale: length / spacing,
    grid_origin: centre.map((x) => x / spacing - Math.floor(x / spacing)),
    grid_fade: 0.8 * (1 - level + Math.floor(level)),
    has_walls: Number(walls !== undefined),
    walls_min: low,
    walls_max: high,
  };
}

/**
 * A sphere round the sections that are near enough to cast shadows.
 * @param {import("./slicer.js").Section[]} sections
 */
function shadowReach(sections) {
  const seen = sections.filter(({ count }) => count > 0);
  if (seen.length === 0) return { centre: [0, 0, 0], radius: 1 };
  const low = [0, 1, 2].map((i) => Math.max(-2, Math.min(...seen.map((own) => own.low[i]))));
  const high = [0, 1, 2].map((i) => Math.min(2, Math.max(...seen.map((own) => own.high[i]))));
  return {
    centre: times(plus(low, high), 0.5),
    radius: 0.01 + Math.hypot(...plus(high, low, -1)) / 2,
  };
}

export class Renderer {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {import("./decode.js").Recording} recording
   */
  constructor(gl, { shaders, backdrop, atlas }) {
    this.gl = gl;
    this.backdrop = backdrop;
    /** @type {(vertex: string, fragment: string) => WebGLProgram} */
    const program = (vertex, fragment) => this.link(shaders[vertex], shaders[fragment]);
    this.programs = {
      body: program("page.vert", "body.frag"),
      shadow: program("page.vert", "depth.frag"),
      contact: program("page.vert", "contact.frag"),
      blur: program("backdrop.vert", "blur.frag"),
      backdrop: program("backdrop.vert", "backdrop.frag"),
    };
    this.shadow = this.target(gl.DEPTH_COMPONENT24, SHADOW_SIZE, gl.DEPTH_ATTACHMENT);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    this.contacts = [0, 1].map(() => this.target(gl.R8, CONTACT_SIZE, gl.COLOR_ATTACHMENT0));

    const [width, height, depth] = atlas.size;
    gl.activeTexture(gl.TEXTURE3);
    gl.bindTexture(gl.TEXTURE_3D, gl.createTexture());
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    gl.texImage3D(
      gl.TEXTURE_3D,
      0,
      gl.RGB8,
      width,
      height,
      depth,
      0,
      gl.RGB,
      gl.UNSIGNED_BYTE,
      atlas.voxels,
    );
    gl.texParameteri(gl.TEXTURE_3D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);

    this.layout = gl.createVertexArray();
    gl.bindVertexArray(this.layout);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    for (const [index, size, offset] of [
      [0, 3, 0],
      [1, 4, 3],
      [2, 4, 7],
    ]) {
      gl.enableVertexAttribArray(index);
      gl.vertexAttribPointer(index, size, gl.FLOAT, false, 4 * CORNER_FLOATS, 4 * offset);
    }
  }

  /** @param {string[]} sources of the vertex shader and the fragment shader */
  link(...sources) {
    const { gl } = this;
    const program = gl.createProgram();
    sources.forEach((source, i) => {
      const shader = gl.createShader(i === 0 ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
      if (!shader) throw new Error("The browser has no memory for a shader.");
      gl.shaderSource(shader, PRELUDE + source);
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS))
        throw new Error(`The browser refused a shader: ${gl.getShaderInfoLog(shader)}`);
      gl.attachShader(program, shader);
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS))
      throw new Error(`The browser refused a shader: ${gl.getProgramInfoLog(program)}`);
    return program;
  }

  /**
   * A square texture to draw into. It is left bound.
   * @param {number} format
   * @param {number} size
   * @param {number} attachment
   */
  target(format, size, attachment) {
    const { gl } = this;
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, format, size, size);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    for (const side of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
      gl.texParameteri(gl.TEXTURE_2D, side, gl.CLAMP_TO_EDGE);
    const framebuffer = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, attachment, gl.TEXTURE_2D, texture, 0);
    return { texture, framebuffer, size };
  }

  /**
   * Uniforms that the program lacks are left out.
   * @param {WebGLProgram} program
   * @param {Uniforms} uniforms
   */
  use(program, uniforms) {
    const { gl } = this;
    gl.useProgram(program);
    for (const [name, value] of Object.entries(uniforms)) {
      const at = gl.getUniformLocation(program, name);
      if (!at) continue;
      if (typeof value === "number") {
        if (["backdrop", "shadow_test", "contact_shadow", "image", "atlas"].includes(name))
          gl.uniform1i(at, value);
        else gl.uniform1f(at, value);
      } else if (value.length === 3) gl.uniform3fv(at, value);
      else if (value.length === 4) gl.uniform4fv(at, value);
      else if (value.length === 12) gl.uniformMatrix3x4fv(at, false, value);
      else gl.uniformMatrix4fv(at, false, value);
    }
  }

  /** @param {{ framebuffer: WebGLFramebuffer, size: number } | null} target null for the picture */
  begin(target) {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, target?.framebuffer ?? null);
    gl.viewport(
      0,
      0,
      target?.size ?? gl.drawingBufferWidth,
      target?.size ?? gl.drawingBufferHeight,
    );
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  }

  /**
   * @param {number} unit
   * @param {WebGLTexture | null} texture
   */
  bind(unit, texture) {
    this.gl.activeTexture(this.gl.TEXTURE0 + unit);
    this.gl.bindTexture(this.gl.TEXTURE_2D, texture);
  }

  drawEverywhere() {
    this.gl.bindVertexArray(null);
    this.gl.drawArrays(this.gl.TRIANGLES, 0, 3);
    this.gl.bindVertexArray(this.layout);
  }

  /**
   * @param {Uniforms} uniforms
   * @param {number} corners
   * @param {number} width of the square of floor
   */
  castContactShadow(uniforms, corners, width) {
    const { gl, contacts } = this;
    this.begin(contacts[0]);
    this.use(this.programs.contact, uniforms);
    gl.enable(gl.BLEND);
    gl.blendEquation(gl.MAX);
    gl.drawArrays(gl.TRIANGLES, 0, corners);
    gl.disable(gl.BLEND);
    for (const axis of [0, 1]) {
      this.bind(2, contacts[axis].texture);
      this.begin(contacts[1 - axis]);
      this.use(this.programs.blur, {
        image: 2,
        stride: times([1 - axis, axis, 0, 0], 0.008 / width),
      });
      this.drawEverywhere();
    }
    this.bind(2, contacts[0].texture);
  }

  /**
   * @param {import("./slicer.js").Slicer} slicer
   * @param {import("./algebra.js").Stage} stage
   * @param {import("./decode.js").Setting} setting
   */
  draw({ corners, length, sections }, stage, setting) {
    const { gl, programs } = this;
    gl.bufferData(gl.ARRAY_BUFFER, corners.subarray(0, length), gl.DYNAMIC_DRAW);
    const around = surroundings(stage, setting);
    const { floor_plane } = around;
    const { centre, radius } = shadowReach(sections);
    const toSun = parallelView(centre, times(SUN, -1), radius);
    const half = Math.max(0.5, radius + 0.1);
    const hasFloor = floor_plane !== NO_FLOOR;
    const toFloor = parallelView(centre, hasFloor ? floor_plane.slice(0, 3) : [0, 1, 0], half);

    for (const unit of [0, 2]) this.bind(unit, null);
    gl.disable(gl.DEPTH_TEST);
    this.castContactShadow(
      { to_clip: toFloor, floor_plane },
      hasFloor ? length / CORNER_FLOATS : 0,
      2 * half,
    );
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    this.begin(this.shadow);
    this.use(programs.shadow, { to_clip: toSun });
    gl.drawArrays(gl.TRIANGLES, 0, length / CORNER_FLOATS);

    const uniforms = {
      ...around,
      ...perspective(stage),
      eye: stage.eye,
      sun: SUN,
      to_shadow: product(CLIP_TO_TEXTURE, toSun),
      to_contact: product(CLIP_TO_TEXTURE, toFloor),
      shadow_texel: (2 * radius) / SHADOW_SIZE,
      shadow_test: 0,
      contact_shadow: 2,
      atlas: 3,
      backdrop: this.backdrop,
    };
    this.begin(null);
    this.bind(0, this.shadow.texture);
    this.use(programs.body, uniforms);
    for (const { style, first, count, low, high } of sections) {
      if (count === 0) continue;
      this.use(programs.body, {
        piece_look: style.look,
        piece_radius: Math.hypot(...plus(high, low, -1)) / 3,
      });
      gl.drawArrays(gl.TRIANGLES, first, count);
    }
    this.use(programs.backdrop, uniforms);
    this.drawEverywhere();
  }
}
