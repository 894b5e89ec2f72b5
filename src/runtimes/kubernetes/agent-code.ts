import { hash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { PlanError, withoutRedundantTag, type PodPlan } from '../../pod/index.ts';
import { MachineError } from '../../system/index.ts';
import { CODE_FOLDER } from './layout.ts';
import type { RunObjects } from './objects.ts';
import type { ClusterSetup } from './setup.ts';
import { clusterImage } from './spec/images.ts';

/** Where a pod gets its agent and its shim. */
export interface AgentCode {
  readonly agentImage: string;
  readonly main: string;
  readonly shimImage: string;
  readonly busybox: string;
  /** Holds the agent, for a stock image. Such an image runs as root unless it is told otherwise. */
  readonly configMap?: string;
}

const STOCK = {
  node: 'docker.io/library/node:22-slim',
  nodeWithGit: 'docker.io/library/node:22',
  busybox: 'docker.io/library/busybox:1.37.0-musl',
};

const AGENT_FILE = 'agent.cjs';
/** As in the Containerfile. */
const OWN_FOLDER = '/opt/windlass';

export function agentCodeFor(setup: ClusterSetup, objects: RunObjects): (plan: PodPlan) => Promise<AgentCode> {
  let delivered: Promise<string> | undefined;
  return async (plan) => {
    if (setup.agentImage !== undefined) {
      const image = withoutRedundantTag(setup.agentImage);
      return {
        agentImage: image,
        main: `${OWN_FOLDER}/dist/${AGENT_FILE}`,
        shimImage: image,
        busybox: `${OWN_FOLDER}/busybox`,
      };
    }
    const clones = plan.artifacts?.some(({ from }) => from.kind === 'git');
    const agentImage = clusterImage(clones ? STOCK.nodeWithGit : STOCK.node, setup);
    const shimImage = clusterImage(STOCK.busybox, setup);
    const configMap = await (delivered ??= deliver(objects)).catch((error: unknown) => {
      delivered = undefined;
      throw error instanceof PlanError
        ? new PlanError('pod', `${error.message}; with --agent-image, none is needed`)
        : error;
    });
    return { agentImage, main: `${CODE_FOLDER}/${AGENT_FILE}`, shimImage, busybox: '/bin/busybox', configMap };
  };
}

/** The name says which code it is, as a run may be resumed by another version. */
function deliver(objects: RunObjects): Promise<string> {
  // Beside the bundle that this is part of or, for the sources, in the last build.
  const paths = ['./', '../../../dist/'].map((folder) => fileURLToPath(new URL(folder + AGENT_FILE, import.meta.url)));
  const path = paths.find((each) => existsSync(each));
  if (path === undefined) throw new MachineError(`${paths[0]} is missing; install windlass again`);
  const code = readFileSync(path, 'utf8');
  return objects.create('ConfigMap', `windlass-agent-${hash('sha256', code).slice(0, 8)}`, {
    data: { [AGENT_FILE]: code },
    immutable: true,
  });
}
