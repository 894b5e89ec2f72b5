import { hash } from 'node:crypto';
import { nonEmpty } from '../../../dialect/index.ts';
import { listAt, valueAt } from '../../../manifests/index.ts';
import type { PodResult } from '../../../pod/index.ts';
import { tryParseJson } from '../../../text/index.ts';
import type { BoundTask } from '../../bind/task.ts';
import type { ResourceResult } from '../../journal.ts';
import { resourceOutput } from '../../layout.ts';
import { outputNamed } from './harvest.ts';

/** The commit of each git input that was cloned, and the digest of each image output that left an OCI index. */
export function resourceResults({ resources }: BoundTask, pod: PodResult): ResourceResult[] | undefined {
  const all = (['inputs', 'outputs'] as const).flatMap((direction) =>
    [...resources[direction]].flatMap(([slot, { name: resourceName = slot, attributes }]) => {
      const text = outputNamed(pod, resourceOutput(direction, slot));
      if (text === undefined) return [];
      const found =
        direction === 'inputs' ? { key: 'commit', value: text.trim() } : { key: 'digest', value: digestOf(text) };
      return [
        { ...found, resourceName },
        { key: 'url', value: attributes?.get('url') ?? '', resourceName },
      ];
    }),
  );
  return nonEmpty(all);
}

/** That of the index's only image, or else of the whole index. */
function digestOf(index: string): string {
  const manifests = listAt(tryParseJson(index), 'manifests');
  const only = manifests.length === 1 && valueAt(manifests[0], 'digest');
  return typeof only === 'string' ? only : `sha256:${hash('sha256', index)}`;
}
