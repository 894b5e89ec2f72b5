import { describe, expect, test } from 'vitest';
import { compile, flatVariables } from './index.ts';

const text = (source) => compile(source).text(flatVariables({}));

/** Each line is `expression → text`, or `expression ✗ part of the message`. Go's expr agrees with every line. */
function cases(table) {
  for (const line of table.trim().split('\n')) {
    const [source, mark, expected] = line.trim().split(/ ([→✗]) ?/);
    test(source, () => {
      if (mark === '→') expect(text(source)).toBe(expected);
      else expect(() => text(source)).toThrow(expected);
    });
  }
}

describe('numbers', () => {
  cases(String.raw`
    0644 + 0x_ff + 0o17 + 0b11 → 917
    9223372036854775807 * 2 → -2
    9007199254740993 - 1 → 9007199254740992
    type(9 / 3) → float
    -17 % 5 → -2
    -2 ** 4 → -16
    2 ^ 2 ^ 3 → 256
    1.07 ** 30 → 7.612255042662031
    [3e21, 2e-7, -0.0, 50.0] → [3e+21,2e-7,-0,50]
    string([2500000.0, 0.00002, 999999.5]) → [2.5e+06 2e-05 999999.5]
    [round(0.49999999999999994), round(-0.5), int(-9.9), int(1e30)] → [0,-1,-9,-9223372036854775808]
    [float('0x1p-1'), float('.5'), int('+08')] → [0.5,0.5,8]
    [max([], [2, [8.5]]), median(1, 2, 3, 10), mean([])] → [8.5,2.5,0]
    [bitshl(1, 200), bitshr(-5, 200)] → [0,-1]
    [70000000 in 1..90000000, sum(1..3000000)] → [true,4500001500000]
    3 / 0 ✗ +Inf cannot be written
    true ? 1 : 3 % 0 ✗ division by zero
    (9 / 3) % 2 ✗ cannot apply % to float and int
    int('9223372036854775808') ✗ is not an int
    3e ✗ is not a number
  `);
});

describe('strings', () => {
  cases(String.raw`
    '\x41\101\u00e5\u{1F6A2}\t' == "AAå🚢" + '\011' → true
    [len('å🚢'), indexOf('å🚢x', 'x'), split('å🚢', '')] → [2,6,["å","🚢"]]
    ['årå'[:1], 'årå'[:1] + 'årå'[1:]] → ["\ufffd","årå"]
    '\uffff' < '🚢' → true
    upper('maß ᾳ') + lower('ΟΔΟΣ İ') → MAß ᾼοδοσ i
    len(trim('\u0085x\ufeff')) → 2
    [replace('ab', '', '.'), replace('aaa', 'a', 'b', 2), splitAfter('a;b;', ';')] → [".a.b.","bba",["a;","b;",""]]
    ['<\u2028>', b'\xff'] → ["\u003c\u2028\u003e","/w=="]
    b'keel' → a2VlbA==
    'Jib' matches '(?i)^[[:alpha:]]+\\z' → true
    {a: nil}.a contains 'x' → false
    '\w' ✗ \w is not an escape
    fromBase64('a2VlbA') ✗ illegal base64 data at input byte 4
    'x' matches '(?!x)' ✗ is not a regular expression
  `);
});

describe('grammar', () => {
  cases(String.raw`
    2 < 3 <= 3 < 9 → true
    5 not in 1..4 and 'ab' not endsWith 'a' → true
    10 + nil ?? 5 → 15
    true ? 'a' : 'b' | upper() → a
    'a-b' | split('-') | map(upper(#)) | join() → AB
    false ?: true → true
    let a = 2; let b = a * a; b + a; → 6
    if 1 > 2 { 'a' } else if true { 1; 'b' } else { 'c' } → b
    1 /* one */ + 2 // two → 3
    {in_: 1, 7: 2, ('a' + 'b'): 3, 'c d': 4,} → {"7":2,"ab":3,"c d":4,"in_":1}
    {'in': 1}.in → 1
    [{a: nil}.a?.b.c.d, {a: nil}.a?.[0], {a: nil}.a?.Year()] → [null,null,null]
    {v: 'yes'}.v || false → yes
    let f = sprig.upper; f('a') → A
    {a: nil}.a?.b[0] ✗ cannot read 0 of nil
    nil ?? 1 == 1 ✗ cannot follow ??
    let a = 1; let a = 2; a ✗ already a variable
  `);
});

describe('lists and maps', () => {
  cases(String.raw`
    [[1, [2]] == [1.0, [2.0]], {a: 1} == {a: 1.0}, split('a', ',') == ['a']] → [true,false,true]
    [(5..9)[-2:], (5..9)[3:1], (5..9)[-99:99][-1]] → [[8,9],[],9]
    [{}.constructor, {}['__proto__'], {'__proto__': 1}, 'toString' in {}] → [null,null,{"__proto__":1},false]
    fromJSON('{"__proto__": {"a": 1} }').__proto__.a → 1
    map(1..2, map(5..6, #index) == [0, 1] ? # + #index : 0) → [1,3]
    reduce(['a', 'b', 'c'], #acc + string(#index) + #) → a1b2c
    sortBy([{k: 1, n: 'a'}, {k: 2, n: 'b'}, {k: 1, n: 'c'}], .k, 'desc') | map(.n) → ["b","a","c"]
    uniq([[1], [1.0], {a: 1}, {a: 1.0}, '1', 1, nil, nil]) → [[1],{"a":1},{"a":1},"1",1,null]
    let g = groupBy(1..4, sprig.mod(#, 2)); [g[sprig.add(1)], len(g.none), g.none ?? 'nil'] → [[1,3],0,"nil"]
    string(groupBy(['b', 'a', 'cc'], len(#))) → map[1:[b a] 2:[cc]]
    toJSON({b: [], a: [1, {}]}) == '{\n  "a": [\n    1,\n    {}\n  ],\n  "b": []\n}' → true
    [7, 8][2] ✗ index 2 is out of range
    {v: 1}.v in ['1'] ✗ cannot apply == to int and string
  `);
});

describe('the type check', () => {
  cases(String.raw`
    {n: '1'}.n == 1 → false
    asInt('1') == '1' → false
    sprig.toString('1' == 1) → false
    int('1') == '1' ✗ cannot apply == to int and string
    true ? 1 : 'a' * 2 ✗ cannot apply * to string and int
    any(['a'], # > 1) ✗ cannot apply > to string and int
    filter([1], # + 1) ✗ must be of type bool
    filter([1], #index > 0) ✗ no #index
    repeat('a', 6 / 2) ✗ must be of type int, not float
    date('2030-01-01').Month() == 1 ✗ time.Month and int
  `);
});

describe('times and durations', () => {
  cases(String.raw`
    date('2030-07-09T10:00:00.120+05:30') → 2030-07-09T10:00:00.12+05:30
    string(date('2030-07-09T10:00:00-03:00')) → 2030-07-09 10:00:00 -0300 -0300
    date('14:05:00') → 0000-01-01T14:05:00Z
    date('2030-01-31').AddDate(0, 1, 0).Format('Mon Jan _2 3:04PM 002 .000') → Sun Mar  3 12:00AM 062 .000
    date('9 jul 30 7:05 pm', '2 Jan 06 3:04 pm') → 2030-07-09T19:05:00Z
    date('.250 07', '.000 05').Nanosecond() → 250000000
    string(date('2030-03-10 02:30', '2006-01-02 15:04', 'America/Chicago')) → 2030-03-10 01:30:00 -0600 CST
    date('2030-07-09 12:00 CET', '2006-01-02 15:04 MST', 'Europe/Oslo') → 2030-07-09T13:00:00+02:00
    date('2030-07-09').In(timezone('Asia/Kathmandu')).Format('15:04 MST') → 05:45 +0545
    date('1969-12-31T23:59:59.5Z').Unix() → -1
    let d = date('2030-07-09'); [string(d.Weekday()), d.Month(), int(d.Month()) + 1] → ["Tuesday",7,8]
    date('2030-07-09T10:40:00Z').Round(duration('1h')) - date('2030-07-09') → 39600000000000
    string(date('9000-01-01') - date('1000-01-01')) → 2562047h47m16.854775807s
    map(['1.5us', '-100ms', '61m', '.5h1s'], string(duration(#))) → ["1.5µs","-100ms","1h1m0s","30m1s"]
    [string(duration('1m') * 3), type(duration('1m') * 0.5)] → ["3m0s","float"]
    date('2030-04-31') ✗ is not a date
    duration('2w') ✗ there is no unit "w"
    timezone('PST') ✗ unknown time zone
  `);
});
