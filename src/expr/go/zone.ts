import { ValueError } from '../errors.ts';
import { spendSteps } from '../limits.ts';
import type { Zone } from '../value.ts';
import { excerpt } from './strings.ts';
import { abbreviate } from './zone-names.ts';
import { zoneOffsets } from './zone-offsets.ts';

export function fixedZone(name: string, offsetSeconds: number): Zone {
  const reading = { offsetSeconds, abbreviation: name };
  return { name, at: () => reading };
}

export const UTC = fixedZone('UTC', 0);

/** As in Argo's controller: UTC unless `TZ` names a zone. A workflow means the same on every laptop. */
export const LOCAL: Zone = {
  name: 'Local',
  at: (unixSeconds) => (findZone(process.env.TZ?.replace(/^:/, '') ?? '') ?? UTC).at(unixSeconds),
};

/** `time.LoadLocation`. */
export function loadZone(name: string): Zone {
  const zone = name === 'Local' ? LOCAL : findZone(name);
  if (zone !== undefined) return zone;
  throw new ValueError(`unknown time zone ${excerpt(name)}`, 'use a name such as "UTC" or "Europe/Zurich"');
}

const zones = new Map([
  ['', UTC],
  ['UTC', UTC],
  ['GMT', fixedZone('GMT', 0)],
  ['EST', fixedZone('EST', -5 * 3600)],
  ['MST', fixedZone('MST', -7 * 3600)],
  ['HST', fixedZone('HST', -10 * 3600)],
]);

// Intl also takes offsets, lower case and abbreviations such as PST, none of which the tz database has.
const DATABASE_NAME = /^(?:CET|EET|MET|WET|PRC|ROC|ROK|UCT|(?![A-Z]{3}$)[A-Z][\w+-]*(?:\/[A-Z][\w+-]*)*)$/;
const LAST_SECOND_OF_DATES = 8.64e12;
const STEPS_PER_READING = 100;

function findZone(name: string): Zone | undefined {
  const known = zones.get(name);
  if (known !== undefined || !DATABASE_NAME.test(name)) return known;
  const offsets = zoneOffsets(name);
  const names = offsets && longNames(name);
  if (offsets === undefined || names === undefined) return undefined;
  const zone: Zone = {
    name,
    at(unixSeconds) {
      spendSteps(STEPS_PER_READING);
      const instant = Math.max(-LAST_SECOND_OF_DATES, Math.min(unixSeconds, LAST_SECOND_OF_DATES)) * 1000;
      const offsetSeconds = offsets(instant);
      return { offsetSeconds, abbreviation: abbreviate(names(instant), offsetSeconds) };
    },
  };
  zones.set(name, zone);
  return zone;
}

/** Undefined for a name in the wrong case, which Intl takes and Go doesn't. */
function longNames(timeZone: string): ((instant: number) => string) | undefined {
  const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'long' });
  const spelling = format.resolvedOptions().timeZone;
  if (spelling !== timeZone && spelling.toLowerCase() === timeZone.toLowerCase()) return undefined;
  return (instant) => format.formatToParts(instant).find((part) => part.type === 'timeZoneName')?.value ?? '';
}
