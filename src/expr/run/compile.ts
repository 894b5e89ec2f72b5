// Turns a tree into closures, once, so that evaluating it walks nothing.
import type { Access } from '../accesses.ts';
import { findLoop, functionNamedBy, sprigNameOf, unknownFunction } from '../catalog.ts';
import { ValueError } from '../errors.ts';
import { toBytes } from '../go/strings.ts';
import { spendItems, spendOnScan, spendOnText, spendSteps } from '../limits.ts';
import { sprigFunctions } from '../sprig/index.ts';
import { boolLiteralOf, stringOf, type Node, type NodeOf } from '../syntax/tree.ts';
import { Dict, Func, itemsOf, typeNameOf, type Value } from '../value.ts';
import { compileAccess } from './access.ts';
import { boundOf, mismatch, negate, range } from './arithmetic.ts';
import type { Compiled, Frame, Link } from './frame.ts';
import { isNil, memberOf, sliceOf, stringKey } from './members.ts';
import { OPERATIONS, boolOf, isIn } from './operators.ts';
import { Branch } from './scope.ts';

export const compileTree = (tree: Node, accesses: ReadonlyMap<Node, Access>): Compiled =>
  new Compiler(accesses).compile(tree);

const failing =
  (node: Node, error: () => ValueError): Compiled =>
  (frame) => {
    frame.at = node;
    throw error();
  };

class Compiler {
  readonly #accesses: ReadonlyMap<Node, Access>;

  constructor(accesses: ReadonlyMap<Node, Access>) {
    this.#accesses = accesses;
  }

  readonly compile = (node: Node): Compiled => {
    switch (node.kind) {
      case 'literal':
        return () => node.value;
      case 'local':
        return (frame) => frame.locals[node.slot] ?? null;
      case 'pointer':
        return pointer(node);
      case 'name':
      case 'member':
      case 'call': {
        const link = this.#link(node);
        return (frame) => link(frame) ?? null;
      }
      case 'chain':
        return this.#operation(node, [node.body], ([value = null]) => (isNil(value) ? null : value));
      case 'list':
        return this.#operation(node, node.items, (items) => (spendItems(items.length), items));
      case 'map':
        return this.#operation(node, node.entries.flat(), mapOf);
      case 'sequence':
        return this.#operation(node, node.items, (items) => items.at(-1) ?? null);
      case 'unary':
        return this.#unary(node);
      case 'binary':
        return this.#binary(node);
      case 'slice':
        return this.#slice(node);
      case 'loop':
        return this.#loop(node);
      case 'let': {
        const value = this.compile(node.value);
        const body = this.compile(node.body);
        return (frame) => {
          frame.locals[node.slot] = value(frame);
          return body(frame);
        };
      }
      case 'conditional': {
        const condition = this.#condition(node.condition, 'a condition');
        const yes = this.compile(node.yes);
        const no = this.compile(node.no);
        return (frame) => (condition(frame) ? yes(frame) : no(frame));
      }
    }
  };

  /** Evaluates the operands in order, then applies `operate` to them on the node's behalf. */
  #operation(node: Node, operands: Node[], operate: (values: Value[]) => Value): Compiled {
    const compiled = operands.map(this.compile);
    return (frame) => {
      const values = compiled.map((operand) => operand(frame));
      frame.at = node;
      return operate(values);
    };
  }

  #condition(node: Node, role: string): (frame: Frame) => boolean {
    const compiled = this.compile(node);
    return (frame) => {
      const value = compiled(frame);
      frame.at = node;
      return boolOf(value, role);
    };
  }

  #unary(node: NodeOf<'unary'>): Compiled {
    if (node.operator === '+') return this.compile(node.operand);
    if (node.operator === '-') return this.#operation(node, [node.operand], ([value = null]) => negate(value));
    const operand = this.#condition(node.operand, 'what is negated');
    return (frame) => !operand(frame);
  }

  #binary(node: NodeOf<'binary'>): Compiled {
    const { operator } = node;
    const shortcut = operator === 'in' ? this.#membership(node) : undefined;
    if (shortcut !== undefined) return shortcut;
    const right = this.compile(node.right);
    if (operator === '&&' || operator === '||') {
      const decides = operator === '||';
      // expr simplifies these away unchecked, so pipelines can have `flag || false` with a string for a flag.
      const constant = boolLiteralOf(node.right);
      if (constant !== undefined) return constant === decides ? right : this.compile(node.left);
      const test = this.#condition(node.left, `each side of ${operator}`);
      return (frame) => (test(frame) === decides ? decides : right(frame));
    }
    const left = this.compile(node.left);
    if (operator === '??') {
      return (frame) => {
        const value = left(frame);
        return isNil(value) ? right(frame) : value;
      };
    }
    const operate = OPERATIONS[operator];
    return (frame) => {
      const a = left(frame);
      const b = right(frame);
      frame.at = node;
      return operate(a, b);
    };
  }

  /** `in`, where the right side need not be built. */
  #membership(node: NodeOf<'binary'>): Compiled | undefined {
    const { left, right } = node;
    if (right.kind === 'binary' && right.operator === '..') {
      return this.#operation(node, [left, right.left, right.right], ([needle = null, from = null, to = null]) => {
        const [first, last] = [boundOf(from), boundOf(to)];
        return typeof needle === 'bigint' ? first <= needle && needle <= last : isIn(needle, range(first, last));
      });
    }
    const strings = right.kind === 'list' ? new Set(right.items.map(stringOf)) : undefined;
    if (strings !== undefined && strings.size > 0 && !strings.has(undefined)) {
      return this.#operation(node, [left], ([needle = null]) => {
        if (typeof needle === 'string' || needle === null) return strings.has(needle ?? '');
        throw mismatch('==', typeNameOf(needle), 'string');
      });
    }
    const access = this.#accesses.get(right);
    if (access === undefined) return undefined;
    const needleOf = this.compile(left);
    const placeOf = compileAccess(access, this.compile);
    return (frame) => {
      const needle = needleOf(frame);
      const place = placeOf(frame) ?? null;
      frame.at = node;
      return place instanceof Branch ? frame.scope.child(place, stringKey(needle)) !== undefined : isIn(needle, place);
    };
  }

  #slice(node: NodeOf<'slice'>): Compiled {
    const object = this.compile(node.object);
    const [from, to] = [node.from, node.to].map((bound) => bound && this.compile(bound));
    return (frame) => {
      const operands = [object(frame), from?.(frame), to?.(frame)] as const;
      frame.at = node;
      return sliceOf(...operands);
    };
  }

  #link(node: Node): Link {
    const access = this.#accesses.get(node);
    if (access !== undefined) {
      const placeOf = compileAccess(access, this.compile);
      return (frame) => {
        const place = placeOf(frame);
        return place instanceof Branch ? frame.scope.valueAt(place) : place;
      };
    }
    if (node.kind === 'call') return this.#call(node);
    if (node.kind === 'name' || sprigNameOf(node) !== undefined) return functionValue(node);
    if (node.kind !== 'member') return this.compile(node);
    const objectOf = this.#link(node.object);
    const keyOf = this.compile(node.key);
    return (frame) => {
      const object = objectOf(frame);
      if (object === undefined || (node.optional && isNil(object))) return undefined;
      const key = keyOf(frame);
      frame.at = node;
      return memberOf(object, key);
    };
  }

  #call(node: NodeOf<'call'>): Link {
    const { callee } = node;
    const named = functionNamedBy(callee)?.definition;
    if (named !== undefined) return this.#operation(node, node.args, (args) => callCharging(named, args));
    const unknown = callee.kind === 'name' ? callee.name : sprigNameOf(callee);
    if (unknown !== undefined) return failing(callee, () => unknownFunction(unknown, callee.kind !== 'name'));
    const functionOf = this.#link(callee);
    const compiled = node.args.map(this.compile);
    return (frame) => {
      const func = functionOf(frame);
      if (func === undefined) return undefined;
      const args = compiled.map((arg) => arg(frame));
      frame.at = node;
      if (func instanceof Func) return callCharging(func, args);
      throw new ValueError('there is no such method', 'functions take their subject as an argument, as in upper(text)');
    };
  }

  #loop(node: NodeOf<'loop'>): Compiled {
    const loop = findLoop(node.name);
    if (loop === undefined) return failing(node, () => unknownFunction(node.name, false));
    const summed = node.name === 'sum' && node.body === undefined ? node.list : undefined;
    if (summed?.kind === 'binary' && summed.operator === '..') {
      return this.#operation(node, [summed.left, summed.right], sumOfRange);
    }
    const listOf = this.compile(node.list);
    const body = node.body && this.compile(node.body);
    const extraOf = node.extra && this.compile(node.extra);
    const cost = 1 + (node.body?.size ?? 0) / 4;
    return (frame) => {
      const list = listOf(frame);
      const extra = extraOf?.(frame);
      const { item, index, accumulator } = frame;
      frame.at = node;
      const turn = (nextItem: Value, nextIndex: number, nextAccumulator: Value = null) => {
        spendSteps(cost);
        frame.item = nextItem;
        frame.index = nextIndex;
        frame.accumulator = nextAccumulator;
        const result = body === undefined ? nextItem : body(frame);
        frame.at = node;
        return result;
      };
      const result = loop.run(loopItems(list), turn, extra);
      Object.assign(frame, { item, index, accumulator });
      return result;
    };
  }
}

function pointer(node: NodeOf<'pointer'>): Compiled {
  if (node.name === '') return (frame) => frame.item;
  if (node.name === 'index') return (frame) => BigInt(frame.index);
  return node.name === 'acc'
    ? (frame) => frame.accumulator
    : failing(node, () => new ValueError(`there is no #${node.name}`));
}

/** `asInt` or `sprig.trim` where it is not called, or `sprig` itself. */
function functionValue(node: Node): Compiled {
  const named = functionNamedBy(node);
  if (named !== undefined) return () => new Func(named.label, named.definition.call);
  if (node.kind !== 'name') return () => null;
  return () => new Dict(sprigFunctions.map(({ name, call }) => [name, new Func(`sprig.${name}`, call)]));
}

/** Keys and values alternate. Of two equal keys, the first wins. */
function mapOf(parts: Value[]): Dict {
  const map = new Dict();
  spendItems(parts.length / 2);
  for (let index = 0; index < parts.length; index += 2) {
    const key = parts[index] ?? null;
    if (typeof key !== 'string')
      throw new ValueError(`a key must be a string, not ${typeNameOf(key)}`, 'convert it with string(…)');
    if (!map.has(key)) map.set(key, parts[index + 1] ?? null);
  }
  return map;
}

function sumOfRange([from = null, to = null]: Value[]): Value {
  const [first, last] = [boundOf(from), boundOf(to)];
  return last < first ? 0n : BigInt.asIntN(64, ((last - first + 1n) * (first + last)) / 2n);
}

/** As in Go, a string's items are its bytes. */
function loopItems(list: Value): Value[] {
  if (typeof list === 'string') spendItems(list.length);
  const items = itemsOf(typeof list === 'string' ? toBytes(list) : list);
  if (items !== undefined) return items;
  const hint = list instanceof Dict ? 'use keys(…), values(…) or toPairs(…)' : undefined;
  throw new ValueError(`takes a list, not ${typeNameOf(list)}`, hint);
}

/** A call costs about as much as the text that it reads and makes. */
function callCharging(callee: Pick<Func, 'call'>, args: Value[]): Value {
  for (const arg of args) if (typeof arg === 'string') spendOnScan(arg);
  const result = callee.call(args);
  if (typeof result === 'string') spendOnText(result);
  return result;
}
