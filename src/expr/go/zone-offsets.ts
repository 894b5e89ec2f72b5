/** How many seconds a zone's clocks are ahead of UTC at a time. */
export type ZoneOffsets = (unixMs: number) => number;

/** Undefined if `Intl` has no such zone. With none named, it is this machine's. */
export function zoneOffsets(timeZone: string | undefined): ZoneOffsets | undefined {
  try {
    const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
    return (unixMs) => {
      const [, sign, hours = 0, minutes = 0, seconds = 0] =
        /([+-])(\d+):(\d+)(?::(\d+))?/.exec(format.format(unixMs)) ?? [];
      return (sign === '-' ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
    };
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
