import { withinFence } from '../../../http/index.ts';
import { imageConfigOf } from '../../../images/index.ts';
import {
  isLocalImage,
  parseImageReference,
  PlanError,
  pullSecretLogins,
  withoutRedundantTag,
  type ContainerPlan,
  type Image,
  type PodPlan,
  type Value,
} from '../../../pod/index.ts';
import { errorMessage } from '../../../system/index.ts';
import { containersOf } from '../layout.ts';
import type { RunObjects } from '../objects.ts';
import type { ClusterSetup } from '../setup.ts';
import { readConfig } from './config.ts';

export interface ChosenImage {
  readonly reference: string;
  /** Read only where the plan leaves something to the image. The reference is then pinned to what was read. */
  readonly config?: Image;
  /** A stand-in runs as root, where the image that it stands for would not have. */
  readonly needsUser?: boolean;
}

/** A value's text, unless part of it is another container's output. */
export function knownText(value: Value): string | undefined {
  if (typeof value === 'string') return value;
  const texts = value.map((part) =>
    typeof part === 'string' ? part : 'text' in part ? part.text : 'path' in part ? part.path : undefined,
  );
  return texts.includes(undefined) ? undefined : texts.join('');
}

/** A reference as a cluster can pull it. */
export function clusterImage(written: string, { mapImage }: Pick<ClusterSetup, 'mapImage'>): string {
  const mapped = mapImage(written);
  if (!isLocalImage(mapped)) return withoutRedundantTag(mapped);
  throw new PlanError(
    'image',
    `--image maps ${written} to "${mapped}", which only this machine has; map it to an image in a registry`,
  );
}

/** In the order of `containersOf`. */
export function chooseImages(
  plan: PodPlan,
  setup: ClusterSetup,
  objects: RunObjects,
  signal: AbortSignal,
): Promise<ChosenImage[]> {
  const read = new Map<string, Promise<Image>>();
  const choose = async (container: ContainerPlan): Promise<ChosenImage> => {
    const written = knownText(container.image);
    if (written === undefined) {
      throw new PlanError(
        'image',
        `the image of "${container.name}" depends on an earlier step, but a pod's images are fixed when it is made`,
      );
    }
    const reference = clusterImage(written, setup);
    const mayNeedUser =
      reference !== withoutRedundantTag(written) && container.runAsNonRoot && container.runAsUser === undefined;
    if (!mayNeedUser && !leansOnImage(container)) return { reference };
    const reading = read.get(reference) ?? readImage(reference, container, plan, setup, objects, signal);
    read.set(reference, reading);
    const config = await reading;
    return { reference: config.reference, config, needsUser: mayNeedUser && !config.user };
  };
  return Promise.all(containersOf(plan).map(choose));
}

function leansOnImage({
  command = [],
  workingDir,
  outputs = [],
  artifacts = [],
  stdoutPath,
  stderrPath,
}: ContainerPlan): boolean {
  const copies = [stdoutPath, stderrPath].map((path) => path && knownText(path));
  const paths = [...[...outputs, ...artifacts].map(({ path }) => path), ...copies];
  return command.length === 0 || (!workingDir && paths.some((path) => path && !path.startsWith('/')));
}

async function readImage(
  reference: string,
  container: ContainerPlan,
  { pullSecrets = [], cluster }: PodPlan,
  setup: ClusterSetup,
  objects: RunObjects,
  signal: AbortSignal,
): Promise<Image> {
  const { config } = await readConfig(
    pullSecrets.map((name) => ({ kind: 'Secret', name })),
    objects,
  );
  const { cacheFolder, ...settings } = setup.registries;
  const selector = cluster?.spec.nodeSelector as Readonly<Record<string, string>> | undefined;
  // A tag is always looked up again, as a node that lacks the image would.
  const options = {
    cacheFolder,
    settings,
    policy: 'Always',
    ...pullSecretLogins(reference, pullSecrets, config),
  } as const;
  const read = () => imageConfigOf(reference, selector?.['kubernetes.io/arch'], options, signal);
  try {
    const { digest, ...image } = await (setup.fence ? withinFence(setup.fence, read) : read());
    const parsed = parseImageReference(reference);
    return { ...image, reference: 'name' in parsed ? `${parsed.name}@${digest}` : reference };
  } catch (cause) {
    signal.throwIfAborted();
    const way = container.command?.length
      ? ''
      : '; give it a command, and only the cluster needs to reach the registry';
    throw new PlanError(
      'image',
      `cannot read the configuration of ${reference}, which "${container.name}" needs: ${errorMessage(cause)}${way}`,
      { cause },
    );
  }
}
