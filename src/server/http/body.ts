import type { Context } from 'hono';
import { isObject, type Json, type JsonObject } from '../../manifests/index.ts';
import { objectsAt, textAt } from '../json.ts';
import { Refusal } from '../refusal.ts';

export async function bodyOf(c: Context): Promise<JsonObject> {
  const body = await c.req.json<Json>().catch((error: unknown) => {
    if (error instanceof SyntaxError) return null;
    throw error;
  });
  if (!isObject(body)) throw new Refusal('invalid', 'the body must be a JSON object');
  return body;
}

export function valuesIn(body: JsonObject): Map<string, string> {
  return new Map(objectsAt(body, 'values').map((each) => [textAt(each, 'name'), textAt(each, 'value')]));
}
