// Which variables a piece of a workflow may read, so that the run keeps and journals no more than is needed.
import { perObject } from '../../dialect/index.ts';
import { textsIn, type Text } from '../../manifests/index.ts';
import { Code } from '../schema/texts.ts';
import { expressionOfTag, expressionOfText } from './expressions.ts';
import { tagsOf, type Part } from './tags.ts';

/** The segments of a name, or of the prefix of all the names that might be meant. */
export type Mention = readonly string[];

const search = perObject((decoded: object) => textsIn(decoded).flatMap(mentionsOfText));

export function mentionsIn(decoded: object | undefined): readonly Mention[] {
  return decoded ? search(decoded) : [];
}

/** Whether one could be the other, or lie under it. */
export function overlaps(mention: Mention, path: Mention): boolean {
  return mention.every((segment, index) => index >= path.length || segment === path[index]);
}

export function mayRead(decoded: object | undefined, ...path: Mention): boolean {
  return mentionsIn(decoded).some((mention) => overlaps(mention, path));
}

function mentionsOfText(text: Text): Mention[] {
  const tags = tagsOf(text);
  if (!(text instanceof Code)) return tags.flatMap(mentionsOfPart);
  // What an expression reads can't be known until its tags are filled in.
  return tags.length > 0 ? [[]] : expressionOfText(text).expression.reads.map(({ path }) => path);
}

function mentionsOfPart(part: Part): Mention[] {
  if (typeof part === 'string' || part.kind === 'malformed') return [];
  if (part.kind === 'expression') return expressionOfTag(part).expression.reads.map(({ path }) => path);
  if (!part.nested) return [part.name.split('.')];
  return [part.name.slice(0, part.name.indexOf('{{')).split('.').slice(0, -1), ...part.nested.flatMap(mentionsOfPart)];
}
