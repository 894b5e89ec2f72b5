// The HTTP server. Routes know only a `Backend`.
//
//   http/   listening, signing in, guards, bodies and streams
//   api/    Argo's REST API, and matching routes for Tekton
//   page/   the page's files and routes
//   local/  the backend for a home folder, which the controller has no need to load
export { byToken } from './http/auth.ts';
export { startServer } from './http/listen.ts';
