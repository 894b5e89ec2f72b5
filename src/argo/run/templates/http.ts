import type { Data } from '../../../expr/variables.ts';
import { httpRequest, type HttpResponse } from '../../../http/index.ts';
import type { Scope, World } from '../../../kernel/index.ts';
import type { Text } from '../../../manifests/index.ts';
import { configValue } from '../../../pod/index.ts';
import { errorMessage } from '../../../system/index.ts';
import type { NodeOutcome } from '../../model/journal.ts';
import { basisOf } from '../../references/basis.ts';
import { holds, resolveString } from '../../references/resolve.ts';
import type { Bodies } from '../../schema/template.ts';
import type { Activation } from '../context.ts';
import { catchingFaults, failed, messageOf } from '../outcomes.ts';
import { timeLimitMs } from '../pod/time-limit.ts';
import { outputParameter } from '../values/outputs.ts';
import { mockedRequest } from './mocked.ts';

const DEFAULT_TIMEOUT_SECONDS = 30;

type Header = { readonly name: string; readonly value: string };

export function runHttp(scope: Scope, { template, bindings }: Activation, http: Bodies['http']): Promise<NodeOutcome> {
  const string = (text: Text | undefined) => (text ? resolveString(text, bindings) : '');
  const [url, method, text] = [string(http.url), string(http.method) || 'GET', string(http.body)];
  const body = text || (http.bodyFrom?.bytes && Buffer.from(string(http.bodyFrom.bytes), 'base64'));
  const timeoutMs = Math.min(
    (http.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS) * 1000,
    timeLimitMs(template, bindings) ?? Infinity,
  );

  const judge = (headers: readonly Header[], response: HttpResponse, isSure = false): NodeOutcome => {
    const parameters = template.outputs?.parameters?.flatMap(
      (spec) => outputParameter(spec, undefined, bindings) ?? [],
    );
    const result = { outputs: { parameters, result: response.body.toString() } };
    if (isSure) return { phase: 'succeeded', result };
    const { successCondition: condition } = http;
    const received = [...response.headers].flatMap(([name, values]) => values.map((value) => ({ name, value })));
    const exchange = {
      request: { method, url, body: text, headers: asData(headers) },
      response: { statusCode: BigInt(response.status), body: result.outputs.result, headers: asData(received) },
    };
    const isGood = condition
      ? holds(condition, { ...bindings, http: exchange })
      : Math.floor(response.status / 100) === 2;
    if (isGood) return { phase: 'succeeded', result };
    if (!condition) return failed(`received non-2xx response code: ${response.status}`, result);
    return failed(`successCondition '${condition.value.replace(/\s+/g, ' ').trim()}' evaluated false`, result);
  };

  const reply = scope.mocks?.replyTo(scope.record);
  if (reply) {
    const headers = (http.headers ?? []).map(({ name, value }) => ({ name: string(name), value: string(value) }));
    return mockedRequest(scope, reply, timeoutMs, (response) => judge(headers, response, !reply.response));
  }

  // Headers may hold Secrets, so they are read and judged here, and only the outcome is journalled.
  const send = (world: World, signal: AbortSignal) =>
    catchingFaults(async () => {
      const sources = (http.headers ?? []).map(({ name, value, valueFrom }) => {
        const ref = valueFrom?.secretKeyRef;
        return {
          name: string(name),
          value: string(value),
          secret: ref && { ...ref, name: string(ref.name), key: string(ref.key) },
        };
      });
      let headers: Header[];
      let response: HttpResponse;
      try {
        const names = sources.flatMap(({ secret }) => secret?.name ?? []);
        const account = bindings.workflow?.serviceAccountName ?? 'default';
        const config = (await world.secretsAs?.(account, names, signal)) ?? world.config;
        headers = sources.map(({ name, value, secret }) => ({
          name,
          value: secret ? (configValue(config, { kind: 'Secret', ...secret }, secret.key)?.toString() ?? '') : value,
        }));
        response = await httpRequest(
          world.connect,
          { url, method, headers, body, timeoutMs, insecure: http.insecureSkipVerify },
          signal,
        );
      } catch (error) {
        return failed(messageOf(scope.interruption) ?? `the request failed: ${errorMessage(error)}`);
      }
      return judge(headers, response);
    });
  return scope.perform('response', send, () => basisOf([http, template.outputs], bindings));
}

/** As Go keeps headers: each name capitalised, with a list of values. */
function asData(headers: readonly Header[]): Data {
  const lists = new Map<string, string[]>();
  for (const { name, value } of headers) {
    const key = name.toLowerCase().replace(/(?<=^|-)[a-z]/g, (letter) => letter.toUpperCase());
    lists.set(key, [...(lists.get(key) ?? []), value]);
  }
  return Object.fromEntries(lists);
}
