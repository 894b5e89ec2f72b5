// Logins that a program hands out, as the clouds' kubeconfigs have it.
import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { MachineError, spawnErrorCode } from '../system/index.ts';
import { asFields, tryParseJson } from '../text/index.ts';
import { bearer, cachedLogin, type ClusterConfig, type Login } from './config.ts';

export interface Plugin {
  readonly apiVersion?: string;
  readonly command?: string;
  readonly args?: readonly string[] | null;
  readonly env?: readonly { readonly name: string; readonly value: string }[] | null;
  readonly installHint?: string;
  readonly provideClusterInfo?: boolean;
}

interface Answer {
  readonly token?: string;
  readonly clientCertificateData?: string;
  readonly clientKeyData?: string;
  readonly expirationTimestamp?: string;
}

/** Long enough for a person to log in through a browser. */
const PATIENCE_MS = 300_000;
const EXPIRY_MARGIN_MS = 10_000;

export function pluginLogin(plugin: Plugin, folder: string, place: Pick<ClusterConfig, 'server' | 'ca'>): Login {
  const { command = '', apiVersion } = plugin;
  const cluster = { server: place.server, 'certificate-authority-data': place.ca && btoa(place.ca) };
  const spec = { interactive: false, ...(plugin.provideClusterInfo && { cluster }) };
  const env = {
    ...process.env,
    ...Object.fromEntries((plugin.env ?? []).map(({ name, value }) => [name, value])),
    KUBERNETES_EXEC_INFO: JSON.stringify({ apiVersion, kind: 'ExecCredential', spec }),
  };
  const fault = (what: string) => new MachineError(`the kubeconfig's login program "${command}" ${what}`);
  const run = () =>
    new Promise<string>((done, fail) => {
      const program = command.includes('/') ? resolve(folder, command) : command;
      execFile(program, plugin.args ?? [], { env, timeout: PATIENCE_MS }, (error, output, complaint) => {
        if (!error) done(output);
        else if (spawnErrorCode(error, program, env) === 'ENOENT')
          fail(fault(`is not installed. ${plugin.installHint ?? ''}`.trim()));
        else fail(fault(`failed: ${complaint.trim() || `it ended with ${error.code ?? error.signal}`}`));
      }).stdin?.end();
    });

  return cachedLogin(async () => {
    const answer: Answer = asFields(asFields(tryParseJson(await run())).status);
    const { token, clientCertificateData: cert, clientKeyData: key, expirationTimestamp } = answer;
    if (!token && !cert) throw fault('printed no ExecCredential with a token or a certificate');
    const expiresAt = expirationTimestamp ? Date.parse(expirationTimestamp) - EXPIRY_MARGIN_MS : Infinity;
    return { headers: token ? bearer(token) : {}, cert, key, expiresAt };
  });
}
