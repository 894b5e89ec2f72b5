// Version constraints in the dialect of Helm and sprig: `>=1.2, <2 || ^3.x`.
import { ValueError } from '../../errors.ts';
import { excerpt } from '../../go/strings.ts';
import { MAX_LENGTH, SUFFIXES, Version, compareNumbers, compareVersions } from './version.ts';

interface Bound {
  readonly operator: string;
  /** With zeros for wildcards and for what was left out. */
  readonly version: Version;
  /** How many of major, minor and patch were given: 1 for both `2` and `2.x`. */
  readonly given: number;
}

const PART = String.raw`[\dxX*]+`;
const PATTERN = String.raw`v?(${PART}(?:\.${PART}){0,2})${SUFFIXES}`;
const HYPHEN_RANGE = new RegExp(String.raw`(?<from>${PATTERN})\s+-\s+(?<to>${PATTERN})`, 'g');
const BOUND = new RegExp(String.raw`(!=|[<>]=?|=[<>]?|~>?|\^|)\s*${PATTERN}(?:\s*,\s*(?=\S)|\s+|$)`, 'gy');

/** Throws if the constraint is malformed, whichever of its alternatives is at fault. */
export function parseConstraint(constraint: string): (version: Version) => boolean {
  if (constraint.length > MAX_LENGTH) throw new ValueError(`a constraint may be ${MAX_LENGTH} characters long`);
  const alternatives = constraint.replace(HYPHEN_RANGE, '>=$<from>, <=$<to> ').split('||').map(parseBounds);
  return (version) =>
    alternatives.some(
      (bounds) =>
        // A prerelease is considered only where one is mentioned.
        (!version.prerelease || bounds.some((bound) => bound.version.prerelease)) &&
        bounds.every((bound) => satisfies(version, bound)),
    );
}

function parseBounds(alternative: string): Bound[] {
  const text = alternative.trim();
  const matches = [...text.matchAll(BOUND)];
  if (text === '' || matches.map((match) => match[0]).join('') !== text) {
    throw new ValueError(`${excerpt(text)} is not a version constraint`, 'write it like ">=1.2, <2" or "^1.2 || 2.x"');
  }
  return matches.map(([, operator = '', numbers = '', prerelease]) => {
    const parts = numbers.split('.');
    const given = [...parts, 'x'].findIndex((part) => /^[xX*]$/.test(part));
    const version = new Version((parts.slice(0, given).join('.') || '0') + (prerelease ? `-${prerelease}` : ''));
    return { operator, version, given };
  });
}

function satisfies(candidate: Version, { operator, version, given }: Bound): boolean {
  const order = compareVersions(candidate, version);
  const orderOf = (count: number) => compareNumbers(candidate, version, count);
  const [major, minor, patch] = version.numbers;
  // `>1.2` and `<=1.2` look at all of 1.2.x. A bare `*` counts as 0.0.0 in the first and as 0.0.x in the second.
  const isPartial = given === 1 || given === 2;
  const tilde = () => {
    const isOpen = !isPartial && major + minor + patch === 0n;
    return order >= 0 && (isOpen || orderOf(given === 1 ? 1 : 2) === 0);
  };
  switch (operator) {
    case '<':
      return order < 0;
    case '>=':
    case '=>':
      return order >= 0;
    case '>':
      return (isPartial ? orderOf(given) : order) > 0;
    case '<=':
    case '=<':
      return (given === 3 ? order : orderOf(given || 2)) <= 0;
    case '!=':
      if (!isPartial) return order !== 0;
      return orderOf(given) !== 0 || (given === 2 && candidate.prerelease !== version.prerelease);
    case '~':
    case '~>':
      return tilde();
    case '^':
      return order >= 0 && orderOf(caretFixes(version, given)) === 0;
    default:
      return given === 3 ? order === 0 : tilde();
  }
}

/** A caret fixes the numbers up to the first that is not zero, or all that were given. */
function caretFixes({ numbers }: Version, given: number): number {
  return numbers.findIndex((number) => number > 0) + 1 || given || 3;
}
