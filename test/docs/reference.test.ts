// Writes the second half of docs/commands.md from the program's declarations. `--update` brings it up to date.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProgram } from '../../src/cli/program.ts';
import { repository } from '../support/windlass.ts';
import { read } from './pages.ts';

const program = createProgram();
const help = program.createHelp();
const commands = help.visibleCommands(program).filter((command) => command.name() !== 'help');

const code = (text: string) => `\`${text}\``;
const sentence = (text: string) => text.replace(/^(?!windlass)./, (first) => first.toUpperCase());
const cell = (text: string) => text.replaceAll('|', '\\|');
const table = (heads: string[], rows: string[][]) =>
  [heads, heads.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n');

function rowOf(option): string[] {
  const meaning = help.optionDescription(option).replace(/--[a-z-]+(?: '[^']*')?|\*(?= )/g, code);
  return [code(option.flags), sentence(meaning) + (option.mandatory ? ' (required)' : '')];
}

/** An option that means the same to three commands or more is described once. */
const takersOf = (option) =>
  commands.filter(({ options }) => options.some((other) => String(rowOf(other)) === String(rowOf(option))));
const isShared = (option) => takersOf(option).length > 2;

function sectionOf(command): string[] {
  const options = command.options.filter(({ hidden }) => !hidden);
  const own = options.filter((option) => !isShared(option));
  const shared = options.filter(isShared).map(({ long }) => code(long));
  const choices = command.registeredArguments.flatMap(({ argChoices = [] }) => argChoices.map(code));
  const usage = `windlass ${command.name()} ${command.usage().replace('[options]', '').trim()}`.trim();
  return [
    `### ${command.name()}`,
    `${code(usage)}: ${command.summary() || command.description()}${choices.length > 0 ? ` (${choices.join(', ')})` : ''}.`,
    own.length > 0 && table(['Option', 'Meaning'], own.map(rowOf)),
    shared.length > 0 && `[Shared options](#shared-options): ${shared.join(', ')}.`,
  ].filter(Boolean);
}

test('docs/commands.md has every command and option', async () => {
  const groups = new Set(commands.map((command) => command.helpGroup()));
  const shared = commands.flatMap(({ options }) => options.filter(isShared)).map(rowOf);
  const parts = [
    ...[...groups].flatMap((group) => [
      `## ${group.replace(/:$/, '')}`,
      ...commands.filter((command) => command.helpGroup() === group).flatMap(sectionOf),
    ]),
    '## Shared options',
    table(['Option', 'Meaning'], [...new Map(shared.map((row) => [String(row), row])).values()]),
  ];
  const generated = /(?<=<!-- prettier-ignore-start -->\n)[^]*(?=<!-- prettier-ignore-end -->)/;
  const page = read('docs/commands.md').replace(generated, () => `\n${parts.join('\n\n')}\n\n`);
  await expect(page).toMatchFileSnapshot(join(repository, 'docs/commands.md'));
});
