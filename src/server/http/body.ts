import type { Context } from 'hono';
import { decodeText, isObject, type Json, type JsonObject } from '../../manifests/index.ts';
import { objectsAt, textAt } from '../json.ts';
import { Refusal } from '../refusal.ts';

/** Decoded as a file is, since it often is one. */
export async function textOf(c: Context): Promise<string> {
  const { text, fault } = decodeText(Buffer.from(await c.req.arrayBuffer()));
  if (fault) throw new Refusal('invalid', `the body ${fault.problem}; ${fault.hint}`);
  return text;
}

export async function bodyOf(c: Context): Promise<JsonObject> {
  const body = await textOf(c)
    .then((text) => JSON.parse(text) as Json)
    .catch((error: unknown) => {
      if (error instanceof SyntaxError) return null;
      throw error;
    });
  if (!isObject(body)) throw new Refusal('invalid', 'the body must be a JSON object');
  return body;
}

export function valuesIn(body: JsonObject): Map<string, string> {
  return new Map(objectsAt(body, 'values').map((each) => [textAt(each, 'name'), textAt(each, 'value')]));
}
