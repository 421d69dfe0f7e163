// Runs scripts/check-layers.js on a small tree, first as it should be and then with one fault at a time.
'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { test } = require('node:test');

const SCRIPT = path.join(__dirname, '../../scripts/check-layers.js');

const TABLE = `
| Folder | Job | May use |
|---|---|---|
| \`include/weft.h\` | The API | |
| \`src/base/\` | Basics | \`weft.h\` |
| \`src/ir/\` | The IR | \`base\` |
| \`src/lir/\` | Another IR | \`base\`, \`ir/ops.h\` |
| \`src/parser/\` | A parser | \`base\`. Recursive: it follows the grammar |
| \`src/backend/llvm/\` | LLVM | \`lir\`, \`<llvm-c/>\` |
| \`src/backend/cpu/\` | The CPU | \`backend/llvm\` |
| \`cli/\` | The command | \`weft.h\` |
| \`js/api/\` | The package | |
`;

const defines = (name, body = '') => `void weft_${name}(void) {\n    ${body}\n}\n`;

const SOUND_TREE = {
  'docs/architecture.md': TABLE,
  'include/weft.h': '',
  'src/base/job.h': '#include "weft.h"\nvoid weft_job(void);\n',
  'src/base/job.c': `#include "base/job.h"\n${defines('job', '/* weft_build() */ puts("weft_build()");')}`,
  'src/ir/ops.h': '',
  'src/ir/ir.h': '#include "base/job.h"\nvoid weft_build(void);\nvoid weft_print(void);\n',
  'src/ir/build.c': `#include "ir/ir.h"\n${defines('build', 'weft_job();')}`,
  'src/ir/print.c': `#include "ir/ir.h"\n${defines('print', 'weft_build();')}`,
  'src/lir/lir.h': '#include "ir/ops.h"\n',
  'src/parser/expression.c': defines('expression', 'weft_statement();'),
  'src/parser/statement.c': defines('statement', 'weft_expression();'),
  'src/backend/llvm/jit.c': '#include <llvm-c/Core.h>\n#include <stdio.h>\n#include "base/job.h"\n',
  'src/backend/cpu/cpu.c': '#include "lir/lir.h"\n',
  'bindings/README': '',
  'cli/main.c': '#include <weft.h>\n#include "files.h"\n',
  'cli/files.h': '',
  'js/api/gpu.js': 'require(\'./kernel\');\n',
  'js/api/kernel.js': 'require(\'node:fs\');\n',
};

/** Runs the check on the sound tree with some files added or replaced. */
function check(changes) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'weft-layers-'));
  try {
    for (const [file, text] of Object.entries({ ...SOUND_TREE, ...changes })) {
      fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
      fs.writeFileSync(path.join(root, file), text);
    }
    const { status, stderr } = spawnSync(process.execPath, [SCRIPT, root], { encoding: 'utf8' });
    return { status, stderr };
  } finally {
    fs.rmSync(root, { recursive: true });
  }
}

test('a sound tree passes', () => assert.deepEqual(check({}), { status: 0, stderr: '' }));

const FAULTS = [
  ['an include of a higher layer', { 'src/base/map.c': '#include "ir/ir.h"\n' },
    /^src\/base\/map.c includes ir\/ir.h, which src\/base\/ may not use\n$/],
  ['the same by a relative path', { 'src/base/map.c': '#include "../ir/ir.h"\n' }, /src\/base\/ may not use/],
  ['a header beside the one that is allowed', { 'src/lir/lir.h': '#include "ir/ir.h"\n' }, /src\/lir\/ may not use/],
  ['a private header in the command', { 'cli/files.h': '#include <base/job.h>\n' }, /cli\/ may not use/],
  ['LLVM in a layer that only uses its folder', { 'src/backend/cpu/cpu.c': '#include <llvm-c/Core.h>\n' },
    /cpu.c includes llvm-c\/Core.h, which src\/backend\/cpu\/ may not use/],
  ['an include in a file with no row', { 'bindings/addon.c': '#include "weft.h"\n' }, /a file with no row may not/],
  ['a folder of src/ with no row', { 'src/math/exp.c': '' }, /^src\/math\/ has no row/],
  ['a backend with no row', { 'src/backend/wasm/emit.c': '' }, /^src\/backend\/wasm\/ has no row/],
  ['a folder of js/ with no row', { 'js/dev/step.js': '' }, /^js\/dev\/ has no row/],
  ['a row with no folder', { 'docs/architecture.md': `${TABLE}| \`src/gone/\` | Nothing | |\n` },
    /a row for src\/gone\/, which does not exist/],
  ['a misspelled layer', { 'docs/architecture.md': TABLE.replace('`lir`,', '`lir`, `bass`,') }, /`bass`, which is/],
  ['a page with no table', { 'docs/architecture.md': '' }, /src\/base\/ has no row/],
  ['a circle of includes',
    { 'src/base/map.h': '#include "base/job.h"\n', 'src/base/job.c': '#include "base/map.h"\n' },
    /^2 modules .*: src\/base\/job, src\/base\/map\..*\n.*job.c includes base\/map.h\n.*map.h includes base\/job.h\n$/],
  ['a circle of calls behind one header', { 'src/ir/build.c': defines('build', 'weft_print();') },
    /build.c uses weft_print\n.*print.c uses weft_build\n$/],
  ['a circle through an inline function',
    { 'src/ir/ir.h': 'static inline void weft_dump(void) {\n    weft_print();\n}\n' }, /ir.h uses weft_print/],
  ['a circle through a table of functions',
    { 'src/ir/table.c': 'const entry weft_table[] = {weft_build};\n',
      'src/ir/build.c': defines('build', 'weft_table;') },
    /table.c uses weft_build/],
  ['a recursive layer that gives no reason', { 'docs/architecture.md': TABLE.replace('it follows the grammar', '') },
    /src\/parser\/expression, src\/parser\/statement/],
  ['a circle that leaves a recursive layer',
    { 'src/parser/statement.c': defines('statement', 'weft_expression(); weft_tail();'),
      'src/parser/tail/tail.c': defines('tail', 'weft_expression();'),
      'docs/architecture.md': `${TABLE}| \`src/parser/tail/\` | A part | |\n` }, /^3 modules/],
  ['a circle of requires', { 'js/api/kernel.js': 'require(\'./gpu.js\');\n' },
    /gpu.js imports .\/kernel\n.*kernel.js imports .\/gpu.js\n$/],
  ['a circle through @import', { 'js/api/kernel.js': '/** @import { GPU,\n  Mode } from \'./gpu\' */\n' },
    /kernel.js imports .\/gpu/],
  ['a circle through an import() type', { 'js/api/kernel.js': '/** @type {import(\'./gpu\').GPU} */\n' },
    /kernel.js imports .\/gpu/],
];

for (const [name, changes, message] of FAULTS) {
  test(`it reports ${name}`, () => {
    const { status, stderr } = check(changes);
    assert.match(stderr, message);
    assert.equal(status, 1);
  });
}
