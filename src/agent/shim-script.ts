// The shim is busybox's shell, reading its script from a pipe as the agent writes it. This is what the agent writes.
import type { ContainerSpec, PrivateFile } from '../pod/index.ts';
import { COPY } from '../runtimes/kubernetes/scripts.ts';
import { shellQuoted as quoted } from '../text/index.ts';

/** Paths as the shim's container has them. */
export interface ShimPlace {
  readonly busybox: string;
  readonly folder: string;
}

export type Launch = Pick<ContainerSpec, 'argv' | 'env' | 'workingDir'>;

/** The shell would drop a variable with another name, and has its own ideas about some. */
const isExportable = (name: string): boolean =>
  /^[A-Za-z_]\w*$/.test(name) &&
  !/^(_|_wl_.*|IFS|OPTIND|PPID|RANDOM|LINENO|SHLVL|OLDPWD|FUNCNAME|EPOCH\w+)$/.test(name);

/**
 * Reports go to descriptor 4. Two processes copy what the agent has masked to the container's log. A second shell takes
 * orders while this one waits for the command, which must run in the foreground or it would ignore SIGINT.
 */
export function opening({ busybox, folder }: ShimPlace): string {
  return `trap : TERM INT
exec 4>${folder}/reports 5<${folder}/log-stdout 6<${folder}/log-stderr 7<${folder}/asides
${busybox} ${COPY} <&5 2>/dev/null 4>&- & _wl_out=$!
${busybox} ${COPY} <&6 >&2 2>/dev/null 4>&- & _wl_err=$!
${busybox} sh <&7 >/dev/null 2>&1 &
exec >/dev/null 2>&1 5<&- 6<&- 7<&-
echo hello >&4
`;
}

/** For the second shell: if the agent dies, so does the command. */
export const ASIDE_OPENING = `trap '[ -z "$_wl_group" ] || kill -KILL -$_wl_group' EXIT\n`;

export const watchOver = (pid: number | undefined): string => `_wl_group=${pid ?? ''}\n`;

export const signalOrder = (pid: number, signal: 'SIGTERM' | 'SIGKILL'): string => `kill -${signal.slice(3)} -${pid}\n`;

export function runOrder(id: number, spec: Launch & Pick<ContainerSpec, 'homeFiles'>, place: ShimPlace): string {
  const { folder } = place;
  const home = spec.env.has('HOME') ? quoted(spec.env.get('HOME') ?? '') : '"$HOME"';
  const loans = (spec.homeFiles ?? []).map((file) => lend(file, place));
  return `_wl_home=${home} _wl_undo=
{
${loans.join('')}${launch(id, spec, place)}
} 8>${folder}/stdout 9>${folder}/stderr
_wl_code=$?
eval "$_wl_undo"
echo done ${id} $_wl_code >&4
`;
}

export function probeOrder(id: number, spec: Launch, place: ShimPlace): string {
  return `{ ${launch(id, spec, place)} 8>/dev/null 9>&8; echo done ${id} $? >&4; } </dev/null &\n`;
}

/** Gives a copy of a file or folder to the agent, whose user may be another. The code is 3 if there is none. */
export function copyOrder(id: number, path: string, agentUid: number, { busybox, folder }: ShimPlace): string {
  const copy = `${folder}/copy-${id}`;
  return `if [ -e ${quoted(path)} ]; then
${busybox} cp -aH -- ${quoted(path)} ${copy} 2>${copy}.problem; _wl_code=$?
${busybox} chown -Rh ${agentUid} ${copy} || ${busybox} chmod -R a+rX ${copy}
else _wl_code=3; fi
echo done ${id} $_wl_code >&4
`;
}

export function shareOrder(id: number, paths: readonly string[], { busybox }: ShimPlace): string {
  return `${busybox} chmod a+r -- ${paths.map(quoted).join(' ')}\necho done ${id} $? >&4\n`;
}

/** The log must be whole before the container ends. */
export const exitOrder = (code: number): string => `wait $_wl_out $_wl_err\nexit ${code}\n`;

/** A subshell that becomes the command, in a process group of its own, writing to descriptors 8 and 9. */
function launch(id: number, { argv, env, workingDir }: Launch, { busybox }: ShimPlace): string {
  const variables = [...env].map(([name, value]) => ({ name, pair: quoted(`${name}=${value}`) }));
  const exported = variables.filter(({ name }) => isExportable(name)).map(({ pair }) => `export ${pair}\n`);
  const others = variables.filter(({ name }) => !isExportable(name)).map(({ pair }) => pair);
  const folder = workingDir === undefined ? undefined : quoted(workingDir);
  const enter = folder ? `{ [ -d ${folder} ] || ${busybox} mkdir -p ${folder}; } && cd ${folder} || exit 126\n` : '';
  // Busybox would run its own applet for a bare name, so the search along PATH is spelt out.
  const become = `echo pid ${id} $$ >&4; exec 4>&-; unset SHLVL OLDPWD
case $0 in */*) _wl_path=$0;; *)
  _wl_path= _wl_rest=$PATH:
  while [ -n "$_wl_rest" ]; do
    _wl_try=\${_wl_rest%%:*} _wl_rest=\${_wl_rest#*:}
    _wl_try=\${_wl_try:-.}/$0
    if [ -f "$_wl_try" ] && [ -x "$_wl_try" ]; then _wl_path=$_wl_try; break; fi
  done;;
esac
[ -e "$_wl_path" ] || { printf '%s: command not found\\n' "$0" >&2; exit 127; }
${others.length === 0 ? 'exec -a "$0"' : `exec ${busybox} env -- ${others.join(' ')}`} "$_wl_path" "$@"`;
  const command = `${busybox} setsid ${busybox} sh -c -- ${quoted(become)} ${argv.map(quoted).join(' ')}`;
  return `(exec >&8 2>&9 8>&- 9>&-\n${enter}${exported.join('')}exec ${command})`;
}

/** A file that is there already stays as it is. As in Tekton, a home that can't be written to is only worth a warning. */
function lend({ path, content }: PrivateFile, { busybox }: ShimPlace): string {
  const at = (relative: string): string => `"$_wl_home"/${quoted(relative)}`;
  const undo = (command: string): string => `_wl_undo=${quoted(`${busybox} ${command}; `)}$_wl_undo`;
  const parent = path.includes('/') ? at(path.slice(0, path.lastIndexOf('/'))) : undefined;
  const makeParent = parent
    ? `[ -d ${parent} ] || { ${busybox} mkdir -pm 700 ${parent} && ${undo(`rmdir ${parent}`)}; }\n`
    : '';
  return `${makeParent}if [ -e ${at(path)} ]; then :
elif (umask 077; printf %s ${quoted(content)} >${at(path)}); then ${undo(`rm -f ${at(path)}`)}
else printf 'warning: credentials could not be written to %s\\n' ${at(path)} >&9; fi
`;
}
