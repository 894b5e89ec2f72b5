// Tekton's and Argo's controllers take defaults from a ConfigMap. This one doesn't, so it says what is being passed over.
import { CONFIG_MAPS, isForbidden, type ConfigObject } from '../kubernetes/index.ts';
import { errorMessage } from '../system/index.ts';
import type { Term } from './settings.ts';

/** Each with the namespace that its project's manifest puts it in. */
const UPSTREAM_SETTINGS = [
  { name: 'config-defaults', home: 'tekton-pipelines' },
  { name: 'workflow-controller-configmap', home: 'argo' },
];

/** Warns of each such ConfigMap that sets anything, in its usual namespace, the controller's or one that is served by name. */
export async function warnOfUpstreamSettings({ client, settings, signal, log }: Term): Promise<void> {
  for (const { name, home } of UPSTREAM_SETTINGS) {
    for (const namespace of new Set([home, settings.systemNamespace, ...settings.namespaces])) {
      const place = { configMap: `${namespace}/${name}` };
      try {
        const found = await client.resources<ConfigObject>(CONFIG_MAPS, namespace).find(name, { signal });
        const ignored = settingsIn(found?.data ?? {});
        if (ignored.length === 0) continue;
        log.warn({ ...place, ignored }, "upstream's settings are not read; put what runs need of them in the runs");
      } catch (error) {
        if (signal.aborted) return;
        if (!isForbidden(error)) log.debug({ ...place, error: errorMessage(error) }, 'a ConfigMap could not be read');
      }
    }
  }
}

/** Names only, since values may be private. Tekton ships its manual as `_example`; Argo may nest all under `config`. */
export function settingsIn(data: Readonly<Record<string, unknown>>): string[] {
  const { _example, config, ...flat } = data;
  const nested = typeof config === 'string' ? (config.match(/^\w+(?=:)/gm) ?? []) : [];
  return [...Object.keys(flat), ...nested];
}
