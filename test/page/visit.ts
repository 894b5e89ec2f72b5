// A real server and a browser tab on it, both ended with the test.
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { project, runtime, until } from '../support/windlass.ts';
import { browserOptions } from './browser.ts';

export const TOKEN = 'a-token-for-tests';

let browser;
afterAll(() => browser?.close(), 60_000);

/** `files` are given to the server. The test fails if the page throws, breaks its policy or asks another host. */
export async function visit(context, files = {}, { signedIn = true } = {}) {
  context.skip(!browserOptions.executablePath, 'Chromium is not on PATH');
  const here = project(files);
  const serve = async (port: string) => {
    const args = ['serve', ...Object.keys(files), '--port', port, '--runtime', runtime, '--host-tools'];
    const server = here.start(args, { environment: { WINDLASS_TOKEN: TOKEN } });
    let printed = '';
    server.child.stdout.on('data', (text) => (printed += text));
    await server.printed('Serving on');
    return { ...server, url: new URL(/http\S+/.exec(printed)![0]) };
  };
  const [server] = await Promise.all([
    serve('0'),
    browser ?? chromium.launch(browserOptions).then((launched) => (browser = launched)),
  ]);

  const session = await browser.newContext({ baseURL: server.url.origin, reducedMotion: 'reduce' });
  const page = await session.newPage();
  page.setDefaultTimeout(60_000);
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => /Content Security|Trusted/i.test(message.text()) && faults.push(message.text()));
  page.on('request', (request) => request.url().startsWith(server.url.origin) || faults.push(request.url()));
  onTestFinished(async () => {
    await session.close();
    expect(faults).toEqual([]);
  });
  if (signedIn) await page.goto(`/?token=${TOKEN}`);

  const post = (path: string, data = {}) => session.request.post(`/api/page/${path}`, { data });
  return {
    ...here,
    page,
    server,
    post,
    restart: () => serve(server.url.port),
    /** Starts a run, and opens it. */
    async open(resource) {
      const text = typeof resource === 'string' ? resource : JSON.stringify(resource, null, 1);
      const verdict = await (await post('submit', { namespace: 'default', text })).json();
      expect(verdict).toHaveProperty('uid');
      await page.goto(`/runs/${verdict.uid}`);
      return verdict.uid as string;
    },
    button: (name: string) => page.getByRole('button', { name, exact: true }),
    /** A box of the graph or a row of the timeline, by its label: `build: Failed`. */
    node: (name: string) => page.getByRole('treeitem', { name, exact: true }),
    /** Waits for text in the region with this name. */
    shows: (region: string, text: string) =>
      page.getByRole('region', { name: region, exact: true }).getByText(text).first().waitFor(),
    reaches: (state: string) => page.getByRole('status').filter({ hasText: state }).waitFor(),
    lists: (...names: string[]) =>
      until(
        async () => (await page.locator('.row-link').allTextContents()).join() === names.join(),
        `the list ${names}`,
      ),
  };
}

export const sh = (name: string, source: string, more = {}) => ({
  name,
  script: { image: 'busybox', command: ['sh'], source },
  ...more,
});

/** The first template is the entrypoint. */
export const workflow = (name: string, templates, more = {}) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Workflow',
  metadata: { name },
  spec: { entrypoint: templates[0].name, templates, ...more },
});
