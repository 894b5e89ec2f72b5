import type { FunctionDefinition } from './function.ts';

export const jsonpathFunctions: readonly FunctionDefinition[] = [];
