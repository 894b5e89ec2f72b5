// Version constraints as Tekton reads them: `0.9`, `>= 0.7, < 1`, `~> 0.9.1`.
interface Version {
  readonly numbers: readonly number[];
  readonly prerelease: readonly string[];
}

type Test = (version: Version) => boolean;

const VERSION = /^v?(\d+(?:\.\d+)*)(?:(?:-|(?=[a-z~]))([\w~.-]+))?(?:\+[\w~.-]+)?$/i;
const CLAUSE = /^(!=|>=|<=|~>|[=><]?)\s*(.*)$/s;
const ORDERS = new Map([
  ['', [0]],
  ['=', [0]],
  ['!=', [-1, 1]],
  ['>', [1]],
  ['<', [-1]],
  ['>=', [0, 1]],
  ['<=', [-1, 0]],
  ['~>', [0, 1]],
]);

/** Gives what picks the newest version that fits, or undefined for text that is no constraint. */
export function parseConstraint(text: string): ((versions: readonly string[]) => string | undefined) | undefined {
  const tests = text.split(',').map(parseClause);
  if (!tests.every((test) => test !== undefined)) return undefined;
  return (versions) =>
    versions
      .flatMap((written) => {
        const version = parseVersion(written);
        return version && tests.every((test) => test(version)) ? { written, version } : [];
      })
      .sort((a, b) => compare(b.version, a.version))[0]?.written;
}

function parseClause(clause: string): Test | undefined {
  const [, operator = '', written = ''] = CLAUSE.exec(clause.trim()) ?? [];
  const bound = parseVersion(written);
  if (!bound) return undefined;
  const startsAlike = (version: Version, length: number) =>
    bound.numbers.slice(0, length).every((number, index) => number === (version.numbers[index] ?? 0));
  return (version) => {
    if (!ORDERS.get(operator)?.includes(compare(version, bound))) return false;
    if (!/[<>]/.test(operator)) return true;
    // A range takes a prerelease only if it names one of the same version.
    if (version.prerelease.length > 0 && (bound.prerelease.length === 0 || compareNumbers(version, bound) !== 0)) {
      return false;
    }
    return operator !== '~>' || startsAlike(version, bound.numbers.length - 1);
  };
}

function parseVersion(text: string): Version | undefined {
  const [, numbers, prerelease] = VERSION.exec(text) ?? [];
  return numbers ? { numbers: numbers.split('.').map(Number), prerelease: prerelease?.split('.') ?? [] } : undefined;
}

function compareNumbers(a: Version, b: Version): number {
  for (let index = 0; index < Math.max(a.numbers.length, b.numbers.length); index++) {
    const difference = (a.numbers[index] ?? 0) - (b.numbers[index] ?? 0);
    if (difference !== 0) return Math.sign(difference);
  }
  return 0;
}

function compare(a: Version, b: Version): number {
  const byNumbers = compareNumbers(a, b);
  if (byNumbers !== 0) return byNumbers;
  if (a.prerelease.length === 0 || b.prerelease.length === 0)
    return Math.sign(b.prerelease.length - a.prerelease.length);
  const padded = ({ prerelease }: Version) =>
    prerelease.map((part) => part.replace(/^\d+$/, (n) => n.padStart(20, '0')));
  const [left, right] = [padded(a).join(' '), padded(b).join(' ')];
  return Number(left > right) - Number(left < right);
}
