import { gunzipSync } from 'node:zlib';
import { accountPullSecrets, configSourceFor } from '../dialect/index.ts';
import type { Descriptor } from '../images/index.ts';
import { didYouMean, Report, textAt } from '../manifests/index.ts';
import { parseImageReference, pullSecretLogins } from '../pod/index.ts';
import { errorMessage } from '../system/index.ts';
import type { Context } from './context.ts';
import { invalidParam, ResolverFault, tooLarge } from './fault.ts';
import type { Params } from './params.ts';
import { MAX_DEFINITION_BYTES, type Resolver } from './resolver.ts';
import { withoutCredentials } from './web.ts';

const MAX_OBJECTS = 20;
/** Room for a definition and the archive around it. */
const MAX_LAYER_BYTES = 2 * MAX_DEFINITION_BYTES;

/** A bundle is an image in which each layer is one definition, named by the layer's annotations. */
export const bundles: Resolver = {
  configMap: 'bundleresolver-config',
  params: ['bundle', 'name', 'kind', 'secret', 'serviceAccount', 'cache'],
  address: (params) => `bundles:${withoutCredentials(params.get('bundle') ?? '')}//${params.get('name') ?? ''}`,
  plan(params, context) {
    const reference = params.require('bundle');
    const image = parseImageReference(reference);
    if ('problem' in image) throw invalidParam('bundle', `is not an image's name: ${image.problem}`);
    const name = params.require('name');
    const kind = params.require('kind', context.config('default-kind') ?? 'task').toLowerCase();
    const uri = `${image.registry === 'docker.io' ? 'index.docker.io' : image.registry}/${image.repository}`;
    return {
      identity: [uri, image.digest ?? image.tag ?? 'latest', kind, name],
      immutable: image.digest !== undefined,
      async fetch(signal) {
        const { Repository, RegistryError } = await import('../images/index.ts');
        const { settings, library, asker } = context;
        const secrets = configSourceFor(asker, library, new Report());
        try {
          const access = pullSecretLogins(reference, pullSecretsOf(params, context), secrets);
          const options = { ...access, policy: 'Always', cacheFolder: settings.cacheFolder, settings } as const;
          const repository = new Repository(reference, options);
          const { layers, digest } = await repository.resolve(signal);
          const layer = layerOf(layers, kind, name);
          if (layer.size > MAX_LAYER_BYTES) throw tooLarge();
          const [algorithm = '', hex = ''] = digest.split(':');
          const bytes = await unpack(await repository.read(layer, signal));
          return { bytes, origin: { uri, digest: { [algorithm]: hex }, entryPoint: name } };
        } catch (error) {
          const secret = params.get('secret');
          const hint =
            secret && !secrets({ kind: 'Secret', name: secret }) ? `Secret "${secret}" wasn't supplied` : undefined;
          throw error instanceof RegistryError
            ? new ResolverFault(errorMessage(error), { unreachable: error.kind !== 'final', hint })
            : error;
        }
      },
    };
  },
};

function pullSecretsOf(params: Params, { config, library, asker }: Context): string[] {
  const name = params.get('serviceAccount') ?? config('default-service-account') ?? 'default';
  const ofAccount = accountPullSecrets(name, asker, library, new Report());
  return [params.get('secret'), ...ofAccount].filter((secret) => secret !== undefined);
}

function layerOf(layers: readonly Descriptor[], kind: string, name: string): Descriptor {
  const notABundle = (why: string) => new ResolverFault(`the image is not a Tekton bundle: ${why}`);
  if (layers.length > MAX_OBJECTS) throw notABundle(`it has more than ${MAX_OBJECTS} layers`);
  const entries = layers.map((layer, index) => {
    const annotation = (field: string) => {
      const value = textAt(layer.annotations, `dev.tekton.image.${field}`);
      if (value === undefined) throw notABundle(`layer ${index} has no annotation "dev.tekton.image.${field}"`);
      return value;
    };
    const entry = { layer, apiVersion: annotation('apiVersion'), kind: annotation('kind'), name: annotation('name') };
    if (/[A-Z]|s$/.test(entry.kind)) throw notABundle(`the kind of layer ${index} must be singular, in lower case`);
    return entry;
  });
  const found = entries.find((entry) => entry.kind === kind && entry.name === name);
  if (found) return found.layer;
  const namesake = entries.find((entry) => entry.name === name);
  const names = entries.map((entry) => entry.name);
  const hint = namesake ? `set the param "kind" to "${namesake.kind}"` : didYouMean(name, names);
  throw new ResolverFault(`the bundle has no ${kind} "${name}"`, { param: 'name', hint });
}

/** The first file of an archive, or else the layer itself. */
async function unpack(layer: Buffer): Promise<Buffer> {
  const plain = layer.toString('hex', 0, 2) === '1f8b' ? gunzip(layer) : layer;
  if (plain.toString('latin1', 257, 262) !== 'ustar') return plain;
  const { Parser } = await import('tar');
  const files: Buffer[][] = [];
  const parser = new Parser({
    onReadEntry(entry) {
      const chunks: Buffer[] = [];
      if (entry.type !== 'Directory') files.push(chunks);
      entry.on('data', (chunk) => chunks.push(chunk));
    },
  });
  // All of it is in memory, so the parser is done when this returns.
  parser.end(plain);
  return Buffer.concat(files[0] ?? []);
}

function gunzip(layer: Buffer): Buffer {
  try {
    return gunzipSync(layer, { maxOutputLength: MAX_LAYER_BYTES });
  } catch (error) {
    throw error instanceof RangeError ? tooLarge() : new ResolverFault(`its layer is damaged: ${errorMessage(error)}`);
  }
}
