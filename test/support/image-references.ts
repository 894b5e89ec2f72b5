import { execFile } from 'node:child_process';
import { parseImageReference } from '../../src/pod/index.ts';

/**
 * Every word of every string in `value` that could be an image's reference, wherever it stands: in an `image` field,
 * after a flag or in a variable that speaks of one, or anywhere with a tag or a digest.
 */
export function imageReferencesIn(value: unknown, before = ''): string[] {
  if (Array.isArray(value))
    return value.flatMap((item, at) => imageReferencesIn(item, at > 0 ? String(value[at - 1]) : ''));
  if (typeof value === 'object' && value !== null) {
    return Object.entries(value).flatMap(([key, item]) => imageReferencesIn(item, key === 'value' ? value.name : key));
  }
  if (typeof value !== 'string') return [];
  return value.split(/[\s=,"'[\]{}]+/).filter((word, at, words) => {
    const parsed = parseImageReference(word);
    if ('problem' in parsed) return /@sha256:/.test(word);
    const isAnnounced = /image:?$/i.test(words[at - 1] ?? before);
    const isHostAndPort = !parsed.name.includes('/') && /^\d+$/.test(parsed.tag ?? '') && !parsed.digest;
    return isAnnounced || (!isHostAndPort && (parsed.tag ?? parsed.digest) !== undefined);
  });
}

export function hasTag(reference: string): boolean {
  const parsed = parseImageReference(reference);
  return 'problem' in parsed || parsed.tag !== undefined;
}

/** What skopeo, which shares CRI-O's parser, has against a reference. It gives up at the second name, before any connection. */
export function skopeoObjection(reference: string): Promise<string | undefined> {
  return new Promise((resolve) =>
    execFile('skopeo', ['copy', `docker://${reference}`, 'nowhere'], (error, _, complaint) =>
      resolve(/invalid destination name/i.test(complaint) ? undefined : complaint || error?.message),
    ),
  );
}
