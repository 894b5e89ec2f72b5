import { blueprintOf } from '../../engine/input/mocking.ts';
import { inspect, readFiles, selectionFrom } from '../../engine/input/request.ts';
import { choose } from '../../engine/input/selection.ts';
import type { LoadOptions, StartRequest } from '../../engine/options.ts';
import { baseNameOf, Report } from '../../manifests/index.ts';
import { EXIT } from '../exit-status.ts';
import { whileFetching } from '../fetching.ts';
import { diagramOf } from '../graph/diagram.ts';
import { asDot } from '../graph/dot.ts';
import { asMermaid } from '../graph/mermaid.ts';
import { asText } from '../graph/text.ts';
import { printDiagnostics } from '../terminal/diagnostics.ts';
import { painterFor } from '../terminal/paint.ts';

interface GraphOptions extends StartRequest, LoadOptions {
  readonly output: 'text' | 'mermaid' | 'dot';
}

export async function graph(files: string[], options: GraphOptions): Promise<number> {
  const report = new Report();
  const resources = await readFiles(files, options, report);
  const selection = await selectionFrom(options, report);
  const project = await inspect(resources, { ...options, whileFetching }, report, selection);
  const drawings = [];
  for (const resource of choose(project, options.name, report)) {
    const { kind } = resource;
    const title = `${kind.value} ${baseNameOf(resource)}`;
    const blueprint = await blueprintOf(project, resource, selection);
    const [entry] = blueprint?.roots ?? [];
    if (blueprint && entry?.callee.kind !== 'unknown') drawings.push({ title, blueprint });
    else if (report.errorCount === 0)
      report.error(
        'missing-resource',
        kind.span,
        `what this ${kind.value} starts with is not at hand`,
        'pass the file that defines it, or name a template with --entrypoint',
      );
  }
  if (report.errorCount > 0) {
    printDiagnostics(
      report.diagnostics.filter(({ severity }) => severity === 'error'),
      process.stderr,
    );
    return EXIT.invalid;
  }
  // A project file's `output` is for `run`.
  const { output } = options.typed ?? options;
  if (output === 'text') {
    process.stdout.write(
      drawings.map(({ title, blueprint }) => asText(title, blueprint, painterFor(process.stdout))).join('\n'),
    );
    return EXIT.succeeded;
  }
  const diagrams = drawings.map(({ title, blueprint }, index) =>
    diagramOf(title, blueprint, index === 0 ? '' : `r${index}`),
  );
  const whole = { boxes: diagrams.flatMap(({ boxes }) => boxes), edges: diagrams.flatMap(({ edges }) => edges) };
  process.stdout.write((output === 'dot' ? asDot : asMermaid)(whole));
  return EXIT.succeeded;
}
