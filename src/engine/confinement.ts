import type { PodDriver, PodPlan } from '../pod/index.ts';

/** What a run that somebody submitted to a server gets only if its operator says so, as `--allow` names it. */
export const POWERS = {
  'host-path': "mount this machine's files",
  privileged: 'run privileged containers',
  'registry-logins': "pull with this machine's registry logins",
} as const;

export type Power = keyof typeof POWERS;

export function refusalOf(power: Power): { message: string; hint: string } {
  return { message: `this server lets no workflow ${POWERS[power]}`, hint: `its operator can pass --allow ${power}` };
}

/** Judges each plan, which is the first moment at which patches and parameters have all had their say. */
export function confined(driver: PodDriver, withheld: readonly Power[] = []): PodDriver {
  if (withheld.length === 0) return driver;
  return {
    remove: (id) => driver.remove(id),
    async run(plan, attempt) {
      const use = usesOf(plan).find(({ power }) => withheld.includes(power));
      if (!use) return driver.run(plan, attempt);
      const { message, hint } = refusalOf(use.power);
      return { outcome: 'error', errorCause: 'config', message: `${use.by}: ${message}; ${hint}`, containers: [] };
    },
  };
}

function usesOf({ volumes, initContainers, sidecars, containers }: PodPlan): { power: Power; by: string }[] {
  return [
    ...volumes
      .filter(({ kind }) => kind === 'host')
      .map(({ name }) => ({ power: 'host-path' as const, by: `volume "${name}"` })),
    ...[...initContainers, ...sidecars, ...containers]
      .filter(({ privileged }) => privileged)
      .map(({ name }) => ({ power: 'privileged' as const, by: `container "${name}"` })),
  ];
}
