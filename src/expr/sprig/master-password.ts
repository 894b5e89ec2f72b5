// The Master Password algorithm, version 3. Its templates and alphabets are part of the specification.
import { toBytes } from '../go/strings.ts';
import { nodeCrypto } from './node-modules.ts';
import { spendOnSlowWork } from './slow-work.ts';

const SCOPE = Buffer.from('com.lyndir.masterpassword');

// A long password is three syllables, with a digit and a symbol after the first, the second or the third.
const LONG = ['vvv', 'cvv', 'vcv', 'vvc', 'ccv', 'vcc', 'cvc'].flatMap((endings) => {
  const syllables = Array.from(endings, (ending) => `Cvc${ending}`);
  return [1, 2, 3].map((place) => syllables.toSpliced(place, 0, 'no').join(''));
});

const TEMPLATES = new Map([
  ['maximum', [`ano${'x'.repeat(17)}`, `a${'x'.repeat(17)}no`]],
  ['long', LONG],
  ['medium', ['CvcnoCvc', 'CvcCvcno']],
  ['short', ['Cvcn']],
  ['basic', ['aaanaaan', 'aannaaan', 'aaannaaa']],
  ['pin', ['nnnn']],
]);

const CONSONANTS = 'bcdfghjklmnpqrstvwxyz';
const LETTERS = `AEIOUaeiou${CONSONANTS.toUpperCase()}${CONSONANTS}`;
const ALPHABETS: Record<string, string> = {
  C: CONSONANTS.toUpperCase(),
  c: CONSONANTS,
  v: 'aeiou',
  a: LETTERS,
  n: '0123456789',
  o: "@&%?,=[]_:-+*$#!'^~;()/.",
  x: `${LETTERS}0123456789!@#$%^&*()`,
};

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUint32BE(value);
  return bytes;
}

const scoped = (name: Buffer) => Buffer.concat([SCOPE, uint32(name.length), name]);

export function derivePassword(counter: bigint, type: string, password: string, user: string, site: string): string {
  const templates = TEMPLATES.get(type);
  if (!templates) return `cannot find password template ${type}`;
  spendOnSlowWork();
  const { createHmac, scryptSync } = nodeCrypto();
  const key = scryptSync(toBytes(password), scoped(toBytes(user)), 64, { N: 32768, r: 8, p: 2, maxmem: 2 ** 26 });
  const seed = createHmac('sha256', key)
    .update(scoped(toBytes(site)))
    .update(uint32(Number(counter)))
    .digest();
  const choose = (choices: ArrayLike<string>, index: number) => choices[seed.readUint8(index) % choices.length] ?? '';
  return Array.from(choose(templates, 0), (symbol, index) => choose(ALPHABETS[symbol] ?? '', index + 1)).join('');
}
