// Installs the C package, and links a program against it in each supported way.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');

const {
  assertHasNotices, assertMultiplies, assertNeedsOnlyRuntimes, buildFolder, dynamicSection, emptyFolder, neededBy, root,
  run,
} = require('./support');

// The package is moved once it is installed, so that nothing works through a path that was recorded.
const [firstPrefix, prefix] = [emptyFolder('first'), emptyFolder('moved')];
run(root, ['cmake', '--install', buildFolder, '--prefix', firstPrefix]);
fs.renameSync(firstPrefix, prefix);
const libraries = path.dirname(run(prefix, ['find', prefix, '-name', 'libweft.a']));

const project = emptyFolder('project');
fs.copyFileSync(path.join(root, 'examples', 'matrix-product.c'), path.join(project, 'matrix-product.c'));
fs.copyFileSync(path.join(__dirname, 'consumer', 'CMakeLists.txt'), path.join(project, 'CMakeLists.txt'));

const shell = command => run(project, ['sh', '-c', command], { PKG_CONFIG_PATH: path.join(libraries, 'pkgconfig') });

function assertLinked(program, { isShared }) {
  assert.equal(neededBy(path.join(project, program)).includes('libweft.so.1'), isShared);
  assertMultiplies(project, [`./${program}`], isShared ? { LD_LIBRARY_PATH: libraries } : {});
}

test('a program links the shared library through pkg-config', () => {
  shell('cc matrix-product.c -o shared $(pkg-config --cflags --libs weft)');
  assertLinked('shared', { isShared: true });
});

test('a program links the static library through pkg-config', () => {
  shell('cc matrix-product.c -o static $(pkg-config --static --cflags --libs weft | sed s/-lweft/-l:libweft.a/)');
  assertLinked('static', { isShared: false });
});

test('programs link both libraries through find_package', () => {
  run(project, ['cmake', '-S', '.', '-B', 'build', '-G', 'Ninja', `-DCMAKE_PREFIX_PATH=${prefix}`]);
  run(project, ['cmake', '--build', 'build']);
  assertLinked('build/shared', { isShared: true });
  assertLinked('build/static', { isShared: false });
});

for (const [library, table] of [['libweft.so', '--dynamic'], ['libweft.a', '--extern-only']]) {
  test(`${library} shows the functions of weft.h and nothing else`, () => {
    const header = fs.readFileSync(path.join(prefix, 'include', 'weft.h'), 'utf8');
    const declared = [...header.matchAll(/^WEFT_API [^;]*?\b(weft_\w+)\(/gm)].map(match => match[1]);
    const listing = run(libraries, ['nm', table, '--defined-only', library]);
    const defined = [...listing.matchAll(/^[\da-f]+ \S (.+)$/gm)].map(match => match[1]);
    assert.ok(declared.includes('weft_kernel_run'));
    assert.deepEqual(defined.sort(), declared.sort());
  });
}

test('the shared library needs only the runtimes, and is never unloaded', () => {
  assertNeedsOnlyRuntimes(path.join(libraries, 'libweft.so'));
  assert.match(dynamicSection(path.join(libraries, 'libweft.so')), /NODELETE/);
});

test('the licence notices are installed', () => {
  assertHasNotices(path.join(prefix, 'share', 'doc', 'weft', 'licenses'));
});
