// Whatever the manual names exists: commands, options, variables, scripts, files and headings.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { createProgram } from '../../src/cli/program.ts';
import { repository } from '../support/windlass.ts';
import { filesIn, pages, read } from './pages.ts';

/** What looks like an option of windlass, and is another program's or a negation. */
const FOREIGN = {
  'docs/argo.md': `-l -A --field-selector --ignore-not-found --validate --wait --cascade --now --grace-period
    --subresource --field-manager --server-side --force-conflicts`,
  'docs/expressions.md': '-x',
  'docs/functions.md': '-x',
  'docs/migrating.md': '--server-side --force-conflicts',
  'docs/runtimes.md': '--privileged',
};

/** Variables that windlass only sets for processes of its own. */
const INTERNAL = /^WINDLASS_(CONTAINER|GATED|POD_IP|GIT_USER|GIT_PASSWORD|FIELD_)$/;

const program = createProgram();
const flagsOf = (...commands) => [
  '--help',
  ...commands.flatMap(({ options }) => options.flatMap(({ short, long }) => [short, long])),
];
const flagsIn = (code: string) => code.split(' -- ')[0].match(/(?<=^| )(?:--[a-z][\w-]*|-[a-zA-Z](?![\w-]))/g) ?? [];

/** What a command line, whole or in part, names that the program doesn't have. */
function unknownIn(code: string, foreign = ''): string[] {
  const [first, second = ''] = code.split(' ');
  const isWhole = first === 'windlass' && /^[a-z]/.test(second);
  const command = program.commands.find((each) => each.name() === (isWhole ? second : first));
  if (isWhole && !command) return [second];
  if (!command && first !== 'windlass' && !first.startsWith('-')) return [];
  const known = command ? flagsOf(command) : [...flagsOf(program, ...program.commands), ...foreign.split(/\s+/)];
  return flagsIn(code).filter((flag) => !known.includes(flag));
}

function anchorsOf(path: string): string[] {
  const headings = pages.find((page) => page.path === path)?.prose.match(/(?<=^#+ ).*/gm) ?? [];
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

const linksOf = ({ path, prose }) =>
  [...prose.replace(/`[^`]*`/g, '').matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, file, anchor]) => ({
    file: file ? join(dirname(path), file) : path,
    anchor,
  }));

const isThere = (path: string) => existsSync(join(repository, path));

/** Lists `page: fault` for every fault of every page. */
const faults = (find) => pages.flatMap((page) => find(page).map((fault) => `${page.path}: ${fault}`));

test('commands and options in prose exist', () => {
  expect(
    ['windlass rnu', 'windlass lint --jobs 2', 'retry --form a', '--nope'].flatMap((code) => unknownIn(code)),
  ).toEqual(['rnu', '--jobs', '--form', '--nope']);
  expect(faults(({ path, inlineCode }) => inlineCode.flatMap((code) => unknownIn(code, FOREIGN[path])))).toEqual([]);
});

test("the manual's variables are those that the program reads", () => {
  const variablesIn = (text: string) => text.match(/\bWINDLASS_[A-Z_]+\b/g) ?? [];
  const inCode = (folder: string) => filesIn(folder, /(?<!\.test)\.ts$/).flatMap((file) => variablesIn(read(file)));
  const [ofProgram, ofTests] = [inCode('src'), inCode('test')];
  const isRead = (name: string) => [...ofProgram, ...ofTests, ...variablesIn(read('.ci/run'))].includes(name);
  expect(faults(({ text }) => variablesIn(text).filter((name) => !isRead(name)))).toEqual([]);
  const listed = variablesIn(read('docs/commands.md'));
  expect(ofProgram.filter((name) => !listed.includes(name) && !INTERNAL.test(name))).toEqual([]);
});

test('scripts and paths in prose exist', () => {
  const { scripts } = JSON.parse(read('package.json'));
  const isMissing = (code: string) => {
    const script = /^npm run (\w+)/.exec(code)?.[1];
    if (script) return !(script in scripts);
    // A word in capitals stands for a name.
    return /^(src|test|docs|examples|bench|scripts|web|bin|\.ci)\/[a-z\d/.-]+$/.test(code) && !isThere(code);
  };
  expect(faults(({ inlineCode }) => inlineCode.filter(isMissing))).toEqual([]);
});

test('links lead to a file, and to a heading in it', () => {
  const isBroken = ({ file, anchor }) => !isThere(file) || (anchor !== '' && !anchorsOf(file).includes(anchor));
  const broken = (page) => linksOf(page).filter(isBroken);
  expect(faults((page) => broken(page).map(({ file, anchor }) => `${file}#${anchor}`))).toEqual([]);
});

test('the README links to every page', () => {
  const [readme, ...others] = pages;
  const linked = linksOf(readme).map(({ file }) => file);
  expect(others.map(({ path }) => path).filter((path) => !linked.includes(path))).toEqual([]);
});
