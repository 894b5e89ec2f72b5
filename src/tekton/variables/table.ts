import { CREDENTIALS_FOLDER, stepArtifactsFile, TASK_ARTIFACTS_FILE } from '../layout.ts';
import type { Bindings } from './bindings.ts';
import * as find from './lookups.ts';
import { pathValue, stringValue, type Reference } from './value.ts';

export type Place = 'anywhere' | 'step' | 'task' | 'pipeline' | 'pipeline task' | 'finally' | 'pipeline results';

export interface Variable {
  /** Words in capitals stand for names, and `{a,b}` for either word. */
  readonly pattern: string;
  readonly about: string;
  readonly where: Place;
  /** It may be an array or an object, so `[*]`, `[INDEX]` or `.KEY` can follow. */
  readonly structured?: boolean;
  /** In a param's value, it waits for the task that uses the param. */
  readonly late?: boolean;
  /** The task that its first name names must end first; with `result`, it must also have written the second. */
  readonly needs?: 'task' | 'result';
  /** Gets the names and chosen words in order. Gives undefined where the variable isn't available. */
  resolve(at: Bindings, names: readonly string[], reference: Reference): find.Found | undefined;
}

type Row = Omit<Variable, 'where'>;

const anywhere: Row[] = [
  {
    pattern: 'params.NAME',
    about: 'A param',
    structured: true,
    resolve: ({ params }, [name = '']) => find.param(params, name),
  },
  {
    pattern: 'inputs.params.NAME',
    about: 'A param, as v1alpha1 spelt it',
    structured: true,
    resolve: ({ params }, [name = '']) => find.param(params, name),
  },
  {
    pattern: 'workspaces.NAME.bound',
    about: '`true`, or `false` for an optional workspace that is not bound',
    late: true,
    resolve: (at, [name = '']) => find.workspaceBound(at, name),
  },
];

const inTask: Row[] = [
  {
    pattern: 'workspaces.NAME.path',
    about: 'Where the workspace is mounted; empty if it is not bound',
    resolve: ({ task }, [name = '']) =>
      task && find.workspace(task, name, ({ bound, path }) => (bound === false ? stringValue('') : pathValue(path))),
  },
  {
    pattern: 'workspaces.NAME.{claim,volume}',
    about: 'The name of its claim, if it has one, or of its volume',
    resolve: ({ task }, [name = '', field]) =>
      task && find.workspace(task, name, ({ claim, volume }) => stringValue(field === 'claim' ? claim : volume)),
  },
  {
    pattern: 'results.NAME.path',
    about: 'The file to write a result to',
    resolve: ({ task }, [name = '']) => task && find.resultPath(task, name),
  },
  {
    pattern: 'context.taskRun.{name,namespace,uid}',
    about: "The TaskRun's",
    resolve: ({ task }, [field]) => task && stringValue(task.run?.[identityField(field)]),
  },
  {
    pattern: 'context.task.name',
    about: "The Task's name",
    resolve: ({ task }) => task && stringValue(task.name),
  },
  {
    pattern: 'context.task.retry-count',
    about: 'The attempt, counted from 0',
    resolve: ({ task }) => task && stringValue(task.attempt?.toString()),
  },
  {
    pattern: 'credentials.path',
    about: "The folder of the service account's credentials",
    resolve: ({ task }) => task && pathValue(CREDENTIALS_FOLDER),
  },
  {
    pattern: 'steps.CONTAINER.exitCode.path',
    about: "The file that holds a step's exit code; `CONTAINER` is `step-` and its name",
    resolve: ({ task }, [container = '']) => task && find.exitCodePath(task, container),
  },
  {
    pattern: 'artifacts.path',
    about: "The file to describe the task's artifacts in",
    resolve: ({ task }) => task && pathValue(TASK_ARTIFACTS_FILE),
  },
  {
    pattern: 'resources.{inputs,outputs}.NAME.FIELD',
    about: "A PipelineResource's `path`, `url`, `revision` and so on",
    resolve: ({ task }, [direction = '', name, field]) => task && find.resource(task, direction, name, field),
  },
  {
    pattern: '{inputs,outputs}.resources.NAME.FIELD',
    about: 'The same, as v1alpha1 spelt it',
    resolve: ({ task }, [direction = '', name, field]) => task && find.resource(task, direction, name, field),
  },
  {
    pattern: 'resources.NAME.FIELD',
    about: 'The same, as a Condition spells it',
    resolve: ({ task }, [name, field]) => task && find.resource(task, 'inputs', name, field),
  },
];

const inStep: Row[] = [
  {
    pattern: 'step.results.NAME.path',
    about: "The file to write one of the step's own results to",
    resolve: ({ step }, [name = '']) => step && find.stepResultPath(step, name),
  },
  {
    pattern: 'step.artifacts.path',
    about: "The file to describe the step's artifacts in",
    resolve: ({ step }) => step && pathValue(stepArtifactsFile(step.container)),
  },
  {
    pattern: 'steps.STEP.results.NAME',
    about: "An earlier step's result, in `command`, `args`, `env`, `when`, `params` or a task result's `value`",
    structured: true,
    resolve: ({ task, step }, names, at) => task && step && find.stepResult(task, step, names, at),
  },
  {
    pattern: 'steps.STEP.{inputs,outputs}.NAME',
    about: "The values of an earlier step's artifact, as JSON",
    resolve: ({ task, step }, names, at) => task && step && find.stepArtifact(task, step, names, at),
  },
  {
    pattern: 'steps.STEP.{inputs,outputs}',
    about: 'The same for its first artifact',
    resolve: ({ task, step }, names, at) => task && step && find.stepArtifact(task, step, names, at),
  },
];

const inPipeline: Row[] = [
  {
    pattern: 'context.pipelineRun.{name,namespace,uid}',
    about: "The PipelineRun's",
    resolve: ({ pipeline }, [field]) => pipeline && stringValue(pipeline.run?.[identityField(field)]),
  },
  {
    pattern: 'context.pipeline.name',
    about: "The Pipeline's name",
    resolve: ({ pipeline }) => pipeline && stringValue(pipeline.name),
  },
];

const inPipelineTask: Row[] = [
  {
    pattern: 'context.pipelineTask.retries',
    about: 'Its `retries`',
    late: true,
    resolve: ({ pipelineTask }) => pipelineTask && stringValue(String(pipelineTask.retries ?? 0)),
  },
  {
    pattern: 'tasks.TASK.results.NAME',
    about: "Another task's result, which is an array if that task has a matrix. Also in the pipeline's results",
    structured: true,
    needs: 'result',
    resolve: ({ pipeline, section }, [task = '', name = '']) =>
      pipeline && section && find.pipelineTask(pipeline, task, (found) => find.taskResult(pipeline, found, name)),
  },
  {
    pattern: 'tasks.TASK.matrix.length',
    about: "The number of its matrix's combinations",
    needs: 'task',
    resolve: ({ pipeline, section }, [task = '']) => pipeline && section && find.matrixLength(pipeline, task),
  },
  {
    pattern: 'tasks.TASK.matrix.NAME.length',
    about: 'The number of values gathered for that result',
    needs: 'task',
    resolve: ({ pipeline, section }, [task = '', name]) =>
      pipeline && section && find.matrixLength(pipeline, task, name),
  },
  {
    pattern: 'tasks.TASK.{inputs,outputs}.NAME',
    about: "The values of another task's artifact, as JSON",
    needs: 'task',
    resolve: ({ pipeline, section }, names) => pipeline && section && find.taskArtifact(pipeline, names),
  },
  {
    pattern: 'tasks.TASK.{inputs,outputs}',
    about: 'The same for its first artifact',
    needs: 'task',
    resolve: ({ pipeline, section }, names) => pipeline && section && find.taskArtifact(pipeline, names),
  },
];

const inFinally: Row[] = [
  {
    pattern: 'tasks.status',
    about: '`Failed` if any task failed, else `Completed` if any was skipped, else `Succeeded`',
    resolve: ({ pipeline, section }) => (section === 'finally' ? stringValue(pipeline?.progress?.status) : undefined),
  },
  {
    pattern: 'tasks.TASK.{status,reason}',
    about: "`Succeeded`, `Failed` or `None`; the reason of its TaskRun's condition",
    resolve: ({ pipeline, section }, [task = '', field]) => {
      if (!pipeline || section !== 'finally') return undefined;
      const ended = pipeline.progress?.ended.get(task);
      return find.pipelineTask(pipeline, task, () => stringValue(field === 'status' ? ended?.status : ended?.reason));
    },
  },
];

const inResults: Row[] = [
  {
    pattern: 'finally.TASK.results.NAME',
    about: "A finally task's result",
    structured: true,
    needs: 'result',
    resolve: ({ pipeline, section }, [task = '', name = '']) =>
      pipeline && section === 'results' ? find.finallyResult(pipeline, task, name) : undefined,
  },
];

function identityField(word: string | undefined): 'name' | 'namespace' | 'uid' {
  return word === 'namespace' || word === 'uid' ? word : 'name';
}

function placed(where: Place, rows: readonly Row[]): Variable[] {
  return rows.map((row) => ({ late: where === 'task' || where === 'step', ...row, where }));
}

/** Every variable. The checker, the run, suggestions and the reference page all go by this table. */
export const VARIABLES: readonly Variable[] = [
  ...placed('anywhere', anywhere),
  ...placed('task', inTask),
  ...placed('step', inStep),
  ...placed('pipeline', inPipeline),
  ...placed('pipeline task', inPipelineTask),
  ...placed('finally', inFinally),
  ...placed('pipeline results', inResults),
];
