// Loaded on first use: importing these would add milliseconds to every run that has an expression.

export const nodeCrypto = () => process.getBuiltinModule('node:crypto');

export const nodeNet = () => process.getBuiltinModule('node:net');
