import { hash } from 'node:crypto';
import type { World } from '../../kernel/index.ts';
import { isAlreadyThere, isConflict, type ConfigObject, type Resources } from '../../kubernetes/index.ts';
import { isObjectName } from '../../manifests/index.ts';
import { asFields, tryParseJson } from '../../text/index.ts';

/** Upstream's mark of a cache. A run can have the controller write to no other ConfigMap. */
const TYPE_LABEL = 'workflows.argoproj.io/configmap-type';
const MAX_BYTES = 900_000;

interface Entry {
  readonly value: unknown;
  readonly storedAt: number;
}

/** Keeps each cache in a ConfigMap of the run's namespace. A cache that can't be used is a miss, and `warn` says why. */
export function openMemoCache(configMaps: Resources<ConfigObject>, warn: (message: string) => void): World['memo'] {
  const read = async (cache: string) => {
    const name = cache.slice(cache.indexOf('/') + 1);
    const found = isObjectName(name) ? await configMaps.find(name) : undefined;
    if (isObjectName(name) && (!found || found.metadata.labels?.[TYPE_LABEL] === 'Cache')) return { name, found };
    warn(
      `"${name}" can't be a cache: ${found ? `that ConfigMap lacks the label ${TYPE_LABEL}=Cache` : 'no ConfigMap can have that name'}`,
    );
    return undefined;
  };
  return {
    async get(cache, key) {
      const text = (await read(cache))?.found?.data?.[keyOf(key)];
      return text === undefined ? undefined : entryIn(text);
    },
    async put(cache, key, value) {
      const text = JSON.stringify({ key, storedAt: Date.now(), value });
      if (Buffer.byteLength(text) > MAX_BYTES)
        return warn(`the outputs for the key "${key}" are too large for a cache`);
      for (let target = await read(cache); target; target = await read(cache)) {
        const { name, found } = target;
        const data = newestThatFit({ ...found?.data, [keyOf(key)]: text });
        try {
          await (found
            ? configMaps.replace(name, { ...found, data })
            : configMaps.create({ metadata: { name, labels: { [TYPE_LABEL]: 'Cache' } }, data }));
          return;
        } catch (error) {
          if (!isConflict(error) && !isAlreadyThere(error)) throw error;
        }
      }
    },
  };
}

/** The suffix keeps clear of upstream's entries, which have another shape. */
function keyOf(key: string): string {
  return `${/^[a-z\d][\w-]{0,200}$/i.test(key) ? key : hash('sha256', key)}.windlass`;
}

/** Anyone who can edit the ConfigMap may have damaged it. */
function entryIn(text: string): Entry | undefined {
  const { value, storedAt } = asFields(tryParseJson(text));
  return typeof storedAt === 'number' && value && typeof value === 'object' ? { value, storedAt } : undefined;
}

function newestThatFit(data: Readonly<Record<string, string>>): Record<string, string> {
  const dated = Object.entries(data).map(([key, text]) => ({ key, text, at: entryIn(text)?.storedAt ?? 0 }));
  let bytes = 0;
  const kept = dated
    .sort((a, b) => b.at - a.at)
    .filter(({ key, text }) => (bytes += key.length + Buffer.byteLength(text)) <= MAX_BYTES + 300);
  return Object.fromEntries(kept.map(({ key, text }) => [key, text]));
}
