// Semantic versions, read loosely: a leading `v` is allowed, and the minor and patch numbers are optional.
import { ValueError } from '../../errors.ts';
import { method } from '../../function.ts';
import { excerpt } from '../../go/strings.ts';
import { SizedInt, Struct, typeNameOf, type Func, type Value } from '../../value.ts';

export type Numbers = readonly [major: bigint, minor: bigint, patch: bigint];

/** Far beyond any real version or constraint; it bounds the cost of matching them. */
export const MAX_LENGTH = 1024;

const LABELS = String.raw`[\dA-Za-z-]+(?:\.[\dA-Za-z-]+)*`;

/** Captures the prerelease and the metadata. */
export const SUFFIXES = String.raw`(?:-(${LABELS}))?(?:\+(${LABELS}))?`;

const VERSION = new RegExp(String.raw`^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?${SUFFIXES}$`);

export class Version extends Struct {
  readonly typeName = '*semver.Version';
  readonly numbers: Numbers;
  readonly prerelease: string;
  readonly metadata: string;
  readonly original: string;

  constructor(text: string) {
    super();
    const match = text.length > MAX_LENGTH ? null : VERSION.exec(text);
    const [, major = 0, minor = 0, patch = 0, prerelease = '', metadata = ''] = match ?? [];
    this.numbers = [BigInt(major), BigInt(minor), BigInt(patch)];
    this.prerelease = prerelease;
    this.metadata = metadata;
    this.original = text;
    const zeroPadded = prerelease.split('.').some((label) => /^0\d+$/.test(label));
    if (!match || zeroPadded || this.numbers.some((number) => number >= 2n ** 64n)) {
      const hint = zeroPadded ? 'a number in the prerelease cannot start with 0' : 'write it like 1.2.3 or v1.2.3-rc.1';
      throw new ValueError(`${excerpt(text)} is not a semantic version`, hint);
    }
  }

  format(): string {
    return spell(this.numbers, this.prerelease, this.metadata);
  }

  toJson(): Value {
    return this.format();
  }

  member(name: string): Value | undefined {
    return this.#reader(name) ?? this.#comparison(name) ?? this.#change(name);
  }

  #reader(name: string): Func | undefined {
    const [major, minor, patch] = this.numbers.map((number) => new SizedInt('uint64', number));
    const value = new Map<string, Value | undefined>([
      ['Major', major],
      ['Minor', minor],
      ['Patch', patch],
      ['Prerelease', this.prerelease],
      ['Metadata', this.metadata],
      ['Original', this.original],
      ['String', this.format()],
      ['Value', this.format()],
    ]).get(name);
    return value === undefined ? undefined : method(name, [], () => value);
  }

  #comparison(name: string): Func | undefined {
    const judge = COMPARISONS.get(name);
    if (!judge) return undefined;
    return method(name, ['other: any'], (other) => {
      if (other instanceof Version) return judge(compareVersions(this, other));
      throw new ValueError(`"other" must be a version, not ${typeNameOf(other)}`, 'convert it with sprig.semver(…)');
    });
  }

  #change(name: string): Func | undefined {
    const { numbers, prerelease, metadata } = this;
    const [major, minor, patch] = numbers;
    const changed = (...parts: Parameters<typeof spell>) =>
      new Version((this.original.startsWith('v') ? 'v' : '') + spell(...parts));
    switch (name) {
      case 'IncMajor':
        return method(name, [], () => changed([major + 1n, 0n, 0n]));
      case 'IncMinor':
        return method(name, [], () => changed([major, minor + 1n, 0n]));
      case 'IncPatch':
        // The next patch after a prerelease is its release.
        return method(name, [], () => changed([major, minor, prerelease ? patch : patch + 1n]));
      case 'SetPrerelease':
        return method(name, ['prerelease: string'], (text) => changed(numbers, withoutPlus(text), metadata));
      case 'SetMetadata':
        return method(name, ['metadata: string'], (text) => changed(numbers, prerelease, text));
      default:
        return undefined;
    }
  }
}

const COMPARISONS = new Map<string, (order: number) => Value>([
  ['Compare', BigInt],
  ['Equal', (order) => order === 0],
  ['LessThan', (order) => order < 0],
  ['LessThanEqual', (order) => order <= 0],
  ['GreaterThan', (order) => order > 0],
  ['GreaterThanEqual', (order) => order >= 0],
]);

const spell = (numbers: Numbers, prerelease = '', metadata = '') =>
  numbers.join('.') + (prerelease && `-${prerelease}`) + (metadata && `+${metadata}`);

function withoutPlus(prerelease: string): string {
  if (prerelease.includes('+')) throw new ValueError('a prerelease cannot hold "+"', 'use SetMetadata for that part');
  return prerelease;
}

const order = <T>(a: T, b: T) => (a < b ? -1 : a > b ? 1 : 0);

/** Compares the first `count` of major, minor and patch. */
export function compareNumbers(a: Version, b: Version, count: number): number {
  const orders = a.numbers.slice(0, count).map((number, index) => order(number, b.numbers[index]));
  return orders.find((result) => result !== 0) ?? 0;
}

/** -1, 0 or 1, by the precedence of Semantic Versioning 2.0. */
export function compareVersions(a: Version, b: Version): number {
  return compareNumbers(a, b, 3) || comparePrereleases(a.prerelease, b.prerelease);
}

function comparePrereleases(a: string, b: string): number {
  if (a === '' || b === '') return order(a === '', b === '');
  const [left, right] = [a.split('.'), b.split('.')];
  const index = left.findIndex((label, at) => label !== right[at]);
  const [x, y] = [left[index], right[index]];
  if (x === undefined || y === undefined) return order(left.length, right.length);
  const [xIsWord, yIsWord] = [/\D/.test(x), /\D/.test(y)];
  return order(xIsWord, yIsWord) || (xIsWord ? 0 : order(x.length, y.length)) || order(x, y);
}
