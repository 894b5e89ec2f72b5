// A real server and a browser tab on it, both ended with the test.
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { serving, TOKEN } from '../support/server.ts';
import { project, until } from '../support/windlass.ts';
import { browserOptions } from './browser.ts';

let browser;
afterAll(() => browser?.close(), 60_000);

/** `files` are given to the server. The test fails if the page throws, breaks its policy or asks another host. */
export async function visit(context, files = {}, { signedIn = true } = {}) {
  context.skip(!browserOptions.executablePath, 'Chromium is not on PATH');
  const here = project(files);
  const serve = (port: string) => serving(here, [...Object.keys(files), '--port', port]);
  const [server] = await Promise.all([
    serve('0'),
    browser ?? chromium.launch(browserOptions).then((launched) => (browser = launched)),
  ]);

  const session = await browser.newContext({ baseURL: server.url, reducedMotion: 'reduce' });
  const page = await session.newPage();
  page.setDefaultTimeout(60_000);
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => /Content Security|Trusted/i.test(message.text()) && faults.push(message.text()));
  page.on('request', (request) => request.url().startsWith(server.url) || faults.push(request.url()));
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
    restart: () => serve(new URL(server.url).port),
    /** Starts a run, and opens it. */
    open: async (resource) => {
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

/** The first template is the entrypoint. */
export const workflow = (name: string, templates, more = {}) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Workflow',
  metadata: { name },
  spec: { entrypoint: templates[0].name, templates, ...more },
});
