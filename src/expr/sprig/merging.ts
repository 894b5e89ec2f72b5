import { ValueError } from '../errors.ts';
import { defineFunction } from '../function.ts';
import { checkDepth, spendSteps } from '../limits.ts';
import { AnyDict, Dict, StringDict, typedLike, type Value } from '../value.ts';
import { withMust } from './aliases.ts';
import { isEmpty } from './cast.ts';

function merge(target: Dict, source: Dict, overwrite: boolean, depth = 0): Dict {
  checkDepth(depth);
  spendSteps(source.size);
  for (const [key, value] of source) {
    const present = target.get(key) ?? null;
    const bothMaps = present instanceof Dict && value instanceof Dict;
    if (bothMaps) merge(present, value, overwrite, depth + 1);
    if ((overwrite && !bothMaps) || (value !== null && isEmpty(present))) target.set(key, value);
  }
  return target;
}

function deepCopy(value: Value, depth: number): Value {
  checkDepth(depth);
  spendSteps(1);
  if (Array.isArray(value)) {
    const items = value.map((item) => deepCopy(item, depth + 1));
    return typedLike(value, items);
  }
  if (!(value instanceof Dict)) return value;
  const Kind = [StringDict, AnyDict].find((kind) => value instanceof kind) ?? Dict;
  return new Kind(Array.from(value, ([key, item]) => [key, deepCopy(item, depth + 1)]));
}

export const mergingFunctions = [
  ...withMust(
    defineFunction({
      name: 'merge',
      params: ['target: map', '...sources: map'],
      returns: 'map',
      summary: 'Fills in, at every depth, the keys that are missing or `empty` in the target itself, and returns it.',
      example: ['sprig.merge({cpu: 4}, {cpu: 1, gpu: 1})', '{"cpu":4,"gpu":1}'],
      impure: true,
      run: (target, sources) => sources.reduce((merged, source) => merge(merged, source, false), target),
    }),
  ),
  ...withMust(
    defineFunction({
      name: 'mergeOverwrite',
      params: ['target: map', '...sources: map'],
      returns: 'map',
      summary: 'Like `merge`, but the last value of a key wins. Lists are replaced, not joined.',
      example: ['sprig.mergeOverwrite({cpu: 4, gpu: 1}, {cpu: 1})', '{"cpu":1,"gpu":1}'],
      impure: true,
      run: (target, sources) => sources.reduce((merged, source) => merge(merged, source, true), target),
    }),
  ),
  ...withMust(
    defineFunction({
      name: 'deepCopy',
      params: ['value: any'],
      returns: 'any',
      summary: 'A copy that `set`, `unset` and `merge` can change without touching the original.',
      example: ["let base = {cpu: 2}; sprig.set(sprig.deepCopy(base), 'cpu', 8).cpu + base.cpu", '10'],
      run(value) {
        if (value === null) throw new ValueError('cannot copy nil');
        return deepCopy(value, 0);
      },
    }),
  ),
];
