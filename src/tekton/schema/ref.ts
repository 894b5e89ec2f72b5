import { s, spanOf } from '../../manifests/index.ts';
import { unlessEmpty } from './fields.ts';
import { params } from './params.ts';

const fields = {
  name: unlessEmpty(s.text),
  kind: unlessEmpty(s.text),
  apiVersion: unlessEmpty(s.text),
  resolver: unlessEmpty(s.text),
  params,
  bundle: unlessEmpty(s.text),
};

const URL_LIKE = /[\w-]:\//;

/** A `taskRef`, a `pipelineRef`, or a step's `ref`. */
export const ref = s.checked(s.object(fields), (written, report, field) => {
  const { name, resolver, bundle, apiVersion } = written;
  const isUrl = name !== undefined && URL_LIKE.test(name.value);
  if (!resolver && (written.params || isUrl)) {
    report.error(
      'missing-field',
      spanOf(written),
      `${field} needs "resolver" to go with ${isUrl ? 'a URL' : '"params"'}`,
    );
  } else if (!resolver && !name && !apiVersion) {
    report.error('missing-field', spanOf(written), `${field} needs "name" or "resolver"`);
  } else if (resolver && name && (written.params || !isUrl)) {
    report.error('conflict', name.span, `"name" can't be used with "resolver"`, 'give the name in "params"');
  } else if (resolver && bundle) {
    report.error('conflict', bundle.span, `"bundle" can't be used with "resolver"`);
  }
});

export type Ref = s.Infer<typeof ref>;
