// Serves the playground with its programs, the example of particles and dist/ to this machine alone.
// Usage: [PORT=8080] node serve.js
'use strict';

const { once } = require('node:events');
const fs = require('node:fs/promises');
const http = require('node:http');
const path = require('node:path');

const HOST = '127.0.0.1';
const ROOT = path.join(__dirname, '..', '..');

// The paths are the checkout's, so any static server can stand in for this one.
const PAGE = '/examples/playground/';
const FOLDERS = [PAGE, '/examples/programs/', '/examples/particles/', '/dist/'];

// A page has threads only if it and its workers' scripts come with these headers.
const ISOLATION = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };

/** @type {Record<string, string | undefined>} */
const TYPES = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript', '.mjs': 'text/javascript' };

/**
 * @param {http.IncomingMessage} request
 * @param {http.ServerResponse} response
 */
async function respond({ url = '/' }, response) {
  const [asked] = url.split('?');
  if (asked === '/') return response.writeHead(302, { location: PAGE }).end();
  const file = path.join(ROOT, asked.endsWith('/') ? `${asked}index.html` : asked);
  const type = TYPES[path.extname(file)];
  const isOffered = type && FOLDERS.some(folder => file.startsWith(path.join(ROOT, folder)));
  const body = isOffered && await fs.readFile(file).catch(() => null);
  if (!body) return response.writeHead(404, { 'content-type': 'text/plain' }).end('Not found\n');
  const headers = { ...ISOLATION, 'content-type': `${type}; charset=utf-8`, 'cache-control': 'no-cache' };
  return response.writeHead(200, headers).end(body);
}

/** @param {number} port 0 for any that is free. */
async function serve(port) {
  const server = http.createServer(respond).listen(port, HOST);
  await once(server, 'listening');
  const address = /** @type {import('node:net').AddressInfo} */ (server.address());
  return { server, url: `http://${HOST}:${address.port}/` };
}

if (require.main === module) {
  const port = process.env.PORT || '8080';
  serve(Number(port)).then(({ url }) => console.log(`The playground is at ${url} (Ctrl+C stops it)`), error => {
    console.error(`Cannot serve on port ${port}; set PORT to another. ${error.message}`);
    process.exitCode = 1;
  });
}

module.exports = { serve };
