// What the variables read. The checker gives the same facts as a run, less those that only a run can know.
import type { Report } from '../../manifests/index.ts';
import type { Identity } from '../names.ts';
import type { ResultSpec, WrittenValue } from '../schema/params.ts';
import type { PipelineTask } from '../schema/pipeline.ts';
import type { Data, Problem, Value } from './value.ts';

/** All that a text can refer to where it is written. */
export interface Bindings {
  readonly report: Report;
  readonly keepUnresolved: boolean;
  readonly params: Params;
  readonly pipeline?: PipelineFacts;
  /** Which part of the pipeline the text is in. */
  readonly section?: 'tasks' | 'finally' | 'results';
  readonly pipelineTask?: PipelineTask;
  readonly task?: TaskFacts;
  readonly step?: StepFacts;
  /** The text is in a StepAction that no task has called yet. */
  readonly awaitsTask?: boolean;
}

export interface Params {
  get(name: string): Value | Problem | undefined;
  names(): Iterable<string>;
  /** The default of a param that is unknown only because nobody has called its definition yet. */
  presumed?(name: string): WrittenValue | undefined;
}

export interface PipelineFacts {
  readonly name?: string;
  readonly run?: Partial<Identity>;
  readonly workspaces: ReadonlyMap<string, { readonly bound?: boolean }>;
  readonly tasks: ReadonlyMap<string, PipelineTask>;
  readonly finally: ReadonlyMap<string, PipelineTask>;
  /** Undefined if the Task isn't at hand. */
  declaredResults(task: PipelineTask): readonly ResultSpec[] | undefined;
  /** Only in a run. */
  readonly progress?: PipelineProgress;
}

export interface PipelineProgress {
  readonly ended: ReadonlyMap<string, EndedTask>;
  /** `$(tasks.status)`, from when `finally` starts. */
  readonly status?: string;
}

export interface Artifact {
  readonly name: string;
  readonly values: readonly unknown[];
}

export type Artifacts = Readonly<Partial<Record<'inputs' | 'outputs', readonly Artifact[]>>>;

export interface NamedData {
  readonly name: string;
  readonly value: Data;
}

/** What later tasks can learn of one that has ended. */
export interface EndedTask {
  readonly status: 'Succeeded' | 'Failed' | 'None';
  readonly reason: string;
  readonly results?: readonly NamedData[];
  readonly artifacts?: Artifacts;
  readonly combinations?: number;
}

export interface WorkspaceFacts {
  readonly bound?: boolean;
  readonly path?: string;
  readonly claim?: string;
  readonly volume?: string;
}

/** A PipelineResource's attributes. Those of a type that can't run here aren't listed. */
export interface ResourceFacts {
  readonly path?: string;
  readonly attributes?: ReadonlyMap<string, string | undefined>;
}

export interface TaskFacts {
  readonly name?: string;
  readonly run?: Partial<Identity>;
  readonly attempt?: number;
  readonly workspaces: ReadonlyMap<string, WorkspaceFacts>;
  readonly results: ReadonlyMap<string, ResultSpec>;
  readonly resources: Readonly<Record<'inputs' | 'outputs', ReadonlyMap<string, ResourceFacts>>>;
  /** By name, which is `unnamed-INDEX` for a step that has none. */
  readonly steps: ReadonlyMap<string, StepFacts>;
}

export interface StepFacts {
  readonly index: number;
  readonly container: string;
  /** Undefined if its StepAction isn't at hand. */
  readonly results?: ReadonlyMap<string, ResultSpec>;
}
