// Bundles the command and the library. Each `import()` becomes a chunk, so a command loads only what it uses.
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { build, transform } from 'esbuild';

const settings = { platform: 'node', target: 'node20.19', minifyWhitespace: true, logLevel: 'warning' };

/**
 * In Node 20, `{...a, b}` gives every object that it makes a hidden class of its own, which is ten times slower than
 * the same literal with any other start, and slows all that reads the object. `{...null, ...a, b}` means the same.
 */
const PADDED_SPREAD = '{...__nothing,...';

export async function buildEngine() {
  const { outputFiles } = await build({
    ...settings,
    entryPoints: { main: 'src/cli/main.ts', index: 'src/index.ts' },
    outdir: 'dist',
    bundle: true,
    splitting: true,
    minifySyntax: true,
    format: 'esm',
    external: ['@photostructure/sqlite'],
    write: false,
  });
  mkdirSync('dist', { recursive: true });
  await Promise.all(outputFiles.map(writeChunk));
}

/** esbuild splits only ES modules, so each chunk is then made into the function that bin/load.js calls. */
async function writeChunk({ path, text }) {
  const transformed = await transform(text.replaceAll('{...', PADDED_SPREAD), {
    ...settings,
    format: 'cjs',
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': '__url', __nothing: 'null' },
  });
  // Whatever still holds the padding is a string, and no code.
  const code = transformed.code.replaceAll(PADDED_SPREAD, '{...');
  const url = code.includes('__url') ? "const __url=require('node:url').pathToFileURL(__filename).href;" : '';
  const source = `(function(module,require,__filename){'use strict';${url}${code}})`;
  writeFileSync(path, source);
  writeFileSync(`${path}.v8`, bytecodeOf(source, basename(path)));
}

function bytecodeOf(source, filename) {
  // V8 compiles a function only when it is first called, unless told; and it refuses bytecode saved under other flags.
  setFlagsFromString('--no-lazy');
  const script = new Script(source, { filename });
  setFlagsFromString('--lazy');
  return script.createCachedData();
}
