/** To the precision that a reader cares about: `38ms`, `4.2s`, `3m07s`, `2h05m`, `3d04h`. */
export function formatElapsed(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  const pair = (large: number, small: number, units: string) =>
    `${Math.floor(large)}${units.charAt(0)}${String(Math.floor(small)).padStart(2, '0')}${units.charAt(1)}`;
  if (ms < 1000) return `${Math.max(0, Math.floor(ms))}ms`;
  if (seconds < 60) return `${(Math.floor(ms / 100) / 10).toFixed(1)}s`;
  if (seconds < 3600) return pair(seconds / 60, seconds % 60, 'ms');
  if (seconds < 86_400) return pair(seconds / 3600, (seconds / 60) % 60, 'hm');
  return pair(seconds / 86_400, (seconds / 3600) % 24, 'dh');
}
