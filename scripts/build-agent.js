// Bundles the agent that runs in each Kubernetes pod. It is one file, so that a ConfigMap can carry it.
import { statSync } from 'node:fs';
import { build } from 'esbuild';

const CONFIG_MAP_BYTES = 1024 * 1024;

export async function buildAgent(outfile = 'dist/agent.cjs') {
  await build({
    entryPoints: ['src/agent/main.ts'],
    outfile,
    bundle: true,
    minify: true,
    format: 'cjs',
    platform: 'node',
    target: 'node20.19',
    logLevel: 'warning',
  });
  const { size } = statSync(outfile);
  if (size >= CONFIG_MAP_BYTES) throw new Error(`the agent has grown to ${size} bytes, more than a ConfigMap holds`);
}
