// Fires CronWorkflows. The server and the controller each give it a `ScheduleHost`, and tell it what changes.
export { SubmissionRefused, type CronWorkflow, type ScheduleHost } from './host.ts';
export { Scheduler } from './scheduler.ts';
export { CRON_LABEL, workflowOf } from './workflow.ts';
