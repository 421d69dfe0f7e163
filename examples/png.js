// Writes PNG files, for the examples that draw.
'use strict';

const { writeFileSync } = require('node:fs');
const { deflateSync, gzipSync } = require('node:zlib');

const SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
const BITS_PER_SAMPLE = 8;
const PALETTE_COLOURS = 3;
const RGBA_COLOURS = 6;
const UNFILTERED = 0;

function bigEndian(number) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(number);
  return bytes;
}

/** Node 18 has no zlib.crc32, but a gzip stream ends with the CRC-32 of its contents and their length. */
function crc32(bytes) {
  const stream = gzipSync(bytes, { level: 0 });
  return stream.readUInt32LE(stream.length - 8);
}

function chunk(type, ...parts) {
  const body = Buffer.concat([type, ...parts].map(part => Buffer.from(part)));
  return Buffer.concat([bigEndian(body.length - type.length), body, bigEndian(crc32(body))]);
}

function writeRows(file, rows, width, colourType, ...chunks) {
  const pixels = Buffer.concat(rows.flatMap(row => [Uint8Array.of(UNFILTERED), Uint8Array.from(row)]));
  writeFileSync(file, Buffer.concat([
    SIGNATURE,
    chunk('IHDR', bigEndian(width), bigEndian(rows.length), [BITS_PER_SAMPLE, colourType, 0, 0, 0]),
    ...chunks,
    chunk('IDAT', deflateSync(pixels)),
    chunk('IEND'),
  ]));
}

/** `rows` run from the top, and `palette` holds up to 256 colours as [red, green, blue] bytes. */
function writePng(file, rows, palette) {
  writeRows(file, rows, rows[0].length, PALETTE_COLOURS, chunk('PLTE', palette.flat()));
}

/** Writes what a graphical kernel last drew. */
function writeDrawing(file, kernel) {
  const [bytes, [width, height]] = [kernel.getPixels(), kernel.output];
  const rows = Array.from({ length: height }, (_, y) => bytes.subarray(4 * width * y, 4 * width * (y + 1)));
  writeRows(file, rows, width, RGBA_COLOURS);
}

module.exports = { writeDrawing, writePng };
