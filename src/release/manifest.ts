import { dump } from 'js-yaml';
import type { ImageReference } from '../pod/index.ts';
import { customResourceDefinitions } from './definitions.ts';
import { controllerObjects, systemNamespaceOf } from './deployment.ts';
import { KINDS } from './kinds.ts';
import type { Installation } from './names.ts';
import { accessRules } from './rbac.ts';
import { webhookConfigurations } from './webhooks.ts';

export interface ReleaseOptions extends Installation {
  readonly image: ImageReference & { readonly digest: string };
  /** False leaves the cluster's CustomResourceDefinitions to whoever installed them, but for windlass's own. */
  readonly crds: boolean;
}

/** By file name. They differ only in whether the image's tag stands beside its digest, which CRI-O may refuse. */
export function releaseFiles(options: ReleaseOptions): Map<string, string> {
  const { name, tag, digest } = options.image;
  return new Map([
    ['release.yaml', manifest(options, `${name}${tag === undefined ? '' : `:${tag}`}@${digest}`)],
    ['release.notags.yaml', manifest(options, `${name}@${digest}`)],
  ]);
}

function manifest(options: ReleaseOptions, image: string): string {
  const objects = [
    systemNamespaceOf(options),
    ...customResourceDefinitions(
      options.systemNamespace,
      KINDS.filter(({ role }) => options.crds || role === 'internal'),
    ),
    ...accessRules(options, options.crds),
    // Before the controller, so that it finds them when it comes to say whom they should trust.
    ...webhookConfigurations(options),
    ...controllerObjects(options, image),
  ];
  return objects.map((object) => dump(object, { noRefs: true, skipInvalid: true, lineWidth: -1 })).join('---\n');
}
