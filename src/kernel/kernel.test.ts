import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Crash, Machine, podNode, podPlan } from '../../test/support/kernel.ts';
import {
  fanOut,
  findCycle,
  History,
  Limiter,
  retry,
  runGraph,
  shielded,
  sleep,
  untilStopped,
  waitForResume,
  withDeadline,
  withLocks,
} from './index.ts';

const HOUR = 3_600_000;

function group(scope, name, body) {
  return scope.node({ segment: name, name, kind: 'group' }, async (node) => ({
    phase: 'succeeded',
    result: await body(node),
  }));
}

function fan(scope, count, options = {}) {
  const visit = (index) => podNode(scope, `item${index}`, { takesMs: 1 + ((index * 7) % 5), ...options });
  return fanOut(scope, { count, segmentOf: (index) => `item${index}`, visit, limiters: options.limiters });
}

/** Crashes at each commit in turn, and checks that the resumed run repeats no pod that had ended. */
async function forEveryCrash(body, check, prepare = () => undefined) {
  for (let crashAt = 0; ; crashAt++) {
    const machine = new Machine();
    prepare(machine);
    const crashed = await machine.run(body, { crashAt }).then(
      () => false,
      (error) => error instanceof Crash || Promise.reject(error),
    );
    const before = [...new History(machine.events).nodes.values()];
    machine.started = [];
    check(await machine.run(body), machine, before);
    expect(before.filter((node) => node.pod && machine.started.includes(node.name))).toEqual([]);
    expect([...new History(machine.events).nodes.values()].filter((node) => !node.outcome)).toEqual([]);
    if (!crashed) return;
  }
}

describe('resuming', () => {
  test('a random graph with retries and fan-outs ends as if it had never crashed', async () => {
    const task = fc.record({
      takesMs: fc.nat(9),
      after: fc.array(fc.nat(5), { maxLength: 2 }),
      failures: fc.nat(2),
      items: fc.nat(3),
    });
    const property = fc.asyncProperty(fc.array(task, { minLength: 1, maxLength: 5 }), async (tasks) => {
      const dependencies = new Map(
        tasks.map(({ after }, index) => [`${index}`, after.filter((other) => other < index).map(String)]),
      );
      const body = async (scope) => {
        const results = [];
        await runGraph(dependencies, async (name) => {
          const { takesMs, failures, items } = tasks[name];
          const { result } = await group(scope, name, async (node) => {
            const last = await retry(node, {
              attempt: (index) => podNode(node, `${name}.try${index}`, { takesMs, fails: index < failures }),
              delayMsAfter: ({ phase }, index) => (phase === 'failed' && index < 1 ? HOUR : undefined),
            });
            const segmentOf = (index) => `${name}.item${index}`;
            const each = await fanOut(node, {
              count: items,
              segmentOf,
              visit: (index) => podNode(node, segmentOf(index)),
            });
            return [last.phase, each.length];
          });
          results[name] = result;
        });
        return results;
      };
      const expected = tasks.map(({ failures, items }) => [failures < 2 ? 'succeeded' : 'failed', items]);
      await forEveryCrash(body, (results) => expect(results).toEqual(expected));
    });
    await fc.assert(property, { numRuns: 15 });
  });

  test('nothing new starts after a failure that lies deep in the journal', async () => {
    const body = async (scope) => {
      let failed = false;
      const deep = group(scope, 'a', async (a) => {
        await group(a, 'b', async (b) => {
          for (const name of ['one', 'two', 'three']) await podNode(b, name, { takesMs: 0 });
          failed = (await podNode(b, 'bad', { takesMs: 0, fails: true })).phase === 'failed';
          await podNode(b, 'linger', { takesMs: 100 });
        });
      });
      await podNode(scope, 'slow', { takesMs: 50 });
      const next = await podNode(scope, 'next', {}, () => !failed);
      await deep;
      return next?.phase ?? 'never started';
    };
    await forEveryCrash(body, (result) => expect(result).toBe('never started'));
  });

  test('a decision is made once, and an older shared value never returns', async () => {
    const body = async (scope) => {
      const chosen = await scope.decide('dice', () => Math.random());
      scope.share('winner', 'parent');
      await group(scope, 'child', async (child) => child.share('winner', 'child'));
      await podNode(scope, 'last');
      return [chosen, scope.shared.get('winner')];
    };
    await forEveryCrash(body, (result, machine) => {
      expect(result).toEqual([machine.events.find(({ name }) => name === 'dice').value, 'child']);
    });
  });

  test('a daemon comes up again for the nodes that still need it', async () => {
    const body = (scope) =>
      scope.under([scope.signal], async (serving, interrupt) => {
        let ready;
        const address = new Promise((resolve) => (ready = resolve));
        const daemon = group(
          serving,
          'db',
          async (node) => (await node.runPod(podPlan('db', { daemon: true, takesMs: 5 }), { onReady: ready })).outcome,
        );
        await Promise.race([address, daemon]);
        await podNode(scope, 'client');
        interrupt({ cause: 'done', message: '' });
        return (await daemon).result;
      });
    await forEveryCrash(body, (result, { started }) => {
      expect(result).toBe('stopped');
      if (started.includes('client')) expect(started).toEqual(['db', 'client']);
    });
  });

  test('a halt leaves the run unfinished, and its pods to run again', async () => {
    const machine = new Machine();
    const halt = new AbortController();
    machine.clock.at(5, () => halt.abort(new Crash()));
    const body = async (scope) => [
      (await podNode(scope, 'quick')).phase,
      (await podNode(scope, 'slow', { takesMs: 10 })).phase,
    ];
    await expect(machine.run(body, { halt: halt.signal })).rejects.toThrow(Crash);
    expect(await machine.run(body)).toEqual(['succeeded', 'succeeded']);
    expect(machine.started).toEqual(['quick', 'slow', 'slow']);
  });

  test('an exception in a body halts the run rather than failing it', async () => {
    const machine = new Machine();
    const body = (scope) =>
      Promise.all([
        podNode(scope, 'other', { takesMs: HOUR }),
        group(scope, 'bug', () => Promise.reject(new Error('oops'))),
      ]);
    await expect(machine.run(body)).rejects.toThrow('oops');
    expect(machine.events.filter(({ type }) => type === 'end')).toEqual([]);
  });
});

describe('deadlines and signals', () => {
  const limited = (scope, afterMs, body) => withDeadline(scope, { afterMs, cause: 'timeout', message: 'late' }, body);

  test('a deadline stops the work inside it, and not shielded clean-up', async () => {
    const body = (scope) =>
      limited(scope, 10, async (inner) => [
        (await podNode(inner, 'work', { takesMs: HOUR })).result,
        inner.interruption.cause,
        (await shielded(inner, (safe) => podNode(safe, 'tidy', { takesMs: 50 }))).result,
      ]);
    await forEveryCrash(body, (result) => expect(result).toEqual(['stopped', 'timeout', 'succeeded']));
  });

  test('time without an engine counts toward a sleep, but not toward a deadline', async () => {
    const machine = new Machine();
    const body = (scope) =>
      limited(scope, 2 * HOUR, async (inner) => [
        await sleep(inner, 'nap', HOUR),
        (await podNode(inner, 'work')).result,
      ]);
    const halt = new AbortController();
    machine.clock.at(5, () => halt.abort(new Crash()));
    await expect(machine.run(body, { halt: halt.signal })).rejects.toThrow(Crash);
    machine.now = 24 * HOUR;
    expect(await machine.run(body)).toEqual([true, 'succeeded']);
    expect(machine.now).toBe(24 * HOUR + 1);
  });

  test.each([
    ['drain', ['succeeded', 'succeeded']],
    ['stop', ['stopped', 'succeeded']],
    ['terminate', ['stopped', 'stopped']],
  ])('%s', async (kind, outcomes) => {
    const body = async (scope) => {
      const work = await untilStopped(scope, (inner) => podNode(inner, 'work', { takesMs: HOUR }));
      return [work.result, (await podNode(scope, 'tidy')).result, scope.ending];
    };
    await forEveryCrash(
      body,
      (result) => expect(result).toEqual([...outcomes, kind]),
      (machine) => (machine.signals = [{ at: 5, kind }]),
    );
  });

  test('a suspended run starts nothing until it is resumed', async () => {
    const machine = new Machine();
    machine.signals = [{ at: HOUR, kind: 'resume' }];
    expect(await machine.run(async (scope) => (await podNode(scope, 'a')).startedAt, { startsSuspended: true })).toBe(
      HOUR,
    );
  });

  test('a waiting node gets the values of its signal, whenever the engine crashed', async () => {
    const values = [{ name: 'verdict', value: 'yes' }];
    const body = async (scope) => (await group(scope, 'approve', (node) => waitForResume(node, []))).result;
    await forEveryCrash(
      body,
      (result) => expect(result).toEqual(values),
      (machine) => (machine.signals = [{ at: 5, kind: 'resume', values }]),
    );
  });
});

describe('after a halt', () => {
  async function haltedAt(time, body, machine = new Machine()) {
    const halt = new AbortController();
    machine.clock.at(time, () => halt.abort(new Crash()));
    await expect(machine.run(body, { halt: halt.signal })).rejects.toThrow(Crash);
    return machine;
  }

  test.each([
    [false, 24 * HOUR + HOUR],
    [true, 24 * HOUR],
  ])('a deadline keeps the time that was spent (by the wall clock: %s)', async (byWallClock, endsAt) => {
    const deadline = { afterMs: 3 * HOUR, cause: 'timeout', message: '', byWallClock };
    const body = (scope) => withDeadline(scope, deadline, (inner) => waitForResume(inner, []));
    const machine = await haltedAt(2 * HOUR, body);
    machine.now = 24 * HOUR;
    expect([await machine.run(body), machine.now]).toEqual([null, endsAt]);
  });

  test('an approval is kept for a node that has to queue for its lock again', async () => {
    const request = { locks: [{ name: 'm', limit: 1 }], priority: 0 };
    const body = (scope) =>
      withLocks(scope, request, async () => (await group(scope, 'gate', (node) => waitForResume(node, []))).result);
    const machine = await haltedAt(5, body);
    machine.lockedUntil = HOUR;
    machine.signals = [{ at: 6, kind: 'resume' }];
    expect(await machine.run(body)).toEqual([]);
  });

  test.for([
    ['clean-up waits for it', true, HOUR + 1],
    ['a run with no clean-up ends at once', false, 6],
  ])('when a holder is stopped as it queues for its lock again, %s', async ([, cleansUp, endsAt]) => {
    const request = { locks: [{ name: 'm', limit: 1 }], priority: 0 };
    const work = async (scope) => {
      await podNode(scope, 'work', { takesMs: HOUR });
      if (cleansUp) await shielded(scope, (safe) => podNode(safe, 'tidy'));
    };
    const body = (root) => untilStopped(root, (scope) => withLocks(scope, request, () => work(scope)));
    const machine = await haltedAt(5, body);
    machine.lockedUntil = HOUR;
    machine.signals = [{ at: 6, kind: 'stop' }];
    await machine.run(body);
    expect(machine.now).toBe(endsAt);
  });

  test('a daemon that does not come up again leaves the run open to signals', async () => {
    let takesMs = 1;
    const body = async (scope) => (await scope.runPod(podPlan('db', { daemon: true, takesMs }))).outcome;
    const machine = await haltedAt(5, body);
    takesMs = HOUR;
    machine.signals = [{ at: 6, kind: 'terminate' }];
    expect([await machine.run(body), machine.now]).toEqual(['stopped', 6]);
  });
});

describe('limits', () => {
  test('suspending holds back pods that were only queueing', async () => {
    const machine = new Machine();
    machine.signals = [
      { at: 5, kind: 'suspend' },
      { at: HOUR, kind: 'resume' },
    ];
    const body = (scope) =>
      Promise.all(['a', 'b'].map(async (name) => (await podNode(scope, name, { takesMs: 10 })).finishedAt));
    expect(await machine.run(body, { jobs: 1 })).toEqual([10, HOUR + 10]);
  });

  test('a fan-out widens once the pods of others have left the queue', async () => {
    const machine = new Machine();
    const naps = (scope) =>
      fanOut(scope, {
        count: 6,
        segmentOf: String,
        visit: (index) => group(scope, `${index}`, (node) => sleep(node, 'nap', HOUR)),
      });
    await machine.run(
      (scope) => Promise.all([group(scope, 'pods', (node) => fan(node, 6)), group(scope, 'naps', naps)]),
      { jobs: 2 },
    );
    expect(machine.now).toBeLessThan(HOUR + 100);
  });

  test('a fan-out keeps item order, stays under the limit, and opens items only as they can run', async () => {
    const machine = new Machine();
    expect(await machine.run(async (scope) => (await fan(scope, 200)).length, { jobs: 4 })).toBe(200);
    let open = 0;
    const opened = machine.events.map(({ type }) => (open += Number(type === 'start') - Number(type === 'end')));
    expect(machine.mostAtOnce).toBe(4);
    expect(Math.max(...opened)).toBeLessThan(10);
  });

  test('items that need no pod all wait at once', async () => {
    const machine = new Machine();
    const visit = (scope, index) => group(scope, `${index}`, (node) => sleep(node, 'nap', HOUR));
    await machine.run(
      (scope) => fanOut(scope, { count: 50, segmentOf: String, visit: (index) => visit(scope, index) }),
      { jobs: 2 },
    );
    expect(machine.now).toBe(HOUR);
  });

  test("a node's limiter holds across a resume", async () => {
    const body = async (scope) => (await fan(scope, 6, { limiters: [new Limiter(2)] })).length;
    await forEveryCrash(body, (count, machine) => expect([count, machine.mostAtOnce]).toEqual([6, 2]));
  });

  test('the next in line sees the failure that freed its place', async () => {
    const limiters = [new Limiter(1)];
    const body = async (scope) => {
      let failed = false;
      const visit = async (name) =>
        (failed = (await podNode(scope, name, { fails: true, limiters }, () => !failed)) !== undefined || failed);
      await Promise.all(['a', 'b', 'c'].map(visit));
    };
    const machine = new Machine();
    await machine.run(body);
    expect(machine.started).toEqual(['a']);
  });

  test('nodes nest deeper than the call stack', async () => {
    const descend = async (scope, depth) =>
      depth === 0 ? 0 : 1 + (await group(scope, 'in', (node) => descend(node, depth - 1))).result;
    expect(await new Machine().run((scope) => descend(scope, 20_000))).toBe(20_000);
  });
});

describe('graphs', () => {
  const edges = fc.array(fc.array(fc.nat(7), { maxLength: 3 }), { maxLength: 8 });

  test('the order of declaration changes nothing, and dependencies come first', async () => {
    const visits = async (entries) => {
      const order = [];
      await runGraph(new Map(entries), async (name) => order.push(name));
      return order;
    };
    await fc.assert(
      fc.asyncProperty(edges, async (lists) => {
        const entries = lists.map((list, index) => [
          `${index}`,
          list.filter((other) => other > index && other < lists.length).map(String),
        ]);
        const order = await visits(entries);
        expect(await visits(entries.toReversed())).toEqual(order);
        for (const [name, awaited] of entries)
          for (const other of awaited) expect(order.indexOf(other)).toBeLessThan(order.indexOf(name));
      }),
    );
  });

  test('a cycle is found exactly when the graph cannot run, and is a real path', async () => {
    await fc.assert(
      fc.asyncProperty(edges, async (lists) => {
        const graph = new Map(lists.map((list, index) => [`${index}`, list.map(String)]));
        const cycle = findCycle(graph);
        expect(
          await runGraph(graph, async () => undefined).then(
            () => true,
            () => false,
          ),
        ).toBe(cycle === undefined);
        cycle?.slice(1).forEach((name, index) => expect(graph.get(cycle[index])).toContain(name));
      }),
    );
  });
});
