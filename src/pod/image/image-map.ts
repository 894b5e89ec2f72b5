import { resolve } from 'node:path';
import { matchesWildcard } from '../../text/index.ts';
import { PlanError } from '../errors.ts';
import { parseImageReference, qualifiedReference } from './image-reference.ts';

/** An `--image` option is malformed. */
export class ImageOptionError extends Error {}

interface ImageRule {
  readonly pattern: string;
  readonly target: string;
}

const OCI_TARGET = /^oci:(?<folder>.+):(?<tag>[^:/]+)$/s;

/** Whether a runtime takes `reference` to mean this machine's tools or a folder on it. */
export function isLocalImage(reference: string): boolean {
  return reference === 'host' || reference.startsWith('oci:');
}

/** Checks `PATTERN=TARGET` options and makes their `oci:` folders absolute, so that a resume finds them from anywhere. */
export function absoluteImageOptions(options: readonly string[], workingFolder: string): string[] {
  return options.map(parseRule).map(({ pattern, target }) => {
    const { folder, tag } = OCI_TARGET.exec(target)?.groups ?? {};
    return `${pattern}=${folder === undefined ? target : `oci:${resolve(workingFolder, folder)}:${tag}`}`;
  });
}

/** Whether any of the options has a `host` or `oci:` target. */
export function hasLocalTarget(options: readonly string[]): boolean {
  return options.some((option) => isLocalImage(parseRule(option).target));
}

/**
 * Turns `PATTERN=TARGET` options into the driver's `mapImage`. The first pattern wins that matches the reference,
 * as written or with its registry spelt out.
 */
export function createImageMap(options: readonly string[]): (reference: string) => string {
  const rules = options.map(parseRule);
  return (written) => {
    const reference = parseImageReference(written);
    const qualified = 'problem' in reference ? written : qualifiedReference(reference);
    const rule = rules.find(({ pattern }) => matchesWildcard(pattern, written) || matchesWildcard(pattern, qualified));
    if (rule) return rule.target;
    if ('problem' in reference) {
      throw new PlanError('image', `"${written}" is not an image reference: ${reference.problem}`);
    }
    // Only the user may choose this machine's files. In a manifest, `host` is an image on Docker Hub like any other.
    if (isLocalImage(qualified)) throw new PlanError('image', `"${written}" can be chosen only with --image`);
    return isLocalImage(written) ? qualified : written;
  };
}

function parseRule(option: string): ImageRule {
  const equals = option.indexOf('=');
  const target = option.slice(equals + 1);
  const problem =
    equals < 1 ? "write PATTERN=TARGET, such as 'golang:*=golang:1.22' or '*=host'" : targetProblem(target);
  if (problem !== undefined) throw new ImageOptionError(`--image ${option}: ${problem}`);
  return { pattern: option.slice(0, equals), target };
}

function targetProblem(target: string): string | undefined {
  if (target.startsWith('oci:')) return OCI_TARGET.test(target) ? undefined : 'write a local image as oci:FOLDER:TAG';
  const reference = parseImageReference(target);
  if (!('problem' in reference)) return undefined;
  return `the target must be "host", oci:FOLDER:TAG or an image reference, but ${reference.problem}`;
}
