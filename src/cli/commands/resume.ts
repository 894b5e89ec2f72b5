import { missingValue, suspendedNodes, whyUnfit } from '../../engine/approvals.ts';
import {
  claimStoredRun,
  findRun,
  resourceOf,
  settingsFrom,
  tidyAfterKill,
  UsageError,
  withStore,
} from '../../engine/index.ts';
import { pathOf, type History, type NamedValue, type NodeRecord, type Signal } from '../../kernel/index.ts';
import { didYouMean, Report } from '../../manifests/index.ts';
import { attend } from '../attend.ts';
import { EXIT } from '../exit-status.ts';
import { nodesUnder, noSuchNode } from '../node-names.ts';
import { secretSourcesOf, type MachineOptions, type Pairs, type SecretOptions } from '../options.ts';
import { printData } from '../terminal/data.ts';
import { mayProceed } from '../terminal/diagnostics.ts';
import { describeEnding } from '../terminal/ending.ts';
import { tell } from '../terminal/write.ts';

interface ResumeOptions extends MachineOptions, SecretOptions {
  readonly param?: Pairs;
}

export function resume(reference: string, node: string | undefined, options: ResumeOptions): Promise<number> {
  const { param: values = new Map<string, string>() } = options;
  return withStore(async (store) => {
    const stored = findRun(store, reference);
    const live = store.isLive(stored.uid);
    const replay = store.replayOf(stored);
    const history = replay.catchUp();
    if (history.root?.outcome) {
      await tidyAfterKill(store, stored, tell);
      process.stderr.write(`Nothing is left to resume.\n${describeEnding(store, stored, history, process.stderr)}`);
      if (options.output) await printData(await resourceOf(stored, history), options.output);
      return history.root.outcome.phase === 'succeeded' ? EXIT.succeeded : EXIT.failed;
    }
    // Taking over a killed run must not answer its approvals by the way.
    const releases =
      live || node !== undefined || values.size > 0 || (history.suspended && suspendedNodes(history).length === 0);
    const signals = releases ? signalsToRelease(history, node, values) : [];
    if (live) {
      if (signals.length === 0) throw new UsageError(`${stored.name} is running, and nothing in it is suspended`);
      for (const signal of signals) store.signal(stored, signal);
      tell(`${stored.name} resumed`);
      return EXIT.succeeded;
    }

    const report = new Report();
    const secrets = secretSourcesOf(options);
    const run = await claimStoredRun(
      store,
      stored,
      { secrets, settings: (before) => settingsFrom(options, before) },
      report,
    );
    if (!run) return mayProceed(report, { onlyErrors: true }) ? EXIT.machine : EXIT.invalid;
    for (const signal of signals) store.signal(stored, signal);
    return attend(store, { ...run, replay }, options.output);
  });
}

function signalsToRelease(history: History, name: string | undefined, values: Pairs): Signal[] {
  const named = name === undefined ? undefined : nodesUnder(history, name);
  if (name !== undefined && named?.size === 0) throw noSuchNode(history, name);
  const nodes = suspendedNodes(history).filter((node) => named?.has(node) ?? true);
  if (name !== undefined && nodes.length === 0) throw new UsageError(`"${name}" is not suspended`);

  const wanted = nodes.flatMap((node) => node.waiting?.wants?.map((want) => want.name) ?? []);
  const stray = [...values.keys()].find((given) => !wanted.includes(given));
  if (stray !== undefined) {
    throw new UsageError(`no suspended node takes "${stray}"; ${didYouMean(stray, wanted) ?? 'leave out -p'}`);
  }
  const signals = nodes.map((node): Signal => ({ kind: 'resume', node: node.key, values: valuesFor(node, values) }));
  return name === undefined && history.suspended ? [...signals, { kind: 'resume' }] : signals;
}

function valuesFor(node: NodeRecord, given: Pairs): NamedValue[] {
  const values = (node.waiting?.wants ?? []).flatMap(({ name }) => {
    const value = given.get(name);
    return value === undefined ? [] : { name, value };
  });
  const missing = missingValue(node, values);
  const fault = missing ? `${pathOf(node)} needs a value: add -p ${missing}=VALUE` : whyUnfit(node, values);
  if (fault) throw new UsageError(fault);
  return values;
}
