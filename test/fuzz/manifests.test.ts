// Mutates whole manifests, and takes each through all that can be done with no process and no network.
// CORPUS=folder adds the YAML files under that folder to those that are mutated.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { explainNamed } from '../../src/engine/explain.ts';
import { resourceOf, UsageError } from '../../src/engine/index.ts';
import { prepareRequest, readFiles } from '../../src/engine/input/request.ts';
import { formatDiagnostic, parseDocuments, Report, Source, toJson } from '../../src/manifests/index.ts';
import { Coverage, loadSuite, runTest } from '../../src/testing/index.ts';
import { simulate } from '../../src/testing/simulate.ts';
import { trialOf } from '../faults/trial.ts';
import { repository, scratchFolder } from '../support/windlass.ts';
import { expectWithin } from './languages.ts';
import { cases, PATIENCE_MS } from './mutation.ts';
import { mutatedFiles } from './tree-edits.ts';

const documentsIn = (text: string) => parseDocuments(new Source('', text), new Report()).map((node) => toJson(node));

function textsUnder(folder: string, name: RegExp): string[] {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => name.test(path));
  return paths.sort().map((path) => readFileSync(join(folder, path), 'utf8'));
}

const folders = [join(repository, 'examples'), process.env.CORPUS ?? []].flat();
const corpus = [
  ...[
    ...folders.flatMap((folder) => textsUnder(folder, /(?<!\.test)\.yaml$/)),
    textsUnder(join(repository, 'examples/ci'), /^\w+\.yaml$/).join('---\n'),
    ...textsUnder(join(repository, 'docs'), /\.md$/).flatMap((page) => page.match(/(?<=```yaml\n)[^`]+/g) ?? []),
  ].map(documentsIn),
  ...Array.from({ length: 12 }, (_, seed) => trialOf(seed).content).map((content) =>
    documentsIn(`${typeof content === 'string' ? content : JSON.stringify(content)}\n`),
  ),
].filter((documents) => documents.some((document) => /^(argoproj|tekton)/.test(document?.apiVersion)));

/** Gives how far the text got. */
async function exercise(text: string): Promise<string> {
  const report = new Report();
  const resources = await readFiles([{ name: 'f.yaml', text }], {}, report);
  const request = { runtime: 'mock', offline: true, portable: true };
  const [run] = await prepareRequest(resources, request, report).catch((error) =>
    error instanceof UsageError ? [] : Promise.reject(error),
  );
  for (const diagnostic of report.diagnostics) {
    expectWithin(diagnostic.span.source.text, diagnostic.span);
    expect(formatDiagnostic(diagnostic)).not.toMatch(/\[object Object\]|\[native code\]|[^\P{Cc}\t\n]/u);
  }
  if (report.errorCount > 0 || !run?.blueprint) return 'refused';

  const scene = { run, blueprint: run.blueprint, mocks: [], startsAt: 1e12, suffix: 'x', stopAfterMs: 3_600_000 };
  const { transcript, endless } = await simulate(scene, { warn: () => undefined });
  if (endless) return 'endless';
  const { history } = transcript;
  const identity = { name: 'run', namespace: 'default', uid: 'uid', createdAt: 1e12 };
  const status = JSON.stringify(await resourceOf({ ...identity, dialect: run.resource.group }, history));
  expect(status).not.toMatch(/\[object Object\]|\[native code\]|Cannot read prop|is not a function/);
  const inquiry = await run.project.catalogs
    .get(run.resource.group)
    ?.inquire(run.resource, run.options, { identity, history });
  if (inquiry) await explainNamed(inquiry, undefined);
  return history.root!.outcome!.phase;
}

test('a mutated manifest ends in diagnostics or an outcome', { timeout: PATIENCE_MS }, async () => {
  const endings = new Map<string, number>();
  const mutants = mutatedFiles(corpus).map((documents) =>
    documents.map((each) => JSON.stringify(each)).join('\n---\n'),
  );
  const property = fc.asyncProperty(mutants, async (text) => {
    const ending = await exercise(text);
    endings.set(ending, (endings.get(ending) ?? 0) + 1);
  });
  await fc.assert(property, cases(300));
  expect([...endings.keys()]).toEqual(expect.arrayContaining(['refused', 'succeeded']));
  expect(Object.keys(Object.prototype)).toEqual([]);
});

test.for(['ci/pipeline', 'backfill/backfill'])(
  'a mutated test file of %s ends in diagnostics or verdicts',
  { timeout: PATIENCE_MS },
  async (example) => {
    const original = join(repository, 'examples', `${example}.test.yaml`);
    const [{ files = [`${basename(example)}.yaml`], tests, ...shared }] = documentsIn(readFileSync(original, 'utf8'));
    const path = join(scratchFolder(), 'a.test.yaml');
    const options = { offline: true, warn: () => undefined };
    let verdicts = 0;
    const suites = tests.map((one) => [{ ...shared, tests: [one] }]);
    const property = fc.asyncProperty(mutatedFiles(suites), async ([suite]) => {
      writeFileSync(path, JSON.stringify({ ...suite, files: files.map((file) => join(original, '..', file)) }));
      const report = new Report();
      const loaded = await loadSuite(path, options, report);
      for (const one of loaded) await runTest(one, options, new Coverage());
      for (const { span } of report.diagnostics) expectWithin(span.source.text, span);
      verdicts += loaded.length;
    });
    await fc.assert(property, cases(40));
    expect(verdicts).toBeGreaterThan(0);
  },
);
