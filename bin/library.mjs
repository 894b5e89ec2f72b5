import loader from './load.js';

export const { check, Finding, InvalidInput, load, run } = loader.load('./index.js');
