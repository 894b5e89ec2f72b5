// `windlass.yaml` holds defaults for the options of `run` and `lint`. Its keys are their long names, read off the
// parser itself, so a new option can be set there at once.
import { existsSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { InvalidArgumentError, type Command, type Option } from 'commander';
import { asTyped, didYouMean, parseDocuments, readSource, Report, toJson, type Node } from '../../manifests/index.ts';
import { absoluteImageOptions, ImageOptionError } from '../../pod/index.ts';
import type { Pairs } from '../options.ts';
import { mayProceed } from '../terminal/diagnostics.ts';
import { tell } from '../terminal/write.ts';

type Rebase = (written: string, folder: string) => string;

const pairWithPath: Rebase = (pair, folder) => pair.replace(/=(.*)/s, (_, path: string) => `=${resolve(folder, path)}`);

/** Paths in the file start from its own folder, wherever the command is typed. */
const PATHS = new Map<string, Rebase>([
  ['workspace', pairWithPath],
  ['secret', pairWithPath],
  ['parameter-file', (path, folder) => resolve(folder, path)],
  ['stand-in', (rule, folder) => rule.replace(/=([^=]+)$/, (_, path: string) => `=${resolve(folder, path)}`)],
  ['image', (rule, folder) => absoluteImageOptions([rule], folder).join()],
]);

/** A file may come with a cloned repository, and must not choose a cluster for its reader. */
const ONLY_TYPED = ['config', 'mock', 'kubeconfig', 'context', 'namespace', 'agentImage'];

/** The engine reads these from the file itself, so that their faults have places. */
const MOCKS = 'mocks';

/** Lays the file's values under the options that were typed. Gives false after printing what is wrong with it. */
export async function applyProjectFile(path: string, command: Command, readers: readonly Command[]): Promise<boolean> {
  const report = new Report();
  const source = await readSource(relative('.', path), report);
  const options = readers
    .flatMap((reader) => reader.options)
    .filter((option) => !ONLY_TYPED.includes(option.attributeName()) && !option.negate);
  const known = new Map(options.map((option) => [option.name(), option]));
  let hasMocks = false;
  const defaults = new Map<Option, unknown>();
  for (const document of source ? parseDocuments(source, report) : []) {
    if (document.kind !== 'mapping') report.error('wrong-type', document, 'the file must map options to their values');
    for (const [name, { key, value }] of document.kind === 'mapping' ? document.entries : []) {
      const option = known.get(name);
      if (name === MOCKS) hasMocks = value.kind !== 'null';
      else if (!option)
        report.error('unknown-field', key, `there is no option "${name}"`, didYouMean(name, [...known.keys(), MOCKS]));
      else if (value.kind !== 'null') defaults.set(option, valueFor(option, value, dirname(path), report));
    }
  }
  if (!mayProceed(report)) return false;
  if (command.name() === 'run') tell(`Defaults from ${relative('.', path)}`);
  command.setOptionValue('typed', { ...command.opts() });
  for (const [option, value] of defaults) layUnder(command, option.attributeName(), value);
  if (hasMocks) command.setOptionValue('projectMocks', relative('.', path));
  return true;
}

function valueFor(option: Option, node: Node, folder: string, report: Report): unknown {
  const name = option.name();
  if (!option.required) {
    if (node.kind !== 'boolean') report.error('wrong-type', node, `"${name}" must be true or false`);
    return toJson(node);
  }
  let value: unknown;
  const each = argumentsIn(node);
  for (const [at, written] of name === 'runtime' ? [[node, each.map(([, text]) => text).join()] as const] : each) {
    try {
      if (name === 'runtime' && written.includes('kubernetes'))
        throw new InvalidArgumentError('Only --runtime itself sends a run to a cluster.');
      const text = PATHS.get(name)?.(written, folder) ?? written;
      const parsed = option.parseArg ? option.parseArg<unknown>(text, value) : text;
      if (value !== undefined && typeof parsed !== 'object') throw new InvalidArgumentError('It takes one value.');
      value = parsed;
    } catch (error) {
      if (!(error instanceof InvalidArgumentError || error instanceof ImageOptionError)) throw error;
      report.error('invalid-value', at, `"${name}" can't be "${written}"`, error.message);
    }
  }
  // A Secret's file is often kept out of git. Without it, a run that needs the Secret says so.
  return name === 'secret' && value instanceof Map
    ? new Map([...(value as Pairs)].filter(([, path]) => existsSync(path)))
    : value;
}

/** What would follow the flag, each time it was typed. A mapping stands for `NAME=VALUE`s. */
function argumentsIn(node: Node): [Node, string][] {
  if (node.kind === 'sequence') return node.items.flatMap(argumentsIn);
  if (node.kind !== 'mapping') return [[node, asTyped(node)]];
  return [...node.entries.values()].map(({ key, value }) => [value, `${asTyped(key)}=${asTyped(value)}`]);
}

function layUnder(command: Command, attribute: string, value: unknown): void {
  const wasTyped = (name: string) => command.getOptionValueSource(name) === 'cli';
  // A typed --host-tools comes before the file's image rules, and so leaves none of them anything to match.
  if (attribute === 'image' && wasTyped('hostTools') && command.getOptionValue('hostTools')) return;
  const typed: unknown = command.getOptionValue(attribute);
  if (!wasTyped(attribute)) command.setOptionValueWithSource(attribute, value, 'config');
  else if (typed instanceof Map && value instanceof Map)
    command.setOptionValue(attribute, new Map([...value, ...typed]));
  else if (Array.isArray(typed) && Array.isArray(value)) command.setOptionValue(attribute, typed.concat(value));
}
