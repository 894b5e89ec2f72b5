// Bundles the command and the library into dist/. Each `import()` becomes a chunk, so a command loads only what it uses.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { build } from 'esbuild';

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: { main: 'src/cli/main.ts', index: 'src/index.ts' },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  minifyWhitespace: true,
  minifySyntax: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  external: ['@photostructure/sqlite'],
  // Bundled CommonJS packages call `require` for Node's own modules.
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
  logLevel: 'warning',
});

// The library's public types stand in these files alone, so nothing else need be read.
const typed = ['index', 'engine/options', 'library/check', 'library/findings', 'library/load', 'library/run'];
const flags =
  '--ignoreConfig --declaration --emitDeclarationOnly --noCheck --noResolve --stripInternal --rootDir src --outDir dist/types';
execFileSync('node_modules/.bin/tsc', [...flags.split(' '), ...typed.map((name) => `src/${name}.ts`)], {
  stdio: 'inherit',
});
