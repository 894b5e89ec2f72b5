import { posix } from 'node:path';
import type { ContainerPlan, Mount, PlacedFile, Value, Volume } from '../../pod/index.ts';
import type { BoundResource } from '../bind/resources.ts';
import type { BoundTask } from '../bind/task.ts';
import { COMMITS_FOLDER, resourceOutput, WORKSPACE_ROOT } from '../layout.ts';
import { stored } from './volumes.ts';

/** A step that windlass adds to a task, as Tekton did for PipelineResources. */
export interface AddedStep extends Pick<ContainerPlan, 'command' | 'args' | 'env' | 'mounts'> {
  readonly name: string;
}

/** What the tasks of a run hand each other with `from` lasts as long as the run. */
const CARRIED = { name: 'tekton-internal-carried', kind: 'claim', claim: 'pipeline-resources', scope: 'run' } as const;
const CARRIED_MOUNT: Mount = { volume: CARRIED.name, path: '/pvc' };

// Whatever the user wrote arrives as an argument, so the shell never reads it as code.
const CLONE = `set -e
folder=$1 url=$2 revision=$3 refspec=$4 depth=$5 submodules=$6 record=$7
mkdir -p "$folder" && cd "$folder"
git init -q . 2>/dev/null
git config remote.origin.url "$url"
git config remote.origin.fetch '+refs/heads/*:refs/remotes/origin/*'
shallow=; if [ "$depth" != 0 ]; then shallow=--depth=$depth; fi
if [ -n "$refspec" ]; then
  set -f
  git fetch -q --update-head-ok --force \${shallow:+"$shallow"} origin -- $refspec
  commit=$(git rev-parse --verify --end-of-options "\${revision:-FETCH_HEAD}^{commit}")
elif git fetch -q \${shallow:+"$shallow"} origin -- "\${revision:-HEAD}"; then
  commit=FETCH_HEAD
else
  # A server won't send an abbreviated commit by name.
  case $revision in '' | *[!0-9a-f]*) exit 1 ;; esac
  git fetch -q origin
  commit=$revision
fi
git checkout -q --force --detach "$commit"
if [ "$submodules" != false ] && [ -f .gitmodules ]; then
  git submodule -q update --init --recursive \${shallow:+"$shallow"}
fi
git rev-parse HEAD > "$record"
echo "cloned $(cat "$record") into $folder"`;

const COPY = `set -e
to=$1; shift
mkdir -p "$to"
for from; do cp -R "$from/." "$to"; done`;

const verbatim = (text = ''): Value => [{ kind: 'verbatim', text }];
const pathOf = (path = ''): Value => [{ kind: 'path', path }];
const shell = (script: string) => ['sh', '-c', verbatim(script), 'sh'];

export function planResources({ resources }: BoundTask) {
  const present = (slots: typeof resources.inputs) => [...slots].filter(([, { spec }]) => spec);
  const [inputs, outputs] = [present(resources.inputs), present(resources.outputs)];
  const commitFile = (index: number) => `${COMMITS_FOLDER}/${index}`;
  const before = inputs.flatMap(([name, resource], index) => {
    if (resource.slot.type !== 'git') return [];
    const from = resource.copyFrom?.map((folder) => `${CARRIED_MOUNT.path}/${folder}`) ?? [];
    return from.length > 0
      ? copyStep(`source-copy-${name}`, resource.path, from)
      : cloneStep(name, resource, commitFile(index));
  });
  const after = outputs.flatMap(([name, { slot, path = '', copyTo }]) =>
    slot.type === 'git' && copyTo ? copyStep(`source-save-${name}`, `${CARRIED_MOUNT.path}/${copyTo}`, [path]) : [],
  );
  const folders: PlacedFile[] = outputs.flatMap(([, { path }]) =>
    path?.startsWith(`${WORKSPACE_ROOT}/`) ? stored(path) : [],
  );
  const volumes: Volume[] = [...before, ...after].some(({ mounts }) => mounts.length > 0) ? [CARRIED] : [];
  if (before.length > 0) folders.push(stored(COMMITS_FOLDER));
  const reports = [
    ...inputs.map(([name], index) => ({ name: resourceOutput('inputs', name), ...stored(commitFile(index)) })),
    ...outputs.flatMap(([name, resource]) => {
      const index = imageIndexOf(resource);
      return index ? { name: resourceOutput('outputs', name), ...stored(index) } : [];
    }),
  ];
  return { before, after, folders, volumes, reports };
}

/** Where a step leaves the OCI index of an image that it built. Only what is under /workspace outlasts the step. */
function imageIndexOf({ slot, path = '' }: BoundResource): string | undefined {
  const file = posix.resolve(WORKSPACE_ROOT, slot.outputImageDir?.value ?? path, 'index.json');
  return slot.type === 'image' && file.startsWith(`${WORKSPACE_ROOT}/`) ? file : undefined;
}

function copyStep(name: string, to: string | undefined, from: readonly string[]): AddedStep {
  return { name, command: shell(COPY), args: [to, ...from].map(pathOf), env: [], mounts: [CARRIED_MOUNT] };
}

function cloneStep(name: string, { path, attributes }: BoundResource, commitFile: string): AddedStep {
  const args = ['url', 'revision', 'refspec', 'depth', 'submodules'].map((key) => verbatim(attributes?.get(key)));
  const variables = {
    GIT_TERMINAL_PROMPT: '0',
    GIT_SSH_COMMAND: 'ssh -o StrictHostKeyChecking=accept-new',
    GIT_SSL_NO_VERIFY: attributes?.get('sslVerify') === 'false' ? '1' : '',
    http_proxy: attributes?.get('httpProxy'),
    https_proxy: attributes?.get('httpsProxy'),
    no_proxy: attributes?.get('noProxy'),
  };
  const env = Object.entries(variables).flatMap(([key, value]) => (value ? { name: key, value: verbatim(value) } : []));
  return {
    name: `git-source-${name}`,
    command: shell(CLONE),
    args: [pathOf(path), ...args, pathOf(commitFile)],
    env,
    mounts: [],
  };
}
