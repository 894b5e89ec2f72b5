import { listAt, type Json, type JsonObject } from '../../manifests/index.ts';
import type { ControlledKind } from '../kinds/kind.ts';

/** What upstream allows an object, with room to spare below etcd's own limit. */
export const OBJECT_BYTES = 2 ** 20;
/** Nothing larger is worth trying to compress. */
const COMPRESSIBLE_BYTES = 24 * 2 ** 20;
const LONGEST_VALUES = [16_384, 256];
const CUT = '… (truncated)';

/** The status as it is if it fits in `room` bytes, or else compressed, or else with as much as fits and a condition. */
export async function fitStatus(kind: ControlledKind, status: JsonObject, room: number): Promise<JsonObject> {
  const packed = async (candidate: JsonObject) => {
    const size = sizeOf(candidate);
    if (size <= room && Buffer.byteLength(JSON.stringify(candidate)) <= room) return candidate;
    const compressed = size <= COMPRESSIBLE_BYTES ? await kind.compress?.(candidate) : undefined;
    return compressed && Buffer.byteLength(JSON.stringify(compressed)) <= room ? compressed : undefined;
  };
  const marked = (candidate: JsonObject, what: string): JsonObject => {
    const message = `The status is too large for Kubernetes, so ${what}. The run itself is not affected.`;
    const condition = { type: 'StatusTruncated', status: 'True', reason: 'TooLarge', message };
    return { ...candidate, conditions: [...listAt(candidate, 'conditions'), condition] };
  };

  let fitting = await packed(status);
  let short = status;
  for (const longest of LONGEST_VALUES) {
    if (fitting) return fitting;
    short = shortened(status, longest) as JsonObject;
    fitting = await packed(marked(short, `values are cut after ${longest} characters`));
  }
  for (let most = 16_384; !fitting; most /= 2) {
    const thinned = marked(
      kind.thin(short, most),
      `it has no definitions, no long values and at most ${most} entries in a list`,
    );
    fitting = most === 1 ? thinned : await packed(thinned);
  }
  return fitting;
}

/** A little less than its length as JSON, without making that. */
export function sizeOf(json: Json | undefined): number {
  if (typeof json === 'string') return json.length + 2;
  if (json === undefined) return 0;
  if (json === null || typeof json !== 'object') return 1;
  let size = 2;
  if (Array.isArray(json)) for (const item of json as Json[]) size += sizeOf(item);
  else
    for (const [key, value] of Object.entries(json)) size += value === undefined ? 0 : key.length + 3 + sizeOf(value);
  return size;
}

export function shortened(json: Json | undefined, longest: number): Json | undefined {
  // A cut between the halves of a character would leave text that isn't Unicode.
  if (typeof json === 'string')
    return json.length > longest ? json.slice(0, longest).replace(/[\ud800-\udbff]$/, '') + CUT : json;
  if (!json || typeof json !== 'object') return json;
  if (Array.isArray(json)) return (json as Json[]).map((item) => shortened(item, longest) ?? null);
  return Object.fromEntries(Object.entries(json).map(([key, value]) => [key, shortened(value, longest)]));
}
