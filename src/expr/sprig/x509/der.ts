// As much of ASN.1's distinguished encoding as a certificate needs.

export const TAG = {
  boolean: 0x01,
  integer: 0x02,
  bitString: 0x03,
  octetString: 0x04,
  null: 0x05,
  objectId: 0x06,
  utf8String: 0x0c,
  printableString: 0x13,
  utcTime: 0x17,
  generalizedTime: 0x18,
  sequence: 0x30,
  set: 0x31,
  /** Add the number of the field. */
  implicit: 0x80,
  explicit: 0xa0,
};

export function element(tag: number, ...contents: Uint8Array[]): Buffer {
  const body = Buffer.concat(contents);
  const digits = digitsOf(body.length, 256);
  const length = body.length < 0x80 ? digits : [0x80 | digits.length, ...digits];
  return Buffer.concat([Buffer.of(tag, ...length), body]);
}

const digitsOf = (value: number, base: number): number[] =>
  value < base ? [value] : [...digitsOf(Math.floor(value / base), base), value % base];

export const sequence = (...items: Uint8Array[]): Buffer => element(TAG.sequence, ...items);

export const bitString = (bytes: Uint8Array, unusedBits = 0): Buffer =>
  element(TAG.bitString, Buffer.of(unusedBits), bytes);

export const smallInteger = (value: number): Buffer => element(TAG.integer, Buffer.of(value));

export const TRUE = Buffer.of(TAG.boolean, 1, 0xff);

export function objectId(dotted: string): Buffer {
  const [first = 0, second = 0, ...rest] = dotted.split('.').map(Number);
  const bytes = [first * 40 + second, ...rest].flatMap((arc) =>
    digitsOf(arc, 128).map((digit, index, all) => (index < all.length - 1 ? 0x80 | digit : digit)),
  );
  return element(TAG.objectId, Buffer.from(bytes));
}

/** RFC 5280 wants two-digit years wherever they are unambiguous. */
export function time(date: Date): Buffer {
  const text = date.toISOString().replace(/[-:T]|\.\d+/g, '');
  const year = date.getUTCFullYear();
  return year >= 1950 && year < 2050
    ? element(TAG.utcTime, Buffer.from(text.slice(2)))
    : element(TAG.generalizedTime, Buffer.from(text));
}

function bounds(encoded: Buffer): [start: number, end: number] {
  const first = encoded.readUint8(1);
  if (first < 0x80) return [2, 2 + first];
  const start = 2 + first - 0x80;
  return [start, start + encoded.readUintBE(2, first - 0x80)];
}

// Reading trusts its input: give it only what node:crypto has parsed or produced.

export const contentsOf = (encoded: Buffer): Buffer => encoded.subarray(...bounds(encoded));

/** The elements inside an element, each still encoded. */
export function childrenOf(encoded: Buffer): Buffer[] {
  const children: Buffer[] = [];
  for (let rest = contentsOf(encoded); rest.length > 0;) {
    const [, end] = bounds(rest);
    children.push(rest.subarray(0, end));
    rest = rest.subarray(end);
  }
  return children;
}

/** Goes down by position; a negative one counts from the end. */
export function descend(encoded: Buffer, ...positions: number[]): Buffer {
  return positions.reduce((parent, position) => {
    const child = childrenOf(parent).at(position);
    if (!child) throw new RangeError(`the DER element has no child ${position}`);
    return child;
  }, encoded);
}

export function toPem(label: string, encoded: Buffer): string {
  return `-----BEGIN ${label}-----\n${encoded.toString('base64').replace(/.{1,64}/g, '$&\n')}-----END ${label}-----\n`;
}
