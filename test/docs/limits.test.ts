// The figures in docs/limits.md are the constants in the code.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { repository } from '../support/windlass.ts';

/** Row by row: the folder, the name of the file anywhere under it, and the constant. */
const CONSTANTS = {
  Files: [
    'manifests/limits MAX_FILE_BYTES',
    'manifests/limits MAX_LINES',
    'manifests/limits MAX_DOCUMENTS',
    'manifests/limits MAX_INPUT_BYTES',
    'manifests/limits MAX_VALUES',
    'manifests/limits MAX_ALIASED_VALUES',
    'manifests/limits MAX_NESTING',
    'manifests/limits MAX_DIAGNOSTICS',
  ],
  Argo: [
    'argo/limits MAX_ITEMS',
    'argo/limits MAX_CALLS',
    'argo/limits MAX_DEPTH',
    'argo/limits MAX_OPEN_TEMPLATES',
    'argo/limits MAX_RECURSIVE_CALLS',
    'argo/limits MAX_RECURSIVE_GROWTH',
    'argo/limits MAX_TEXT_LENGTH',
    'argo/limits MAX_ITEM_LABEL_LENGTH',
    'argo/perform MAX_MANIFEST_BYTES',
    'argo/jq MAX_TOKENS',
    'argo/jq MAX_WORK',
    'argo/json-path MAX_LENGTH',
    'argo/json-path MAX_VALUES',
    'argo/json-path MAX_VALUES_AT_ONCE',
    'argo/exported-nodes MAX_BYTES',
  ],
  Tekton: [
    'tekton/matrix MAX_COMBINATIONS',
    'tekton/limits MAX_RUNS',
    'tekton/limits MAX_CHILD_PIPELINES',
    'tekton/pipeline MAX_NESTING',
    'tekton/params MAX_DEPTH',
    'tekton/expand MAX_TEXT_LENGTH',
    'tekton/expand MAX_FRAGMENTS',
    'tekton/expand MAX_ITEMS',
    'pod/evaluate MAX_LENGTH',
  ],
  Expressions: [
    'expr/limits MAX_SOURCE_LENGTH',
    'expr/limits MAX_NODES',
    'expr/limits MAX_NESTING',
    'expr/limits MAX_CHAIN',
    'expr/limits MAX_ITEMS',
    'expr/limits MAX_TEXT_LENGTH',
    'expr/limits MAX_DATA_DEPTH',
    'expr/limits MAX_STEPS',
    'expr/limits MAX_PATTERN_LENGTH',
    'expr/limits MAX_PATH_LENGTH',
    'expr/version MAX_LENGTH',
  ],
  Steps: [
    'pod/outputs MAX_OUTPUT_BYTES',
    'pod/environment MAX_STRING_BYTES',
    'pod/line-buffer LONGEST_LINE',
    'http/request MAX_BODY_BYTES',
    'http/request MAX_REDIRECTS',
    'images/remote MAX_MANIFEST_BYTES',
  ],
  'Unit tests': ['testing/simulate MOST_ATTEMPTS', 'testing/simulate MOST_IDLE_TIMERS'],
  'Remote definitions': [
    'resolvers/resolver MAX_DEFINITION_BYTES',
    'resolvers/resolvers MAX_DOWNLOADS',
    'resolvers/bundles MAX_OBJECTS',
  ],
  'Kept pods': [
    'pod/kept-pods MOST_PODS',
    'engine/kept MOST_PODS',
    'engine/kept DEFAULT_MIB',
    'runtimes/changes MOST_PATHS',
    'runtimes/changes MOST_BYTES',
    'runtimes/changes MOST_CONTAINERS',
  ],
  'Server and controller': [
    'server/app LARGEST_BODY',
    'controller/index MAX_ADMISSION_BYTES',
    'controller/index MAX_REVIEW_BYTES',
    'server/selectors LONGEST_SELECTOR',
    'argo/inputs LONGEST_NOTED_RAW',
    'controller/lookups MAX_OBJECTS',
    'controller/memo MAX_BYTES',
    'controller/workflow-metrics MAX_SERIES',
  ],
  'What is shown': [
    'cli/get MOST_ROWS',
    'dialect/traces MOST_TRACES',
    'dialect/traces DEEPEST_TRACE',
    'dialect/traces LONGEST_VALUE',
    'tekton/notes LONGEST_VALUE',
    'server/node-detail LONGEST_VALUE',
    'web/log-buffer lines',
    'web/log-buffer characters',
    'web/log-buffer perLine',
    'server/preview MOST_BYTES_READ',
    'server/preview MOST_BYTES_SHOWN',
  ],
};

/** From the source's text, since most are no module's export. */
function valueOf(constant: string): number {
  const [folder, file, name] = constant.split(/[/ ]/);
  const root = join(repository, folder === 'web' ? '' : 'src', folder);
  const [written] = readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((path) => basename(path) === `${file}.ts`)
    .flatMap(
      (path) => new RegExp(`\\b${name}(?: =|:) ([\\d_ *]+)`).exec(readFileSync(join(root, path), 'utf8'))?.[1] ?? [],
    );
  expect(written, constant).toBeDefined();
  return runInNewContext(written) * (name.endsWith('_MIB') ? 2 ** 20 : 1);
}

function figureIn(row: string): number {
  const [, digits, unit] = /([\d,]+)(?: (KiB|MiB))?/.exec(row.split('|')[2])!;
  return Number(digits.replaceAll(',', '')) * ({ KiB: 2 ** 10, MiB: 2 ** 20 }[unit] ?? 1);
}

const sections = readFileSync(join(repository, 'docs/limits.md'), 'utf8').split('\n## ').slice(1);

test.each(sections.map((section) => [section.split('\n')[0], section]))('%s', (heading, section) => {
  const rows = section.match(/^\|.*/gm)!.slice(2);
  expect(rows.map(figureIn)).toEqual(CONSTANTS[heading].map(valueOf));
});
