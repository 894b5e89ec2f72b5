import { claimRetry, findRunToRepeat, resourceOf, settingsFrom, UsageError, withStore } from '../../engine/index.ts';
import type { InputOptions } from '../../engine/options.ts';
import type { History } from '../../kernel/index.ts';
import { Report } from '../../manifests/index.ts';
import { printable } from '../../text/index.ts';
import { attend } from '../attend.ts';
import { EXIT } from '../exit-status.ts';
import { whileFetching } from '../fetching.ts';
import { nodesUnder, noSuchNode } from '../node-names.ts';
import { secretSourcesOf, type MachineOptions, type Pairs, type SecretOptions } from '../options.ts';
import { printData } from '../terminal/data.ts';
import { mayProceed } from '../terminal/diagnostics.ts';
import { describeRetry } from '../terminal/retry-plan.ts';
import { tell } from '../terminal/write.ts';

interface RetryOptions extends MachineOptions, SecretOptions, InputOptions {
  readonly from?: readonly string[];
  readonly param?: Pairs;
  readonly allFailures?: boolean;
  readonly asStored?: boolean;
  readonly dryRun?: boolean;
}

export function retry(reference: string, files: string[], options: RetryOptions): Promise<number> {
  const { from = [], asStored, dryRun, output } = options;
  if (asStored && files.length > 0) throw new UsageError('--as-stored reads no files; give one or the other');
  return withStore(async (store) => {
    const stored = findRunToRepeat(store, reference);
    const report = new Report();
    const claimed = await claimRetry(
      store,
      stored,
      {
        sources: files.length > 0 ? files : asStored ? 'stored' : 'files',
        params: options.param,
        secrets: secretSourcesOf(options),
        remotes: { ...options, whileFetching },
        allFailures: options.allFailures,
        from: (history) => from.flatMap((name) => keysNamed(history, name)),
        settings: (before) => settingsFrom(options, before),
        onNotice: tell,
      },
      report,
    );
    if (!mayProceed(report) || !claimed) return EXIT.invalid;
    const { plan } = claimed;
    const screen = dryRun && !output ? process.stdout : process.stderr;
    screen.write(plan ? describeRetry(plan, screen, { whole: dryRun }) : nothingToRetry(printable(stored.name)));
    if (plan && !dryRun) return attend(store, await claimed.begin(), output, options);
    claimed.release();
    if (output) await printData(await resourceOf(stored, store.historyOf(stored)), output);
    return EXIT.succeeded;
  });
}

function keysNamed(history: History, name: string): string[] {
  const nodes = nodesUnder(history, name);
  if (nodes.size === 0) throw noSuchNode(history, name);
  return [...nodes].map(({ key }) => key);
}

function nothingToRetry(name: string): string {
  return `${name} succeeded, and no edit changes what it did; --from NODE runs a part of it again\n`;
}
