import { accessSync, constants, mkdirSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { clusterFrom } from '../../engine/cluster/settings.ts';
import { withStore } from '../../engine/index.ts';
import type { ClusterOptions } from '../../engine/options.ts';
import { createRuntime, surveyRuntimes } from '../../runtimes/index.ts';
import { cacheFolder, homeFolder, runsFolder } from '../../store/index.ts';
import { errorMessage, findTool, idRangeProblem, openIdRange, removeTree } from '../../system/index.ts';
import { printable } from '../../text/index.ts';
import { EXIT } from '../exit-status.ts';
import { painterFor } from '../terminal/paint.ts';

interface Finding {
  readonly subject: string;
  readonly health: keyof typeof MARKS;
  readonly text: string;
}

const MARKS = { good: ['green', '✓'], limited: ['yellow', '!'], broken: ['red', '✗'] } as const;

export async function doctor(options: ClusterOptions & { readonly kubernetes?: boolean }): Promise<number> {
  const folders = [
    await checkFolder('home', homeFolder(), openHome),
    await checkFolder('cache', cacheFolder(), openCache),
  ];
  const scratchFolder = runsFolder(homeFolder());
  const runtimes = await surveyRuntimes({ scratchFolder });
  const findings = [...folders];
  const foldersWork = folders.every(({ health }) => health === 'good');
  for (const { name, problem } of runtimes) {
    findings.push({ subject: name, health: problem ? 'broken' : 'good', text: problem ?? 'works' });
    if (name === 'sandbox' && !problem && foldersWork)
      findings.push(await checkNetwork(scratchFolder), ...(await checkIds()));
  }
  const cluster = await checkCluster(options);
  findings.push(...cluster);
  if (!findTool('git')) {
    findings.push({
      subject: 'git',
      health: 'limited',
      text: 'git artifacts and the git resolver need it; install git',
    });
  }

  const paint = painterFor(process.stdout);
  const width = Math.max(...findings.map(({ subject }) => subject.length));
  for (const { subject, health, text } of findings) {
    const [style, mark] = MARKS[health];
    process.stdout.write(`${paint(style, mark)} ${subject.padEnd(width)}  ${printable(text)}\n`);
  }
  const canRun = foldersWork && (cluster[0] ? cluster[0].health === 'good' : runtimes.some(({ problem }) => !problem));
  return canRun ? EXIT.succeeded : EXIT.machine;
}

/** No kubeconfig is read unless the user asks. */
async function checkCluster({
  kubernetes,
  kubeconfig,
  context,
  namespace,
}: Parameters<typeof doctor>[0]): Promise<Finding[]> {
  const isAsked = (kubernetes ?? kubeconfig ?? context ?? namespace) !== undefined;
  const settings = isAsked && clusterFrom({ runtime: 'kubernetes', kubeconfig, context, namespace });
  if (!settings) return [];
  const { works, text } = await (await import('../../engine/cluster/index.ts')).surveyCluster(settings);
  return [{ subject: 'kubernetes', health: works ? 'good' : 'broken', text }];
}

async function checkFolder(subject: string, folder: string, open: (folder: string) => unknown): Promise<Finding> {
  try {
    await open(folder);
    return { subject, health: 'good', text: folder };
  } catch (error) {
    return { subject, health: 'broken', text: errorMessage(error) };
  }
}

function openHome(folder: string): Promise<void> {
  return withStore(() => undefined, folder);
}

function openCache(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
  } catch (cause) {
    throw new Error(`${errorMessage(cause)}; WINDLASS_CACHE chooses another place`, { cause });
  }
}

/** Makes a pod such as a sidecar needs, and hears what the sandbox has to say about it. */
async function checkNetwork(parent: string): Promise<Finding> {
  const subject = 'sandbox network';
  const scratchFolder = mkdtempSync(join(parent, 'doctor-'));
  const warnings: string[] = [];
  const warn = (message: string) => void warnings.push(message);
  const runtime = await createRuntime('sandbox', { cacheFolder: cacheFolder(), scratchFolder, hasDaemons: true, warn });
  try {
    const spec = { hostname: 'doctor', folder: join(scratchFolder, 'pod'), serves: true, hostAliases: [] };
    await (await runtime.createPod(spec, new AbortController().signal)).remove();
  } catch (error) {
    return { subject, health: 'broken', text: errorMessage(error) };
  } finally {
    await runtime.close();
    await removeTree(scratchFolder);
  }
  if (warnings.length > 0) return { subject, health: 'limited', text: warnings.join('; ') };
  return { subject, health: 'good', text: 'sidecars and daemons get addresses of their own' };
}

async function checkIds(): Promise<Finding[]> {
  const subject = 'sandbox users';
  if (process.getuid?.() === 0) return [];
  if (await openIdRange()) return [{ subject, health: 'good', text: 'steps have a full range of ids' }];
  const wayOut = idRangeProblem() ?? 'install uidmap, and add yourself to /etc/subuid and /etc/subgid';
  return [{ subject, health: 'limited', text: `steps have one id, so chown and apt-get fail; ${wayOut}` }];
}
