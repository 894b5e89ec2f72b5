import { spendSteps } from '../limits.ts';

/** Charges for making a key or hashing a password, which takes 0.1 s or more: the budget allows 100 of these. */
export const spendOnSlowWork = (): void => spendSteps(199_000);
