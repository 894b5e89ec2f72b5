import { hash, randomBytes } from 'node:crypto';
import type { BindMount } from '../../pod/index.ts';
import { tolerate, type Api } from './api.ts';

const RUN_LABEL = 'dev.windlass.run';
const POD_LABEL = 'dev.windlass.pod';
const FOLDER_LABEL = 'dev.windlass.folder';
export const HOLDER_LABEL = 'dev.windlass.holder';

/** The body of `POST /containers/create`. */
export interface ContainerConfig {
  readonly Image: string;
  readonly Labels?: Readonly<Record<string, string>>;
  readonly HostConfig: Readonly<Record<string, unknown>>;
  readonly [field: string]: unknown;
}

export interface Inspection {
  readonly State: {
    readonly Status: string;
    readonly Running: boolean;
    readonly ExitCode: number;
    readonly OOMKilled: boolean;
    readonly StartedAt: string;
  };
  readonly NetworkSettings?: { readonly Networks?: Readonly<Record<string, { readonly IPAddress?: string }>> | null };
}

/** What the engine holds for one run. All of it is labelled, so that another process can find and remove it. */
export class Holdings {
  readonly api: Api;
  readonly #folder: string;
  readonly #warn: (message: string) => void;
  #network: Promise<string> | undefined;

  /** The run is known by its scratch folder. */
  constructor(api: Api, folder: string, warn: (message: string) => void) {
    this.api = api;
    this.#folder = folder;
    this.#warn = warn;
  }

  /** Gives the new container's id. `name` is only for people who list containers. */
  async create(name: string, podFolder: string, config: ContainerConfig): Promise<string> {
    const unique = `windlass-${name.replace(/[^\w.-]/g, '-').slice(0, 100)}-${randomBytes(4).toString('hex')}`;
    const body = {
      ...config,
      Labels: { ...config.Labels, ...this.#labels(), [POD_LABEL]: digestOf(podFolder) },
      // Kubernetes ignores an image's health check. Podman would set a timer even for this one.
      Healthcheck: this.api.isPodman ? undefined : { Test: ['NONE'] },
      // SELinux would keep a container from its volumes, and relabelling would change the user's own folders.
      HostConfig: { SecurityOpt: ['label=disable'], ...config.HostConfig },
    };
    const { Id, Warnings } = await this.api.json<{ Id: string; Warnings?: string[] | null }>(
      'POST /containers/create',
      { query: { name: unique }, body },
    );
    for (const warning of Warnings ?? []) this.#warn(`the engine says: ${warning}`);
    return Id;
  }

  inspect(id: string): Promise<Inspection | undefined> {
    return this.api.json<Inspection>(`GET /containers/${id}/json`).catch(tolerate(404));
  }

  /** Does nothing to a container that has ended, which Podman can answer with 500. */
  async kill(id: string, signal: string): Promise<void> {
    await this.api.json(`POST /containers/${id}/kill`, { query: { signal } }).catch(tolerate(404, 409, 500));
  }

  async remove(id: string, { isRunning = true } = {}): Promise<void> {
    // Podman would give it ten seconds to stop.
    if (isRunning && this.api.isPodman) await this.kill(id, 'SIGKILL');
    // 409: another is removing it.
    await this.api.json(`DELETE /containers/${id}`, { query: { force: '1', v: '1' } }).catch(tolerate(404, 409));
  }

  /** The network on which the run's pods reach its daemons. */
  network(): Promise<string> {
    const open = async (): Promise<string> => {
      const Name = `windlass-${digestOf(this.#folder)}`;
      const known = await this.api.json(`GET /networks/${Name}`).catch(tolerate(404));
      if (!known) await this.api.json('POST /networks/create', { body: { Name, Labels: this.#labels() } });
      return Name;
    };
    return (this.#network ??= open());
  }

  /** The fields of `HostConfig` for these mounts. */
  mountConfig(mounts: readonly BindMount[]): object {
    // Podman splits a mount's paths at commas. The older form is split at colons, and makes a source that is missing.
    const needsOldForm = ({ source, target }: BindMount) => this.api.isPodman && /[,"=]/.test(source + target);
    return {
      Mounts: mounts
        .filter((mount) => !needsOldForm(mount))
        .map(({ source, target, readOnly }) => ({ Type: 'bind', Source: source, Target: target, ReadOnly: readOnly })),
      Binds: mounts
        .filter(needsOldForm)
        .map(({ source, target, readOnly }) => `${source}:${target}:${readOnly ? 'ro' : 'rw'}`),
    };
  }

  removePod(podFolder: string, spared: readonly (string | undefined)[] = []): Promise<void> {
    return this.#removeLabelled(`${POD_LABEL}=${digestOf(podFolder)}`, spared);
  }

  async removeAll({ hasNetwork }: { readonly hasNetwork: boolean }): Promise<void> {
    await this.#removeLabelled(`${RUN_LABEL}=${digestOf(this.#folder)}`);
    if (hasNetwork) await this.api.json(`DELETE /networks/windlass-${digestOf(this.#folder)}`).catch(tolerate(404));
  }

  /** Those that only lend their network don't count. */
  async isAnyRunning(): Promise<boolean> {
    const found = await this.#labelled(`${RUN_LABEL}=${digestOf(this.#folder)}`);
    return found.some(({ State, Labels }) => State === 'running' && !(HOLDER_LABEL in Labels));
  }

  #labelled(label: string): Promise<{ Id: string; State: string; Labels: object }[]> {
    return this.api.json('GET /containers/json', { query: { all: '1', filters: JSON.stringify({ label: [label] }) } });
  }

  async #removeLabelled(label: string, spared: readonly (string | undefined)[] = []): Promise<void> {
    const found = await this.#labelled(label);
    // A container that lends its network can't go before those that use it.
    for (const holders of [false, true]) {
      const due = found.filter(({ Id, Labels }) => !spared.includes(Id) && HOLDER_LABEL in Labels === holders);
      await Promise.all(due.map(({ Id, State }) => this.remove(Id, { isRunning: State !== 'exited' })));
    }
  }

  #labels(): Record<string, string> {
    return { [RUN_LABEL]: digestOf(this.#folder), [FOLDER_LABEL]: this.#folder };
  }
}

function digestOf(folder: string): string {
  return hash('sha256', folder).slice(0, 16);
}
