'use strict';

const js = require('@eslint/js');
const stylistic = require('@stylistic/eslint-plugin');
const globals = require('globals');

module.exports = [
  // The kernel cases are data, and many are wrong on purpose.
  { ignores: ['build/', 'build-*/', 'dist/', '**/node_modules/', 'tests/cases/'] },
  js.configs.recommended,
  stylistic.configs.customize({ semi: true, braceStyle: '1tbs', quoteProps: 'as-needed' }),
  {
    languageOptions: { ecmaVersion: 2022, globals: globals.node },
    linterOptions: { reportUnusedDisableDirectives: 'error' },
    rules: {
      eqeqeq: 'error',
      'no-shadow': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      '@stylistic/arrow-parens': ['error', 'as-needed'],
      '@stylistic/indent-binary-ops': 'off',
      '@stylistic/max-len': ['error', 120],
      '@stylistic/max-statements-per-line': 'off',
      '@stylistic/operator-linebreak': ['error', 'after', { overrides: { '?': 'before', ':': 'before' } }],
    },
  },
  { files: ['**/*.js'], languageOptions: { sourceType: 'commonjs' } },
  { files: ['js/engine/web/**', 'examples/*/*.mjs', 'tests/browser/{node,page}/*'],
    languageOptions: { globals: globals.browser } },
  // The playground shows each of these as it is, and gives its one function to Weft.
  { files: ['examples/playground/kernels/*'], rules: { 'no-unused-vars': ['error', { vars: 'local' }] },
    languageOptions: { sourceType: 'script' } },
  { files: ['js/**'], rules: { strict: 'error', 'no-console': 'error' } },
];
