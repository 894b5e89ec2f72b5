// Makes dist/.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { buildAgent } from './build-agent.js';
import { buildEngine } from './build-engine.js';
import { buildPage } from './build-page.js';

rmSync('dist', { recursive: true, force: true });
await buildEngine();
await buildPage();
await buildAgent();

// The library's public types stand in these files alone, so nothing else need be read.
const typed = [
  'index',
  'engine/options',
  'library/check',
  'library/entry',
  'library/findings',
  'library/load',
  'library/run',
];
const flags =
  '--ignoreConfig --declaration --emitDeclarationOnly --noCheck --noResolve --stripInternal --rootDir src --outDir dist/types';
execFileSync('node_modules/.bin/tsc', [...flags.split(' '), ...typed.map((name) => `src/${name}.ts`)], {
  stdio: 'inherit',
});
