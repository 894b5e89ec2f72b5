import { isUtf8 } from 'node:buffer';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createArtifactStore, parcelsOf } from '../../artifacts/index.ts';
import { configSourceFor, readConfig } from '../../dialect/index.ts';
import { clusterAccess } from '../../kubernetes/index.ts';
import { nodeAt, Report, toJson, type Resource } from '../../manifests/index.ts';
import { createImageMap } from '../../pod/index.ts';
import { createClusterDriver, type ClusterSetup, type SuppliedObject } from '../../runtimes/kubernetes/index.ts';
import { cacheFolder } from '../../store/index.ts';
import { errorMessage } from '../../system/index.ts';
import { clientFor, removeFromCluster } from '../cluster/index.ts';
import type { ClusterSettings } from '../options.ts';
import type { Site, SiteRequest } from './site.ts';

/** Long enough for an API server to restart. */
const PATIENCE_MS = 60_000;
/** Somebody is watching, and would rather know. */
const STUCK_MS = 30_000;

/** The engine stays on this machine, and each pod is a real one. `mark` is a file that says that there may be some. */
export async function openKubernetesSite(settings: ClusterSettings, mark: string, request: SiteRequest): Promise<Site> {
  const { store, run, warn } = request;
  const { stored, resource } = run;
  const { namespace, uid } = stored;
  const paths = store.pathsOf(uid);
  const client = await clientFor(settings, PATIENCE_MS);
  mkdirSync(paths.folder, { recursive: true });
  writeFileSync(mark, '');
  const driver = createClusterDriver({
    client,
    namespace,
    run: stored,
    mapImage: createImageMap(run.settings.images),
    agentImage: settings.agentImage,
    registries: { ...run.settings, cacheFolder: join(cacheFolder(), 'cluster') },
    stuckMs: STUCK_MS,
    repository: { ...parcelsOf(store.artifactsFolder), scratchFolder: paths.work },
    supplied: suppliedTo(request),
    warn,
  });
  const config = configSourceFor(resource, run.project.library);
  const connect = Object.assign(driver.connect.bind(driver), { isPodAddress: driver.isPodAddress });
  const artifacts = createArtifactStore({ repositoryFolder: store.artifactsFolder, config, connect });
  return {
    driver,
    world: { artifacts, config, connect, cluster: clusterAccess(client, namespace) },
    async close() {
      await driver.close().finally(() => client.close());
      const phase = store.runs.find(uid)?.phase;
      if (!phase)
        return warn(`its pods go on in namespace "${namespace}": resume adopts them, and terminate ends them`);
      // As on this machine, what a failed run left in its claims stays until the run is deleted.
      await removeFromCluster(settings, { uid, mark, keepsClaims: phase !== 'succeeded' }).catch((error: unknown) =>
        warn(`${errorMessage(error)}; "windlass delete" tries again`),
      );
    },
  };
}

function suppliedTo({ run: { resource, project } }: SiteRequest): ClusterSetup['supplied'] {
  const files = new Set(project.library.resources);
  return (kind, name) => {
    const found = project.library.find({ group: '', kind, name }, resource, new Report());
    return found && files.has(found) ? asObject(found) : undefined;
  };
}

function asObject(resource: Resource): SuppliedObject {
  const entries = readConfig(resource, new Report());
  if (!entries) return toJson(resource.node) as SuppliedObject;
  const encoded = (isText: boolean | undefined, encoding: 'base64' | 'utf8') =>
    Object.fromEntries(
      [...entries].flatMap(([key, value]) => (isText === !isUtf8(value) ? [] : [[key, value.toString(encoding)]])),
    );
  if (resource.kind.value === 'ConfigMap') return { data: encoded(true, 'utf8'), binaryData: encoded(false, 'base64') };
  // Only a pull secret's type matters to a pod. Any other would have the cluster check keys, or fill in a token.
  const type = nodeAt(resource.node, 'type');
  const isForPulling = type?.kind === 'string' && type.text.startsWith('kubernetes.io/docker');
  return { type: isForPulling ? type.text : 'Opaque', data: encoded(undefined, 'base64') };
}
