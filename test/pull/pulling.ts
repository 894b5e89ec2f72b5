import { randomBytes } from 'node:crypto';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { pullImage } from '../../src/images/index.ts';
import { PlanError } from '../../src/pod/index.ts';
import { registryFixture } from '../support/registry.ts';

export const never = new AbortController().signal;

type Options = Partial<Parameters<typeof pullImage>[2]>;

/** A layer of about 100 kB, with one file. */
export const layer = (path: string) => [{ path, content: randomBytes(100_000) }];

export function writeDockerConfig(config: object | string) {
  const path = join(process.env.DOCKER_CONFIG!, 'config.json');
  writeFileSync(path, typeof config === 'string' ? config : JSON.stringify(config));
}

export function pullFixture() {
  const registry = registryFixture();
  const hold = (reference: string, { cacheFolder = registry.newFolder(), ...rest }: Options = {}, signal = never) =>
    pullImage(
      reference,
      { folder: join(cacheFolder, 'sandbox-test'), keepOwners: false },
      { cacheFolder, ...rest },
      signal,
    );

  /** The names at the top of the image. */
  async function pull(...args: Parameters<typeof hold>) {
    const { root, release } = await hold(...args);
    release();
    return readdirSync(root).sort();
  }

  async function failure(...args: Parameters<typeof hold>): Promise<string> {
    const error = await pull(...args).catch((error) => error);
    expect(error).toBeInstanceOf(PlanError);
    expect(error.message).toMatch(/^cannot pull .*--host-tools$/);
    return error.message;
  }
  return { ...registry, hold, pull, failure };
}
