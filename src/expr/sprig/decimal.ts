// Exact decimal arithmetic on the digits that a float prints as, so that 0.1 + 0.2 is 0.3.
import { ValueError } from '../errors.ts';
import { formatFloat } from '../go/numbers.ts';

/** `digits × 10^exponent` */
export interface Decimal {
  readonly digits: bigint;
  readonly exponent: number;
}

const DIVISION_PLACES = 16;

export function fromFloat(value: number): Decimal {
  if (!Number.isFinite(value)) throw new ValueError(`${formatFloat(value)} is not a decimal number`);
  const [mantissa = '', exponent] = value.toExponential().split('e');
  const [whole = '', fraction = ''] = mantissa.split('.');
  return { digits: BigInt(whole + fraction), exponent: Number(exponent) - fraction.length };
}

export const nearestFloat = ({ digits, exponent }: Decimal): number => Number(`${digits}e${exponent}`);

const digitsAt = (value: Decimal, exponent: number) => value.digits * 10n ** BigInt(value.exponent - exponent);

export function add(a: Decimal, b: Decimal): Decimal {
  const exponent = Math.min(a.exponent, b.exponent);
  return { digits: digitsAt(a, exponent) + digitsAt(b, exponent), exponent };
}

export const subtract = (a: Decimal, b: Decimal): Decimal => add(a, { digits: -b.digits, exponent: b.exponent });

export const multiply = (a: Decimal, b: Decimal): Decimal => ({
  digits: a.digits * b.digits,
  exponent: a.exponent + b.exponent,
});

/** Keeps 16 places, and rounds a half away from zero. */
export function divide(a: Decimal, b: Decimal): Decimal {
  if (b.digits === 0n) throw new ValueError('division by zero');
  const exponent = Math.min(a.exponent, b.exponent);
  const halves = (2n * digitsAt(a, exponent - DIVISION_PLACES)) / digitsAt(b, exponent);
  return { digits: halves / 2n + (halves % 2n), exponent: -DIVISION_PLACES };
}
