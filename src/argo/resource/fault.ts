/** Something is wrong with what a `resource` template says. The caller knows where that is written. */
export class ResourceFault extends Error {}
