import { ValueError } from '../errors.ts';
import { defineBuiltin } from '../function.ts';
import { wrap } from '../value.ts';

const bitwise = (name: string, summary: string, example: [string, string], run: (a: bigint, b: bigint) => bigint) =>
  defineBuiltin({
    name,
    params: ['a: int', 'b: int'],
    returns: 'int',
    summary,
    example,
    run: (a, b) => wrap(run(a, b)),
  });

function places(count: bigint): bigint {
  if (count < 0n) throw new ValueError(`cannot shift by ${count} places`);
  return count > 64n ? 64n : count;
}

export const bitFunctions = [
  bitwise('bitand', 'The bits set in both.', ['bitand(12, 10)', '8'], (a, b) => a & b),
  bitwise('bitor', 'The bits set in either.', ['bitor(12, 10)', '14'], (a, b) => a | b),
  bitwise('bitxor', 'The bits set in just one.', ['bitxor(12, 10)', '6'], (a, b) => a ^ b),
  bitwise('bitnand', 'The bits of `a` that are not set in `b`.', ['bitnand(12, 10)', '4'], (a, b) => a & ~b),
  bitwise('bitshl', 'Shifts `a` left by `b` places.', ['bitshl(3, 4)', '48'], (a, b) => a << places(b)),
  bitwise('bitshr', 'Shifts right, keeping the sign.', ['bitshr(-48, 4)', '-3'], (a, b) => a >> places(b)),
  bitwise(
    'bitushr',
    'Shifts right, filling with zeros.',
    ['bitushr(-1, 60)', '15'],
    (a, b) => BigInt.asUintN(64, a) >> places(b),
  ),
  defineBuiltin({
    name: 'bitnot',
    params: ['a: int'],
    returns: 'int',
    summary: 'Flips every bit.',
    example: ['bitnot(12)', '-13'],
    run: (a) => ~a,
  }),
];
