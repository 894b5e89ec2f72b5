import { existsSync, readFileSync, statSync } from 'node:fs';
import { normalize } from 'node:path';
import { decodeText, filesUnder, spanNamed, TEST_FILE, type Report } from '../manifests/index.ts';

/** A path is a test file, a folder to search, or a pipeline whose tests stand beside it. */
export function findTestFiles(paths: readonly string[], report: Report): string[] {
  const found = paths.flatMap((path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) {
      const files = testsUnder(path);
      const hint = 'the tests of NAME.yaml go in NAME.test.yaml, beside it';
      if (files.length === 0) report.error('empty-file', spanNamed(path), 'the folder holds no *.test.yaml file', hint);
      return files;
    }
    const beside = ['yaml', 'yml'].map((ending) => path.replace(/\.(?:ya?ml|json)$/, `.test.${ending}`));
    return (TEST_FILE.test(path) ? undefined : beside.find((file) => existsSync(file))) ?? path;
  });
  return [...new Set(found.map(normalize))];
}

function testsUnder(folder: string): string[] {
  return filesUnder(folder, { hiddenPipelines: true }).filter((path) => TEST_FILE.test(path) && !isResource(path));
}

/** Some projects name a Workflow that runs their tests this way. A file that can't be read is told of later. */
function isResource(path: string): boolean {
  try {
    const { text } = decodeText(readFileSync(path));
    return /^apiVersion:/m.test(text) && !/^tests:/m.test(text);
  } catch {
    return false;
  }
}
