import { CORE_SCHEMA, dump, Type } from 'js-yaml';
import {
  decodeSource,
  readResources,
  type Json,
  type JsonObject,
  type Report,
  type Resource,
} from '../manifests/index.ts';
import { readPlainScalar } from '../manifests/plain-scalar.ts';
import type { Manifest } from './backend.ts';
import { objectAt, textAt } from './json.ts';
import { Refusal } from './refusal.ts';

/** Has the writer quote every string that Kubernetes would read as something else. */
const NOT_A_STRING = new Type('!not-a-string', {
  kind: 'scalar',
  resolve: (text: string) => text === '<<' || readPlainScalar(text).kind !== 'string',
});
const schema = CORE_SCHEMA.extend({ implicit: [NOT_A_STRING] });

const DEEPEST = 200;

/** As YAML, so that diagnostics and the page have lines to show, and scripts read as they were written. */
export function manifestOf(resource: JsonObject): Manifest {
  if (isDeeperThan(DEEPEST, resource)) throw new Refusal('invalid', `the resource is nested over ${DEEPEST} deep`);
  const metadata = objectAt(resource, 'metadata');
  const name = textAt(metadata, 'name') || textAt(metadata, 'generateName').replace(/-$/, '');
  const text = dump(resource, { schema, lineWidth: -1, noRefs: true, skipInvalid: true });
  return { name: [textAt(resource, 'kind'), name].filter(Boolean).join('/'), text };
}

export function readManifest({ name, text }: Manifest, report: Report): Resource[] {
  const source = decodeSource(name, Buffer.from(text), report);
  return source ? readResources({ source, discovered: false }, report) : [];
}

function isDeeperThan(depth: number, value: Json | undefined): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => isDeeperThan(depth - 1, inner));
}
