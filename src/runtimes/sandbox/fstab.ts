import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { DEVICES } from './dev-folder.ts';
import type { Layered } from './file-view.ts';
import { isRealRoot, mountOf, overlayOptions, type HostMount } from './machine.ts';

type Line = readonly [source: string, target: string, type: string, options: string];

/** A user namespace may not drop these from a mount that it inherited, so making one read-only must repeat them. */
const LOCKED_OPTIONS = new Set(['nosuid', 'nodev', 'noexec', 'noatime', 'nodiratime', 'relatime']);

/**
 * Where the container's root is assembled, relative to its folder. Each folder takes time to make and delete, so this
 * is also the work folder of the first tree, which is always the image's overlay.
 */
export const ROOT = 'work0';

export const MOUNT_OPTIONS = '--all --no-mtab --no-canonicalize --internal-only --fstab fstab';

/** Writes `folder`/fstab, with which one run of `mount` in that folder builds a container's whole file system. */
export function writeFstab(
  folder: string,
  trees: readonly Layered[],
  options: { readonly readOnlyRoot: boolean; readonly hostMounts: readonly HostMount[] },
): void {
  const lines = trees.flatMap(({ source, target, upper, writes, isVolume }, index): Line[] => {
    const isReadOnly = writes === 'none' || (writes === 'private' && options.readOnlyRoot);
    let line: Line = [source, target, 'none', isReadOnly ? readOnlyBind(source, options.hostMounts) : 'rbind'];
    if (upper) {
      mkdirSync(join(folder, `work${index}`));
      const lower = shortName(folder, `lower${index}`, source);
      const layers = `lowerdir=${lower},upperdir=${basename(upper)},workdir=work${index}`;
      line = ['overlay', target, 'overlay', `${layers},${overlayOptions('writable')}${isReadOnly ? ',ro' : ''}`];
    }
    return target === '/dev' && !isVolume ? [line, ...kernelFileSystems()] : [line];
  });
  save(folder, lines);
}

/** The same for looking at the files that a finished container left. */
export function writeFstabOfRemains(folder: string, trees: readonly Layered[]): void {
  mkdirSync(join(folder, ROOT));
  const lines = trees.map(({ source, target, upper }, index): Line => {
    if (!upper) return [source, target, 'none', 'rbind'];
    const layers = [shortName(folder, `upper${index}`, upper), shortName(folder, `lower${index}`, source)];
    return ['overlay', target, 'overlay', `lowerdir=${layers.join(':')},${overlayOptions('read-only')}`];
  });
  save(folder, lines);
}

function save(folder: string, lines: readonly Line[]): void {
  const text = lines.map(([source, target, ...rest]) => [escape(source), escape(ROOT + target), ...rest].join(' '));
  writeFileSync(join(folder, 'fstab'), `${text.join('\n')}\n`);
}

/** Commas and colons mean something in an overlay's options, and room there is short, so an awkward path gets a link in the working folder. */
function shortName(folder: string, name: string, path: string): string {
  if (/^[\w/.-]{1,200}$/.test(path)) return path;
  symlinkSync(path, join(folder, name));
  return name;
}

function readOnlyBind(source: string, hostMounts: readonly HostMount[]): string {
  const inherited = mountOf(source, hostMounts)?.options ?? [];
  return ['rbind', 'ro', ...inherited.filter((option) => LOCKED_OPTIONS.has(option))].join(',');
}

function kernelFileSystems(): Line[] {
  const common: Line[] = [
    ...DEVICES.map((name): Line => [`/dev/${name}`, `/dev/${name}`, 'none', 'bind']),
    ['devpts', '/dev/pts', 'devpts', 'nosuid,noexec,newinstance,ptmxmode=0666,mode=0620'],
    ['proc', '/proc', 'proc', 'nosuid,nodev,noexec'],
  ];
  // A user namespace may only bind /sys. The real root could change the kernel's settings, even with no capabilities.
  if (!isRealRoot()) return [...common, ['/sys', '/sys', 'none', 'rbind']];
  return [
    ...common,
    ['sysfs', '/sys', 'sysfs', 'ro,nosuid,nodev,noexec'],
    ...['/proc/sys', '/proc/sysrq-trigger']
      .filter(existsSync)
      .map((path): Line => [ROOT + path, path, 'none', 'bind,ro']),
  ];
}

function escape(path: string): string {
  return path.replace(/[\t-\r #\\]/g, (character) => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`);
}
