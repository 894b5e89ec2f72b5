// Random Argo workflows. Unless one is `racy`, timing can't change what becomes of any of its nodes.
import { dag, gives, passing, steps, takes, workflow } from '../argo/workflows.ts';
import { argsFor } from '../support/actors.ts';
import { core, files } from '../tekton/build.ts';

const TEXT = '{{inputs.parameters.text}}';
const DEEPEST = 2;
const SEMAPHORE = { configMapKeyRef: { name: 'limits', key: 'two' } };

export function randomWorkflow(chance, isRacy) {
  const author = { chance, isRacy, templates: [] };
  const main = composite(author, 0, {});
  const spec = {
    ...passing({ text: 'go' }),
    ...(chance.oneIn(4) && { parallelism: 1 + chance.below(2) }),
    ...(chance.oneIn(3) && { onExit: leaf(author, { text: '{{workflow.status}}' }).name }),
    ...(chance.oneIn(6) && { hooks: { begun: hook(author, 'workflow.status == "Running"') } }),
  };
  if (isRacy && chance.oneIn(3)) spec.activeDeadlineSeconds = 1 + chance.below(9);
  if (chance.oneIn(10)) {
    // Only the deadline ends this one.
    const hang = add(author, { container: actor({ unready: true }) });
    const first = {
      name: 'all',
      template: main.name,
      ...passing({ text: TEXT }),
      continueOn: { failed: true, error: true },
    };
    spec.entrypoint = add(author, steps('', [first, { name: 'hang', template: hang.name }], takes('text'))).name;
    spec.activeDeadlineSeconds ??= 2000;
  } else {
    spec.entrypoint = main.name;
    if (chance.oneIn(8)) spec.synchronization = { mutexes: [{ name: 'whole' }] };
  }
  return files(core('ConfigMap', 'limits', { data: { two: '2' } }), workflow(author.templates, spec));
}

const actor = (acts) => ({ image: 'actor', args: argsFor(acts) });

function add({ templates }, template) {
  const named = { ...template, name: `t${templates.length}` };
  templates.push(named);
  return named;
}

const hook = (author, expression) => ({ expression, template: leaf(author, { text: 'hook' }).name });

function daemon(author) {
  const dies = author.isRacy && author.chance.oneIn(2);
  return add(author, { daemon: true, container: actor(dies ? { sleep: 2 } : {}) });
}

/** A pod that takes `text`, unless that is fixed, and gives `r`. */
function leaf(author, { text = TEXT, mayFail = false } = {}) {
  const { chance, isRacy } = author;
  const acts = { say: text, write: `${text}.`, sleep: chance.below(4) };
  const outputs = { parameters: [gives('r', isRacy && chance.oneIn(3) ? { globalName: 'g' } : {})] };
  const template = { ...(text === TEXT && takes('text')), outputs };
  const trouble = mayFail ? chance.pick(['exit', 'error', 'hang']) : undefined;
  if (trouble === 'exit') acts.exit = 1;
  if (trouble === 'error') acts.error = 'no such image';
  if (trouble === 'hang') acts.unready = true;
  // Enough for one try, and not for a second on top of it.
  if (trouble === 'hang' || chance.oneIn(5)) template.activeDeadlineSeconds = acts.sleep + 1;

  const isRetried = chance.oneIn(4);
  if (isRetried) {
    Object.assign(acts, { try: '{{retries}}', flaky: chance.below(3) });
    template.retryStrategy = {
      limit: 2,
      retryPolicy: 'Always',
      ...(chance.oneIn(2) && { backoff: { duration: '2s', factor: 2 } }),
    };
  } else if (!trouble && chance.oneIn(4)) {
    template.memoize = { key: `${author.templates.length}-${text}`, cache: { configMap: { name: 'cache' } } };
  }
  if (chance.oneIn(3)) {
    const [mutexes, semaphores] = [[{ name: 'leaf' }], [SEMAPHORE]];
    template.synchronization = chance.pick([{ mutexes }, { semaphores }, { mutexes, semaphores }]);
  }
  return podOf(author, template, acts);
}

/** Most have one container, and some have another before it. */
function podOf(author, template, acts) {
  const { chance } = author;
  if (!chance.oneIn(5)) return add(author, { ...template, container: actor(acts) });
  const before = { name: 'before', ...actor({ sleep: 1 }) };
  if (template.activeDeadlineSeconds) template.activeDeadlineSeconds++;
  const containers = [before, { name: 'main', dependencies: ['before'], ...actor(acts) }];
  return add(author, {
    ...template,
    ...chance.pick([{ containerSet: { containers } }, { initContainers: [before], container: actor(acts) }]),
  });
}

/** Steps or a DAG that takes `text`. Locks are taken in the order of depth, so that none can deadlock. */
function composite(author, depth, { mayFail = author.chance.oneIn(2) }) {
  const { chance, isRacy } = author;
  const isDag = chance.oneIn(2);
  const root = isDag ? 'tasks' : 'steps';
  const groups = [];
  /** What a later call can read, by the name of the call that gives it. */
  const readable = new Map();
  for (let left = 1 + chance.below(4 - depth), index = 0; left > 0;) {
    const known = [...readable];
    const group = chance.some(isDag ? 1 : Math.min(left, 2), () => {
      const [source, value = ''] = known.length > 0 && !chance.oneIn(3) ? chance.pick(known) : [];
      const name = `c${index++}`;
      const { call, offers } = callOf(author, { depth, mayFail, name, root, text: `${TEXT}${index}${value}` });
      if (offers) readable.set(name, `{{${root}.${name}.${offers}}}`);
      if (isDag) Object.assign(call, dependsOn(chance, source, groups.flat()), { continueOn: undefined });
      return call;
    });
    groups.push(group);
    left -= group.length;
  }
  const more = {
    ...takes('text'),
    ...(chance.oneIn(4) && { parallelism: 1 + chance.below(2) }),
    ...(chance.oneIn(6) && { synchronization: { mutexes: [{ name: `depth${depth}` }] } }),
    ...(mayFail && depth > 0 && chance.oneIn(4) && { retryStrategy: { limit: 1 } }),
    ...(isRacy && chance.oneIn(4) && { failFast: true }),
  };
  return add(author, isDag ? dag('', groups.flat(), { ...more, dag: { failFast: isRacy } }) : steps('', groups, more));
}

function dependsOn(chance, source, earlier) {
  const other = earlier.length > 0 && chance.oneIn(2) ? chance.pick(earlier).name : undefined;
  const condition =
    other && chance.pick([other, other, `(${other} || ${other}.Failed || ${other}.Errored)`, `!${other}.Omitted`]);
  return { depends: [source, condition].filter(Boolean).join(' && ') || undefined };
}

function callOf(author, { depth, mayFail: mayAnyFail, name, root, text }) {
  const { chance } = author;
  if (chance.oneIn(10)) return { call: { name, template: daemon(author).name }, offers: 'ip' };
  if (chance.oneIn(16)) return { call: { name, template: add(author, { suspend: { duration: '3' } }).name } };

  const mayFail = mayAnyFail && chance.oneIn(3);
  const isNested = depth < DEEPEST && chance.oneIn(4);
  const template = isNested ? composite(author, depth + 1, { mayFail }) : leaf(author, { mayFail });
  const items =
    chance.oneIn(4) &&
    chance.pick([{ withItems: ['p', 'q', 'r'] }, { withSequence: { count: '2' } }, { withParam: '[]' }]);
  const when = chance.oneIn(6) && (items ? '{{item}} != q' : `${chance.below(2)} == 1`);
  const hooks = hooksOf(author, items ? undefined : `${root}.${name}.status`);
  const call = {
    name,
    template: template.name,
    ...passing({ text: items ? `${text}{{item}}` : text }),
    ...items,
    ...(when && { when }),
    hooks,
    ...(mayFail && chance.oneIn(2) && { continueOn: { failed: true, error: true } }),
  };
  return { call, offers: isNested || when || mayFail || items?.withParam ? undefined : 'outputs.parameters.r' };
}

function hooksOf(author, status) {
  const { chance } = author;
  const hooks = {
    ...(chance.oneIn(8) && { exit: { template: leaf(author, { text: 'bye' }).name } }),
    ...(status &&
      chance.oneIn(8) && { on: hook(author, `${status} == "${chance.pick(['Running', 'Succeeded', 'Failed'])}"`) }),
  };
  return Object.keys(hooks).length > 0 ? hooks : undefined;
}
