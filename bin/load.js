// Loads the built chunks with the bytecode that the build left beside them, which halves the command's start-up.
// This folder is CommonJS because Node 20 caches no bytecode for ES modules, and takes a while to start their loader.
const { readFileSync } = require('node:fs');
const path = require('node:path');
const { Script } = require('node:vm');

const loaded = new Map();

function load(name) {
  if (!name.startsWith('./')) return require(name);
  let chunk = loaded.get(name);
  if (!chunk) {
    const filename = path.join(__dirname, '../dist', name);
    // Bytecode from another version of Node is passed over, and the source compiled as usual.
    const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData: readFileSync(`${filename}.v8`) });
    loaded.set(name, (chunk = { exports: {} }));
    script.runInThisContext()(chunk, load, filename);
    chunk.exports = withPlainFunctions(chunk.exports);
  }
  return chunk.exports;
}

/** esbuild reaches each export through two getters, in case it is reassigned. No function is, and calls are many. */
function withPlainFunctions(exports) {
  const plain = {};
  for (const [name, described] of Object.entries(Object.getOwnPropertyDescriptors(exports))) {
    const value = exports[name];
    Object.defineProperty(plain, name, typeof value === 'function' ? { value, enumerable: true } : described);
  }
  return plain;
}

module.exports = { load };
