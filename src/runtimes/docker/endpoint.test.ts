import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { testFolder } from '../../../test/support/pods.ts';
import { findEndpoint } from './endpoint.ts';

/** A Docker configuration whose current context is `desktop`. */
function configFolder() {
  const folder = testFolder();
  writeFileSync(`${folder}/config.json`, JSON.stringify({ currentContext: 'desktop' }));
  for (const [name, Host] of Object.entries({
    desktop: 'unix:///desktop.sock',
    vm: 'tcp://vm.test:2376',
    far: 'ssh://far.test',
  })) {
    const id = createHash('sha256').update(name).digest('hex');
    for (const path of [`meta/${id}`, `tls/${id}/docker`]) mkdirSync(`${folder}/contexts/${path}`, { recursive: true });
    writeFileSync(`${folder}/contexts/meta/${id}/meta.json`, JSON.stringify({ Endpoints: { docker: { Host } } }));
  }
  return folder;
}

test.each([
  [{}, { address: 'unix:///desktop.sock' }],
  [
    { DOCKER_CONTEXT: 'vm' },
    { address: 'tcp://vm.test:2376', tls: { folder: expect.stringMatching(/docker$/), verify: true } },
  ],
  [{ DOCKER_CONTEXT: 'vm', DOCKER_HOST: 'unix:///own.sock' }, { address: 'unix:///own.sock' }],
  [{ DOCKER_HOST: 'vm.test:2375' }, { address: 'tcp://vm.test:2375' }],
  [
    { DOCKER_HOST: 'tcp://vm.test', DOCKER_TLS_VERIFY: '1', DOCKER_CERT_PATH: '/certs' },
    { address: 'tcp://vm.test', tls: { folder: '/certs', verify: true } },
  ],
])('%j chooses the engine as the docker command does', (env, endpoint) => {
  expect(findEndpoint({ DOCKER_CONFIG: configFolder(), ...env })).toEqual(endpoint);
});

test.each([
  [{ DOCKER_CONTEXT: 'none' }, /there is no Docker context "none"/],
  [{ DOCKER_CONTEXT: 'far' }, /context "far" names ssh:.*shares this machine's files/],
  [{ DOCKER_HOST: 'tcp://[' }, /DOCKER_HOST names/],
])('%j is refused', (env, message) => {
  expect(() => findEndpoint({ DOCKER_CONFIG: configFolder(), ...env })).toThrow(message);
});
