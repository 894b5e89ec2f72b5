import type { Scalar } from './nodes.ts';

const NULL = /^(?:~|null|Null|NULL|)$/;
const TRUE = /^(?:y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE)$/;
const FALSE = /^(?:n|N|no|No|NO|off|Off|OFF|false|False|FALSE)$/;
const INTEGER = /^([-+]?)(0[xX][\da-fA-F]+|0[bB][01]+|0[oO]?[0-7]+|0|[1-9]\d*)$/;
const FLOAT = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?$/;

/** What Kubernetes makes of an unquoted scalar: YAML 1.1, but with no dates and no base 60. */
export function readPlainScalar(written: string): Pick<Scalar, 'kind' | 'text'> {
  if (written.length <= 5) {
    if (NULL.test(written)) return { kind: 'null', text: 'null' };
    if (TRUE.test(written)) return { kind: 'boolean', text: 'true' };
    if (FALSE.test(written)) return { kind: 'boolean', text: 'false' };
  }
  const number = /^[-+.\d]/.test(written) ? readNumber(written.replaceAll('_', '')) : undefined;
  return number === undefined ? { kind: 'string', text: written } : { kind: 'number', text: number };
}

function readNumber(written: string): string | undefined {
  const [, sign, digits] = INTEGER.exec(written) ?? [];
  if (digits !== undefined && digits.length <= 66) {
    const size = BigInt(digits.replace(/^0(?=\d)/, '0o'));
    if (sign === '-' ? size <= 2n ** 63n : size < 2n ** 64n) return String(sign === '-' ? -size : size);
  }
  return FLOAT.test(written) && Number.isFinite(Number(written)) ? String(Number(written)) : undefined;
}
