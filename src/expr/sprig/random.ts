import { ValueError } from '../errors.ts';
import { defineFunction } from '../function.ts';
import { runes } from '../go/strings.ts';
import { checkTextLength, spendSteps } from '../limits.ts';
import { nodeCrypto } from './node-modules.ts';

const PRINTABLE = String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 0x20 + index));

const randomText = (allowed: RegExp) => (length: bigint) => {
  if (length <= 0) return '';
  checkTextLength(length);
  spendSteps(Number(length));
  const alphabet = PRINTABLE.split('').filter((character) => allowed.test(character));
  const { randomInt } = nodeCrypto();
  const bytes = Buffer.alloc(Number(length)).map(() => alphabet[randomInt(alphabet.length)]?.charCodeAt(0) ?? 0);
  return Buffer.from(bytes).toString();
};

function shuffle(text: string): string {
  const { randomInt } = nodeCrypto();
  spendSteps(text.length);
  const shuffled: string[] = [];
  for (const rune of runes(text)) {
    const place = randomInt(shuffled.length + 1);
    shuffled.push(shuffled[place] ?? rune);
    shuffled[place] = rune;
  }
  return shuffled.join('');
}

export const randomFunctions = [
  defineFunction({
    name: 'randAlpha',
    params: ['length: int'],
    returns: 'string',
    summary: 'Random letters of both cases.',
    example: ["sprig.randAlpha(8) matches '^[a-zA-Z]{8}$'", 'true'],
    impure: true,
    run: randomText(/[a-z]/i),
  }),
  defineFunction({
    name: 'randAlphaNum',
    params: ['length: int'],
    returns: 'string',
    summary: 'Random letters of both cases and digits.',
    example: ["sprig.randAlphaNum(8) matches '^[a-zA-Z0-9]{8}$'", 'true'],
    impure: true,
    run: randomText(/[a-z\d]/i),
  }),
  defineFunction({
    name: 'randNumeric',
    params: ['length: int'],
    returns: 'string',
    summary: 'Random digits.',
    example: ["sprig.randNumeric(6) matches '^[0-9]{6}$'", 'true'],
    impure: true,
    run: randomText(/\d/),
  }),
  defineFunction({
    name: 'randAscii',
    params: ['length: int'],
    returns: 'string',
    summary: 'Random printable ASCII characters, space and quotes included.',
    example: ["sprig.randAscii(20) matches '^[ -~]{20}$'", 'true'],
    impure: true,
    run: randomText(/./),
  }),
  defineFunction({
    name: 'randBytes',
    params: ['count: int'],
    returns: 'string',
    summary: 'So many random bytes, in base64.',
    example: ['len(sprig.randBytes(24))', '32'],
    impure: true,
    run(count) {
      if (count < 0) throw new ValueError(`cannot make ${count} bytes`);
      checkTextLength(((count + 2n) / 3n) * 4n);
      return nodeCrypto().randomBytes(Number(count)).toString('base64');
    },
  }),
  defineFunction({
    name: 'randInt',
    params: ['min: int', 'max: int'],
    returns: 'int',
    summary: 'A random int from `min` up to, but not including, `max`.',
    example: ['sprig.randInt(1, 7) in 1..6', 'true'],
    impure: true,
    run(min, max) {
      if (max <= min) throw new ValueError(`"max" must be greater than "min", and ${max} is not greater than ${min}`);
      // With 64 bits to spare, the remainder's bias is too small to observe.
      return min + (BigInt(`0x${nodeCrypto().randomBytes(16).toString('hex')}`) % (max - min));
    },
  }),
  defineFunction({
    name: 'shuffle',
    params: ['text: string'],
    returns: 'string',
    summary: 'The characters in random order.',
    example: ["sprig.shuffle('ab') in ['ab', 'ba']", 'true'],
    impure: true,
    run: shuffle,
  }),
  defineFunction({
    name: 'uuidv4',
    params: [],
    returns: 'string',
    summary: 'A random UUID.',
    example: ['len(sprig.uuidv4())', '36'],
    impure: true,
    run: () => nodeCrypto().randomUUID(),
  }),
];
