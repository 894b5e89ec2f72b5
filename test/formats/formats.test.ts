// Each numbered folder is a home that a release wrote in that format, with its database as SQL. They never change.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Database } from '../../src/store/database.ts';
import { MIGRATIONS } from '../../src/store/format.ts';
import { serving } from '../support/server.ts';
import { project, runtime } from '../support/windlass.ts';

const formats = readdirSync(import.meta.dirname).filter((name) => /^\d+$/.test(name));

function restored(format) {
  const here = project();
  const read = (name) => readFileSync(join(import.meta.dirname, format, name), 'utf8');
  cpSync(join(import.meta.dirname, format, 'home'), here.home, { recursive: true });
  const database = new Database(join(here.home, 'windlass.db'), 0);
  database.exec(read('windlass.sql'));
  database.close();
  return { ...here, resources: JSON.parse(read('resources.json')) };
}

test('every format has a home here', () => {
  expect(formats.map(Number).sort((a, b) => a - b)).toEqual(MIGRATIONS.map((_, index) => index + 1));
});

describe.each(formats)('a home in format %s', (format) => {
  test('shows its finished runs as it did, with their logs and artifacts', async () => {
    const { windlass, resources, folder } = restored(format);
    for (const resource of resources) {
      expect((await windlass('get', resource.metadata.name, '-o', 'json')).resource).toMatchObject(resource);
    }
    expect((await windlass('logs', 'tekton-done')).lines).toEqual(['[first/say] one', '[second/say] two after 1']);
    const copied = (await windlass('cp', 'argo-done', 'out')).stdout.trim();
    expect(readFileSync(join(folder, copied), 'utf8')).toBe('kept\n');
  });

  test('retries its runs, finished or killed, and shows only the new work where there is any', async () => {
    const { windlass } = restored(format);
    const again = { code: 0, lines: ['[second/say] two after 1'] };
    expect(await windlass('retry', 'tekton-done', '--from', 'second', '--runtime', runtime)).toMatchObject(again);
    expect((await windlass('logs', 'tekton-done')).lines).toEqual(['[first/say] one', ...again.lines]);
    expect(await windlass('retry', 'tekton-killed')).toMatchObject(again);
  });

  test('resumes its killed runs without repeating a step', async () => {
    const { windlass } = restored(format);
    expect(await windlass('resume', 'tekton-killed')).toMatchObject({ code: 0, lines: ['[second/say] two after 1'] });
    expect(await windlass('resume', 'argo-killed', 'gate')).toMatchObject({ code: 0, lines: ['[last] got ["a","b"]'] });
  });
});

describe.each(formats.filter((format) => format !== '1'))('a home in format %s, which a server has used', (format) => {
  test("shows a retried run's last generation", async () => {
    expect((await restored(format).windlass('logs', 'argo-retried')).logs).toEqual(['a', 'b', 'c']);
  });

  test("gives the server its templates, its runs' labels, and the run that it was working on", async () => {
    const { api, finished } = await serving(restored(format));
    const names = async (path) => (await api('GET', path)).items.map(({ metadata }) => metadata.name);
    expect(await names('workflow-templates/default')).toEqual(['gated']);
    expect(await names('workflows/default?listOptions.labelSelector=team%3Dblue')).toEqual(['argo-retried']);
    await api('PUT', 'workflows/default/served/resume', {});
    expect((await finished('workflows/default/served')).status.phase).toBe('Succeeded');
  });
});
