// The manual's commands that need Docker or Podman.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { NO_ENGINE, TEST_IMAGE } from '../docker/engine.ts';
import { pages } from './pages.ts';
import { newReader } from './reader.ts';
import { stepsOf } from './steps.ts';

for (const page of pages.filter((each) => stepsOf(each, 'engine').length > 0)) {
  test(page.path, async ({ skip }) => {
    skip(NO_ENGINE !== undefined, NO_ENGINE);
    const reader = newReader({ DOCKER_HOST: process.env.DOCKER_HOST, WINDLASS_TOOLBOX_IMAGE: TEST_IMAGE });
    writeFileSync(join(reader.folder, 'windlass.yaml'), JSON.stringify({ image: { '*': TEST_IMAGE } }));
    await reader.follow(stepsOf(page, 'engine'));
  });
}
