// An ordinary user's subordinate ids. One user namespace for the whole process maps 0 to the user, and the ids above
// it to the ranges in /etc/subuid and /etc/subgid. The engine stays outside it, and reaches in through `nsenter`.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { userInfo } from 'node:os';
import { errorMessage } from './errors.ts';
import { findTool, requireTool, runTool, type ToolOptions } from './tools.ts';

export interface IdRange {
  /** Differs whenever the mapping does. */
  readonly name: string;
  /** How many ids there are, counting 0. */
  readonly uids: number;
  readonly gids: number;
  /** A command that runs its arguments as the namespace's root. */
  readonly enter: readonly string[];
  /** The ids that the range's processes see on a file with these. */
  inside(outside: Ids): Ids;
}

interface Ids {
  readonly uid: number;
  readonly gid: number;
}

interface Span {
  readonly start: number;
  readonly count: number;
}

/** An image's `nobody` is 65534, and a part of the range would only move the failures elsewhere. */
const FEWEST_IDS = 65_534;

let opening: Promise<IdRange | undefined> | undefined;
let opened: IdRange | undefined;
let problem: string | undefined;

/** Gives nothing for root, who needs none, and for a user who has none. */
export function openIdRange(): Promise<IdRange | undefined> {
  return (opening ??= open().then(
    (range) => (opened = range),
    (error: unknown) => void (problem = errorMessage(error)),
  ));
}

/** What `openIdRange` gave. */
export function idRange(): IdRange | undefined {
  return opened;
}

/** Why a user who has subordinate ids, and the tools for them, got no range. */
export function idRangeProblem(): string | undefined {
  return problem;
}

export function runInRange(
  range: IdRange,
  tool: string,
  args: readonly string[],
  options?: ToolOptions,
): Promise<string> {
  return runTool('nsenter', [...range.enter.slice(1), requireTool(tool), ...args], options);
}

/** For the rare case that can't wait. Gives the output, or nothing if the tool failed. */
export function runInRangeNow({ enter }: IdRange, tool: string, args: readonly string[]): string | undefined {
  const command = [...enter.slice(1), requireTool(tool), ...args];
  const { status, stdout } = spawnSync(requireTool('nsenter'), command, { env: {}, encoding: 'utf8' });
  return status === 0 ? stdout : undefined;
}

async function open(): Promise<IdRange | undefined> {
  const [uid = 0, gid = 0] = [process.getuid?.(), process.getgid?.()];
  if (process.platform !== 'linux' || uid === 0 || process.env.WINDLASS_SINGLE_ID) return undefined;
  if (!findTool('newuidmap') || !findTool('newgidmap')) return undefined;
  const [uids, gids] = [spanIn('/etc/subuid', uid), spanIn('/etc/subgid', uid)];
  if (!uids || !gids) return undefined;

  const holder = await startHolder();
  const mapping = (own: number, { start, count }: Span) => [holder.pid, 0, own, 1, 1, start, count].map(String);
  await Promise.all([runTool('newuidmap', mapping(uid, uids)), runTool('newgidmap', mapping(gid, gids))]).catch(
    (error: unknown) => {
      holder.release();
      throw error;
    },
  );
  const within = (id: number, { start, count }: Span) => (id >= start && id < start + count ? id - start + 1 : 0);
  return {
    name: [uids.start, uids.count, gids.start, gids.count].join('-'),
    uids: uids.count + 1,
    gids: gids.count + 1,
    enter: [requireTool('nsenter'), `--target=${holder.pid}`, '--user', '--preserve-credentials'],
    inside: (outside) => ({ uid: within(outside.uid, uids), gid: within(outside.gid, gids) }),
  };
}

/** It ends when this process does, and doesn't keep it from ending. */
function startHolder(): Promise<{ pid: number; release(): void }> {
  const child = spawn(requireTool('unshare'), ['--user', requireTool('sh'), '-c', 'echo; read -r _'], {
    env: {},
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  return new Promise((resolve, reject) => {
    child.on('error', reject).on('close', () => reject(new Error('user namespaces are not allowed')));
    child.stdout.once('data', () => {
      child.stdout.destroy();
      (child.stdin as Socket).unref();
      child.unref();
      resolve({ pid: child.pid ?? 0, release: () => child.stdin.destroy() });
    });
  });
}

function spanIn(path: string, uid: number): Span | undefined {
  const owners = [String(uid), userName()];
  return (existsSync(path) ? readFileSync(path, 'utf8').split('\n') : [])
    .map((line) => line.trim().split(':'))
    .filter(([owner = '']) => owners.includes(owner))
    .map(([, start, count]) => ({ start: Number(start), count: Number(count) }))
    .find(({ start, count }) => start > 0 && count >= FEWEST_IDS);
}

function userName(): string | undefined {
  try {
    return userInfo().username;
  } catch {
    return undefined; // The user has no entry in the password database.
  }
}
