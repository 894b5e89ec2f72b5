// `npm install --global <git URL>` runs `prepare` without the dev dependencies that the build needs.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/esbuild')) {
  execFileSync('npm', ['ci', '--global=false', '--prefix', '.', '--include=dev', '--ignore-scripts'], {
    stdio: 'inherit',
  });
}
await import('./build.js');
