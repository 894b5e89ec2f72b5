// Kinds of text that are read differently from ordinary text with tags in it.
import { isScalar, s, Text } from '../../manifests/index.ts';

/** An expression without braces, such as a hook's. Tags in it are filled in before it is compiled. */
export class Code extends Text {}

/** Names a variable, with or without braces. */
export class Pointer extends Text {}

/** Its tags were filled in already, so it is never scanned again. */
export class Literal extends Text {}

function textOf<T extends Text>(Kind: new (...parts: ConstructorParameters<typeof Text>) => T): s.Schema<T> {
  return s.like(s.scalarText, (node, report, field) => {
    const text = s.scalarText(node, report, field);
    return text?.value && isScalar(node) ? new Kind(text.value, node, node.kind === 'string') : undefined;
  });
}

export const code = textOf(Code);
export const pointer = textOf(Pointer);

/** Go can't tell an empty string from one that was left out. */
export const setting: s.Schema<Text> = s.convert(s.scalarText, (text) => (text.value === '' ? undefined : text));
