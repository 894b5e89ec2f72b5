import { namesStep } from '../../dialect/node-paths.ts';
import {
  culpritOf,
  findRunToRepeat,
  settingsFrom,
  shellInto,
  UsageError,
  withStore,
  type EndedStep,
} from '../../engine/index.ts';
import { hasFailed, type History } from '../../kernel/index.ts';
import { Report } from '../../manifests/index.ts';
import { EXIT } from '../exit-status.ts';
import { nodesUnder, noSuchNode } from '../node-names.ts';
import { secretSourcesOf, type MachineOptions, type SecretOptions } from '../options.ts';
import { distinctCulprits } from '../terminal/culprits.ts';
import { mayProceed } from '../terminal/diagnostics.ts';
import { attendShell } from '../terminal/shell-session.ts';
import { tell } from '../terminal/write.ts';

const MOST_NAMED = 5;

export function shell(reference: string, words: string[], options: MachineOptions & SecretOptions): Promise<number> {
  // Commander doesn't say where the `--` was.
  const dashes = process.argv.indexOf('--');
  const command = dashes < 0 ? [] : process.argv.slice(dashes + 1);
  const [wanted, ...stray] = words.slice(0, Math.max(0, words.length - command.length));
  if (stray.length > 0 || command.length > words.length)
    throw new UsageError('write: windlass shell RUN [NODE] [-- COMMAND...]');
  return withStore(async (store) => {
    const stored = findRunToRepeat(store, reference);
    const report = new Report();
    const code = await shellInto(
      store,
      stored,
      {
        secrets: secretSourcesOf(options),
        settings: (before) => settingsFrom(options, before),
        choose: (history) => (wanted === undefined ? failedStep(history) : namedStep(history, wanted)),
        attend: ({ container }, open) => attendShell(container, open, command.length > 0 ? command : undefined),
        onWarning: (message) => tell(`warning: ${message}`),
      },
      report,
    );
    return code ?? (mayProceed(report, { onlyErrors: true }) ? EXIT.machine : EXIT.invalid);
  });
}

function failedStep({ root }: History): EndedStep {
  if (!root || !hasFailed(root)) throw new UsageError('the run succeeded; name the task or step to open');
  const [first, ...others] = distinctCulprits(root).flatMap(({ node }) => {
    const container = culpritOf(node.pod?.containers ?? []);
    return container ? { node, container } : [];
  });
  if (!first) throw new UsageError('the run failed, but not in a step; "windlass get" says why');
  if (others.length > 0) {
    const labels = others.slice(0, MOST_NAMED).map(({ container }) => container.label);
    tell(`These failed too, and can be named instead: ${labels.join(', ')}`);
  }
  return first;
}

/** Of several, the last that failed: that is a task's last attempt, and a loop's bad item. */
function namedStep(history: History, wanted: string): EndedStep {
  const inside = nodesUnder(history, wanted);
  const steps = [...history.nodes.values()].flatMap((node) => {
    const containers = node.pod?.containers ?? [];
    const container = inside.has(node)
      ? culpritOf(containers)
      : containers.find(({ label }) => namesStep(label, wanted));
    return container ? { node, container } : [];
  });
  const step = steps.findLast(({ node }) => hasFailed(node)) ?? steps.at(-1);
  if (step) return step;
  throw inside.size > 0 ? new UsageError(`no step of "${wanted}" ran`) : noSuchNode(history, wanted);
}
