import { expect, test } from 'vitest';
import { absoluteImageOptions, createImageMap, hasLocalTarget, ImageOptionError } from './image-map.ts';
import { parseImageReference } from './image-reference.ts';

const digest = `sha256:${'0f'.repeat(32)}`;

test.each([
  ['alpine', { registry: 'docker.io', repository: 'library/alpine', tag: undefined }],
  ['index.docker.io/me/a__b--c.d:V1.2_x', { registry: 'docker.io', repository: 'me/a__b--c.d', tag: 'V1.2_x' }],
  ['localhost/app', { registry: 'localhost', repository: 'app' }],
  ['localhost:5000', { registry: 'docker.io', repository: 'library/localhost', tag: '5000' }],
  ['[::1]:5000/a/b/c', { registry: '[::1]:5000', repository: 'a/b/c', tag: undefined }],
  [`Reg.test:1/app:2@${digest}`, { name: 'Reg.test:1/app', tag: '2', digest }],
])('%s is a reference', (text, parts) => {
  expect(parseImageReference(text)).toMatchObject(parts);
});

test.each([
  ['', 'no name'],
  ['me/App', 'lower case'],
  ['a//b', 'letters and digits'],
  ['a___b', 'letters and digits'],
  ['alpine\n', 'letters and digits'],
  ['https://reg.test/a', "registry's host"],
  ['a:', 'tag'],
  ['a:-x', 'tag'],
  ['a@sha256:abc', 'digest'],
  ['a'.repeat(256), 'longer than 255'],
  ['f'.repeat(64), 'image id'],
])('%j is not', (text, problem) => {
  expect(parseImageReference(text)).toEqual({ problem: expect.stringContaining(problem) });
});

test.each([
  ['golang:1.22', 'golang:1.21'],
  ['docker.io/argoproj/argosay:v2', 'oci:/images:argosay'],
  ['alpine:3', 'host'],
  ['reg.test/golang:1', 'reg.test/golang:1'],
  ['regxtest/a', 'regxtest/a'],
  ['reg.test/a', 'other'],
])('the first matching pattern maps %s to %s', (written, mapped) => {
  const options = [
    'golang:*=golang:1.21',
    '*argo*say*=oci:/images:argosay',
    'docker.io/library/*=host',
    'reg.test/a=other',
  ];
  expect(createImageMap(options)(written)).toBe(mapped);
});

test("a manifest can't choose this machine's tools or folders", () => {
  const mapImage = createImageMap([]);
  expect(mapImage('host')).toBe('docker.io/library/host');
  expect(mapImage('oci:images')).toBe('docker.io/library/oci:images');
  expect(() => mapImage('oci:1/images:tag')).toThrow('only with --image');
  expect(() => mapImage('oci:/images:tag')).toThrow('not an image reference');
});

test('oci folders are made absolute', () => {
  const options = absoluteImageOptions(['a=oci:../x:y:tag', 'b=oci:/z:tag', 'c=d:1'], '/home/me');
  expect(options).toEqual(['a=oci:/home/x:y:tag', 'b=oci:/z:tag', 'c=d:1']);
  expect([hasLocalTarget(options), hasLocalTarget(['c=d:1'])]).toEqual([true, false]);
});

test.each(['host', '=host', 'a=', 'a=oci:folder', 'a=Not An Image'])('--image %s is refused', (option) => {
  expect(() => createImageMap([option])).toThrow(ImageOptionError);
});
