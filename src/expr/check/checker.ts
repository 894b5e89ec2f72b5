// expr's type check. What fails it is never evaluated, even if the fault is in a branch that would not run.
import { ALL_VARIABLES } from '../accesses.ts';
import { findFunction, findLoop, isAddition, isBuiltin, unknownFunction } from '../catalog.ts';
import { ExpressionError, ValueError } from '../errors.ts';
import { compileRegex } from '../go/regex.ts';
import { missingRoot } from '../run/access.ts';
import { mismatch } from '../run/arithmetic.ts';
import { blame } from '../run/blame.ts';
import { findMethod, unknownMember } from '../run/methods.ts';
import { notBool } from '../run/operators.ts';
import type { Scope } from '../run/scope.ts';
import { stringOf, type Node, type NodeOf } from '../syntax/tree.ts';
import { argumentFault, typeOfBuiltin, typeOfLoop } from './calls.ts';
import { typeOfBinary } from './operators.ts';
import { ANY, BOOL, INT, either, elementOf, listOf, mayBe, typeOfPlace, type Type } from './types.ts';

export interface Checked {
  readonly errors: readonly ExpressionError[];
  /** Faults where expr does not look, such as the arguments of `sprig.*`. They stop nothing until they are reached. */
  readonly overlooked: ReadonlyMap<Node, ExpressionError>;
  readonly types: ReadonlyMap<Node, Type>;
  /** The names looked up among the variables. The outcome holds wherever these are of the same types. */
  readonly consulted: ReadonlySet<string>;
}

/** With no scope, any variable is taken to exist and to be of any type. */
export function checkTypes(tree: Node, source: string, scope?: Scope): Checked {
  const checker = new Checker(source, scope);
  checker.visit(tree);
  return checker;
}

class Checker implements Checked {
  readonly errors: ExpressionError[] = [];
  readonly overlooked = new Map<Node, ExpressionError>();
  readonly types = new Map<Node, Type>();
  readonly consulted = new Set<string>();
  readonly #source: string;
  readonly #scope: Scope | undefined;
  readonly #locals: { name: string; type: Type }[] = [];
  #pointers = new Map<string, Type>();
  #looking = true;

  constructor(source: string, scope: Scope | undefined) {
    this.#source = source;
    this.#scope = scope;
  }

  readonly visit = (node: Node): Type => {
    const type = this.types.get(node) ?? this.#typeOf(node);
    this.types.set(node, type);
    return type;
  };

  #typeOf(node: Node): Type {
    switch (node.kind) {
      case 'literal':
        return typeOfPlace(node.value);
      case 'name':
        return this.#name(node, node.name);
      case 'local':
        return this.#locals[node.slot]?.type ?? ANY;
      case 'pointer':
        return this.#pointers.get(node.name) ?? this.#fail(node, unknownPointer(node.name));
      case 'list': {
        const items = node.items.map(this.visit);
        const last = items.at(-1) ?? ANY;
        return listOf(items.every(({ kind }) => kind === last.kind) ? last : ANY);
      }
      case 'map':
        node.entries.flat().forEach(this.visit);
        return { kind: 'map' };
      case 'unary':
        return this.#unary(node);
      case 'binary':
        return this.#binary(node);
      case 'member':
        return this.#member(node);
      case 'chain':
        return this.visit(node.body);
      case 'slice':
        return this.#slice(node);
      case 'call':
        return this.#call(node);
      case 'loop':
        return this.#loop(node);
      case 'let':
        return this.#let(node);
      case 'sequence':
        return node.items.map(this.visit).at(-1) ?? ANY;
      case 'conditional':
        this.#expectBool(node.condition, 'a condition');
        return either(this.visit(node.yes), this.visit(node.no));
    }
  }

  #fail(node: Node, fault: ValueError | ExpressionError): Type {
    const error = fault instanceof ValueError ? blame(fault, node, this.#source) : fault;
    if (this.#looking) this.errors.push(error);
    else this.overlooked.set(node, error);
    return ANY;
  }

  #overlook(nodes: (Node | undefined)[]): Type {
    const looking = this.#looking;
    this.#looking = false;
    for (const node of nodes) if (node !== undefined) this.visit(node);
    this.#looking = looking;
    return ANY;
  }

  #expectBool(node: Node, role: string): Type {
    const type = this.visit(node);
    if (mayBe(type, 'bool')) return BOOL;
    const { message, hint } = notBool(role, type.kind);
    this.#fail(node, new ExpressionError(node, message, hint));
    return BOOL;
  }

  #variable(name: string): Type | undefined {
    this.consulted.add(name);
    const place = this.#scope?.find(name);
    return place === undefined ? undefined : typeOfPlace(place);
  }

  #name(node: Node, name: string): Type {
    if (isAddition(name)) return { kind: name === 'sprig' ? 'map' : 'func' };
    if (name === ALL_VARIABLES || this.#scope === undefined) return ANY;
    return this.#variable(name) ?? this.#fail(node, missingRoot(this.#scope, node, name));
  }

  #unary(node: NodeOf<'unary'>): Type {
    if (node.operator === '!') return this.#expectBool(node.operand, 'what is negated');
    const type = this.visit(node.operand);
    if (mayBe(type, 'int', 'float')) return type;
    return this.#fail(node, new ValueError(`cannot apply ${node.operator} to ${type.kind}`));
  }

  #binary(node: NodeOf<'binary'>): Type {
    const { operator } = node;
    const left = this.visit(node.left);
    const right = this.visit(node.right);
    const fault = literalFault(node);
    if (fault !== undefined) return this.#fail(node, fault);
    const type = typeOfBinary(operator, left, right);
    if (type !== undefined) return type;
    if (operator !== 'in' || right.kind !== 'list') return this.#fail(node, mismatch(operator, left.kind, right.kind));
    const { hint } = mismatch('==', left.kind, elementOf(right).kind);
    return this.#fail(node, new ValueError(`cannot look for ${left.kind} in a list of ${elementOf(right).kind}`, hint));
  }

  #member(node: NodeOf<'member'>): Type {
    const name = stringOf(node.key);
    if (node.object.kind === 'name' && node.object.name === ALL_VARIABLES) {
      if (name === undefined) return this.#overlook([node.key]);
      return node.optional ? (this.#variable(name) ?? ANY) : this.#name(node, name);
    }
    const object = this.visit(node.object);
    const key = this.visit(node.key);
    if (object.kind === 'any') return ANY;
    if (object.kind === 'map' ? object.anyKeys || mayBe(key, 'string') : object.kind === 'list' && mayBe(key, 'int')) {
      return elementOf(object);
    }
    if (name === undefined) return this.#fail(node, badIndex(object, key));
    return findMethod(object.kind, name) ? { kind: 'func' } : this.#fail(node, unknownMember(object.kind, name));
  }

  #slice(node: NodeOf<'slice'>): Type {
    const object = this.visit(node.object);
    if (object.kind === 'any') return this.#overlook([node.from, node.to]);
    if (!mayBe(object, 'string', 'list')) return this.#fail(node, new ValueError(`cannot slice ${object.kind}`));
    const wrong = [node.from, node.to]
      .map((bound) => (bound ? this.visit(bound) : INT))
      .find((type) => !mayBe(type, 'int'));
    return wrong === undefined ? object : this.#fail(node, badIndex({ kind: 'list' }, wrong));
  }

  #call(node: NodeOf<'call'>): Type {
    const { callee } = node;
    if (callee.kind === 'name') return this.#functionCall(node, callee.name);
    const type = this.visit(callee);
    if (type.kind === 'any') return this.#overlook(node.args);
    const args = node.args.map(this.visit);
    if (type.kind !== 'func') return this.#fail(node, new ValueError(`cannot call ${type.kind}`));
    const found = callee.kind === 'member' && findMethod(this.visit(callee.object).kind, stringOf(callee.key) ?? '');
    if (!found) return ANY;
    const fault = argumentFault(found.params, args, '');
    return fault === undefined ? { kind: found.returns } : this.#fail(node, fault);
  }

  #functionCall(node: NodeOf<'call'>, name: string): Type {
    const args = node.args.map(this.visit);
    const definition = findFunction(name);
    if (!node.rooted && !isAddition(name) && this.#variable(name)) return this.#fail(node.callee, hidden(name));
    if (definition === undefined) return this.#fail(node.callee, unknownFunction(name, false));
    const fault = argumentFault(definition.params, args, name);
    return fault === undefined ? typeOfBuiltin(definition, args) : this.#fail(node, fault);
  }

  #loop(node: NodeOf<'loop'>): Type {
    const loop = findLoop(node.name);
    const list = this.visit(node.list);
    if (loop === undefined || (!node.rooted && this.#variable(node.name))) return this.#fail(node, hidden(node.name));
    const outer = this.#pointers;
    this.#pointers = new Map([['', list.kind === 'list' ? elementOf(list) : ANY]]);
    if (node.name === 'map' || node.name === 'reduce') this.#pointers.set('index', INT);
    if (node.name === 'reduce') this.#pointers.set('acc', ANY);
    const body = node.body && this.visit(node.body);
    this.#pointers = outer;
    const args = [list, body, node.extra && this.visit(node.extra)].filter((type) => type !== undefined);
    const fault = argumentFault(loop.params, args, node.name);
    return fault === undefined ? typeOfLoop(loop, list, body ?? elementOf(list)) : this.#fail(node, fault);
  }

  #let(node: NodeOf<'let'>): Type {
    const { name } = node;
    const isFunction = isBuiltin(name) || isAddition(name);
    if (isFunction || this.#variable(name) || this.#locals.some((local) => local.name === name)) {
      this.#fail(
        node,
        new ValueError(`${name} is already a ${isFunction ? 'function' : 'variable'}`, 'choose another name'),
      );
    }
    this.#locals.push({ name, type: this.visit(node.value) });
    const type = this.visit(node.body);
    this.#locals.pop();
    return type;
  }
}

const hidden = (name: string) =>
  new ValueError(
    `${name} is a variable here, not a function`,
    isBuiltin(name) ? `write ::${name}(…) for the function that it hides` : undefined,
  );

const unknownPointer = (name: string) =>
  new ValueError(`there is no #${name} here`, '# is the item; map and reduce have #index, and reduce has #acc');

function badIndex(object: Type, key: Type): ValueError {
  const hints: Partial<Record<Type['kind'], string>> = {
    list: 'convert the index with int(…)',
    map: 'convert the key with string(…)',
    string: 'take a slice instead, as in text[0:1]',
  };
  return new ValueError(`cannot index ${object.kind} with ${key.kind}`, hints[object.kind]);
}

/** expr works these out as it compiles. */
function literalFault({ operator, left, right }: NodeOf<'binary'>): ValueError | undefined {
  if (right.kind !== 'literal') return undefined;
  if (operator === '%' && right.value === 0n && left.kind === 'literal')
    return new ValueError('integer division by zero');
  try {
    if (operator === 'matches' && typeof right.value === 'string') compileRegex(right.value);
    return undefined;
  } catch (error) {
    if (error instanceof ValueError) return error;
    throw error;
  }
}
