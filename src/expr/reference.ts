// Writes docs/functions.md from the declarations. reference.test.ts keeps the page current.
import { builtinFamilies } from './builtins/index.ts';
import type { Parameter, Signature } from './function.ts';
import { jsonpathFunctions } from './jsonpath/index.ts';
import { sprigFamilies } from './sprig/index.ts';

interface Section {
  readonly title: string;
  readonly note?: string;
  readonly prefix: string;
  readonly functions: readonly Signature[];
}

const JSONPATH_NOTE = `A path starts at \`$\`:

- \`.name\`, \`['a.b']\`, \`[0]\`, \`[-1]\`, \`.length\` and \`[(@.length-1)]\` each give one value.
- \`.*\`, \`[*]\`, \`[0,2]\`, \`['a','b']\`, \`[start:end:step]\`, \`..name\` and \`[?(condition)]\` give a list. Maps are visited in the order of their keys. An index straight after a union, slice or filter picks from its results.
- A condition reads the item as \`@\` and the document as \`$\`. It has \`== != < <= > >= && || ! + - * / % **\`, \`in\`, \`not in\`, and \`=~\` with a quoted pattern. An item is passed over if it lacks a key that the condition names, even on one side of \`||\`.`;

export const SECTIONS: readonly Section[] = [
  ...builtinFamilies.map((family) => ({ ...family, prefix: '' })),
  { title: 'JSONPath', note: JSONPATH_NOTE, prefix: '', functions: jsonpathFunctions },
  ...sprigFamilies.map((family) => ({ ...family, prefix: 'sprig.' })),
];

const INTRODUCTION = `<!-- Generated from the declarations in src/expr: npx vitest run src/expr/reference -u -->

# Functions

Every function that an Argo expression can call; [Expressions](expressions.md) describes the language. Each example is
run by a test, and shows the text that it leaves in a tag, with \`↵\` for a line break.

A pipe fills the first argument. Functions marked _subject last_ or _subject second_ take the value that they work on
elsewhere, so call them without one.`;

const DIFFERENCES = `## Differences from Argo

- \`sprig.getHostByName\` is refused.
- A list with no items is always \`[]\`. In Argo a few, such as \`sprig.rest([])\`, print as \`null\`.
- \`sprig.keys\` and \`sprig.values\` have a fixed order.
- \`sprig.dig\` reads every kind of map, and a changed version such as \`IncMinor()\` keeps all its methods. Argo fails on some.
- \`sprig.nospace\` and \`sprig.initials\` keep characters outside ASCII, which Argo garbles.
- \`sprig.bcrypt\` and \`sprig.htpasswd\` fail on a password over 72 bytes, where Argo gives an error message as the hash.
- \`sprig.urlJoin\` fails on a \`userinfo\` with a raw \`/\`, \`?\` or \`#\`, which Argo drops.
- A \`jsonpath\` filter that is malformed, such as \`[?(@.a = 1)]\` or \`[?(@.a =~ /x/)]\`, is an error. In Argo it matches nothing.
- \`jsonpath\` filters work on keys that hold a dash or the letters \`in\` (\`@.kind\`), on strings with \`in\`, and in the form \`(a) && (b)\`. In Argo these match nothing. Arithmetic groups in the usual way, where Argo reads \`a - b - c\` as \`a - (b - c)\`.
- One expression can hash 100 passwords or make 100 RSA or DSA keys. Versions and JSONPaths [have limits](limits.md#expressions) too; each step and operand of a JSONPath counts as nesting.`;

export function renderReference(): string {
  const part = (title: string, prefix: string) => {
    const sections = SECTIONS.filter((section) => section.prefix === prefix);
    return [`## ${title}`, sections.map(link).join(' · '), ...sections.flatMap(renderSection)];
  };
  return `${[INTRODUCTION, ...part('Built in', ''), ...part('Sprig', 'sprig.'), DIFFERENCES].join('\n\n')}\n`;
}

const link = ({ title }: Section) =>
  `[${title}](#${title
    .toLowerCase()
    .replace(/[^\w ]/g, '')
    .replaceAll(' ', '-')})`;

function renderSection({ title, note, prefix, functions }: Section): string[] {
  const entries = functions.map((signature) => renderEntry(prefix, signature)).join('\n');
  return [`### ${title}`, entries, ...(note === undefined ? [] : [note])];
}

function renderEntry(prefix: string, signature: Signature): string {
  const { name, params, returns, summary, example, subjectLast, subjectAt } = signature;
  const mark = subjectLast ? ' _subject last_' : subjectAt === 1 ? ' _subject second_' : '';
  const [expression, text] = example;
  const heading = `**${code(prefix + name)}**${code(`(${params.map(renderParameter).join(', ')}): ${returns}`)}`;
  const result = text === '' ? 'the empty string' : code(text.replaceAll('\n', '↵'));
  return `- ${heading}${mark}\\\n  ${summary}\\\n  ${code(expression)} → ${signature.refused ? 'an error' : result}`;
}

const renderParameter = ({ name, type, optional, variadic }: Parameter) =>
  `${variadic ? '...' : ''}${name}${optional ? '?' : ''}: ${type}`;

const code = (text: string) => (text.includes('`') ? `\`\` ${text} \`\`` : `\`${text}\``);
