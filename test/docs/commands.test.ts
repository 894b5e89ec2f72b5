// Every command of the manual that needs only this machine, run as it is written.
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { lacking, MINIO_LOGIN, startMinio } from '../stores/servers.ts';
import { machinePrograms, writeShellImage } from '../support/oci-image.ts';
import { registryFixture } from '../support/registry.ts';
import { needsTerminal } from '../support/terminal.ts';
import { needsSandbox, repository } from '../support/windlass.ts';
import { filesIn, pages, parsePage, read } from './pages.ts';
import { newReader, NOT_RUN, opensShell } from './reader.ts';
import { commandsIn, isShell, stepsOf } from './steps.ts';

function needs(context, ...programs: string[]) {
  const reason = lacking(...programs);
  context.skip(reason !== undefined, reason);
}

async function needsPort(context, port: number) {
  const probe = createServer().listen(port, '127.0.0.1');
  await once(probe, 'listening').catch(() => context.skip(`the page uses port ${port}, which is taken`));
  await once(probe.close(), 'close');
}

/** Sets up what a page takes for granted. */
const GIVEN = {
  'README.md': ({ folder }) => symlinkSync(join(repository, 'bin'), join(folder, 'bin')),
  'examples/backfill/backfill.yaml': (_, context) => needs(context, 'python3'),
  async 'docs/artifacts.md'({ prepare }, context) {
    needs(context, 'minio');
    await needsPort(context, 9000);
    onTestFinished((await startMinio({ at: 9000 })).stop);
    await prepare(`MINIO_ROOT_USER=${MINIO_LOGIN.accessKeyId} MINIO_ROOT_PASSWORD=${MINIO_LOGIN.secretAccessKey}`);
  },
  async 'docs/server.md'(_, context) {
    needs(context, 'curl', 'openssl');
    await needsPort(context, 2746);
  },
};

async function follow(page, context, given = GIVEN[page.path]) {
  const steps = stepsOf(page, 'local');
  needsSandbox(context);
  needs(context, 'bash', 'git');
  if (steps.some(({ command = '' }) => opensShell(command))) needsTerminal(context);
  const reader = newReader();
  await given?.(reader, context);
  await reader.follow(steps);
}

const pageOf = (path: string, language: string, text: string) =>
  parsePage(path, `\`\`\`${language}\n${text}\n\`\`\`\n`);

/** An example's opening comment shows how to run it, in indented lines. */
const examples = filesIn('examples', /\.yaml$/).map((path) =>
  pageOf(path, 'sh', (read(path).match(/(?<=^# {3}).*/gm) ?? []).join('\n')),
);

for (const page of [...pages, ...examples].filter((each) => stepsOf(each, 'local').length > 0)) {
  if (page.path !== 'docs/images.md') test(page.path, (context) => follow(page, context));
  else
    describe('with a registry', () => {
      const registry = registryFixture();
      test(page.path, (context) =>
        follow(page, context, async ({ prepare }) => {
          const image = writeShellImage(registry.newFolder(), { layers: [machinePrograms('sort', 'tee')] });
          await registry.pushLayout('library/alpine:3.22', image);
          await prepare(`MIRROR=http://${await registry.open()}`);
        }),
      );
    });
}

test('no command hides from these tests', () => {
  const blocks = pages.flatMap((page) => page.blocks);
  const hidden = blocks.filter(
    (block) =>
      !isShell(block) &&
      (!['yaml', 'text', 'js', 'ts', 'json'].includes(block.language) ||
        /^(\$|windlass|kubectl|npm) /m.test(block.text)),
  );
  expect(hidden.map(({ place }) => place)).toEqual([]);
  // test/library.test.ts runs the one program.
  expect(blocks.filter(({ language }) => language === 'js')).toMatchObject([
    { place: expect.stringMatching(/^docs.library/) },
  ]);
  const commands = blocks.filter(isShell).flatMap(commandsIn);
  expect(commands.filter(({ command, shown }) => command.endsWith('&') && shown.length === 0)).toEqual([]);
  const parts = commands.flatMap(({ command }) => command.split(' && '));
  expect(parts).toEqual(expect.arrayContaining([...NOT_RUN.keys()]));
});

test.for([
  ['another exit status', 'sh', 'windlass lint no-such-file.yaml'],
  ['no failure where it shows one', 'sh', 'windlass eval 1 # exits with 2'],
  ['a failure early in a pipe', 'sh', 'false | cat'],
  ['other output', 'console', '$ windlass eval 1+1\n3'],
  ['its lines in another order', 'console', '$ seq 2\n2\n1'],
])('a page fails if a command has %s', async ([, language, text], context) => {
  needs(context, 'bash', 'git');
  const page = pageOf('wrong.md', language, text);
  await expect(newReader().follow(stepsOf(page, 'local'))).rejects.toThrow('wrong.md:1');
});
