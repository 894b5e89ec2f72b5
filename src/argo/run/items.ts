import type { Scope } from '../../kernel/index.ts';
import { Text, textsIn } from '../../manifests/index.ts';
import { MAX_ITEM_LABEL_LENGTH } from '../limits.ts';
import { parseItemList } from '../model/item-list.ts';
import { entriesOf, membersOf, objectOf, textOf } from '../model/raw-json.ts';
import { boundsOf } from '../model/sequence.ts';
import { integer, numberFormat } from '../model/settings.ts';
import { basisOf } from '../references/basis.ts';
import { NOTHING, produced, shown, wasProduced, type Bindings, type Frames } from '../references/bindings.ts';
import { resolveFinal, resolveSetting } from '../references/resolve.ts';
import { hasExpression } from '../references/tags.ts';
import type { ItemSpec } from '../schema/call.ts';
import type { Call } from '../schema/template.ts';

export interface Items {
  readonly count: number;
  /** As JSON. */
  at(index: number): string;
  /** Some of their text came from a step. */
  readonly produced: boolean;
}

export async function itemsOf(scope: Scope, call: Call, bindings: Bindings): Promise<Items> {
  const { withItems, withParam, withSequence } = call;
  // Anything but an expression gives the same again from what the journal holds already.
  const isRepeatable = !textsIn([withItems, withParam, withSequence]).some(hasExpression);
  const basis = () => basisOf([withItems, withParam, withSequence], bindings);
  const { listing, isProduced } = listingOf(call, bindings);
  const pinned = isRepeatable ? listing : await scope.decide('items', () => scope.steady('items', listing, basis));
  return itemsIn(pinned, isProduced, call, bindings);
}

/** For looking back at a loop, whose fact `items` is `pinned`. */
export function itemsAgain(call: Call, bindings: Bindings, pinned: unknown): Items {
  return itemsIn((pinned as Listing | undefined) ?? listingOf(call, bindings).listing, false, call, bindings);
}

/** Each item as JSON, or the bounds of a sequence. */
type Listing = readonly string[] | { readonly start: number; readonly count: number };

function listingOf({ withItems = [], withParam, withSequence }: Call, bindings: Bindings) {
  let isProduced = false;
  const string = (text: Text) => {
    const content = resolveFinal(text, bindings);
    isProduced ||= wasProduced(content);
    return shown(content);
  };
  let listing: Listing;
  if (withSequence) listing = boundsOf(withSequence, (text) => resolveSetting(text, integer, bindings));
  else if (withParam) listing = parseItemList(string(withParam), withParam.span);
  else listing = withItems.map((item) => jsonOf(item, string));
  return { listing, isProduced };
}

function itemsIn(listing: Listing, isProduced: boolean, { withSequence }: Call, bindings: Bindings): Items {
  if (!('start' in listing))
    return { count: listing.length, at: (index) => listing[index] ?? '', produced: isProduced };
  const { start, count } = listing;
  const format = resolveSetting(withSequence?.format, numberFormat, bindings) ?? String;
  return {
    count: Math.abs(count),
    at: (index) => JSON.stringify(format(start + Math.sign(count) * index)),
    produced: false,
  };
}

function jsonOf(item: ItemSpec, string: (text: Text) => string): string {
  if (typeof item === 'string') return item;
  if (item instanceof Text) return JSON.stringify(string(item));
  if ('get' in item) return objectOf([...item].map(([key, value]) => [key, jsonOf(value, string)]));
  return `[${item.map((value) => jsonOf(value, string)).join()}]`;
}

export function itemFrame(json: string, isProduced: boolean): NonNullable<Frames['item']> {
  const contentOf = (value: string) => (isProduced ? produced(textOf(value)) : textOf(value));
  if (!json.startsWith('{')) return { whole: contentOf(json), fields: NOTHING };
  const entries = entriesOf(json);
  return {
    whole: contentOf(objectOf(entries)),
    fields: new Map(entries.map(([key, value]) => [key, contentOf(value)])),
  };
}

/** What upstream puts after the name of a looped step: `(0:key:value,other:value)`. */
export function itemSuffix(index: number, json: string): string {
  const bare = (value: string) => (value.startsWith('"') ? JSON.stringify(textOf(value)).slice(1, -1) : value);
  let text = bare(json);
  if (json.startsWith('[')) text = `[${membersOf(json).map(bare).join(' ')}]`;
  if (json.startsWith('{'))
    text = entriesOf(json)
      .map(([key, value]) => `${key}:${bare(value)}`)
      .sort()
      .join();
  return `(${index}:${text.slice(0, MAX_ITEM_LABEL_LENGTH).replace(/[()]/g, '')})`;
}
