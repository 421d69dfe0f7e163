// Uploads the browser's pictures straight into WebGL textures. src/web/canvas.c is the other half.
'use strict';

const { c } = require('./instance');
const { uploadPicture } = require('./pictures');

/** @import { Arena } from './arena' */
/** @import { GlDevice } from './gl-device' */

const LIMIT_STATUS = 3;

/** @type {{ pictures: any[], glDevice: GlDevice, refusal?: unknown } | null} */
let upload = null;

const pictureImports = {
  /** @type {(index: number, row: number) => boolean} */
  upload(index, row) {
    const job = /** @type {NonNullable<typeof upload>} */ (upload);
    const { glDevice, glDevice: { gl }, pictures: { [index]: picture } } = job;
    try {
      return uploadPicture(picture, (source, width, height) => glDevice.accepts(() => {
        gl.texSubImage3D(gl.TEXTURE_2D_ARRAY, 0, 0, row, 0, width, height, 1, gl.RGBA, gl.UNSIGNED_BYTE, source);
      }));
    } catch (refusal) {
      job.refusal = refusal; // The exception must not unwind through C, which is holding a texture.
      return false;
    }
  },
};

/**
 * Fills an image buffer, and returns true. It returns false if a picture is larger than a texture can be, or if the
 * device fails and the CPU can do without it.
 * @param {any[]} pictures
 * @param {number} image A buffer with a plane for each.
 * @param {GlDevice} glDevice
 * @param {boolean} isOptional
 * @param {Arena} arena
 */
function uploadPictures(pictures, image, glDevice, isOptional, arena) {
  upload = { pictures, glDevice };
  const status = c.weft_web_take_pictures(image, glDevice.device, arena.error);
  const { refusal } = upload;
  upload = null;
  if (refusal) throw refusal;
  if (isOptional && status) return false;
  glDevice.checkAlive();
  if (status !== LIMIT_STATUS) arena.check(status);
  return status !== LIMIT_STATUS;
}

module.exports = { pictureImports, uploadPictures };
