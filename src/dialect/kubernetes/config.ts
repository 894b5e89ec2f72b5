import { placeOf, Report, s, type Library, type Resource } from '../../manifests/index.ts';
import { PlanError, type ConfigRef, type ConfigSource } from '../../pod/index.ts';
import { GIT_AUTH_KEYS, GIT_AUTH_SECRET } from '../as-code.ts';

// A Secret's value must not reach a message, so these schemas quote nothing.
const utf8 = s.convert(s.scalarText, ({ value }) => Buffer.from(value));
const base64 = s.convert(s.scalarText, ({ value, span }, report, field) => {
  const digits = value.replace(/[\r\n]/g, '');
  if (digits.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(digits)) return Buffer.from(digits, 'base64');
  report.error('invalid-value', span, `${field} is not base64`, 'plain text goes under "stringData"');
  return undefined;
});

const common = { apiVersion: s.unread, kind: s.unread, metadata: s.unread, immutable: s.boolean };
const schemas = {
  Secret: s.convert(
    s.object({ ...common, type: s.text, data: s.dictionary(base64), stringData: s.dictionary(utf8) }),
    ({ data = [], stringData = [] }) => new Map([...data, ...stringData]),
  ),
  ConfigMap: s.convert(
    s.object({ ...common, data: s.dictionary(utf8), binaryData: s.dictionary(base64) }),
    ({ data = [], binaryData = [] }) => new Map([...binaryData, ...data]),
  ),
};

/** The keys and values of a Secret or ConfigMap; undefined for any other kind. */
export function readConfig(resource: Resource, report: Report): ReadonlyMap<string, Buffer> | undefined {
  const kind = resource.kind.value;
  if (resource.group !== '' || (kind !== 'Secret' && kind !== 'ConfigMap')) return undefined;
  return schemas[kind](resource.node, report, `a ${kind}`);
}

/** The Secrets and ConfigMaps that `asker` can see. With no `report` to tell, one that is ambiguous is a `PlanError`. */
export function configSourceFor(asker: Resource, library: Library, report?: Report): ConfigSource {
  const known = new Map<string, ReadonlyMap<string, Buffer> | undefined>();
  return ({ kind, name }: ConfigRef) => {
    const key = `${kind}/${name}`;
    if (!known.has(key)) {
      const faults = report ?? new Report();
      const found = library.find({ group: '', kind, name }, asker, faults);
      const [fault] = report ? [] : faults.diagnostics;
      if (fault) throw new PlanError('config', `${placeOf(fault.span)}: ${fault.message}; ${fault.hint}`);
      const values = found && readConfig(found, faults);
      const blanks =
        kind === 'Secret' && name === GIT_AUTH_SECRET && GIT_AUTH_KEYS.map((each) => [each, Buffer.alloc(0)] as const);
      known.set(key, blanks ? new Map([...blanks, ...(values ?? [])]) : values);
    }
    return known.get(key);
  };
}
