import { containerFields, containerResourcesSchema, namedList } from '../../dialect/index.ts';
import { s } from '../../manifests/index.ts';
import { dnsLabel, duration, unlessEmpty } from './fields.ts';
import { guards } from './guards.ts';
import { params, paramSpecs, stepResults } from './params.ts';
import { ref } from './ref.ts';

const { resources: _, ...kubernetesFields } = containerFields;

const templateFields = {
  ...kubernetesFields,
  name: unlessEmpty(s.text),
  image: unlessEmpty(s.text),
  workingDir: unlessEmpty(s.text),
  computeResources: containerResourcesSchema,
};
export const stepTemplate = s.object(templateFields);

const script = unlessEmpty(s.text);
const sidecarFields = {
  ...templateFields,
  script,
  workspaces: s.list(s.object({ name: s.text, mountPath: unlessEmpty(s.text) }, ['name'])),
};
const sidecar = s.object(sidecarFields);
export const sidecars = namedList('sidecar', sidecar);
export type Sidecar = s.Infer<typeof sidecar>;

const stream = s.object({ path: unlessEmpty(s.text) });
export const step = s.object({
  ...sidecarFields,
  name: unlessEmpty(dnsLabel),
  displayName: s.prose,
  timeout: duration,
  onError: unlessEmpty(s.text),
  stdoutConfig: stream,
  stderrConfig: stream,
  ref,
  params,
  results: stepResults,
  when: guards,
});
export type Step = s.Infer<typeof step>;

const { command, args, env, workingDir, securityContext, volumeMounts } = templateFields;
export const stepActionSpec = s.object(
  {
    description: s.prose,
    params: paramSpecs,
    results: stepResults,
    image: s.text,
    command,
    args,
    script,
    env,
    workingDir,
    securityContext,
    volumeMounts,
  },
  ['image'],
);
export type StepActionSpec = s.Infer<typeof stepActionSpec>;
