// The HTTP server: Argo's REST API, matching routes for Tekton, and the page. Routes know only a `Backend`; the one
// for a home folder is in `local`, which the controller has no need to load.
export { byToken } from './http/auth.ts';
export { startServer } from './http/listen.ts';
