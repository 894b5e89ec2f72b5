import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { mountAt, PlanError, type Attachment } from '../../pod/index.ts';
import type { Container, ContainerSpec, OutputListener, Pod, PodSpec, Survivor } from '../../pod/index.ts';
import { makeFolders, removeTree } from '../../system/index.ts';
import { Refusal } from './api.ts';
import { startAttached, withInput } from './attach.ts';
import { restoreChanges } from './changes.ts';
import { containerConfig } from './container-config.ts';
import { adoptContainer, followContainer } from './container.ts';
import { pathInVolume } from './files.ts';
import type { Holdings } from './holdings.ts';
import { readFrames } from './frames.ts';
import type { SharedSetup } from './shared-setup.ts';
import { lendHomeFiles } from './home-files.ts';
import { findAdoptable, Ledger, type Adoptable, type Entry } from './ledger.ts';
import { unlock } from './ownership.ts';
import { openPodNetwork, recordedHolder, type PodNetwork } from './pod-network.ts';
import { lacksInit, refusedCommand, startFailure, type NotRunnable } from './start-failures.ts';

const NOTHING = { bytes: 0, lineBytes: 0 };

/** What a killed engine left of the pod in this folder that is still of use. With no network, nothing is. */
export async function survivorsIn(holdings: Holdings, folder: string): Promise<Adoptable[]> {
  const holder = recordedHolder(folder);
  if (holder !== undefined && !(await holdings.inspect(holder))?.State.Running) return [];
  return findAdoptable(holdings, folder);
}

export async function createDockerPod(
  spec: PodSpec,
  shared: SharedSetup,
  { isResumed }: { readonly isResumed: boolean },
  signal: AbortSignal,
): Promise<DockerPod> {
  const { holdings } = shared;
  const survivors = await survivorsIn(holdings, spec.folder);
  if (survivors.length === 0) await removeTree(spec.folder);
  // One that was being stopped may run still, and must not do so beside its replacement.
  if (isResumed) await holdings.removePod(spec.folder, [recordedHolder(spec.folder), ...survivors.map(({ id }) => id)]);
  mkdirSync(spec.folder, { recursive: true, mode: 0o700 });
  const network = await openPodNetwork(spec, shared, signal).catch((error: unknown) => {
    throw error instanceof Refusal ? startFailure(error, { name: spec.hostname }) : error;
  });
  return new DockerPod(spec, shared, network, survivors);
}

export class DockerPod implements Pod {
  readonly network: PodNetwork;
  readonly survivors: ReadonlyMap<string, Survivor>;
  /** In the order of their creation. */
  readonly containerIds: string[];
  readonly #place: SharedSetup & Pick<PodSpec, 'folder' | 'hostname'> & { readonly network: PodNetwork };
  readonly #tries = new Map<string, number>();
  readonly #running = new Set<Container>();
  readonly #unclaimed = new Set<Entry>();

  constructor(
    { folder, hostname }: PodSpec,
    shared: SharedSetup,
    network: PodNetwork,
    survivors: readonly Adoptable[],
  ) {
    this.network = network;
    this.containerIds = survivors.map(({ id }) => id);
    this.#place = { ...shared, folder, hostname, network };
    const offer = ({ startedAt, ...entry }: Adoptable): [string, Survivor] => {
      this.#tries.set(entry.name, entry.retry + 1);
      this.#unclaimed.add(entry);
      const adopt: Survivor['adopt'] = async (spec, onOutput) => {
        this.#unclaimed.delete(entry);
        return this.#watch(adoptContainer(spec, entry, this.#place, onOutput));
      };
      return [entry.name, { startedAt, retry: entry.retry, delivered: entry.delivered, adopt }];
    };
    this.survivors = new Map(survivors.map(offer));
  }

  get ip(): string {
    return this.network.ip;
  }

  pathFor(path: string): string {
    return path;
  }

  connect(host: string, port: number, signal: AbortSignal) {
    return this.network.connect(host, port, signal);
  }

  async start(spec: ContainerSpec, onOutput: OutputListener): Promise<Container> {
    const started = await this.#tryStarting(spec, true, (hasInit) => this.#launch(spec, hasInit, onOutput));
    if ('exited' in started) return this.#watch(started);
    const { line, exitCode } = started;
    await onOutput('stderr', line);
    return { exited: Promise.resolve(exitCode), kill() {}, exec: async () => exitCode, locate: async () => undefined };
  }

  async attach(spec: ContainerSpec, attachment: Attachment): Promise<number> {
    const { holdings, loans, folder, hostname } = this.#place;
    const ids: string[] = [];
    const run = async (hasInit: boolean): Promise<number> => {
      const config = withInput(containerConfig(spec, this.#place, hasInit), attachment);
      const id = await holdings.create(`${hostname}-shell`, folder, config);
      ids.push(id);
      this.containerIds.push(id);
      if (attachment.changes !== undefined) await restoreChanges(holdings.api, id, attachment.changes);
      await this.#lendHomeFiles(id, spec);
      return startAttached(holdings, id, spec, attachment);
    };
    try {
      // Podman's init leaves the signals of job control blocked.
      const ended = await this.#tryStarting(spec, !(attachment.isShell && attachment.hasTerminal), run);
      if (typeof ended === 'number') return ended;
      process.stderr.write(ended.line);
      return ended.exitCode;
    } finally {
      for (const id of ids) await loans.giveBack(id);
    }
  }

  /** The containers stay until `Runtime.discardPod`, so that a kill before the result is committed loses nothing. */
  async remove(): Promise<void> {
    const { holdings, toolbox, folder } = this.#place;
    for (const container of this.#running) container.kill('SIGKILL');
    await Promise.allSettled([...this.#running].map(({ exited }) => exited));
    for (const entry of this.#unclaimed) await holdings.kill(entry.id, 'SIGKILL');
    // The driver is about to read and delete the pod's volumes, which lie beside our folder.
    await unlock(toolbox, dirname(folder));
  }

  /** Tries again without an init if the engine turns out to have none, and says whose fault any other refusal is. */
  async #tryStarting<T>(
    spec: ContainerSpec,
    wantsInit: boolean,
    start: (hasInit: boolean) => Promise<T>,
  ): Promise<T | NotRunnable> {
    const { init, noteMounts } = this.#place;
    noteMounts(spec.mounts);
    makeWorkingFolder(spec);
    const hasInit = wantsInit && !init.isMissing;
    try {
      return await start(hasInit);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (hasInit && lacksInit(error)) {
        init.giveUp();
        return this.#tryStarting(spec, false, start);
      }
      const failure = refusedCommand(error, spec);
      if (!failure) throw startFailure(error, spec);
      return failure;
    }
  }

  #lendHomeFiles(id: string, spec: ContainerSpec): Promise<void> {
    const { holdings, loans, folder } = this.#place;
    return lendHomeFiles(holdings.api, { id, spec, folder }, (home, paths) => loans.add(id, spec.mounts, home, paths));
  }

  async #launch(spec: ContainerSpec, hasInit: boolean, onOutput: OutputListener): Promise<Container> {
    const { holdings, loans, folder, hostname } = this.#place;
    const id = await holdings.create(`${hostname}-${spec.name}`, folder, containerConfig(spec, this.#place, hasInit));
    this.containerIds.push(id);
    try {
      await this.#lendHomeFiles(id, spec);
      return await this.#attachAndStart(id, spec, onOutput);
    } catch (error) {
      // If the engine is gone, the run's note still lists them.
      if (error instanceof Refusal || error instanceof PlanError) await loans.giveBack(id);
      throw error;
    }
  }

  async #attachAndStart(id: string, spec: ContainerSpec, onOutput: OutputListener): Promise<Container> {
    const { holdings, folder } = this.#place;
    const { name } = spec;
    const query = { stream: '1', stdout: '1', stderr: '1' };
    const output = await holdings.api.hijack(`POST /containers/${id}/attach`, { query });
    const retry = this.#tries.get(name) ?? 0;
    const entry = { name, id, retry, delivered: { stdout: NOTHING, stderr: NOTHING } };
    let ledger: Ledger | undefined;
    try {
      ledger = new Ledger(folder, entry);
      await holdings.api.json(`POST /containers/${id}/start`);
    } catch (error) {
      ledger?.close();
      output.destroy();
      throw error;
    }
    this.#tries.set(name, retry + 1);
    return followContainer({ spec, entry, ledger, output: readFrames(output) }, this.#place, onOutput);
  }

  #watch(container: Container): Container {
    const forget = () => this.#running.delete(container);
    this.#running.add(container);
    container.exited.then(forget, forget);
    return container;
  }
}

/** The engine would make the working folder as root, where a step of another user could not write. */
function makeWorkingFolder({ workingDir, mounts }: ContainerSpec): void {
  if (workingDir === undefined) return;
  const mount = mountAt(mounts, workingDir);
  const here = mount && !mount.readOnly ? pathInVolume([mount], workingDir) : undefined;
  try {
    if (here !== undefined) makeFolders(here);
  } catch {
    return; // Its parent is another user's, so it is left to the engine.
  }
}
