import { existsSync } from 'node:fs';
import type { Argument, Command, Option } from 'commander';
import { shortName, taskOf } from '../../dialect/node-paths.ts';
import { RUNTIME_NAMES } from '../../runtimes/index.ts';
import { homeFolder } from '../../store/folders.ts';
import { taskPathOf } from '../node-names.ts';
import { FILES } from './scripts.ts';

const RUNS_OFFERED = 50;

export type Candidates = readonly (readonly [word: string, about?: string])[] | typeof FILES;

/** What can follow the words typed so far, read off the parser's own declarations. */
export async function candidatesAfter(
  program: Command,
  before: readonly string[],
  current: string,
): Promise<Candidates> {
  const help = program.createHelp();
  let command = program;
  let awaiting: Option | undefined;
  const operands: string[] = [];
  for (const word of before) {
    const inner = operands.length === 0 && command.commands.find((each) => each.name() === word);
    if (awaiting) awaiting = undefined;
    else if (/^-./.test(word))
      awaiting = command.options.find((each) => each.required && [each.short, each.long].includes(word));
    else if (inner) command = inner;
    else operands.push(word);
  }
  if (awaiting) return valuesOf(awaiting, /<(.*)>/.exec(awaiting.flags)?.[1] ?? '', operands);
  if (current.startsWith('-'))
    return help.visibleOptions(command).map(({ long = '', description }) => [long, description]);
  if (command.commands.length > 0)
    return help.visibleCommands(command).map((each) => [each.name(), help.subcommandDescription(each)]);
  const last = command.registeredArguments.at(-1);
  const argument = command.registeredArguments[operands.length] ?? (last?.variadic ? last : undefined);
  if (!argument) return [];
  if (argument.name() !== 'run|files') return valuesOf(argument, argument.name(), operands);
  const known = await valuesOf(argument, operands.length === 0 ? 'run' : 'node', operands);
  return known !== FILES && known.some(([word]) => word.startsWith(current)) ? known : FILES;
}

/** What a value can be follows from the name of its placeholder. */
async function valuesOf(taker: Option | Argument, placeholder: string, [run]: readonly string[]): Promise<Candidates> {
  const choices = taker.argChoices ?? (taker.name() === 'runtime' ? RUNTIME_NAMES : undefined);
  if (choices) return choices.map((choice) => [choice]);
  if (/file|folder|path|dir/.test(placeholder)) return FILES;
  if (!/^(?:runs?|node)$/.test(placeholder) || !existsSync(homeFolder())) return [];
  // Not through the engine, which would delete expired runs at the press of a key.
  const store = new (await import('../../store/index.ts')).Store(homeFolder());
  try {
    if (placeholder !== 'node') {
      const runs = store.runs.newest(RUNS_OFFERED);
      return [
        ['@latest'],
        ...runs.map(({ name, kind, phase }) => [name, `${kind}, ${phase ?? 'unfinished'}`] as const),
      ];
    }
    const found = store.runs.find(run ?? '');
    const nodes = found ? [...store.historyOf(found).nodes.values()] : [];
    const named = nodes.filter((node) => node.parent && !node.transparent && taskOf(node) === node);
    return named.map((node) => [taskPathOf(node, shortName), node.outcome?.phase]);
  } finally {
    store.close();
  }
}
