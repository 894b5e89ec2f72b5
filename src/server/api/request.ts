import type { Context } from 'hono';
import { isObject, type JsonObject } from '../../manifests/index.ts';
import type { PageRequest } from '../backend.ts';
import type { Env } from '../http/context.ts';
import { flagAt, listAt, objectAt, textAt, withMetadata } from '../json.ts';
import { isNamespaced, KINDS, type DefinitionKind, type RunKind } from '../kinds.ts';
import { Refusal } from '../refusal.ts';

export type Call = Context<Env>;

/** Empty where the route takes all namespaces, or the kind has none. */
export function namespaceOf(c: Call): string {
  return c.req.param('namespace') ?? '';
}

/** The resource under `field`, with the kind and namespace that the route implies. Clients leave out both. */
export function resourceIn(
  body: JsonObject,
  field: string,
  kind: RunKind | DefinitionKind,
  namespace: string,
): JsonObject {
  if (!isObject(body[field])) throw new Refusal('invalid', `the body needs the ${kind} as its field "${field}"`);
  const { apiVersion, kind: written, status: _, ...rest } = body[field];
  if (written && written !== kind)
    throw new Refusal('invalid', `this route takes a ${kind}, not ${JSON.stringify(written)}`);
  const metadata = objectAt(rest, 'metadata');
  const own = textAt(metadata, 'namespace');
  if (isNamespaced(kind) && own !== '' && own !== namespace)
    throw new Refusal('invalid', `the ${kind} names the namespace "${own}", but was sent to "${namespace}"`);
  const resource = { apiVersion: apiVersion || KINDS[kind].apiVersion, kind, metadata, ...rest };
  return withMetadata(resource, { namespace: isNamespaced(kind) ? namespace : undefined });
}

export function isDryRun(body: JsonObject): boolean {
  return flagAt(body, 'serverDryRun') || listAt(objectAt(body, 'createOptions'), 'dryRun').length > 0;
}

export function pageOf(c: Call): PageRequest {
  return {
    limit: countOf(c, 'listOptions.limit') || undefined,
    after: c.req.query('listOptions.continue') || undefined,
  };
}

export function countOf(c: Call, key: string): number | undefined {
  const written = c.req.query(key);
  if (!written) return undefined;
  if (/^\d{1,15}$/.test(written)) return Number(written);
  throw new Refusal('invalid', `${key} must be a whole number, not "${written}"`);
}

export function flagOf(c: Call, key: string): boolean {
  return /^(?:true|t|1)$/i.test(c.req.query(key) ?? '');
}

export function timeOf(written: string | undefined, what: string): number | undefined {
  if (!written) return undefined;
  const time = /^\d{4}-\d\d-\d\dT/.test(written) ? Date.parse(written) : NaN;
  if (Number.isNaN(time)) throw new Refusal('invalid', `${what} must be a time such as 2030-01-31T12:00:00Z`);
  return time;
}

/** Deleting is the one verb whose dry run is asked for in the query. */
export function isDryDelete(c: Call): boolean {
  return Object.keys(c.req.query()).some((key) => key.startsWith('deleteOptions.dryRun'));
}
