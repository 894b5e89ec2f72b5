// `--portable`: what works here, but not on Argo itself as it is installed by default.
import type { Portability } from '../../dialect/index.ts';
import { bindRun } from '../explain/index.ts';
import type { Shelf } from '../model/shelf.ts';
import { checkDocument } from './files.ts';
import { checkSizes } from './sizes.ts';

export function portabilityOf(shelf: Shelf): Portability {
  return {
    checkFiles(report) {
      for (const document of shelf.documents.values()) checkDocument(document, shelf.library, report);
    },
    async checkRun(resource, options, run, report) {
      const document = shelf.documents.get(resource);
      const { span } = resource.name ?? resource.kind;
      if (document) checkSizes(await bindRun(shelf, document, options, run), span, report);
    },
  };
}
