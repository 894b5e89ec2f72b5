import { ValueError } from '../errors.ts';
import { defineFunction } from '../function.ts';
import { decodeBase64 } from '../go/base64.ts';
import { byteLength, fromBytes, toBytes } from '../go/strings.ts';
import { checkTextLength } from '../limits.ts';
import { derivePassword } from './master-password.ts';
import { nodeCrypto } from './node-modules.ts';
import { spendOnSlowWork } from './slow-work.ts';

function bcrypt(password: string): string {
  // Sprig would return its error message as the hash.
  if (byteLength(password) > 72) throw new ValueError('bcrypt takes a password of at most 72 bytes');
  spendOnSlowWork();
  const { genSaltSync, hashSync } = require('bcryptjs') as typeof import('bcryptjs');
  // Go labels the same algorithm 2a.
  return hashSync(password, genSaltSync(10).replace('$2b$', '$2a$'));
}

const BLOCK = 16;

/** Sprig derives nothing: the key is the password, cut or padded with zeros to 32 bytes. */
const aesKey = (password: string) => Buffer.concat([toBytes(password)], 32);

function encrypt(password: string, text: string): string {
  if (text === '') return '';
  checkTextLength((byteLength(text) * 4) / 3);
  const iv = nodeCrypto().randomBytes(BLOCK);
  const cipher = nodeCrypto().createCipheriv('aes-256-cbc', aesKey(password), iv);
  return Buffer.concat([iv, cipher.update(toBytes(text)), cipher.final()]).toString('base64');
}

function decrypt(password: string, base64: string): string {
  if (base64 === '') return '';
  const bytes = toBytes(decodeBase64(base64));
  if (bytes.length < 2 * BLOCK || bytes.length % BLOCK !== 0) {
    throw new ValueError(`${bytes.length} bytes cannot be the output of encryptAES`, 'the password comes first');
  }
  const decipher = nodeCrypto().createDecipheriv('aes-256-cbc', aesKey(password), bytes.subarray(0, BLOCK));
  // Sprig reads only the last byte of the padding, so it accepts other schemes that end in their length.
  const padded = decipher.setAutoPadding(false).update(bytes.subarray(BLOCK));
  const padding = padded.readUint8(padded.length - 1);
  if (padding > padded.length) throw new ValueError('the password is wrong, or the data is damaged');
  return fromBytes(padded.subarray(0, padded.length - padding));
}

export const passwordFunctions = [
  defineFunction({
    name: 'encryptAES',
    params: ['password: string', 'text: string'],
    returns: 'string',
    summary: 'Encrypts with AES-256-CBC, to base64. The first 32 bytes of the password are the key.',
    example: ["sprig.decryptAES('key', sprig.encryptAES('key', 'launch code'))", 'launch code'],
    impure: true,
    subjectLast: true,
    run: encrypt,
  }),
  defineFunction({
    name: 'decryptAES',
    params: ['password: string', 'base64: string'],
    returns: 'string',
    summary: 'Reverses `encryptAES`. Nothing is authenticated, so a wrong password may give garbage, not an error.',
    example: ["sprig.decryptAES('key', 'RsYnWn4kMoneKY7ZsNEKw72SSRd3eYP3QxrwqdzX0cg=')", 'launch code'],
    subjectLast: true,
    run: decrypt,
  }),
  defineFunction({
    name: 'bcrypt',
    params: ['password: string'],
    returns: 'string',
    summary: 'A salted bcrypt hash, at cost 10, of a password of at most 72 bytes.',
    example: ["sprig.bcrypt('example')[:7]", '$2a$10$'],
    impure: true,
    run: bcrypt,
  }),
  defineFunction({
    name: 'htpasswd',
    params: ['user: string', 'password: string'],
    returns: 'string',
    summary:
      'A line for an htpasswd file, with a bcrypt hash. A user name with a colon gives an error message instead.',
    example: ["sprig.htpasswd('ci', 'example')[:10]", 'ci:$2a$10$'],
    impure: true,
    run: (user, password) => (user.includes(':') ? `invalid username: ${user}` : `${user}:${bcrypt(password)}`),
  }),
  defineFunction({
    name: 'derivePassword',
    params: ['counter: uint32', 'type: string', 'password: string', 'user: string', 'site: string'],
    returns: 'string',
    summary:
      "A site's password by the Master Password algorithm, of type `maximum`, `long`, `medium`, `short`, `basic` or `pin`. No expression yields a uint32, so the only counter is nil, which is 0.",
    example: ["sprig.derivePassword(nil, 'long', 'example', 'ci', 'example.com')", 'DavvXadnLuci8]'],
    impure: true,
    run: derivePassword,
  }),
];
