import { DiagnosticError, type Span } from '../../manifests/index.ts';
import { clipped } from '../../text/index.ts';
import { MAX_ITEMS } from '../limits.ts';
import { compact, membersOf } from './raw-json.ts';
import type { Setting } from './settings.ts';

/** The items of a `withParam`, each as JSON. */
export const parseItemList: Setting<string[]> = (text, span) => {
  // Parsing takes much more memory than counting does.
  if (text.length > 2 * MAX_ITEMS && /^\s*\[/.test(text)) requireFewItems(membersOf(text, MAX_ITEMS + 1).length, span);
  const json = compact(text);
  if (json === 'null') return [];
  if (!json?.startsWith('[')) {
    const excerpt = JSON.stringify(clipped(text, 80));
    const hint = 'it must look like ["a", "b"], with double quotes and nothing else around it';
    throw new DiagnosticError('invalid-value', span, `"withParam" is not a JSON list: ${excerpt}`, hint);
  }
  return membersOf(json);
};

export function requireFewItems(count: number, span: Span): void {
  if (count > MAX_ITEMS) throw new DiagnosticError('too-large', span, `a loop may have at most ${MAX_ITEMS} items`);
}
