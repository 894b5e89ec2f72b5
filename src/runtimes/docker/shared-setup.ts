import type { BindMount } from '../../pod/index.ts';
import { Api } from './api.ts';
import { findEndpoint } from './endpoint.ts';
import { Holdings } from './holdings.ts';
import { imageSource, type ImageSource, type PullOptions } from './images.ts';
import { Loans } from './loans.ts';
import { meetsOtherOwners } from './ownership.ts';
import { removeDockerRemains } from './remains.ts';
import { cleanUp, newVolumes, readNote, writeNote } from './run-note.ts';
import { Toolbox } from './toolbox.ts';

export interface DockerOptions extends PullOptions {
  readonly scratchFolder: string;
  readonly hasDaemons: boolean;
}

/** What a run's pods share. */
export interface SharedSetup {
  readonly holdings: Holdings;
  readonly images: ImageSource;
  readonly toolbox: Toolbox;
  readonly loans: Loans;
  readonly hasDaemons: boolean;
  /** Learnt from the first container that the engine refuses for it. */
  readonly init: { readonly isMissing: boolean; giveUp(): void };
  /** Called before a container can write to these. */
  readonly noteMounts: (mounts: readonly BindMount[]) => void;
  readonly cleanUp: () => Promise<void>;
}

export async function openSharedSetup(options: DockerOptions, closed: AbortSignal): Promise<SharedSetup> {
  const { scratchFolder, hasDaemons, pull, warn } = options;
  const endpoint = findEndpoint();
  if (readNote(scratchFolder)?.endpoint.address !== endpoint.address) await removeDockerRemains(scratchFolder);
  if (pull?.registryMirrors?.length || pull?.plainHttp?.length) {
    warn("the docker runtime pulls with the engine's own settings for mirrors and plain HTTP, not with windlass's");
  }
  const holdings = new Holdings(await Api.open(endpoint), scratchFolder, warn);
  const images = imageSource(holdings.api, options, closed);
  const toolbox = new Toolbox(holdings, images);
  let note = readNote(scratchFolder) ?? writeNote(scratchFolder, { endpoint, hasNetwork: hasDaemons, volumes: [] });
  const init = {
    isMissing: false,
    giveUp() {
      init.isMissing = true;
      warn('the engine has no init program, so a step with no handler ignores SIGTERM; for Podman, install catatonit');
    },
  };
  const noteMounts: SharedSetup['noteMounts'] = (mounts) => {
    const added = meetsOtherOwners ? newVolumes(note, mounts) : [];
    if (added.length > 0) note = writeNote(scratchFolder, { ...note, volumes: [...note.volumes, ...added] });
  };
  return {
    holdings,
    images,
    toolbox,
    hasDaemons,
    init,
    loans: new Loans(toolbox, note.loans ?? [], (loans) => (note = writeNote(scratchFolder, { ...note, loans }))),
    noteMounts,
    cleanUp: () => cleanUp(scratchFolder, note, holdings, toolbox),
  };
}
