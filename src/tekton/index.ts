// Tekton Pipelines. `schema` and `versions` read every API version into one model, `variables` resolves `$(...)`,
// and `bind` joins a definition to its caller. `check` and `run` both stand on those; `plan` makes a task's pod,
// and `status` projects the journal into upstream's shape. `recall` joins a past run to its definitions, for `explain`,
// `only` and `portable`. `blueprint` describes a run before it starts. `upgrade` rewrites old files as v1, and
// `conversion` moves a cluster's objects between versions.
import type { Dialect } from '../dialect/index.ts';
import { openCatalog } from './catalog.ts';
import { childResourceOf } from './status/child.ts';
import { outline } from './status/outline.ts';
import { resourceOf } from './status/resource.ts';

export const tekton: Dialect = { open: openCatalog, status: resourceOf, childOf: childResourceOf, outline };
