// The binary formats that windlass reads: whatever is done to their bytes, they give data or their own error.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { unpackTar } from '../../src/artifacts/tar.ts';
import { Unpacking } from '../../src/artifacts/unpacking.ts';
import { decodeSource, readResources, Report } from '../../src/manifests/index.ts';
import * as docker from '../../src/runtimes/docker/frames.ts';
import * as agent from '../../src/runtimes/kubernetes/protocol.ts';
import { messagesOf } from '../../src/runtimes/kubernetes/link/websocket.ts';
import { LogWriter, readLog } from '../../src/store/log-file.ts';
import { removeTree } from '../../src/system/index.ts';
import { tarOf } from '../support/oci-image.ts';
import { scratchFolder } from '../support/windlass.ts';
import { expectWithin } from './languages.ts';
import { cases, mutatedBytes } from './mutation.ts';

const hex = (text: string) => Buffer.from(text.replaceAll(' ', ''), 'hex');
const isBug = (error) => error instanceof TypeError && !('code' in error);

const STREAMS = {
  "Docker's streams": { sample: hex('01000000 00000002 6162 02000000 00000001 63'), read: docker.readFrames },
  WebSockets: {
    sample: hex('0201 61 8900 807e0002 6263 827f0000000000000001 64 8800'),
    read: (chunks) => messagesOf(chunks, () => undefined),
  },
  "the agent's frames": {
    sample: Buffer.concat([agent.encodeFrame({ type: 'a' }, hex('6162')), agent.encodeFrame({ type: 'b' })]),
    read: agent.readFrames,
    refusal: /too large|JSON/,
  },
};

test.each(Object.entries(STREAMS))('%s give no more than was sent', async (_, { sample, read, refusal }) => {
  const sizeOf = async (bytes: Buffer, cut: number) => {
    let size = 0;
    for await (const frame of read(Readable.from([bytes.subarray(0, cut), bytes.subarray(cut)])))
      size += (frame.body ?? (Array.isArray(frame) ? frame[1] : frame)).length;
    return size;
  };
  expect(await sizeOf(sample, 1)).toBeGreaterThan(1);
  const property = fc.asyncProperty(mutatedBytes([sample]), fc.nat(30), (bytes, cut) =>
    sizeOf(bytes, cut).then(
      (size) => size <= bytes.length,
      (error) => refusal?.test(error.message) ?? Promise.reject(error),
    ),
  );
  await fc.assert(property, cases(300));
});

test('a damaged log gives only well-formed frames, and takes more', () => {
  const path = join(scratchFolder(), 'log');
  const append = (text: string) => {
    const writer = new LogWriter(path);
    writer.append({ key: 'k', container: 'c', label: 'l', stream: 'stdout' }, Buffer.from(text));
    writer.close();
  };
  for (const text of ['a\n', '["k","c","l","stdout",2,0]\n', 'b\nc\n']) append(text);
  const fields = ['k', 'c', 'l', 'stdout', 2, 0, 0];
  const oddHeader = fc
    .tuple(fc.nat(fields.length - 1), fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constant(1e300)))
    .map(([at, value]) => Buffer.from(`${JSON.stringify(fields.with(at, value))}\na\n`));
  const property = fc.property(fc.oneof(mutatedBytes([readFileSync(path)]), oddHeader), (bytes) => {
    writeFileSync(path, bytes);
    for (const frame of readLog(path)) {
      const { key, container, label, stream, at, generation = 0 } = frame;
      expect([key, container, label, generation].map((field) => typeof field).join()).toBe(
        'string,string,string,number',
      );
      expect(['stdout', 'stderr']).toContain(stream);
      expect(new Date(at).getTime()).not.toBeNaN();
      expect(frame.read().length).toBeLessThan(frame.end);
    }
    append('last\n');
    expect(Array.from(readLog(path), (frame) => String(frame.read())).at(-1)).toBe('last\n');
  });
  fc.assert(property, cases(300));
});

test('a file of any bytes gives resources or diagnostics', () => {
  const text = '\ufeffapiVersion: v1\r\nkind: List\r\nitems: [{apiVersion: v1, kind: é🚢, metadata: {name: a}}]\r\n';
  const samples = [Buffer.from(text), Buffer.from(text, 'utf16le'), Buffer.from(text, 'utf16le').swap16()];
  const property = fc.property(mutatedBytes(samples), (bytes) => {
    const report = new Report();
    const source = decodeSource('f.yaml', bytes, report);
    if (source) readResources({ source, discovered: false }, report);
    else expect(report.errorCount).toBeGreaterThan(0);
    for (const { span } of report.diagnostics) expectWithin(span.source.text, span);
  });
  fc.assert(property, cases(300));
});

test('no archive, sound or damaged, writes outside its folder', async () => {
  const around = scratchFolder();
  const [archive, outside, into] = ['archive', 'outside', 'a/b/c/into'].map((name) => join(around, name));
  mkdirSync(outside);
  writeFileSync(join(outside, 'canary'), 'sings');
  const place = fc.constantFrom('a', 'b', 'a/b', 'a/canary', '.', '..', 'a/..', '../../../../outside', outside);
  const path = fc.oneof(
    place,
    place.map((folder) => `${folder}/canary`),
  );
  const entry = fc.oneof(
    fc.record({ path }),
    fc.record({ path, content: fc.constant('changed') }),
    fc.record({ path, link: path }),
    fc.record({ path, hardLink: path }),
  );
  const sound = fc.array(entry, { minLength: 1, maxLength: 4 }).map(tarOf);
  const damaged = mutatedBytes([tarOf([{ path: 'é'.repeat(80), content: 'a' }])]);
  const property = fc.asyncProperty(fc.oneof(sound, sound, damaged), async (bytes) => {
    writeFileSync(archive, bytes);
    await unpackTar(archive, new Unpacking(into), new AbortController().signal).catch((error) => {
      if (isBug(error)) throw error;
    });
    await removeTree(into);
    const left = readdirSync(around, { recursive: true }).sort();
    expect(left).toEqual(['a', 'a/b', 'a/b/c', 'archive', 'outside', 'outside/canary']);
    expect(readFileSync(join(outside, 'canary'), 'utf8')).toBe('sings');
  });
  await fc.assert(property, cases(150));
});
