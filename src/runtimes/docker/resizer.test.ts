import { expect, onTestFinished, test, vi } from 'vitest';
import { resizer } from './resizer.ts';

function window(answer = () => Promise.resolve()) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const [sent, ended] = [[], new AbortController()];
  let width = 0;
  const changed = resizer(() => (sent.push(width), answer()), ended.signal);
  const drag = (...widths: number[]) => {
    for (width of widths) changed();
  };
  return { sent, ended, drag };
}

test('sends the first size of a burst at once, and the last twice, even after a failure', async () => {
  const { sent, drag } = window(() => Promise.reject(new Error('refused')));
  drag(81, 82, 83);
  expect(sent).toEqual([81]);
  await vi.runAllTimersAsync();
  drag(90);
  await vi.runAllTimersAsync();
  expect(sent).toEqual([81, 83, 83, 90, 90]);
});

test('sends nothing while an answer is due', async () => {
  const { sent, drag } = window(() => new Promise(() => undefined));
  drag(81, 82);
  await vi.runAllTimersAsync();
  expect(sent).toEqual([81]);
});

test('sends nothing after the end', async () => {
  const { sent, ended, drag } = window();
  drag(81, 82);
  ended.abort();
  await vi.runAllTimersAsync();
  expect(sent).toEqual([81]);
});
