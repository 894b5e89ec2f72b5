// Loads the built chunks with the bytecode that the build left beside them, which halves the command's start-up.
// This folder is CommonJS because Node 20 caches no bytecode for ES modules, and takes a while to start their loader.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');

const loaded = new Map();

function load(name) {
  if (!name.startsWith('./')) return require(name);
  let chunk = loaded.get(name);
  if (!chunk) {
    const filename = join(__dirname, '../dist', name);
    // Bytecode from another version of Node is passed over, and the source compiled as usual.
    const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData: readFileSync(`${filename}.v8`) });
    loaded.set(name, (chunk = { exports: {} }));
    script.runInThisContext()(chunk, load, filename);
  }
  return chunk.exports;
}

module.exports = { load };
