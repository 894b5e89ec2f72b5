// Bundles web/ into dist/page, which the server reads its files from.
import { build } from 'esbuild';

export async function buildPage() {
  await build({
    entryPoints: [
      { in: 'web/main.tsx', out: 'page' },
      { in: 'web/styles/main.css', out: 'page' },
    ],
    outdir: 'dist/page',
    bundle: true,
    minify: true,
    format: 'esm',
    // The first that have CSS's light-dark().
    target: ['chrome123', 'firefox124', 'safari17.5'],
    logLevel: 'warning',
  });
}
