// Tells whether an addon's file can be loaded without a crash. The system's loader reports a library that needs a newer
// glibc, but it trusts the file's own tables, and takes one for another processor to be missing.
'use strict';

const fs = require('node:fs');

const HEADER_BYTES = 64;
const ELF_MAGIC = 0x7f454c46;

/** @type {Record<number, string>} Node's names for ELF's machines. */
const ARCHITECTURES = { 62: 'x64', 183: 'arm64' };

// A released addon ends in a seal: this mark, and a checksum of evenly spaced samples of the rest. A checksum of the
// whole would take about as long as all else before the first result.
const SEAL_MARK = 'weft';
const SEAL_BYTES = 8;
const SAMPLE_COUNT = 256;
const SAMPLE_BYTES = 64;

/**
 * @param {number} descriptor
 * @param {number} position
 * @param {number} length
 */
function readAt(descriptor, position, length) {
  const bytes = Buffer.alloc(length);
  fs.readSync(descriptor, bytes, 0, length, position);
  return bytes;
}

/**
 * Returns the seal for the first `size` bytes of a file. The checksum is FNV-1a.
 * @param {number} descriptor
 * @param {number} size
 */
function sealFor(descriptor, size) {
  const samples = new Int32Array(SAMPLE_COUNT * SAMPLE_BYTES / 4);
  for (let i = 0; i < SAMPLE_COUNT; i++) {
    fs.readSync(descriptor, samples, i * SAMPLE_BYTES, SAMPLE_BYTES, Math.floor(i * size / SAMPLE_COUNT));
  }
  const bytes = Buffer.alloc(SEAL_BYTES, SEAL_MARK);
  bytes.writeInt32LE(samples.reduce((hash, word) => Math.imul(hash ^ word, 0x01000193), 0x811c9dc5), SEAL_MARK.length);
  return bytes;
}

/** Under a layer that imitates glibc, musl would load the addon and then crash in it. */
function usesMusl() {
  const maps = '/proc/self/maps';
  return fs.existsSync(maps) && fs.readFileSync(maps, 'latin1').includes('/ld-musl-');
}

/** @param {number} descriptor */
function findFault(descriptor) {
  const { size } = fs.fstatSync(descriptor);
  const header = readAt(descriptor, 0, HEADER_BYTES);
  if (header.readUInt32BE(0) !== ELF_MAGIC) return 'is damaged: it is not a Linux library';
  const architecture = ARCHITECTURES[header.readUInt16LE(18)];
  if (architecture !== process.arch) return `is for ${architecture ?? 'another processor'}, not ${process.arch}`;
  // The table of sections comes last.
  const end = Number(header.readBigUInt64LE(40)) + header.readUInt16LE(58) * header.readUInt16LE(60);
  if (size < Math.max(end, HEADER_BYTES)) return 'is damaged: it has been cut short';
  if (size !== end + SEAL_BYTES) return null;
  if (!readAt(descriptor, end, SEAL_BYTES).equals(sealFor(descriptor, end))) return 'is damaged: its checksum is wrong';
  return usesMusl() ? 'needs glibc, and this system has musl' : null;
}

/**
 * Returns why the file must not be loaded, as the rest of a sentence about it, or null.
 * @param {string} file
 */
function whyUnfit(file) {
  const descriptor = fs.openSync(file, 'r');
  try {
    return findFault(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/**
 * Marks an addon as released, which also says that it is for glibc.
 * @param {string} file
 */
function seal(file) {
  const descriptor = fs.openSync(file, 'a+');
  fs.writeSync(descriptor, sealFor(descriptor, fs.fstatSync(descriptor).size));
  fs.closeSync(descriptor);
}

module.exports = { seal, whyUnfit };
