// Steps' images may have no shell, and the engine may be on another kernel. So what windlass must do over there, it does
// in a container of one small image.
import { PlanError, type BindMount } from '../../pod/index.ts';
import { errorMessage, MachineError } from '../../system/index.ts';
import type { Holdings } from './holdings.ts';
import { readFrames } from './frames.ts';
import type { ImageSource } from './images.ts';

const DEFAULT_IMAGE = 'busybox:1.37.0';

export class Toolbox {
  readonly #holdings: Holdings;
  readonly #images: ImageSource;

  constructor(holdings: Holdings, images: ImageSource) {
    this.#holdings = holdings;
    this.#images = images;
  }

  /** A container that runs `script` as root. The image is pulled when it is first needed. */
  async config(script: string, args: readonly string[], signal: AbortSignal) {
    const reference = process.env.WINDLASS_TOOLBOX_IMAGE || DEFAULT_IMAGE;
    const image = await this.#images(reference, signal, { policy: 'IfNotPresent' }).catch((error: unknown) => {
      if (!(error instanceof PlanError)) throw error;
      const [why] = errorMessage(error).split('; --image');
      throw new MachineError(`the docker runtime needs BusyBox, but ${why}; WINDLASS_TOOLBOX_IMAGE names another copy`);
    });
    return { Image: image.id, Entrypoint: ['sh'], Cmd: ['-c', script, 'sh', ...args], User: '0:0', WorkingDir: '/' };
  }

  /** Runs a script to its end. If it fails, the error is `what`, and then what the script said. */
  async run(what: string, script: string, args: readonly string[], mounts: readonly BindMount[]): Promise<void> {
    const holdings = this.#holdings;
    const HostConfig = { ...holdings.mountConfig(mounts), NetworkMode: 'none' };
    const id = await holdings.create('toolbox', '', {
      ...(await this.config(script, args, new AbortController().signal)),
      HostConfig,
    });
    try {
      const output = await holdings.api.hijack(`POST /containers/${id}/attach`, {
        query: { stream: '1', stderr: '1' },
      });
      await holdings.api.json(`POST /containers/${id}/start`);
      let said = '';
      for await (const [, chunk] of readFrames(output)) said = (said + chunk.toString()).slice(0, 500);
      const { StatusCode } = await holdings.api.json<{ StatusCode: number }>(`POST /containers/${id}/wait`);
      if (StatusCode !== 0) throw new MachineError(`${what}: ${said.trim() || `exit code ${StatusCode}`}`);
    } finally {
      await holdings.remove(id, { isRunning: false });
    }
  }
}
