import { didYouMean } from '../../manifests/index.ts';
import { ResourceFault } from './fault.ts';

/** Those of kubectl's flags that make sense here, and whether each takes the next word as its value. */
const FLAGS = {
  namespace: true,
  selector: true,
  'field-selector': true,
  'field-manager': true,
  subresource: true,
  'grace-period': true,
  all: false,
  'all-namespaces': false,
  'ignore-not-found': false,
  cascade: false,
  'dry-run': false,
  force: false,
  now: false,
  validate: false,
  wait: false,
  // `apply` is always both.
  'server-side': false,
  'force-conflicts': false,
};
type Flag = keyof typeof FLAGS;

const SHORT = new Map([
  ['-n', 'namespace'],
  ['-l', 'selector'],
  ['-A', 'all-namespaces'],
]);

export interface Flags {
  /** A flag with no value has `true`. */
  readonly options: { readonly [flag in Flag]?: string };
  /** From `TYPE`, `TYPE NAME…`, `TYPE,TYPE` or `TYPE/NAME…`. */
  readonly targets: readonly { readonly type: string; readonly name?: string }[];
}

export function parseFlags(words: readonly string[]): Flags {
  const options: { [flag in Flag]?: string } = {};
  const positional: string[] = [];
  for (const rest = words.toReversed(); rest.length > 0;) {
    const word = rest.pop() ?? '';
    const [, long, attached, short = '', joined] = /^(?:--([^=]*)(?:=(.*))?|(-.)=?(.+)?)$/s.exec(word) ?? [];
    if (long === undefined && short === '') {
      positional.push(word);
      continue;
    }
    const name = long ?? SHORT.get(short) ?? short;
    const flag = Object.keys(FLAGS).find((known): known is Flag => known === name);
    if (!flag) {
      const hint = didYouMean(
        `--${name}`,
        Object.keys(FLAGS).map((known) => `--${known}`),
      );
      throw new ResourceFault(
        `windlass doesn't take kubectl's flag "${word}"; ${hint ?? 'run kubectl in a container'}`,
      );
    }
    const value = attached ?? joined ?? (FLAGS[flag] ? rest.pop() : 'true');
    if (value === undefined) throw new ResourceFault(`the flag "${word}" needs a value`);
    options[flag] = value;
  }
  return { options, targets: targetsIn(positional) };
}

function targetsIn(words: readonly string[]): Flags['targets'] {
  const [first, ...names] = words;
  if (first === undefined) return [];
  if (!first.includes('/')) {
    return first.split(',').flatMap((type) => (names.length > 0 ? names.map((name) => ({ type, name })) : { type }));
  }
  return words.map((word) => {
    const [type = '', name, more] = word.split('/');
    if (!type || !name || more !== undefined) throw new ResourceFault(`"${word}" is not TYPE/NAME`);
    return { type, name };
  });
}
