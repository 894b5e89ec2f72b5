// A layout is Go's reference time, Mon Jan 2 15:04:05 MST 2006, written the way that the text should look.
const FIELD = new RegExp(
  [
    'January|Jan(?![a-z])|Monday|Mon(?![a-z])|MST|PM|pm',
    '0[1-6]|002|15|2006|[1-5]|_2(?!006)|__2',
    '[-Z]07(?:0000|:00:00|00|:00)?',
    '[.,](?:0+|9+)(?!\\d)',
  ].join('|'),
  'g',
);

/** Literal text, and the field after it. The last piece has no field. */
export interface LayoutPiece {
  readonly literal: string;
  readonly field: string;
}

export function splitLayout(layout: string): LayoutPiece[] {
  const pieces: LayoutPiece[] = [];
  let at = 0;
  for (const { 0: field, index } of layout.matchAll(FIELD)) {
    pieces.push({ literal: layout.slice(at, index), field });
    at = index + field.length;
  }
  pieces.push({ literal: layout.slice(at), field: '' });
  return pieces;
}

export const isFractionField = (field: string): boolean => field.startsWith('.') || field.startsWith(',');
