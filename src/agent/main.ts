import { BUSYBOX, FOLDERS, GATED_VARIABLE, STEP_FOLDER, VOLUMES_FOLDER } from '../runtimes/kubernetes/layout.ts';
import { serve } from './index.ts';

const terminated = new AbortController();
process.on('SIGTERM', () => terminated.abort());
const folders = { ...FOLDERS, volumes: VOLUMES_FOLDER, placeOf: () => ({ busybox: BUSYBOX, folder: STEP_FOLDER }) };
void serve(folders, GATED_VARIABLE in process.env, terminated.signal).then((code) => process.exit(code));
