import { createHash, hash, type Hash } from 'node:crypto';
import { createReadStream } from 'node:fs';

export const DIGEST = /^(sha256:[0-9a-f]{64}|sha384:[0-9a-f]{96}|sha512:[0-9a-f]{128})$/;

/** Works out a digest by the same algorithm as another's. */
export class Digester {
  readonly #algorithm: string;
  readonly #hash: Hash;

  constructor(like = 'sha256:') {
    this.#algorithm = like.slice(0, like.indexOf(':'));
    this.#hash = createHash(this.#algorithm);
  }

  add(bytes: Uint8Array | string): this {
    this.#hash.update(bytes);
    return this;
  }

  finish(): string {
    return `${this.#algorithm}:${this.#hash.digest('hex')}`;
  }
}

export function digestOf(bytes: Uint8Array, like?: string): string {
  return new Digester(like).add(bytes).finish();
}

export async function digestOfFile(path: string, like: string, signal: AbortSignal): Promise<string> {
  const digester = new Digester(like);
  for await (const chunk of createReadStream(path, { signal, highWaterMark: 1 << 20 })) digester.add(chunk as Buffer);
  return digester.finish();
}

/** A file name for any text. */
export function keyOf(text: string): string {
  return hash('sha256', text);
}
