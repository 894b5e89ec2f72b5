PRAGMA foreign_keys = OFF;
BEGIN TRANSACTION;
CREATE TABLE launches (
        run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
        launch TEXT NOT NULL
      ) STRICT;
INSERT INTO "launches" VALUES(1,'{"folder":"/project","resourceIndex":0,"params":[],"workspaces":[],"resources":[],"gitImage":"alpine/git","keepUnresolved":false,"settings":{"runtimes":["sandbox"],"images":["*=host"],"jobs":16,"registryMirrors":[],"plainHttp":[]},"pins":[],"secrets":{"names":[],"files":[],"envFiles":[]}}');
INSERT INTO "launches" VALUES(2,'{"folder":"/project","resourceIndex":1,"params":[],"workspaces":[],"resources":[],"gitImage":"alpine/git","keepUnresolved":false,"settings":{"runtimes":["sandbox"],"images":["*=host"],"jobs":16,"registryMirrors":[],"plainHttp":[]},"pins":[],"secrets":{"names":[],"files":[],"envFiles":[]}}');
INSERT INTO "launches" VALUES(3,'{"folder":"/project","resourceIndex":0,"params":[],"workspaces":[],"resources":[],"gitImage":"alpine/git","keepUnresolved":false,"settings":{"runtimes":["host"],"images":["*=host"],"jobs":16,"registryMirrors":[],"plainHttp":[]},"pins":[],"secrets":{"names":[],"files":[],"envFiles":[]}}');
INSERT INTO "launches" VALUES(4,'{"folder":"/project","resourceIndex":0,"params":[],"workspaces":[],"resources":[],"gitImage":"alpine/git","keepUnresolved":false,"settings":{"runtimes":["host"],"images":["*=host"],"jobs":16,"registryMirrors":[],"plainHttp":[]},"pins":[],"secrets":{"names":[],"files":[],"envFiles":[]}}');
CREATE TABLE lock_claims (
        ticket INTEGER NOT NULL REFERENCES lock_tickets ON DELETE CASCADE,
        name TEXT NOT NULL,
        capacity INTEGER NOT NULL,
        priority INTEGER NOT NULL,
        held INTEGER NOT NULL,
        PRIMARY KEY (ticket, name)
      ) STRICT, WITHOUT ROWID;
INSERT INTO "lock_claims" VALUES(1,'default/Mutex/deck',1,0,1);
CREATE TABLE lock_tickets (
        ticket INTEGER PRIMARY KEY AUTOINCREMENT,
        run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE
      ) STRICT;
INSERT INTO "lock_tickets" VALUES(1,4);
CREATE TABLE memo (
        cache TEXT NOT NULL,
        key TEXT NOT NULL,
        value TEXT NOT NULL,
        stored_at INTEGER NOT NULL,
        PRIMARY KEY (cache, key)
      ) STRICT;
CREATE TABLE run_sources (
        run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
        position INTEGER NOT NULL,
        name TEXT NOT NULL,
        hash TEXT NOT NULL REFERENCES sources,
        PRIMARY KEY (run, position)
      ) STRICT, WITHOUT ROWID;
INSERT INTO "run_sources" VALUES(1,0,'tekton-done.yaml','0f3f693cb6cafa6d0f937848ee9e5d3b84f227f3b9d0679299e90681d35eb1e2');
INSERT INTO "run_sources" VALUES(1,1,'argo-done.yaml','fa70d6d14fa91778d271adc65b1bb61a240cfcefc5c359d60a7c59f7324ec812');
INSERT INTO "run_sources" VALUES(2,0,'tekton-done.yaml','0f3f693cb6cafa6d0f937848ee9e5d3b84f227f3b9d0679299e90681d35eb1e2');
INSERT INTO "run_sources" VALUES(2,1,'argo-done.yaml','fa70d6d14fa91778d271adc65b1bb61a240cfcefc5c359d60a7c59f7324ec812');
INSERT INTO "run_sources" VALUES(3,0,'tekton-killed.yaml','7ee272cb13537152583cfde574050f51d96d9d5826da68043c53416cda6f6a2f');
INSERT INTO "run_sources" VALUES(4,0,'argo-killed.yaml','051ad316881c6ddb5e3ec7e7cf91ed0ae5762f4f9ad6c4d007cff5b285501312');
CREATE TABLE runs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        uid TEXT NOT NULL UNIQUE,
        name TEXT NOT NULL,
        namespace TEXT NOT NULL,
        dialect TEXT NOT NULL,
        kind TEXT NOT NULL,
        created_at INTEGER NOT NULL,
        finished_at INTEGER,
        phase TEXT,
        expires_at INTEGER
      ) STRICT;
INSERT INTO "runs" VALUES(1,'518d68d5-7223-471b-b7cf-a56c19263bef','tekton-done','default','tekton.dev','PipelineRun',1798208375661,1798208375855,'succeeded',NULL);
INSERT INTO "runs" VALUES(2,'0ce3f6ef-bbb1-4130-98ef-7e101d41be6b','argo-done','default','argoproj.io','Workflow',1798208375878,1798208375973,'succeeded',NULL);
INSERT INTO "runs" VALUES(3,'f46f3d1a-5df9-45a5-a518-2089f4659227','tekton-killed','default','tekton.dev','PipelineRun',1798208376295,NULL,NULL,NULL);
INSERT INTO "runs" VALUES(4,'ebbc08df-6346-43e3-a60c-e60303f175ed','argo-killed','default','argoproj.io','Workflow',1798208381217,NULL,NULL,NULL);
CREATE TABLE segments (
        run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
        number INTEGER NOT NULL,
        events TEXT NOT NULL,
        PRIMARY KEY (run, number)
      ) STRICT;
INSERT INTO "segments" VALUES(1,0,'[{"type":"start","key":"8a5edab282632443219e051e","name":"tekton-done","kind":"PipelineRun","info":{"apiVersion":"tekton.dev/v1","labels":{"app.kubernetes.io/managed-by":"tekton-pipelines","tekton.dev/pipeline":"tekton-done"},"annotations":{},"spec":{"pipelineSpec":{"tasks":[{"name":"first","taskSpec":{"results":[{"name":"count"}],"steps":[{"name":"say","image":"alpine","script":"echo one; sleep 0; printf 1 > $(results.count.path)"}]}},{"name":"second","taskSpec":{"steps":[{"name":"say","image":"alpine","script":"echo two after $(tasks.first.results.count)"}]}}]}},"definition":{"tasks":[{"name":"first","taskSpec":{"results":[{"name":"count"}],"steps":[{"name":"say","image":"alpine","script":"echo one; sleep 0; printf 1 > $(results.count.path)"}]}},{"name":"second","taskSpec":{"steps":[{"name":"say","image":"alpine","script":"echo two after $(tasks.first.results.count)"}]}}]},"members":["first","second"]},"at":1798208375672},{"type":"fact","key":"8a5edab282632443219e051e","name":"deadline:pipeline-timeout","value":1798211975674},{"type":"start","key":"23c1ee8828346cbbdc82aa94","parent":"8a5edab282632443219e051e","name":"first","kind":"TaskRun","at":1798208375675},{"type":"fact","key":"23c1ee8828346cbbdc82aa94","name":"barred","value":null},{"type":"note","key":"23c1ee8828346cbbdc82aa94","name":"child","value":{"kind":"TaskRun","name":"tekton-done-first"}}]');
INSERT INTO "segments" VALUES(1,1,'[{"type":"container","key":"23c1ee8828346cbbdc82aa94","name":"step-say","label":"first/say","at":1798208375766}]');
INSERT INTO "segments" VALUES(1,2,'[{"type":"pod","key":"23c1ee8828346cbbdc82aa94","result":{"outcome":"succeeded","containers":[{"name":"step-say","label":"first/say","role":"main","state":"exited","exitCode":0,"startedAt":1798208375766,"finishedAt":1798208375813}],"outputs":[{"name":"count","value":"1"}]}},{"type":"end","key":"23c1ee8828346cbbdc82aa94","at":1798208375818,"outcome":{"phase":"succeeded","result":{"reason":"Succeeded","results":[{"name":"count","value":"1"}],"verdict":"succeeded","status":"Succeeded"}}},{"type":"start","key":"eaa78039cf8ddac87a5962f1","parent":"8a5edab282632443219e051e","name":"second","kind":"TaskRun","at":1798208375818},{"type":"fact","key":"eaa78039cf8ddac87a5962f1","name":"barred","value":null},{"type":"note","key":"eaa78039cf8ddac87a5962f1","name":"child","value":{"kind":"TaskRun","name":"tekton-done-second"}}]');
INSERT INTO "segments" VALUES(1,3,'[{"type":"container","key":"eaa78039cf8ddac87a5962f1","name":"step-say","label":"second/say","at":1798208375826}]');
INSERT INTO "segments" VALUES(1,4,'[{"type":"pod","key":"eaa78039cf8ddac87a5962f1","result":{"outcome":"succeeded","containers":[{"name":"step-say","label":"second/say","role":"main","state":"exited","exitCode":0,"startedAt":1798208375826,"finishedAt":1798208375849}],"outputs":[]}},{"type":"end","key":"eaa78039cf8ddac87a5962f1","at":1798208375854,"outcome":{"phase":"succeeded","result":{"reason":"Succeeded","results":[],"verdict":"succeeded","status":"Succeeded"}}},{"type":"fact","key":"8a5edab282632443219e051e","name":"requested","value":null},{"type":"end","key":"8a5edab282632443219e051e","at":1798208375855,"outcome":{"phase":"succeeded","message":"Tasks Completed: 2 (Failed: 0, Cancelled 0), Skipped: 0","result":{"reason":"Succeeded","results":[]}}}]');
INSERT INTO "segments" VALUES(2,0,'[{"type":"start","key":"8a5edab282632443219e051e","name":"argo-done","kind":"Workflow","info":{"spec":{"entrypoint":"main","templates":[{"name":"main","dag":{"tasks":[{"name":"write","template":"write"},{"name":"never","template":"write","depends":"write.Failed"}]}},{"name":"write","retryStrategy":{"limit":1},"script":{"image":"alpine","command":["sh"],"source":"echo kept > /tmp/note; [ {{retries}} = 1 ] || { rm /tmp/note; exit 1; }"},"outputs":{"parameters":[{"name":"note","globalName":"note","valueFrom":{"path":"/tmp/note"}}],"artifacts":[{"name":"note","path":"/tmp/note","archive":{"none":{}}}]}}]}},"at":1798208375881},{"type":"fact","key":"8a5edab282632443219e051e","name":"settings","value":[{"name":"entrypoint","value":"main"}]},{"type":"start","key":"0dc8513193535ef1a810d59a","parent":"8a5edab282632443219e051e","name":"argo-done","kind":"DAG","transparent":true,"info":{"template":"main"},"at":1798208375884},{"type":"start","key":"ff759f4dbec8500b3805dee2","parent":"0dc8513193535ef1a810d59a","name":"write","kind":"Retry","info":{"template":"write"},"at":1798208375887},{"type":"start","key":"dcfd810a7dc4f9fe29485f1f","parent":"ff759f4dbec8500b3805dee2","name":"write(0)","kind":"Pod","info":{"template":"write"},"at":1798208375888},{"type":"share","key":"dcfd810a7dc4f9fe29485f1f","name":"pod:argo-done-write-1519742697","value":"dcfd810a7dc4f9fe29485f1f"}]');
INSERT INTO "segments" VALUES(2,1,'[{"type":"container","key":"dcfd810a7dc4f9fe29485f1f","name":"main","label":"write(0)","at":1798208375896}]');
INSERT INTO "segments" VALUES(2,2,'[{"type":"pod","key":"dcfd810a7dc4f9fe29485f1f","result":{"outcome":"failed","message":"\"main\" exited with code 1","containers":[{"name":"main","label":"write(0)","role":"main","state":"exited","exitCode":1,"startedAt":1798208375896,"finishedAt":1798208375932,"outputs":[],"artifacts":[],"blamed":true}]}},{"type":"end","key":"dcfd810a7dc4f9fe29485f1f","at":1798208375934,"outcome":{"phase":"failed","message":"main: Error (exit code 1)","result":{"outputs":{"parameters":[],"exitCode":"1"}}}},{"type":"fact","key":"ff759f4dbec8500b3805dee2","name":"retry:0","value":0},{"type":"start","key":"c47e92b3c6017b93b2ffaf1c","parent":"ff759f4dbec8500b3805dee2","name":"write(1)","kind":"Pod","info":{"template":"write"},"at":1798208375935},{"type":"share","key":"c47e92b3c6017b93b2ffaf1c","name":"pod:argo-done-write-3197651692","value":"c47e92b3c6017b93b2ffaf1c"}]');
INSERT INTO "segments" VALUES(2,3,'[{"type":"container","key":"c47e92b3c6017b93b2ffaf1c","name":"main","label":"write(1)","at":1798208375938}]');
INSERT INTO "segments" VALUES(2,4,'[{"type":"pod","key":"c47e92b3c6017b93b2ffaf1c","result":{"outcome":"succeeded","containers":[{"name":"main","label":"write(1)","role":"main","state":"exited","exitCode":0,"startedAt":1798208375938,"finishedAt":1798208375961,"outputs":[{"name":"note","value":"kept\n"}],"artifacts":[{"name":"note","location":{"kind":"repository","key":"argo-done/argo-done-write-3197651692-0ce3f6ef/note"}}]}]}},{"type":"share","key":"c47e92b3c6017b93b2ffaf1c","name":"discard:{\"kind\":\"repository\",\"key\":\"argo-done/argo-done-write-3197651692-0ce3f6ef/note\"}","value":{"kind":"repository","key":"argo-done/argo-done-write-3197651692-0ce3f6ef/note"}},{"type":"share","key":"c47e92b3c6017b93b2ffaf1c","name":"workflow.outputs.parameters.note","value":"kept"},{"type":"end","key":"c47e92b3c6017b93b2ffaf1c","at":1798208375971,"outcome":{"phase":"succeeded","result":{"outputs":{"parameters":[{"name":"note","value":"kept","globalName":"note"}],"artifacts":[{"name":"note","location":{"kind":"repository","key":"argo-done/argo-done-write-3197651692-0ce3f6ef/note"},"archive":{"kind":"none"},"path":"/tmp/note","gc":"OnWorkflowDeletion"}],"exitCode":"0"}}}},{"type":"fact","key":"ff759f4dbec8500b3805dee2","name":"retry:1","value":null},{"type":"end","key":"ff759f4dbec8500b3805dee2","at":1798208375971,"outcome":{"phase":"succeeded","result":{"outputs":{"parameters":[{"name":"note","value":"kept","globalName":"note"}],"artifacts":[{"name":"note","location":{"kind":"repository","key":"argo-done/argo-done-write-3197651692-0ce3f6ef/note"},"archive":{"kind":"none"},"path":"/tmp/note","gc":"OnWorkflowDeletion"}],"exitCode":"0"}}}},{"type":"start","key":"f01c14039834d4d14f062011","parent":"0dc8513193535ef1a810d59a","name":"never","kind":"Skipped","info":{"after":["write"],"template":"write"},"at":1798208375972},{"type":"end","key":"f01c14039834d4d14f062011","at":1798208375972,"outcome":{"phase":"skipped","message":"omitted: depends condition not met","result":{"omitted":true}}},{"type":"end","key":"0dc8513193535ef1a810d59a","at":1798208375973,"outcome":{"phase":"succeeded","result":{"targets":["never"]}}},{"type":"end","key":"8a5edab282632443219e051e","at":1798208375973,"outcome":{"phase":"succeeded","result":{}}}]');
INSERT INTO "segments" VALUES(3,0,'[{"type":"start","key":"8a5edab282632443219e051e","name":"tekton-killed","kind":"PipelineRun","info":{"apiVersion":"tekton.dev/v1","labels":{"app.kubernetes.io/managed-by":"tekton-pipelines","tekton.dev/pipeline":"tekton-killed"},"annotations":{},"spec":{"pipelineSpec":{"tasks":[{"name":"first","taskSpec":{"results":[{"name":"count"}],"steps":[{"name":"say","image":"alpine","script":"echo one; sleep 4; printf 1 > $(results.count.path)"}]}},{"name":"second","taskSpec":{"steps":[{"name":"say","image":"alpine","script":"echo two after $(tasks.first.results.count)"}]}}]}},"definition":{"tasks":[{"name":"first","taskSpec":{"results":[{"name":"count"}],"steps":[{"name":"say","image":"alpine","script":"echo one; sleep 4; printf 1 > $(results.count.path)"}]}},{"name":"second","taskSpec":{"steps":[{"name":"say","image":"alpine","script":"echo two after $(tasks.first.results.count)"}]}}]},"members":["first","second"]},"at":1798208376304},{"type":"fact","key":"8a5edab282632443219e051e","name":"deadline:pipeline-timeout","value":1798211976305},{"type":"start","key":"23c1ee8828346cbbdc82aa94","parent":"8a5edab282632443219e051e","name":"first","kind":"TaskRun","at":1798208376306},{"type":"fact","key":"23c1ee8828346cbbdc82aa94","name":"barred","value":null},{"type":"note","key":"23c1ee8828346cbbdc82aa94","name":"child","value":{"kind":"TaskRun","name":"tekton-killed-first"}}]');
INSERT INTO "segments" VALUES(3,1,'[{"type":"container","key":"23c1ee8828346cbbdc82aa94","name":"step-say","label":"first/say","at":1798208376321}]');
INSERT INTO "segments" VALUES(3,2,'[{"type":"signal","id":1,"signal":{"kind":"suspend"},"at":1798208376606}]');
INSERT INTO "segments" VALUES(3,3,'[{"type":"pod","key":"23c1ee8828346cbbdc82aa94","result":{"outcome":"succeeded","containers":[{"name":"step-say","label":"first/say","role":"main","state":"exited","exitCode":0,"startedAt":1798208376321,"finishedAt":1798208380336}],"outputs":[{"name":"count","value":"1"}]}},{"type":"end","key":"23c1ee8828346cbbdc82aa94","at":1798208380340,"outcome":{"phase":"succeeded","result":{"reason":"Succeeded","results":[{"name":"count","value":"1"}],"verdict":"succeeded","status":"Succeeded"}}}]');
INSERT INTO "segments" VALUES(4,0,'[{"type":"start","key":"8a5edab282632443219e051e","name":"argo-killed","kind":"Workflow","info":{"spec":{"entrypoint":"main","synchronization":{"mutexes":[{"name":"deck"}]},"templates":[{"name":"main","steps":[[{"name":"each","template":"say","withItems":["a","b"],"arguments":{"parameters":[{"name":"text","value":"\"{{item}}\""}]}}],[{"name":"gate","template":"gate"}],[{"name":"last","template":"say","arguments":{"parameters":[{"name":"text","value":"got {{steps.each.outputs.result}}"}]}}]]},{"name":"gate","suspend":{}},{"name":"say","inputs":{"parameters":[{"name":"text"}]},"script":{"image":"alpine","command":["sh"],"source":"echo ''{{inputs.parameters.text}}''"}}]}},"at":1798208381226},{"type":"fact","key":"8a5edab282632443219e051e","name":"settings","value":[{"name":"entrypoint","value":"main"}]},{"type":"fact","key":"8a5edab282632443219e051e","name":"locks","value":[{"name":"default/Mutex/deck","limit":1}]},{"type":"fact","key":"8a5edab282632443219e051e","name":"locked","value":true},{"type":"start","key":"0dc8513193535ef1a810d59a","parent":"8a5edab282632443219e051e","name":"argo-killed","kind":"Steps","transparent":true,"info":{"template":"main"},"at":1798208381239},{"type":"start","key":"1d8f72e33306b56cfd5001ba","parent":"0dc8513193535ef1a810d59a","name":"each","kind":"StepLoop","info":{"group":0,"template":"say"},"at":1798208381243},{"type":"start","key":"2d5df304d36121fc67155547","parent":"1d8f72e33306b56cfd5001ba","name":"each(0:a)","kind":"Pod","info":{"template":"say"},"at":1798208381249},{"type":"start","key":"d808c163c5ec2d03c87110e1","parent":"1d8f72e33306b56cfd5001ba","name":"each(1:b)","kind":"Pod","info":{"template":"say"},"at":1798208381249},{"type":"fact","key":"2d5df304d36121fc67155547","name":"inputs","value":[{"name":"text","value":"\"a\""}]},{"type":"fact","key":"d808c163c5ec2d03c87110e1","name":"inputs","value":[{"name":"text","value":"\"b\""}]}]');
INSERT INTO "segments" VALUES(4,1,'[{"type":"container","key":"2d5df304d36121fc67155547","name":"main","label":"each(0:a)","at":1798208381272},{"type":"container","key":"d808c163c5ec2d03c87110e1","name":"main","label":"each(1:b)","at":1798208381279}]');
INSERT INTO "segments" VALUES(4,2,'[{"type":"pod","key":"d808c163c5ec2d03c87110e1","result":{"outcome":"succeeded","containers":[{"name":"main","label":"each(1:b)","role":"main","state":"exited","exitCode":0,"startedAt":1798208381279,"finishedAt":1798208381302,"stdout":"\"b\"\n"}]}},{"type":"end","key":"d808c163c5ec2d03c87110e1","at":1798208381306,"outcome":{"phase":"succeeded","result":{"outputs":{"result":"\"b\"","exitCode":"0"}}}},{"type":"pod","key":"2d5df304d36121fc67155547","result":{"outcome":"succeeded","containers":[{"name":"main","label":"each(0:a)","role":"main","state":"exited","exitCode":0,"startedAt":1798208381272,"finishedAt":1798208381306,"stdout":"\"a\"\n"}]}},{"type":"end","key":"2d5df304d36121fc67155547","at":1798208381307,"outcome":{"phase":"succeeded","result":{"outputs":{"result":"\"a\"","exitCode":"0"}}}},{"type":"end","key":"1d8f72e33306b56cfd5001ba","at":1798208381308,"outcome":{"phase":"succeeded","result":{"gathered":{"results":["\"a\"","\"b\""],"parameters":[],"anySucceeded":true,"allFailed":false}}}},{"type":"start","key":"8a98c1f48d0bfeb530ecadc6","parent":"0dc8513193535ef1a810d59a","name":"gate","kind":"Suspend","info":{"group":1,"template":"gate"},"at":1798208381308},{"type":"wait","key":"8a98c1f48d0bfeb530ecadc6","reason":"suspended","wants":[]}]');
CREATE TABLE signals (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
        signal TEXT NOT NULL
      ) STRICT;
INSERT INTO "signals" VALUES(1,3,'{"kind":"suspend"}');
CREATE TABLE sources (hash TEXT PRIMARY KEY, text TEXT NOT NULL) STRICT;
INSERT INTO "sources" VALUES('0f3f693cb6cafa6d0f937848ee9e5d3b84f227f3b9d0679299e90681d35eb1e2','apiVersion: tekton.dev/v1
kind: PipelineRun
metadata: {name: tekton-done}
spec:
  pipelineSpec:
    tasks:
      - name: first
        taskSpec:
          results: [{name: count}]
          steps:
            - {name: say, image: alpine, script: ''echo one; sleep 0; printf 1 > $(results.count.path)''}
      - name: second
        taskSpec:
          steps:
            - {name: say, image: alpine, script: ''echo two after $(tasks.first.results.count)''}
');
INSERT INTO "sources" VALUES('fa70d6d14fa91778d271adc65b1bb61a240cfcefc5c359d60a7c59f7324ec812','apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: {name: argo-done}
spec:
  entrypoint: main
  templates:
    - name: main
      dag:
        tasks:
          - {name: write, template: write}
          - {name: never, template: write, depends: write.Failed}
    - name: write
      retryStrategy: {limit: 1}
      script: {image: alpine, command: [sh], source: ''echo kept > /tmp/note; [ {{retries}} = 1 ] || { rm /tmp/note; exit 1; }''}
      outputs:
        parameters: [{name: note, globalName: note, valueFrom: {path: /tmp/note}}]
        artifacts: [{name: note, path: /tmp/note, archive: {none: {}}}]
');
INSERT INTO "sources" VALUES('7ee272cb13537152583cfde574050f51d96d9d5826da68043c53416cda6f6a2f','apiVersion: tekton.dev/v1
kind: PipelineRun
metadata: {name: tekton-killed}
spec:
  pipelineSpec:
    tasks:
      - name: first
        taskSpec:
          results: [{name: count}]
          steps:
            - {name: say, image: alpine, script: ''echo one; sleep 4; printf 1 > $(results.count.path)''}
      - name: second
        taskSpec:
          steps:
            - {name: say, image: alpine, script: ''echo two after $(tasks.first.results.count)''}
');
INSERT INTO "sources" VALUES('051ad316881c6ddb5e3ec7e7cf91ed0ae5762f4f9ad6c4d007cff5b285501312','apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: {name: argo-killed}
spec:
  entrypoint: main
  synchronization: {mutexes: [{name: deck}]}
  templates:
    - name: main
      steps:
        - - name: each
            template: say
            withItems: [a, b]
            arguments: {parameters: [{name: text, value: ''"{{item}}"''}]}
        - - {name: gate, template: gate}
        - - name: last
            template: say
            arguments: {parameters: [{name: text, value: ''got {{steps.each.outputs.result}}''}]}
    - {name: gate, suspend: {}}
    - name: say
      inputs: {parameters: [{name: text}]}
      script: {image: alpine, command: [sh], source: "echo ''{{inputs.parameters.text}}''"}
');
CREATE INDEX runs_by_name ON runs (name, id);
CREATE INDEX runs_by_expiry ON runs (expires_at) WHERE expires_at IS NOT NULL;
CREATE INDEX run_sources_by_hash ON run_sources (hash);
CREATE INDEX signals_by_run ON signals (run, id);
CREATE INDEX lock_tickets_by_run ON lock_tickets (run);
CREATE INDEX lock_queue ON lock_claims (name, held DESC, priority DESC, ticket);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('runs',4);
INSERT INTO "sqlite_sequence" VALUES('signals',1);
INSERT INTO "sqlite_sequence" VALUES('lock_tickets',1);
COMMIT;
PRAGMA user_version = 1;
