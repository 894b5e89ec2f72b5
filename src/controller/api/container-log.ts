import { ApiError, type KubeClient } from '../../kubernetes/index.ts';
import { refuse } from './refusals.ts';

const NANOSECONDS_PER_MS = 1_000_000n;
/** A longer line is broken, so that one without an end takes no more memory. */
const LONGEST_LINE = 2 ** 20;
const STAMP = /^\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d) /;

interface Stretch {
  readonly lines: Buffer;
  /** Of the first line, in milliseconds. */
  readonly at: number;
  /** The stamp of the last. */
  readonly last: bigint;
}

/** In nanoseconds, which tell one line from the next. */
export function stampOf(time: string): bigint {
  const fraction = /\.(\d+)/.exec(time)?.[1] ?? '';
  return BigInt(Date.parse(time.replace(/\.\d+/, ''))) * NANOSECONDS_PER_MS + BigInt(fraction.padEnd(9, '0'));
}

/** What a container has written since a stamp. One that is gone has written nothing. */
export async function* linesAfter(
  client: KubeClient,
  { namespace, pod, name, since }: { namespace: string; pod: string; name: string; since: bigint },
  signal: AbortSignal,
): AsyncGenerator<Stretch> {
  const sinceTime = since > 0n ? new Date(Number(since / NANOSECONDS_PER_MS)).toISOString().replace(/\.\d+/, '') : '';
  const response = await client
    .logs(namespace, pod, { container: name, timestamps: true, sinceTime, signal })
    .catch((error: unknown) =>
      error instanceof ApiError && [400, 404].includes(error.status) ? undefined : refuse(error),
    );
  // Latin-1 keeps every byte as it is.
  if (response) yield* stretchesOf(response.setEncoding('latin1'), since);
}

/** Takes the kubelet's stamps off the lines, and leaves out those up to `since`. */
export async function* stretchesOf(chunks: AsyncIterable<string>, since: bigint): AsyncGenerator<Stretch> {
  let [begun, last] = ['', 0n];
  const stretchOf = (lines: readonly string[]): Stretch[] => {
    let [text, at] = ['', 0];
    for (const line of lines) {
      const [stamp = ''] = STAMP.exec(line) ?? [];
      if (stamp) last = stampOf(stamp.trimEnd());
      if (last <= since) continue;
      at ||= Number(last / NANOSECONDS_PER_MS);
      text += `${line.slice(stamp.length)}\n`;
    }
    return text === '' ? [] : [{ lines: Buffer.from(text, 'latin1'), at, last }];
  };
  for await (const chunk of chunks) {
    const lines = (begun + chunk).split('\n');
    begun = (lines.at(-1)?.length ?? 0) > LONGEST_LINE ? '' : (lines.pop() ?? '');
    yield* stretchOf(lines);
  }
  if (begun !== '') yield* stretchOf([begun]);
}
