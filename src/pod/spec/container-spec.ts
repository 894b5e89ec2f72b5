import { posix } from 'node:path';
import { checkProcessString, resolveEnvironment } from './environment.ts';
import { PlanError } from '../errors.ts';
import type { ChosenImage } from '../image/images.ts';
import type { LivePod } from '../driver/live-pod.ts';
import { loginFiles } from '../credentials/logins.ts';
import type { ContainerPlan } from '../plan.ts';
import type { BindMount, ContainerSpec, Image } from '../runtime.ts';
import { resolveValue, resolveValues, type PodView } from './values.ts';

type Surroundings = Omit<LivePod, 'attempt'>;

/** The user that images made to run without root most often have. */
const NON_ROOT_UID = '65532';

/** The pod with every path where the plan has it, for values that no process will read. */
export function viewAsPlanned({ ended }: Pick<LivePod, 'ended'>): PodView {
  return { ended, pathFor: (path) => path };
}

/** Fills in all that a container's plan left open, and places the files that waited for it. */
export async function prepareContainer(container: ContainerPlan, live: Surroundings): Promise<ContainerSpec> {
  const chosen = await live.images(resolveValue(container.image, viewAsPlanned(live)), container.pullPolicy);
  const { image } = chosen;
  const mounts = bindMounts(container, live);
  const view: PodView = { ended: live.ended, pathFor: (path) => live.pod.pathFor(path, mounts) };
  const variables = resolveEnvironment(container, view, live.setup.config, live.pod.ip);
  const workingDir = resolveValue(container.workingDir ?? '', view) || image.workingDir;
  if (workingDir) checkProcessString(`the working folder of "${container.name}"`, workingDir);

  for (const file of live.plan.files) {
    if (file.container !== container.name || live.pod.survivors?.has(container.name)) continue;
    live.volumes.place(file, file.content === undefined ? undefined : resolveValue(file.content, view), file.mode);
  }
  return {
    name: container.name,
    image,
    argv: commandLine(container, image, view, variables),
    env: new Map([...image.env, ...variables]),
    workingDir: workingDir ? posix.resolve('/', workingDir) : undefined,
    user: userOf(container, chosen),
    mounts,
    readOnlyRoot: container.readOnlyRoot,
    privileged: container.privileged,
    limits: container.limits,
    homeFiles: container.credentials && loginFiles(container.credentials.logins, live.setup.config),
  };
}

function bindMounts(container: ContainerPlan, live: Surroundings): BindMount[] {
  const present = container.mounts.filter(
    ({ volume, subPath }) => !live.absent.some((absent) => absent.volume === volume && absent.path === subPath),
  );
  const variables = present.some(({ subPathExpr }) => subPathExpr)
    ? resolveEnvironment(container, viewAsPlanned(live), live.setup.config, live.pod.ip)
    : new Map<string, string>();
  return live.volumes.bind(present, variables);
}

function commandLine(
  container: ContainerPlan,
  image: Image,
  view: PodView,
  variables: ReadonlyMap<string, string>,
): string[] {
  const command = resolveValues(container.command ?? [], view, variables);
  const args = resolveValues(container.args ?? [], view, variables);
  command.forEach((text, index) => checkProcessString(`command[${index}] of "${container.name}"`, text));
  args.forEach((text, index) => checkProcessString(`argument args[${index}] of "${container.name}"`, text));
  if (command.length > 0) return [...command, ...args];

  const keepsCmd = args.length === 0 || (container.keepDefaultCommand && image.entrypoint.length === 0);
  const argv = [...image.entrypoint, ...(keepsCmd ? image.cmd : []), ...args];
  if (argv.length > 0) return argv;
  throw new PlanError(
    'image',
    `"${container.name}" has no command, and its image (${image.reference}) has no default one; give it a command`,
  );
}

function userOf(container: ContainerPlan, { image, standsIn }: ChosenImage): string | undefined {
  const { runAsUser, runAsGroup, runAsNonRoot } = container;
  // A stand-in doesn't know which user the real image has, only that it isn't root.
  const imageUser = image.user || (runAsNonRoot && standsIn ? NON_ROOT_UID : '');
  const whole = runAsUser === undefined ? imageUser : String(runAsUser);
  const [user = ''] = whole.split(':');
  if (runAsNonRoot && !/^0*[1-9]\d*$/.test(user)) {
    const why = /^(0*|root)$/.test(user) ? 'would run as root' : `its image's user "${user}" is not a number`;
    throw new PlanError('config', `"${container.name}" has runAsNonRoot, but ${why}; set runAsUser to another uid`);
  }
  return (runAsGroup === undefined ? whole : `${user}:${runAsGroup}`) || undefined;
}
