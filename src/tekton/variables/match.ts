import { perObject } from '../../dialect/index.ts';
import { nearest, textsIn } from '../../manifests/index.ts';
import { referencesIn } from './parse.ts';
import { VARIABLES, type Variable } from './table.ts';
import type { Reference } from './value.ts';

/** What follows an array or an object. */
export type Selector = { readonly index: number } | { readonly key: string } | 'all';

export interface Match {
  readonly variable: Variable;
  readonly names: readonly string[];
  readonly selector?: Selector;
}

const WORD = String.raw`[^.[\]\s]+`;
const SELECTOR = String.raw`(?:\[(?<index>\d+)\]|(?<all>\[\*\])|\.(?<key>${WORD})|\[['"]?(?<quoted>[\w-]+)['"]?\])?`;

function compile({ pattern, structured }: Variable): RegExp {
  // A name can hold a bare dot only where no key could follow it.
  const bare = structured || pattern.endsWith('FIELD') ? WORD : String.raw`[^[\]\s]+`;
  const source = pattern.split('.').map((word, index) => {
    const dot = index === 0 ? '' : String.raw`\.`;
    if (word === 'NAME') return String.raw`(?:\.(${bare})|\['([^']+)'\]|\["([^"]+)"\])`;
    if (/^[A-Z]+$/.test(word)) return `${dot}(${WORD})`;
    return dot + word.replace(/^\{(.*)\}$/, (_, words: string) => `(${words.replaceAll(',', '|')})`);
  });
  return new RegExp(`^${source.join('')}${structured ? SELECTOR : ''}$`);
}

const COMPILED = VARIABLES.map((variable) => ({ variable, format: compile(variable) }));

/** The row of the table that a reference is an instance of. */
export const matchOf = perObject(({ body }: Reference): Match | undefined => {
  for (const { variable, format } of COMPILED) {
    const found = format.exec(body);
    if (!found) continue;
    const { index, all, key, quoted } = found.groups ?? {};
    const member = key ?? quoted;
    const selector = all ? 'all' : index ? { index: Number(index) } : member ? { key: member } : undefined;
    const names = found.slice(1, variable.structured ? -4 : undefined).filter((name) => name !== undefined);
    return { variable, names, selector };
  }
  return undefined;
});

/** Every reference to a variable in a decoded value, however deep. */
export function matchesIn(decoded: unknown): (Match & { readonly reference: Reference })[] {
  return textsIn(decoded)
    .flatMap(referencesIn)
    .flatMap((reference) => {
      const found = matchOf(reference);
      return found ? { ...found, reference } : [];
    });
}

/** The references to other tasks' results. */
export function resultsReadBy(decoded: unknown): ReturnType<typeof matchesIn> {
  return matchesIn(decoded).filter(({ variable }) => variable.needs === 'result');
}

/** The way out for a reference that fits no row. */
export function suggestionFor(body: string): string {
  if (/\s/.test(body)) return 'a reference holds no blanks';
  const words = body.split('.');
  const forms = VARIABLES.flatMap(({ pattern }) => {
    const [, before = pattern, choices = '', after = ''] = /^(.*)\{(.*)\}(.*)$/.exec(pattern) ?? [];
    return choices.split(',').map((choice) => before + choice + after);
  }).filter((form) => form.startsWith(`${/^\w*/.exec(body)?.[0]}.`));
  const filled = forms.map((form) =>
    form
      .split('.')
      .map((word, index) => (/^[A-Z]+$/.test(word) ? (words[index] ?? word) : word))
      .join('.'),
  );
  const near = nearest(body, filled) ?? (filled.length === 1 && filled[0] !== body ? filled[0] : undefined);
  return near ? `did you mean $(${near})?` : `the forms are ${forms.map((form) => `$(${form})`).join(', ')}`;
}

export function isParam({ variable }: Match): boolean {
  return variable.pattern.endsWith('params.NAME');
}
