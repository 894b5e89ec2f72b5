import type { Context } from 'hono';
import { decodeText, isObject, type Json, type JsonObject } from '../../manifests/index.ts';
import { errorMessage } from '../../system/index.ts';
import { Refusal } from '../refusal.ts';

/** Decoded as a file is, since it often is one. The content type doesn't count, since Argo's own client sends none. */
export async function jsonOf(c: Context): Promise<Json> {
  const { text, fault } = decodeText(Buffer.from(await c.req.arrayBuffer()));
  if (fault) throw new Refusal('invalid', `the body ${fault.problem}; ${fault.hint}`);
  try {
    return text.trim() === '' ? {} : (JSON.parse(text) as Json);
  } catch (error) {
    throw new Refusal('invalid', `the body is not JSON: ${errorMessage(error)}`);
  }
}

export async function bodyOf(c: Context): Promise<JsonObject> {
  const body = await jsonOf(c);
  if (isObject(body)) return body;
  throw new Refusal('invalid', 'the body must be a JSON object');
}
