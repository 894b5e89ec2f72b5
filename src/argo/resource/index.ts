// What a `resource` template asks of kubectl, done through the API: its flags, conditions, JSONPath and jq.
// The checker reads all four before a run. Only `perform.ts` reaches a cluster, and it is loaded when one is needed.
export { parseConditions } from './conditions.ts';
export { ResourceFault } from './fault.ts';
export { parseFlags } from './flags.ts';
export { compileJq } from './jq.ts';
export { compileJsonPath } from './json-path.ts';
