// Go's CEL refuses `'4' == 4` before it runs, where the library would answer false. This finds what is surely wrong,
// and takes whatever it can't tell for `dyn`.
import type { CelEnv, CelFunc, parse } from '@bufbuild/cel';

type Expression = ReturnType<typeof parse>['expr'];
type Scope = ReadonlyMap<string, Type>;

interface Type {
  readonly name: string;
  /** Of a list's items, or a map's keys. */
  readonly member?: Type;
}

const DYN: Type = { name: 'dyn' };
const BOOL: Type = { name: 'bool' };
const TYPE_NAMES = ['bool', 'bytes', 'double', 'google', 'int', 'list', 'map', 'null_type', 'string', 'type', 'uint'];
const CONSTANTS = new Map(
  Object.entries({
    boolValue: 'bool',
    bytesValue: 'bytes',
    doubleValue: 'double',
    int64Value: 'int',
    stringValue: 'string',
    uint64Value: 'uint',
  }),
);

/** Throws at the first name or type that is wrong. `strings` are the variables that there are. */
export function checkTypes(root: Expression, env: CelEnv, strings: Iterable<string>): void {
  const typeOf = (expression: Expression | undefined, scope: Scope): Type => {
    const node = expression?.exprKind;
    const each = (children: readonly (Expression | undefined)[]) => children.map((child) => typeOf(child, scope));
    switch (node?.case) {
      case 'constExpr':
        return { name: CONSTANTS.get(node.value.constantKind.case ?? '') ?? 'dyn' };
      case 'identExpr':
        return (
          scope.get(node.value.name) ?? fail(`"${node.value.name}" is not defined; if it is text, put it in quotes`)
        );
      case 'selectExpr':
        typeOf(node.value.operand, scope);
        return node.value.testOnly ? BOOL : DYN;
      case 'callExpr': {
        const { function: name, target, args } = node.value;
        return resultOf(name, target && typeOf(target, scope), each(args), env);
      }
      case 'listExpr':
        return { name: 'list', member: common(each(node.value.elements)) };
      case 'structExpr': {
        const { entries, messageName } = node.value;
        each(entries.map(({ value }) => value));
        const keys = each(entries.flatMap(({ keyKind }) => (keyKind.case === 'mapKey' ? keyKind.value : [])));
        return messageName ? DYN : { name: 'map', member: common(keys) };
      }
      case 'comprehensionExpr': {
        const { iterRange, iterVar, accuVar, loopStep } = node.value;
        typeOf(loopStep, new Map(scope).set(iterVar, typeOf(iterRange, scope).member ?? DYN).set(accuVar, DYN));
        return DYN;
      }
      default:
        return DYN;
    }
  };
  const variables = [...strings].map((name) => [name, { name: 'string' }] as const);
  typeOf(root, new Map([...TYPE_NAMES.map((name) => [name, DYN] as const), ...variables]));
}

function resultOf(name: string, target: Type | undefined, args: readonly Type[], env: CelEnv): Type {
  const [first = DYN, second = DYN, third = DYN] = args;
  const unless = (sound: boolean, result: Type) => (sound ? result : fail(mismatch(name, target, args)));
  switch (name) {
    case '_==_':
    case '_!=_':
      return unless(fits(first, second), BOOL);
    case '_&&_':
    case '_||_':
      return unless(fits(first, BOOL) && fits(second, BOOL), BOOL);
    case '_?_:_':
      return unless(fits(first, BOOL) && fits(second, third), common([second, third]));
    case '@in':
      return unless(['list', 'map', 'dyn'].includes(second.name) && fits(first, second.member ?? DYN), BOOL);
    case '_[_]':
      return unless(['list', 'map', 'dyn'].includes(first.name), (first.name === 'list' && first.member) || DYN);
  }
  const takes = (overload: CelFunc) =>
    (overload.target && target ? fits(overload.target, target) : overload.target === target) &&
    overload.arguments.length === args.length &&
    overload.arguments.every((wanted, index) => fits(wanted, args[index] ?? DYN));
  const overloads = [...(env.funcs.find(name) ?? fail(`there is no function "${name}"${spelling(name, env)}`))];
  const results = overloads.filter(takes).map(({ result }) => ({ name: result.name }));
  return unless(results.length > 0, common(results));
}

function fits(a: Type, b: Type): boolean {
  return a.name === b.name || a.name === 'dyn' || b.name === 'dyn';
}

function common([first = DYN, ...others]: readonly Type[]): Type {
  if (others.some(({ name }) => name !== first.name)) return DYN;
  return { name: first.name, member: others.length === 0 ? first.member : undefined };
}

function mismatch(name: string, target: Type | undefined, args: readonly Type[]): string {
  const names = (target ? [target, ...args] : args).map(
    (type) => type.name + (type.member ? ` of ${type.member.name}` : ''),
  );
  const way = names.includes('string') ? "; convert a string with int('…'), or put the other side in quotes" : '';
  return `"${name.replace(/[_@]/g, '')}" can't take ${names.join(' and ') || 'nothing'}${/^\w+$/.test(name) ? '' : way}`;
}

function spelling(name: string, env: CelEnv): string {
  const meant = [...env.funcs].find((known) => known.name.toLowerCase() === name.toLowerCase());
  return meant ? `; did you mean "${meant.name}"?` : '';
}

function fail(message: string): never {
  throw new Error(message);
}
