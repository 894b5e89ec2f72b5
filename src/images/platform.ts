import { PlanError } from '../pod/index.ts';
import { asFields, asFilled, type Fields } from '../text/index.ts';

const ARCHITECTURES: Readonly<Record<string, string>> = { x64: 'amd64', ia32: '386', ppc64: 'ppc64le' };

/** The variants that any such machine runs, best first. Later ones, such as amd64's v3, need more of the processor. */
const VARIANTS: Readonly<Record<string, readonly string[]>> = {
  'linux/amd64': ['', 'v1'],
  'linux/arm64': ['', 'v8', 'v8.0'],
  'linux/arm': ['v7', '', 'v6', 'v5'],
};

const KNOWN_DOCUMENT =
  /^application\/vnd\.(oci\.image\.(manifest|index)\.v1|docker\.distribution\.manifest(\.list)?\.v2)\+json$/;

export const THIS_PLATFORM = `linux/${ARCHITECTURES[process.arch] ?? process.arch}`;

/** The entry of an index that suits the machine best, and of equals the first. Unknown media types are passed over. */
export function forThisPlatform(all: readonly Fields[], machine = THIS_PLATFORM): Fields {
  const entries = all.filter(
    ({ mediaType }) => mediaType === undefined || KNOWN_DOCUMENT.test(asFilled(mediaType) ?? ''),
  );
  const platforms = entries.map((entry) => {
    const { os, architecture, variant } = asFields(entry.platform);
    return asFilled(os) && [os, architecture, variant].filter(asFilled).join('/');
  });
  const preferred = (VARIANTS[machine] ?? ['']).map((variant) => (variant ? `${machine}/${variant}` : machine));
  const choices = [
    ...[...preferred, undefined].map((platform) => platforms.indexOf(platform)),
    platforms.findIndex((platform) => platform?.startsWith(`${machine}/`)),
  ];
  const chosen = entries[choices.find((index) => index >= 0) ?? -1];
  if (chosen) return chosen;
  // Attestations are listed as a platform of their own.
  const offered = [...new Set(platforms)].filter((platform) => platform !== 'unknown/unknown').join(', ');
  throw new PlanError('image', `it is built for ${offered || 'no platform'}, and this machine is ${machine}`);
}
