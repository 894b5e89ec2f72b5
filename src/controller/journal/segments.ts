// A run's journal is a row of numbered objects that the run owns. They are only ever created, so of two controllers
// that both believe that they lead, one fails at its next write.
import { randomUUID } from 'node:crypto';
import { promisify } from 'node:util';
import { gunzip, gzip, gzipSync } from 'node:zlib';
import type { JournalEvent } from '../../kernel/index.ts';
import { isAlreadyThere, type KubeClient, type KubeObject } from '../../kubernetes/index.ts';
import type { Pins } from '../input/pins.ts';
import { ownerReferenceTo, RUN_LABEL } from '../names.ts';

const SEGMENTS = { apiVersion: 'windlass.dev/v1alpha1', plural: 'journalsegments' };
/** `2/3`, on the segments of a commit that didn't fit in one. */
const PART = 'windlass.dev/part';
const WRITER = 'windlass.dev/writer';
/** Half of what etcd takes, once it is base64. */
const SEGMENT_BYTES = 512 * 1024;
/** Below this, a trip to the thread pool takes longer than the work. */
const SMALL_BYTES = 32 * 1024;
const PAGE_SIZE = 50;

interface Segment extends KubeObject {
  /** Base64 of a slice of a gzipped `Commit`. */
  readonly data: string;
}

/** Stored as JSON: add fields, but change none. */
export interface Commit {
  readonly events: readonly JournalEvent[];
  readonly pins?: Pins;
}

export interface StoredJournal {
  readonly commits: readonly Commit[];
  readonly segmentCount: number;
}

/** No retry can help. */
export class DamagedJournal extends Error {}

type Run = Pick<KubeObject, 'metadata'>;

/** Names sort as numbers do, which is the order of a list. */
const nameOf = (run: Run, number: number) => `${run.metadata.uid}-${String(number).padStart(8, '0')}`;

export async function readJournal(client: KubeClient, run: Run, signal?: AbortSignal): Promise<StoredJournal> {
  const { namespace, uid } = run.metadata;
  const selection = { labelSelector: `${RUN_LABEL}=${uid}`, query: { limit: PAGE_SIZE }, signal };
  const commits: Commit[] = [];
  let slices: Buffer[] = [];
  let segmentCount = 0;
  const segments = client.resources<Segment>(SEGMENTS, namespace);
  // To list by label, the API server reads every segment in the namespace, and most runs that are asked about are new.
  if (!(await segments.find(nameOf(run, 0), { signal }))) return { commits, segmentCount };
  for await (const { items } of segments.pages(selection)) {
    for (const { metadata, data } of items) {
      const name = nameOf(run, segmentCount++);
      if (metadata.name !== name) throw new DamagedJournal(`JournalSegment ${name} is gone`);
      const [part, parts] = (metadata.annotations?.[PART] ?? '1/1').split('/');
      // A writer that was killed may have left the first parts of a commit, which then never happened.
      if (part === '1') slices = [];
      slices.push(Buffer.from(data, 'base64'));
      if (part === parts) commits.push(await decode(Buffer.concat(slices), name));
    }
  }
  return { commits, segmentCount };
}

async function decode(bytes: Buffer, name: string): Promise<Commit> {
  try {
    return JSON.parse((await promisify(gunzip)(bytes)).toString()) as Commit;
  } catch (cause) {
    throw new DamagedJournal(`JournalSegment ${name} can't be read`, { cause });
  }
}

/** Gives the function that adds a commit, in one request unless it is large, and gives the new count. Calls must not overlap. */
export function journalWriter(client: KubeClient, run: KubeObject, segmentCount: number, signal: AbortSignal) {
  const segments = client.resources<Segment>(SEGMENTS, run.metadata.namespace);
  const writer = randomUUID();
  let next = segmentCount;
  const create = async (slice: Buffer, part: string | undefined) => {
    const name = nameOf(run, next++);
    const metadata = {
      name,
      labels: { [RUN_LABEL]: run.metadata.uid },
      annotations: { [WRITER]: writer, [PART]: part },
      ownerReferences: [{ ...ownerReferenceTo(run), blockOwnerDeletion: false }],
    };
    const segment = {
      apiVersion: SEGMENTS.apiVersion,
      kind: 'JournalSegment',
      metadata,
      data: slice.toString('base64'),
    };
    try {
      await segments.create(segment, { signal });
    } catch (error) {
      if (!isAlreadyThere(error)) throw error;
      // It is this writer's own if an answer was lost and the request sent again.
      const existing = await segments.get(name, { signal });
      if (existing.metadata.annotations?.[WRITER] !== writer) throw new Error('another controller is writing this run');
    }
  };
  return async (commit: Commit): Promise<number> => {
    const text = JSON.stringify(commit);
    const bytes = text.length < SMALL_BYTES ? gzipSync(text) : await promisify(gzip)(text);
    const parts = Math.ceil(bytes.length / SEGMENT_BYTES);
    for (let index = 0; index < parts; index++) {
      const slice = bytes.subarray(index * SEGMENT_BYTES, (index + 1) * SEGMENT_BYTES);
      await create(slice, parts > 1 ? `${index + 1}/${parts}` : undefined);
    }
    return next;
  };
}
