// Tests use only an engine that WINDLASS_TEST_DOCKER_HOST names. Importing this hides every other, and the user's logins.
import { tmpdir } from 'node:os';
import { Api } from '../../src/runtimes/docker/api.ts';

const { WINDLASS_TEST_DOCKER_HOST: address, WINDLASS_TEST_DOCKER_IMAGE: image = '' } = process.env;

/** Has `sh`, BusyBox's applets, Node and git. */
export const TEST_IMAGE = image;

export const NO_ENGINE =
  address && image ? undefined : 'set WINDLASS_TEST_DOCKER_HOST and WINDLASS_TEST_DOCKER_IMAGE to test on an engine';

const nowhere = `${tmpdir()}/windlass-test-no-such-folder`;
process.env.DOCKER_HOST = NO_ENGINE ? `unix://${nowhere}/docker.sock` : address;
process.env.DOCKER_CONFIG = nowhere;
process.env.WINDLASS_TOOLBOX_IMAGE = image;

export const testApi = () => Api.open({ address: address! });

type Listed = { Id: string; State?: string; Labels?: Record<string, string> };

/** The containers and networks of the runs whose files are inside this folder. */
export async function heldFor(folder: string) {
  const api = await testApi();
  const isOurs = ({ Labels }: Listed) => Labels?.['dev.windlass.folder']?.startsWith(folder);
  const containers = await api.json<Listed[]>('GET /containers/json', { query: { all: '1' } });
  const networks = await api.json<Listed[]>('GET /networks');
  return [...containers.filter(isOurs), ...networks.filter(isOurs)];
}
