// What goes wrong in a manifest's structure: wrong types, nulls, lost and doubled fields, odd names, misplaced parts.
import fc from 'fast-check';
import { ODD_TEXTS, tokensOf } from './mutation.ts';

const ODD_VALUES = [null, true, 0, -1, 1.5, 1e21, [], [null], [[]], [{}], {}, { name: 'constructor' }];

/** Where each value of a tree is held, level by level. */
function slotsOf(tree) {
  const slotsIn = (holder) => Object.keys(holder).map((key) => ({ holder, key, value: holder[key] }));
  const slots = slotsIn(tree);
  for (const { value } of slots) if (typeof value === 'object' && value) slots.push(...slotsIn(value));
  return slots;
}

/** Unlike assignment, this takes `__proto__` as any other key. */
function put(holder, key, value): void {
  const field = { value: structuredClone(value), enumerable: true, writable: true, configurable: true };
  Object.defineProperty(holder, key, field);
}

/** Each changes one slot. `kin` is a slot with the same key from anywhere in the corpus. */
const EDITS = {
  replace: ({ holder, key }, { odd }) => put(holder, key, odd),
  drop: ({ holder, key }) => (Array.isArray(holder) ? holder.splice(Number(key), 1) : delete holder[key]),
  double: ({ holder, key, value }) => put(holder, Array.isArray(holder) ? holder.length : key.toUpperCase(), value),
  rekey({ holder, key, value }, { text }) {
    if (!Array.isArray(holder) && delete holder[key]) put(holder, text, value);
  },
  splice({ holder, key, value }, { text, pick }) {
    if (typeof value !== 'string') return;
    const tokens = tokensOf(value);
    put(holder, key, tokens.toSpliced(pick % (tokens.length + 1), pick % 2, text).join(''));
  },
  borrow: ({ holder, key }, { kin }) => put(holder, key, kin?.value ?? null),
  graft({ holder }, { kin }) {
    if (!kin || Array.isArray(holder)) return;
    for (const [key, value] of Object.entries(kin.holder)) if (!(key in holder)) put(holder, key, value);
  },
  /** Everywhere, so that references to the name still find it. */
  rename(_, { slots, text, pick }) {
    const texts = slots.filter(({ value }) => typeof value === 'string');
    const names = texts.filter(({ key, value }) => key === 'name' && /^[\w-]+$/.test(value));
    const name = new RegExp(`(?<![\\w-])${names[pick % names.length]?.value}(?![\\w-])`, 'g');
    for (const { holder, key, value } of texts)
      put(
        holder,
        key,
        value.replace(name, () => text),
      );
  },
};

/** One of the files in `corpus`, each a list of documents, after a few edits. */
export function mutatedFiles(corpus: readonly unknown[][]): fc.Arbitrary<unknown[]> {
  const byKey = new Map();
  for (const slot of slotsOf(corpus)) (byKey.get(slot.key) ?? byKey.set(slot.key, []).get(slot.key)).push(slot);
  const number = fc.noBias(fc.nat());
  const edit = fc.record({
    how: fc.noBias(fc.constantFrom(...Object.keys(EDITS))),
    at: number,
    pick: number,
    odd: fc.oneof(fc.constantFrom(...ODD_VALUES), fc.constantFrom(...ODD_TEXTS)),
    text: fc.oneof(fc.constantFrom('__proto__', 'constructor'), fc.constantFrom(...ODD_TEXTS)),
  });
  return fc.tuple(number, fc.array(edit, { minLength: 1, maxLength: 3 })).map(([file, edits]) => {
    const documents = structuredClone(corpus[file % corpus.length]);
    for (const { how, at, ...choices } of edits) {
      const slots = slotsOf(documents).slice(documents.length);
      const slot = slots[at % slots.length];
      const kindred = byKey.get(slot?.key) ?? [];
      if (slot) EDITS[how](slot, { ...choices, slots, kin: kindred[choices.pick % kindred.length] });
    }
    return documents;
  });
}
