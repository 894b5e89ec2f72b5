import { existsSync } from 'node:fs';
import type { Inquiry } from '../../dialect/explain/inquiry.ts';
import { UsageError } from '../../engine/errors.ts';
import { explainNamed, inquireIntoExport, inquireIntoRun } from '../../engine/explain.ts';
import { DiagnosticError, readInputs, readResources, Report } from '../../manifests/index.ts';
import { EXIT } from '../exit-status.ts';
import type { OutputFormat } from '../options.ts';
import { printData } from '../terminal/data.ts';
import { mayProceed } from '../terminal/diagnostics.ts';
import { renderExplanation } from '../terminal/explanation.ts';
import { painterFor } from '../terminal/paint.ts';

interface ExplainOptions {
  readonly output?: OutputFormat;
  readonly name?: string;
}

const isFile = (word: string) => word === '-' || /\.(?:ya?ml|json)$|\/$/i.test(word);

export async function explain(words: string[], options: ExplainOptions): Promise<number> {
  const [first = '', ...rest] = words;
  const node = rest.length > 0 && !isFile(rest.at(-1) ?? '') ? rest.pop() : undefined;
  const isExport = isFile(first) || first.includes('/') || rest.length > 0;
  const inquiry = isExport ? await intoFiles([first, ...rest], options) : await intoRun(first, options);
  if (!inquiry) return EXIT.invalid;
  const explanation = await explainNamed(inquiry, node);
  if (options.output) await printData(explanation, options.output);
  else process.stdout.write(`${renderExplanation(explanation, painterFor(process.stdout)).join('\n')}\n`);
  return EXIT.succeeded;
}

async function intoRun(reference: string, options: ExplainOptions): Promise<Inquiry | undefined> {
  const { findRun, withStore } = await import('../../engine/index.ts');
  return withStore((store) => {
    if (!store.runs.find(reference) && existsSync(reference)) return intoFiles([reference], options);
    if (options.name !== undefined) throw new UsageError('--name chooses among the runs of an export');
    const run = findRun(store, reference);
    return inquireIntoRun(store.runs.inputOf(run), run, store.historyOf(run));
  });
}

async function intoFiles(files: readonly string[], { name }: ExplainOptions): Promise<Inquiry | undefined> {
  const report = new Report();
  const resources = (await readInputs(files, report)).flatMap((input) => readResources(input, report));
  try {
    if (report.errorCount === 0) return await inquireIntoExport(resources, name);
  } catch (caught) {
    if (!(caught instanceof DiagnosticError)) throw caught;
    report.add(caught.diagnostic);
  }
  mayProceed(report);
  return undefined;
}
