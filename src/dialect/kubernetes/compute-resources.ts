import { availableParallelism, totalmem } from 'node:os';
import { DiagnosticError, Text, type s } from '../../manifests/index.ts';
import type { Limits } from '../../pod/index.ts';
import type { ContainerSpec, resourceFieldRefSchema } from './container-schema.ts';
import type { Resolver } from './pod-context.ts';

const QUANTITY = /^(\d+(?:\.\d*)?|\.\d+)(?:(m)|([kMGTPE])|([KMGTPE])i|[eE]([-+]?\d+))?$/;
/** Kubernetes reads any larger quantity as this one. */
const LARGEST = 2 ** 63;

/** The value of a `resourceFieldRef`. As on a cluster, a limit that isn't set is all that the machine has. */
export function resourceField(
  ref: s.Infer<typeof resourceFieldRefSchema>,
  container: ContainerSpec,
  resolve: Resolver,
): string {
  const [bound, resource = ''] = resolve.string(ref.resource).split('.');
  if (bound !== 'limits' && bound !== 'requests') {
    throw new DiagnosticError('invalid-value', ref.resource.span, 'a resource starts with "limits." or "requests."');
  }
  const other = ref.containerName;
  if (
    other &&
    container.name &&
    ![container.name.value, `step-${container.name.value}`].includes(resolve.string(other))
  ) {
    throw new DiagnosticError('unsupported', other.span, 'a container can read only its own resources here');
  }
  const written = container.resources?.[bound]?.get(resource) ?? container.resources?.limits?.get(resource);
  const machine = resource === 'cpu' ? availableParallelism() : resource === 'memory' ? totalmem() : 0;
  const amount = written ? thousandths(written, resolve) : bound === 'limits' ? machine * 1000 : 0;
  return String(Math.ceil(amount / (ref.divisor ? thousandths(ref.divisor, resolve) || 1000 : 1000)));
}

/** As in Kubernetes, a limit of zero is none. */
export function planLimits({ resources }: ContainerSpec, resolve: Resolver): Limits | undefined {
  const [memory, milliCpus] = ['memory', 'cpu'].map((name) => {
    const written = resources?.limits?.get(name);
    return (written && thousandths(written, resolve)) || undefined;
  });
  return memory || milliCpus ? { memoryBytes: memory && Math.ceil(memory / 1000), milliCpus } : undefined;
}

/** An equal part of a quantity, rounded down. Only processors are counted in thousandths. */
export function shareOf(resource: string, quantity: Text, parts: number, resolve: Resolver): Text {
  const share = thousandths(quantity, resolve) / parts;
  return new Text(resource === 'cpu' ? `${Math.floor(share)}m` : String(Math.floor(share / 1000)), quantity.span);
}

function thousandths(quantity: Text, resolve: Resolver): number {
  const written = resolve.string(quantity);
  const [, amount, milli, decimal, binary, exponent = '0'] = QUANTITY.exec(written) ?? [];
  if (amount === undefined) throw new DiagnosticError('invalid-value', quantity.span, `"${written}" is not a quantity`);
  const power = 'KMGTPE'.indexOf((decimal ?? binary ?? '?').toUpperCase()) + 1;
  const value = Number(`${amount}e${exponent}`) * (binary ? 1024 : 1000) ** power * (milli ? 1 : 1000);
  return Math.round(Math.min(value, LARGEST * 1000));
}
