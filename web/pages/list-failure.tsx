import { useState } from 'react';
import type { ApiError } from '../data/api.ts';
import { amendQuery } from '../data/route.ts';
import { Blank, Failure } from '../ui/notices.tsx';
import { NamespaceField } from './namespace-field.tsx';

/** A Kubernetes token is often good for one namespace, and may not even list the others' names. */
export function ListFailure({
  error,
  namespaces,
}: {
  readonly error: ApiError;
  readonly namespaces: readonly string[];
}) {
  const [namespace, setNamespace] = useState('');
  if (error.status !== 403) return <Failure error={error} />;
  return (
    <Blank icon="warning" title="Choose a namespace that you may see">
      <p role="alert">{error.message}</p>
      <form className="form-foot" action={() => amendQuery({ namespace })}>
        <NamespaceField namespaces={namespaces} value={namespace} onChange={setNamespace} />
        <button className="button primary">Show</button>
      </form>
    </Blank>
  );
}
