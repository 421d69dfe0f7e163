// Shapes the results of an exported kernel, and paints its pictures. ../export-parts.js says what a file here may use.
'use strict';

/** @import { Core, Description } from './types' */

/**
 * @param {Core} core
 * @param {Description} description
 * @param {any} canvas
 */
function makePresenter({ output, components }, { isFlat, isGraphical, givesTextures, mapKeys }, canvas) {
  /** @type {Uint8ClampedArray | null} */
  let pixels = null;

  /** @param {Float32Array} bytes */
  function draw(bytes) {
    pixels = new Uint8ClampedArray(bytes);
    paint(canvas, pixels, output);
    if (!givesTextures) return undefined;
    return makeTexture(Float32Array.from(flipRows(pixels, output), byte => byte / 255), output, 4);
  }

  return {
    /** @param {Float32Array[]} results */
    present(results) {
      if (isGraphical) return draw(results[0]);
      const shape = givesTextures ? makeTexture : nestCells;
      const [result, ...mapped] = results.map((data, index) => shape(data, output, components[index], isFlat));
      return mapKeys ? Object.fromEntries([['result', result], ...mapKeys.map((key, i) => [key, mapped[i]])]) : result;
    },

    /** @param {boolean} [flip] Whether the first row is the bottom of the picture. */
    getPixels(flip) {
      if (!isGraphical) throw new Error('getPixels needs a graphical kernel');
      pixels ??= new Uint8ClampedArray(4 * output[0] * output[1]);
      return flip ? flipRows(pixels, output) : pixels.slice();
    },
  };
}

/**
 * @param {Float32Array} data
 * @param {number[]} output
 * @param {number} components
 * @param {boolean} [isFlat]
 */
function nestCells(data, output, components, isFlat) {
  if (isFlat) return data;
  const [width, ...outer] = components > 1 ? [components, ...output] : output;
  let end = 0;
  /** @type {(level: number) => unknown} */
  const build = level => {
    if (level < 0) return data.subarray(end, end += width);
    return Array.from({ length: outer[level] }, () => build(level - 1));
  };
  return build(outer.length - 1);
}

/**
 * Makes an object that acts as a Texture. Its data is never written, so clones share it.
 * @param {Float32Array | null} data The values, or null once the texture is deleted.
 * @param {number[]} output
 * @param {number} components
 * @param {boolean} [isFlat]
 * @returns {object}
 */
function makeTexture(data, output, components, isFlat) {
  const contents = () => {
    if (!data) throw new TypeError('the texture has been deleted');
    return data;
  };
  return {
    type: `ArrayTexture(${components})`,
    output: [...output],
    dimensions: [...output, 1, 1].slice(0, 3),
    toArray: (/** @type {{ flat?: boolean }} */ settings) =>
      nestCells(contents().slice(), output, components, settings?.flat ?? isFlat),
    clone: () => makeTexture(contents(), output, components, isFlat),
    clear() {
      data = new Float32Array(contents().length);
    },
    delete() {
      data = null;
    },
  };
}

/**
 * @param {Uint8ClampedArray} pixels
 * @param {number[]} output
 */
function flipRows(pixels, [width, height]) {
  const flipped = new Uint8ClampedArray(pixels.length);
  for (let y = 0; y < height; y++) {
    flipped.set(pixels.subarray(4 * width * y, 4 * width * (y + 1)), 4 * width * (height - 1 - y));
  }
  return flipped;
}

/**
 * @param {any} canvas
 * @param {Uint8ClampedArray} pixels
 * @param {number[]} output
 */
function paint(canvas, pixels, [width, height]) {
  if (!canvas) return;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext?.('2d');
  const gl = context ? null : canvas.getContext?.('webgl2');
  if (gl?.texStorage2D) paintThroughGl(gl, pixels, width, height);
  if (!context?.putImageData) return;
  const image = context.createImageData(width, height);
  pixels.forEach((byte, index) => image.data[index] = byte);
  context.putImageData(image, 0, 0);
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {Uint8ClampedArray} pixels
 * @param {number} width
 * @param {number} height
 */
function paintThroughGl(gl, pixels, width, height) {
  const [program, texture] = [gl.createProgram(), gl.createTexture()];
  const texts = [
    'void main() { gl_Position = vec4(gl_VertexID & 1, gl_VertexID >> 1, 0, 0) * 4.0 - vec4(1, 1, 0, -1); }',
    `precision highp float; uniform highp sampler2D picture; out vec4 color;
    void main() { color = texelFetch(picture, ivec2(gl_FragCoord.x, ${height}.0 - gl_FragCoord.y), 0); }`,
  ];
  [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((kind, index) => {
    const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
    gl.shaderSource(shader, `#version 300 es\n${texts[index]}`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    gl.deleteShader(shader);
  });
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.activeTexture(gl.TEXTURE0);
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, width, height);
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  gl.viewport(0, 0, width, height);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  gl.deleteTexture(texture);
  gl.deleteProgram(program);
}

module.exports = { makePresenter, nestCells, makeTexture, flipRows, paint, paintThroughGl };
