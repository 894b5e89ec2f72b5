// The user's own logins, as `docker login` left them.
import { execFile } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isFenced } from '../../http/index.ts';
import { loginsFor, PlanError, readAuths, type ImageReference, type RegistryLogin } from '../../pod/index.ts';
import { readJsonFile, spawnErrorCode } from '../../system/index.ts';
import { asFields, asFilled, tryParseJson, type Fields } from '../../text/index.ts';

const HELPER_TIMEOUT_MS = 60_000;
const DOCKER_HUB_ADDRESS = 'https://index.docker.io/v1/';

/** Asks the credential helper that config.json names for this registry, if any, and reads the file's own `auths`. */
export async function dockerLogins(
  image: Pick<ImageReference, 'registry' | 'repository'>,
  signal: AbortSignal,
  env: NodeJS.ProcessEnv = process.env,
): Promise<RegistryLogin[]> {
  // What is fetched on someone else's behalf gets none of this machine's logins.
  if (isFenced()) return [];
  const path = join(env.DOCKER_CONFIG || join(env.HOME || homedir(), '.docker'), 'config.json');
  const config = asFields(readJsonFile(path));
  const address = image.registry === 'docker.io' ? DOCKER_HUB_ADDRESS : image.registry;
  const helpers = new Map(Object.entries(asFields(config.credHelpers)));
  // An empty name in `credHelpers` exempts a registry from `credsStore`.
  const helper = asFilled(helpers.get(address) ?? helpers.get(image.registry) ?? config.credsStore);
  const stored = helper === undefined ? [] : await askHelper(helper, address, path, env, signal);
  return [...stored, ...loginsFor(image, readAuths(config.auths, path))];
}

function askHelper(
  name: string,
  address: string,
  path: string,
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<RegistryLogin[]> {
  const program = `docker-credential-${name}`;
  return new Promise((resolve, reject) => {
    const fail = (what: string) => reject(new PlanError('image', `${program}, which ${path} names, ${what}`));
    if (name.includes('/')) return fail("is not a program's name");
    const child = execFile(program, ['get'], { env, signal, timeout: HELPER_TIMEOUT_MS }, (error, stdout, stderr) => {
      if (signal.aborted) return reject(signal.reason);
      if (spawnErrorCode(error, program, env) === 'ENOENT') return fail('is not installed');
      if (error?.killed) return fail(`gave no answer within ${HELPER_TIMEOUT_MS / 1000}s`);
      if (error && /credentials not found/i.test(stdout + stderr)) return resolve([]);
      // Helpers complain on either stream, but an answer in JSON may hold the login.
      const [complaint] = (stderr.trim() || (stdout.includes('{') ? '' : stdout.trim())).split('\n');
      if (error) return fail(`failed: ${complaint || `exit code ${error.code}`}`);
      const answer = tryParseJson(stdout);
      return answer === undefined ? fail('did not answer in JSON') : resolve(loginsIn(asFields(answer), program));
    });
    child.stdin?.on('error', () => undefined).end(address); // If it has ended already, its exit code tells why.
  });
}

function loginsIn({ Username, Secret }: Fields, source: string): RegistryLogin[] {
  const [username = '', password] = [asFilled(Username), asFilled(Secret)];
  if (password === undefined) return [];
  return [
    username === '<token>'
      ? { source, username, password: '', identityToken: password }
      : { source, username, password },
  ];
}
