import { errorMessage } from '../../system/index.ts';
import type { LogChunk, OpenRun, RunSummary } from '../backend.ts';
import { Refusal } from '../refusal.ts';
import { matches, parseSelector, type Requirement } from '../selectors.ts';
import { streamMessages } from './messages.ts';
import { podLabelsOf, podNamesOf } from './nodes.ts';
import { countOf, flagOf, timeOf, type Call } from './request.ts';

/** Streams the lines of one pod or of all, as Kubernetes' log options choose them. Its limits count for each pod. */
export async function streamLogs(c: Call, summary: RunSummary, pod: string | undefined): Promise<Response> {
  const { runs } = c.var.backend;
  const { isWanted, tailLines, limitBytes, follow, timestamps } = optionsOf(c);
  const grep = await grepOf(c.req.query('grep'));
  const selector = parseSelector(c.req.query('selector'));
  if (selector.length > 0 && summary.kind !== 'Workflow')
    throw new Refusal('unsupported', `a ${summary.kind}'s logs can't be chosen by pods' labels; name a pod`);
  const run = await runs.open(summary);
  const isSelected = selecting(run, selector);
  let names = podNamesOf(run);
  const keys = pod ? [...names].filter(([, known]) => known.includes(pod)).map(([key]) => key) : [];
  // A pod that hasn't started yet has no key, so its lines are picked out below.
  const nodes = keys.length > 0 ? new Set(keys) : undefined;

  return streamMessages(c, async function* (signal) {
    const trim = new Trimmer(limitBytes);
    if (tailLines !== undefined) {
      for await (const chunk of runs.logs(summary, { nodes }, signal))
        if (isWanted(chunk)) trim.count(chunk, tailLines);
    }
    for await (const chunk of runs.logs(summary, { nodes, follow }, signal)) {
      const { key, container, at } = chunk;
      if (!isWanted(chunk)) continue;
      while (!run.history.nodes.has(key)) if (!(await run.advance(signal))) return;
      if (!names.has(key)) names = podNamesOf(run);
      const known = names.get(key);
      if (pod && !known?.includes(pod)) continue;
      if (selector.length > 0 && !(await isSelected(key, signal))) continue;
      const prefix = timestamps ? `${new Date(at).toISOString()} ` : '';
      const origin = summary.kind === 'Workflow' ? { podName: known?.[0] } : { podName: known?.[0], container };
      yield trim
        .linesOf(chunk)
        .filter(grep)
        .map((line) => ({ content: prefix + line, ...origin }));
    }
  });
}

/** Judges each pod once, so that a log isn't cut short when its pod's labels change as it ends. */
function selecting(run: OpenRun, selector: readonly Requirement[]) {
  const verdicts = new Map<string, boolean>();
  return async (key: string, signal: AbortSignal): Promise<boolean> => {
    while (!verdicts.has(key)) {
      const node = run.history.nodes.get(key);
      // A pod's lines may be read before the journal has its labels, which come before its containers.
      if (node && (node.containers ?? node.pod ?? node.outcome))
        verdicts.set(key, matches(selector, podLabelsOf(run, node)));
      else if (!(await run.advance(signal))) return false;
    }
    return verdicts.get(key) === true;
  };
}

/** Cuts off the start and the end of each pod's log. */
class Trimmer {
  readonly #limitBytes: number | undefined;
  readonly #linesToSkip = new Map<string, number>();
  readonly #bytesSent = new Map<string, number>();

  constructor(limitBytes: number | undefined) {
    this.#limitBytes = limitBytes;
  }

  /** To keep only the last lines, show it all that there are first. */
  count({ key, lines }: LogChunk, kept: number): void {
    this.#linesToSkip.set(key, (this.#linesToSkip.get(key) ?? -kept) + linesOf(lines).length);
  }

  linesOf({ key, lines }: LogChunk): string[] {
    const [all, skipped] = [linesOf(lines), Math.max(0, this.#linesToSkip.get(key) ?? 0)];
    this.#linesToSkip.set(key, skipped - all.length);
    const rest = all.slice(skipped);
    if (this.#limitBytes === undefined) return rest;
    const [text, sent] = [Buffer.from(rest.map((line) => `${line}\n`).join('')), this.#bytesSent.get(key) ?? 0];
    this.#bytesSent.set(key, sent + text.length);
    return linesOf(text.subarray(0, Math.max(0, this.#limitBytes - sent)));
  }
}

function optionsOf(c: Call) {
  if (flagOf(c, 'logOptions.previous'))
    throw new Refusal('invalid', 'a container has no previous log; each attempt is a pod of its own');
  const container = c.req.query('logOptions.container');
  const stream = c.req.query('logOptions.stream')?.toLowerCase().replace('all', '');
  const [secondsAgo, seconds] = [countOf(c, 'logOptions.sinceSeconds'), countOf(c, 'logOptions.sinceTime.seconds')];
  const since = secondsAgo
    ? Date.now() - secondsAgo * 1000
    : (timeOf(c.req.query('logOptions.sinceTime'), 'logOptions.sinceTime') ?? (seconds ?? 0) * 1000);
  return {
    isWanted: (chunk: LogChunk) =>
      chunk.at >= since && (!container || chunk.container === container) && (!stream || chunk.stream === stream),
    tailLines: countOf(c, 'logOptions.tailLines'),
    limitBytes: countOf(c, 'logOptions.limitBytes') || undefined,
    follow: flagOf(c, 'logOptions.follow'),
    timestamps: flagOf(c, 'logOptions.timestamps'),
  };
}

/** Go's syntax, and a time that is linear whatever the pattern. */
async function grepOf(pattern: string | undefined): Promise<(line: string) => boolean> {
  if (!pattern) return () => true;
  const { RE2JS } = await import('re2js');
  try {
    const compiled = RE2JS.compile(pattern);
    return (line) => compiled.matcher(line).find();
  } catch (error) {
    throw new Refusal('invalid', `grep is not a regular expression: ${errorMessage(error)}`);
  }
}

function linesOf(text: Buffer): string[] {
  return text.length === 0
    ? []
    : text
        .toString()
        .replace(/\r?\n$/, '')
        .split(/\r?\n/);
}
