// Tests how the command reads and writes .npy, JSON, PNG and JPEG files, against NumPy and Pillow.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');

const { assertFails, at, attempt, python, root, weft, write } = require('./support');

write('copy.js', 'function (a) { return a[this.thread.y][this.thread.x]; }');
write('copy3.js', 'function (a) { return a[this.thread.z][this.thread.y][this.thread.x]; }');
const copy = (file, more = '') => JSON.parse(weft(`run copy.js ${file} --device interpreter${more}`));

test('a .npy file of any numeric type, byte order and axis order', () => {
  const types = ['?', 'i1', 'u1', '<i2', '>u2', '>i4', '<u4', '<i8', '>u8', '<f2', '>f2', '<f4', '>f4', '>f8', 'g'];
  python(`a = np.array([[0, 1, 2], [3, 4, 100]])
for i, t in enumerate(${JSON.stringify(types)}): np.save(f'{i}.npy', a.astype(t, order='CF'[i % 2]))
np.save('complex.npy', (a + 0.5j).astype('>c8', order='F'))
np.save('wide.npy', np.array([[2 ** 53, -3]]))
np.save('cube.npy', np.asfortranarray(np.arange(48).reshape(2, 3, 4, 2)))
np.save('scalar.npy', np.float16(-2.5))
with open('version.npy', 'wb') as f: np.lib.format.write_array(f, a, (3, 0))`);
  types.forEach((type, i) => assert.deepEqual(copy(`${i}.npy`), i ? [[0, 1, 2], [3, 4, 100]] : [[0, 1, 1], [1, 1, 1]],
    type));
  assert.deepEqual(copy('version.npy')[1], [3, 4, 100]);
  assert.deepEqual(copy('complex.npy')[1], [[3, 0.5], [4, 0.5], [100, 0.5]]);
  assert.deepEqual(copy('wide.npy', ' --precision double'), [[2 ** 53, -3]]);
  assert.deepEqual(JSON.parse(weft('run copy3.js cube.npy')).flat(3), Array.from({ length: 48 }, (_, i) => i));
  write('same.js', 'v => v');
  assert.equal(weft('run same.js scalar.npy --output 1'), '[-2.5]\n');
});

test('NumPy loads a result with its shape, type and values', () => {
  write('places.js', 'function () { return [this.thread.x, this.thread.y - 1]; }');
  weft('run places.js --output 3x2 -o floats.npy');
  weft('run places.js --output 2 --type int16 -o shorts.npy');
  assert.deepEqual(python('show([[a.dtype.name, a.tolist()] for a in map(np.load, ["floats.npy", "shorts.npy"])])'), [
    ['float32', [[[0, -1], [1, -1], [2, -1]], [[0, 0], [1, 0], [2, 0]]]],
    ['int16', [[0, -1], [1, -1]]],
  ]);
});

const PICTURE = `rgba = np.random.default_rng(1).integers(0, 256, (9, 14, 4), np.uint8)
picture = Image.fromarray(rgba)
`;

test('a PNG is blurred', () => {
  python(`${PICTURE}picture.save('noise.png')`);
  fs.copyFileSync(path.join(root, 'examples', 'blur.kernel.js'), at('blur.js'));
  weft('run blur.js noise.png --const radius=1 -o blurred.png');
  assert.ok(python(`${PICTURE}padded = np.pad(rgba / 9, [(1, 1), (1, 1), (0, 0)], 'edge')
mean = sum(padded[y:y + 9, x:x + 14] for y in range(3) for x in range(3))
show(abs(np.array(Image.open('blurred.png')) - mean).max())`) <= 0.5);
});

test('pictures of every kind come back as Pillow shows them', () => {
  const names = python(`${PICTURE}names = []
def save(image, name, **options): image.save(name, **options); names.append(name)
for mode in ['1', 'L', 'LA', 'RGB']: save(picture.convert(mode), mode + '.png')
save(picture.convert('RGB').quantize(7), 'palette.png', transparency=2, bits=4)
save(picture.convert('L'), 'grey.JPG')
save(picture.convert('RGB'), 'misnamed.png', format='JPEG', progressive=True)
for turn in range(2, 9):
    exif = Image.Exif(); exif[274] = turn; save(picture.convert('RGB'), f'{turn}.jpeg', exif=exif)
show(names)`);
  for (const name of names) weft(`run copy.js ${name} --device interpreter -o ${name}.out.png`);
  assert.deepEqual(python(`show([name for name in ${JSON.stringify(names)} if not np.array_equal(
    ImageOps.exif_transpose(Image.open(name)).convert('RGBA'), Image.open(name + '.out.png'))])`), []);
});

test('an interlaced PNG of 16 bits keeps them all, with the bottom row first', () => {
  python(`import struct, zlib
chunk = lambda kind, data: struct.pack('>I', len(data)) + kind + data + struct.pack('>I', zlib.crc32(kind + data))
passes = struct.pack('>BHBHBHH', 0, 1, 0, 258, 0, 40000, 65535)
open('deep.png', 'wb').write(b'\\x89PNG\\r\\n\\x1a\\n' + chunk(b'IHDR', struct.pack('>IIBBBBB', 2, 2, 16, 0, 0, 0, 1)) +
    chunk(b'IDAT', zlib.compress(passes)) + chunk(b'IEND', b''))`);
  write('red.js', 'function (a) { return Math.round(a[this.thread.y][this.thread.x][0] * 65535); }');
  assert.deepEqual(JSON.parse(weft('run red.js deep.png')), [[40000, 65535], [1, 258]]);
  weft('run red.js deep.png --type uint16 -o again.png');
  assert.deepEqual(python('show(np.array(Image.open("again.png")).tolist())'), [[1, 258], [40000, 65535]]);
});

test('JSON with a BOM and CRLF, with whole numbers that stay exact, and with objects', () => {
  write('windows.json', '\ufeff[[1.5, true],\r\n [-2e3, 0.25]]\r\n');
  assert.deepEqual(copy('windows.json'), [[1.5, 1], [-2000, 0.25]]);
  write('wholes.json', '[[4294967295, 16777217]]');
  assert.deepEqual(copy('wholes.json', ' --type uint32'), [[4294967295, 16777217]]);
  write('scene.json', '{"größe": 2, "balls": [{"at": [1, 2]}, {"at": [3, 4]}]}');
  write('scene.js',
    'function () { const { scene } = this.constants; return scene.balls[this.thread.x].at[1] * scene.größe; }');
  assert.equal(weft('run scene.js --const scene=scene.json --output 2'), '[4,8]\n');
});

test('a value that the format cannot hold gives a warning or an error', () => {
  write('wild.js', 'function () { return 200 / this.thread.x; }');
  const { stdout, stderr } = attempt('run wild.js --output 2');
  assert.equal(stdout, '[null,200]\n');
  assert.match(stderr, /1 of the numbers are written as null/);
  assert.match(attempt('run wild.js --output 2x1 -o wild.png').stderr, /2 of them are clamped/);
  assertFails('run wild.js --output 2 -o wild.png', 1, /wild.png: A picture needs a grid of 2/);
});

test('a damaged, oversized or unknown file is named, with the cause', () => {
  python(`${PICTURE}picture.save('whole.png'); picture.convert('RGB').save('whole.jpg'); np.save('whole.npy', rgba)
for kind in ['png', 'jpg', 'npy']: open('cut.' + kind, 'wb').write(open('whole.' + kind, 'rb').read()[:-40])
picture.convert('CMYK').save('print.jpg')
np.save('words.npy', np.array(['a'])); np.save('odd.npy', np.array([2 ** 53 + 1])); np.save('five.npy',
  np.zeros([1] * 5))
with open('huge.npy', 'wb') as f:
    np.lib.format.write_array_header_1_0(f, dict(descr='<f4', fortran_order=False, shape=(2 ** 40, 2 ** 40)))`);
  const texts = { 'ragged.json': '[[1, 2], [3]]', 'hole.json': '[[1], [null]]', 'broken.json': '[1,\n,]',
    'empty.json': '',
    'text.png': 'hello', 'text.npy': 'hello, all of the world', 'wide.json': Buffer.from('\ufeff[1]', 'utf16le') };
  for (const [name, text] of Object.entries(texts)) write(name, text);
  const causes = { 'cut.png': 'cut short', 'cut.jpg': 'Premature end', 'cut.npy': 'cut short', 'print.jpg': 'CMYK',
    'words.npy': '<U1', 'odd.npy': '9007199254740993', 'five.npy': '4 dimensions', 'huge.npy': 'limit',
    'absent.npy': 'No such',
    'ragged.json': '\\[1\\] has a length of 1', 'hole.json': '\\[1\\]\\[0\\] is null', 'broken.json': 'line 2',
    'empty.json': 'empty',
    'text.png': 'neither', 'text.npy': 'no .npy', 'wide.json': 'UTF-16' };
  for (const [name, cause] of Object.entries(causes)) {
    assertFails(`run copy.js ${name}`, 1, new RegExp(`^weft: ${name}: .*${cause}`));
  }
  assertFails('run copy.js table.csv', 2, /`table.csv` is not a number/);
});
