// `windlass eval`: tries an expression or a `when` condition, with no workflow around it.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { ExpressionError, MissingNameError, type Problem } from '../../expr/errors.ts';
import { flatVariables, type Data } from '../../expr/variables.ts';
import { EXIT } from '../exit-status.ts';
import type { Pairs } from '../options.ts';
import { tell } from '../terminal/write.ts';

interface EvalOptions {
  readonly param?: Pairs;
  readonly batch?: boolean;
  readonly when?: boolean;
}

export async function evaluate(expression: string | undefined, options: EvalOptions): Promise<number> {
  const { param, batch = false, when = false } = options;
  const variables = new Map<string, Data>(param);
  if (batch) {
    if (expression !== undefined) return refuse('--batch reads its expressions from standard input');
    await answerLines(variables, when);
    return EXIT.succeeded;
  }
  if (expression === undefined) return refuse(`give an expression, such as: windlass eval "upper('hello')"`);
  if (when && variables.size > 0) return refuse('a when condition has no variables; write their values into it');
  return answerOne(when ? expression : withoutBraces(expression), variables, when);
}

function refuse(message: string): number {
  tell(`error: ${message}`);
  return EXIT.invalid;
}

/** So that a whole tag can be pasted. */
function withoutBraces(text: string): string {
  const tag = text.trim();
  return tag.startsWith('{{=') && tag.endsWith('}}') ? tag.slice(3, -2) : text;
}

async function resultOf(source: string, variables: Map<string, Data>, isWhen: boolean): Promise<string> {
  if (isWhen) return String(await (await import('../../expr/when/index.ts')).evaluateWhen(source));
  return (await import('../../expr/index.ts')).compile(source).text(flatVariables(variables));
}

async function answerOne(source: string, variables: Map<string, Data>, isWhen: boolean): Promise<number> {
  const expression = isWhen ? undefined : (await import('../../expr/index.ts')).compile(source);
  const problems = expression?.check({ stringVariables: true }) ?? [];
  for (const problem of problems) show(problem, source);
  if (problems.some(({ severity }) => severity === 'error')) return EXIT.invalid;
  try {
    process.stdout.write(`${await resultOf(source, variables, isWhen)}\n`);
    return EXIT.succeeded;
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error;
    const read =
      error instanceof MissingNameError &&
      expression?.reads.find(({ start, end }) => start <= error.start && error.start < end);
    const hint = (read && fullNameHint(read.path, variables)) || error.hint;
    show({ severity: 'error', start: error.start, end: error.end, message: error.message, hint }, source);
    return EXIT.invalid;
  }
}

/** `-p` takes a bare name in `run`, but here it needs the variable's whole name. */
function fullNameHint(path: readonly string[], variables: ReadonlyMap<string, Data>): string | undefined {
  const isMeant = variables.size === 0 || variables.has(path.at(-1) ?? '');
  return path.length > 1 && isMeant ? `give it by its whole name: -p ${path.join('.')}=…` : undefined;
}

function show({ severity, start, end, message, hint }: Problem, source: string): void {
  const linesBefore = source.slice(0, start).split('\n');
  const before = Array.from(linesBefore.at(-1) ?? '');
  const [rest = ''] = source.slice(start).split('\n', 1);
  const margin = before.slice(-60);
  const shown = Array.from(rest).slice(0, 100);
  const width = Math.min(Array.from(source.slice(start, end)).length, shown.length);
  const lines = [
    `expression:${linesBefore.length}:${before.length + 1}: ${severity}: ${message}`,
    `  ${[...margin, ...shown].join('').replaceAll('\t', ' ')}`,
    `  ${' '.repeat(margin.length)}${'^'.repeat(Math.max(width, 1))}`,
    ...(hint === undefined ? [] : [`  ${hint}`]),
  ];
  for (const line of lines) tell(line);
}

async function answerLines(defaults: Map<string, Data>, when: boolean): Promise<void> {
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    if (line.trim() === '') continue;
    const answer = await answerLine(line, defaults, when);
    const hasReader =
      process.stdout.write(`${JSON.stringify(answer)}\n`) ||
      (await once(process.stdout, 'drain').catch(() => undefined));
    if (!hasReader) return void process.stdin.destroy();
  }
}

const isObject = (value: unknown): value is Record<string, Data> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

async function answerLine(line: string, defaults: Map<string, Data>, when: boolean): Promise<object> {
  try {
    const request: unknown = JSON.parse(line);
    const { expr, env, kind } = isObject(request) ? request : {};
    const given = env ?? {};
    if (typeof expr !== 'string' || !isObject(given) || !(kind === 'when' || (kind ?? 'expr') === 'expr')) {
      return { error: 'each line must be {"expr": string, "env"?: object, "kind"?: "expr" | "when"}' };
    }
    const variables = new Map([...defaults, ...Object.entries(given)]);
    return { text: await resultOf(expr, variables, kind ? kind === 'when' : when) };
  } catch (error) {
    if (error instanceof SyntaxError) return { error: `the line is not JSON: ${error.message}` };
    if (!(error instanceof ExpressionError)) throw error;
    return { error: error.hint === undefined ? error.message : `${error.message}; ${error.hint}` };
  }
}
