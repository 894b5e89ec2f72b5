import { existsSync, mkdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { artifactsOf, findRun, UsageError, withStore } from '../../engine/index.ts';
import { pathOf, type NodeRecord } from '../../kernel/index.ts';
import { didYouMean } from '../../manifests/index.ts';
import { describeLocation, PlanError, type ArtifactLocation } from '../../pod/index.ts';
import { EXIT } from '../exit-status.ts';
import { nodesUnder, noSuchNode } from '../node-names.ts';
import { secretSourcesOf, type SecretOptions } from '../options.ts';
import { print, tell } from '../terminal/write.ts';

interface CopyOptions extends SecretOptions {
  readonly node?: string;
  readonly artifact?: string;
}

export function cp(reference: string, folder: string, options: CopyOptions): Promise<number> {
  return withStore(async (store) => {
    const run = findRun(store, reference);
    const history = store.historyOf(run);
    const nodes = options.node === undefined ? [...history.nodes.values()] : [...nodesUnder(history, options.node)];
    if (options.node !== undefined && nodes.length === 0) throw noSuchNode(history, options.node);
    const saved = nodes.flatMap((node) => artifactsSavedBy(node).map((artifact) => ({ ...artifact, node })));
    const wanted = saved.filter(({ name }) => name === (options.artifact ?? name));
    if (wanted.length === 0) {
      const hint =
        options.artifact &&
        didYouMean(
          options.artifact,
          saved.map(({ name }) => name),
        );
      throw new UsageError(`${run.name} saved no such artifact${hint ? `; ${hint}` : ''}`);
    }

    const locations = wanted.map(({ location }) => location);
    const artifacts = await artifactsOf(store, run, locations, secretSourcesOf(options));
    let status: number = EXIT.succeeded;
    for (const { name, location, node } of wanted) {
      const file = fileOf(location);
      const isAmbiguous = artifactsSavedBy(node).some(
        (other) => other.name !== name && fileOf(other.location) === file,
      );
      const target = join(folder, ...[...pathOf(node).split('/'), ...(isAmbiguous ? [name] : [])].map(fileName), file);
      if (existsSync(target)) throw new UsageError(`${target} is already there; choose another folder`);
      mkdirSync(dirname(target), { recursive: true });
      try {
        const input = { name, from: location, archive: { kind: 'none' } } as const;
        if (!(await artifacts.load(input, target, new AbortController().signal)))
          throw new PlanError('artifact', `artifact "${name}" is no longer at ${describeLocation(location)}`);
        print(target);
      } catch (error) {
        if (!(error instanceof PlanError)) throw error;
        tell(`${pathOf(node)}: ${error.message}`);
        status = EXIT.failed;
      }
    }
    return status;
  });
}

function artifactsSavedBy({ pod }: NodeRecord) {
  return (pod?.containers ?? []).flatMap(({ artifacts = [] }) => artifacts);
}

function fileOf(location: ArtifactLocation): string {
  return fileName(basename('key' in location ? location.key : describeLocation(location)));
}

/** Node names hold loop items, which can be any text. */
function fileName(name: string): string {
  return name.replace(/[^\w.,:()=@+-]|^\.(?=\.?$)/g, '_').slice(0, 200) || '_';
}
