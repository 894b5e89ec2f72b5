import { defineFunction } from '../function.ts';
import { parseConstraint } from './semver/constraint.ts';
import { Version } from './semver/version.ts';

export const versionFunctions = [
  defineFunction({
    name: 'semver',
    params: ['version: string'],
    returns: 'any',
    summary:
      'Reads a version. Its methods are `Major`, `Minor`, `Patch`, `Prerelease`, `Metadata`, `Original`, `String`, `IncMajor`, `IncMinor`, `IncPatch`, `SetPrerelease`, `SetMetadata`, `Compare`, `Equal`, `LessThan`, `LessThanEqual`, `GreaterThan` and `GreaterThanEqual`.',
    example: ["sprig.semver('v1.4').IncPatch()", '1.4.1'],
    run: (version) => new Version(version),
  }),
  defineFunction({
    name: 'semverCompare',
    params: ['constraint: string', 'version: string'],
    returns: 'bool',
    summary:
      'Whether a version meets a constraint such as `^1.2`, `~1.2`, `1.x`, `1.2 - 1.4` or `>=1, !=1.5 || 3`. A prerelease meets only a constraint that names one, as `>=1.2-0` does.',
    example: ["sprig.semverCompare('>=1.28, <2', 'v1.30.2')", 'true'],
    subjectLast: true,
    run: (constraint, version) => parseConstraint(constraint)(new Version(version)),
  }),
];
