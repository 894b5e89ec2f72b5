import { ValueError } from '../errors.ts';
import { checkDepth, spendSteps } from '../limits.ts';
import { Dict, type Value } from '../value.ts';
import { excerpt, toValidText } from './strings.ts';

/** `json.Unmarshal` into `any`: every number is a float. */
export function readJson(text: string): Value {
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const position = / at position \d+/.exec(error.message)?.[0] ?? '';
    throw new ValueError(`${excerpt(text)} is not valid JSON${position}`);
  }
  return convert(parsed, 0);
}

function convert(parsed: unknown, depth: number): Value {
  spendSteps(1);
  if (typeof parsed === 'string') return toValidText(parsed);
  if (typeof parsed === 'boolean') return parsed;
  if (typeof parsed === 'number') {
    if (!Number.isFinite(parsed)) throw new ValueError('a number in the JSON is too large for a float');
    return parsed;
  }
  if (typeof parsed !== 'object' || parsed === null) return null;
  checkDepth(depth);
  if (Array.isArray(parsed)) return parsed.map((item) => convert(item, depth + 1));
  return new Dict(Object.entries(parsed).map(([key, item]) => [toValidText(key), convert(item, depth + 1)]));
}
