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
INSERT INTO "runs" VALUES(1,'47fbff0c-c550-4fa5-84b1-340a8c407651','tekton-done','default','tekton.dev','PipelineRun',1798209983487,1798209983727,'succeeded',NULL);
INSERT INTO "runs" VALUES(2,'73942b29-e6e1-449a-9564-c64237d94738','argo-done','default','argoproj.io','Workflow',1798209983755,1798209983864,'succeeded',NULL);
INSERT INTO "runs" VALUES(3,'312a7a66-5804-4b0f-be81-78a4e67b7bed','tekton-killed','default','tekton.dev','PipelineRun',1798209984239,NULL,NULL,NULL);
INSERT INTO "runs" VALUES(4,'5843c294-8505-4b98-8150-4ce7a1784439','argo-killed','default','argoproj.io','Workflow',1798209989203,NULL,NULL,NULL);
CREATE TABLE segments (
        run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
        number INTEGER NOT NULL,
        events TEXT NOT NULL,
        PRIMARY KEY (run, number)
      ) STRICT;
INSERT INTO "segments" VALUES(1,0,'[{"type":"start","key":"8a5edab282632443219e051e","name":"tekton-done","kind":"PipelineRun","info":{"apiVersion":"tekton.dev/v1","labels":{"app.kubernetes.io/managed-by":"tekton-pipelines","tekton.dev/pipeline":"tekton-done"},"annotations":{},"spec":{"pipelineSpec":{"tasks":[{"name":"first","taskSpec":{"results":[{"name":"count"}],"steps":[{"name":"say","image":"alpine","script":"echo one; sleep 0; printf 1 > $(results.count.path)"}]}},{"name":"second","taskSpec":{"steps":[{"name":"say","image":"alpine","script":"echo two after $(tasks.first.results.count)"}]}}]}},"definition":{"tasks":[{"name":"first","taskSpec":{"results":[{"name":"count"}],"steps":[{"name":"say","image":"alpine","script":"echo one; sleep 0; printf 1 > $(results.count.path)"}]}},{"name":"second","taskSpec":{"steps":[{"name":"say","image":"alpine","script":"echo two after $(tasks.first.results.count)"}]}}]},"members":["first","second"]},"at":1798209983501},{"type":"fact","key":"8a5edab282632443219e051e","name":"deadline:pipeline-timeout","value":1798213583503},{"type":"start","key":"23c1ee8828346cbbdc82aa94","parent":"8a5edab282632443219e051e","name":"first","kind":"TaskRun","at":1798209983505},{"type":"fact","key":"23c1ee8828346cbbdc82aa94","name":"barred","value":null},{"type":"note","key":"23c1ee8828346cbbdc82aa94","name":"child","value":{"kind":"TaskRun","name":"tekton-done-first"}}]');
INSERT INTO "segments" VALUES(1,1,'[{"type":"container","key":"23c1ee8828346cbbdc82aa94","name":"step-say","label":"first/say","at":1798209983627}]');
INSERT INTO "segments" VALUES(1,2,'[{"type":"pod","key":"23c1ee8828346cbbdc82aa94","result":{"outcome":"succeeded","containers":[{"name":"step-say","label":"first/say","role":"main","state":"exited","exitCode":0,"startedAt":1798209983627,"finishedAt":1798209983679}],"outputs":[{"name":"count","value":"1"}]}},{"type":"end","key":"23c1ee8828346cbbdc82aa94","at":1798209983682,"outcome":{"phase":"succeeded","result":{"reason":"Succeeded","results":[{"name":"count","value":"1"}],"verdict":"succeeded","status":"Succeeded"}}},{"type":"start","key":"eaa78039cf8ddac87a5962f1","parent":"8a5edab282632443219e051e","name":"second","kind":"TaskRun","at":1798209983683},{"type":"fact","key":"eaa78039cf8ddac87a5962f1","name":"barred","value":null},{"type":"note","key":"eaa78039cf8ddac87a5962f1","name":"child","value":{"kind":"TaskRun","name":"tekton-done-second"}}]');
INSERT INTO "segments" VALUES(1,3,'[{"type":"container","key":"eaa78039cf8ddac87a5962f1","name":"step-say","label":"second/say","at":1798209983692}]');
INSERT INTO "segments" VALUES(1,4,'[{"type":"pod","key":"eaa78039cf8ddac87a5962f1","result":{"outcome":"succeeded","containers":[{"name":"step-say","label":"second/say","role":"main","state":"exited","exitCode":0,"startedAt":1798209983692,"finishedAt":1798209983720}],"outputs":[]}},{"type":"end","key":"eaa78039cf8ddac87a5962f1","at":1798209983726,"outcome":{"phase":"succeeded","result":{"reason":"Succeeded","results":[],"verdict":"succeeded","status":"Succeeded"}}},{"type":"fact","key":"8a5edab282632443219e051e","name":"requested","value":null},{"type":"end","key":"8a5edab282632443219e051e","at":1798209983727,"outcome":{"phase":"succeeded","message":"Tasks Completed: 2 (Failed: 0, Cancelled 0), Skipped: 0","result":{"reason":"Succeeded","results":[]}}}]');
INSERT INTO "segments" VALUES(2,0,'[{"type":"start","key":"8a5edab282632443219e051e","name":"argo-done","kind":"Workflow","info":{"spec":{"entrypoint":"main","templates":[{"name":"main","dag":{"tasks":[{"name":"write","template":"write"},{"name":"never","template":"write","depends":"write.Failed"}]}},{"name":"write","retryStrategy":{"limit":1},"script":{"image":"alpine","command":["sh"],"source":"echo kept > /tmp/note; [ {{retries}} = 1 ] || { rm /tmp/note; exit 1; }"},"outputs":{"parameters":[{"name":"note","globalName":"note","valueFrom":{"path":"/tmp/note"}}],"artifacts":[{"name":"note","path":"/tmp/note","archive":{"none":{}}}]}}]}},"at":1798209983759},{"type":"fact","key":"8a5edab282632443219e051e","name":"settings","value":[{"name":"entrypoint","value":"main"}]},{"type":"start","key":"0dc8513193535ef1a810d59a","parent":"8a5edab282632443219e051e","name":"argo-done","kind":"DAG","transparent":true,"info":{"template":"main"},"at":1798209983761},{"type":"start","key":"ff759f4dbec8500b3805dee2","parent":"0dc8513193535ef1a810d59a","name":"write","kind":"Retry","info":{"template":"write"},"at":1798209983765},{"type":"start","key":"dcfd810a7dc4f9fe29485f1f","parent":"ff759f4dbec8500b3805dee2","name":"write(0)","kind":"Pod","info":{"template":"write"},"at":1798209983767},{"type":"share","key":"dcfd810a7dc4f9fe29485f1f","name":"pod:argo-done-write-1519742697","value":"dcfd810a7dc4f9fe29485f1f"}]');
INSERT INTO "segments" VALUES(2,1,'[{"type":"container","key":"dcfd810a7dc4f9fe29485f1f","name":"main","label":"write(0)","at":1798209983777}]');
INSERT INTO "segments" VALUES(2,2,'[{"type":"pod","key":"dcfd810a7dc4f9fe29485f1f","result":{"outcome":"failed","message":"\"main\" exited with code 1","containers":[{"name":"main","label":"write(0)","role":"main","state":"exited","exitCode":1,"startedAt":1798209983777,"finishedAt":1798209983817,"outputs":[],"artifacts":[],"blamed":true}]}},{"type":"end","key":"dcfd810a7dc4f9fe29485f1f","at":1798209983820,"outcome":{"phase":"failed","message":"main: Error (exit code 1)","result":{"outputs":{"parameters":[],"exitCode":"1"}}}},{"type":"fact","key":"ff759f4dbec8500b3805dee2","name":"retry:0","value":0},{"type":"start","key":"c47e92b3c6017b93b2ffaf1c","parent":"ff759f4dbec8500b3805dee2","name":"write(1)","kind":"Pod","info":{"template":"write"},"at":1798209983821},{"type":"share","key":"c47e92b3c6017b93b2ffaf1c","name":"pod:argo-done-write-3197651692","value":"c47e92b3c6017b93b2ffaf1c"}]');
INSERT INTO "segments" VALUES(2,3,'[{"type":"container","key":"c47e92b3c6017b93b2ffaf1c","name":"main","label":"write(1)","at":1798209983824}]');
INSERT INTO "segments" VALUES(2,4,'[{"type":"pod","key":"c47e92b3c6017b93b2ffaf1c","result":{"outcome":"succeeded","containers":[{"name":"main","label":"write(1)","role":"main","state":"exited","exitCode":0,"startedAt":1798209983824,"finishedAt":1798209983848,"outputs":[{"name":"note","value":"kept\n"}],"artifacts":[{"name":"note","location":{"kind":"repository","key":"argo-done/argo-done-write-3197651692-73942b29/note"}}]}]}},{"type":"share","key":"c47e92b3c6017b93b2ffaf1c","name":"discard:{\"kind\":\"repository\",\"key\":\"argo-done/argo-done-write-3197651692-73942b29/note\"}","value":{"kind":"repository","key":"argo-done/argo-done-write-3197651692-73942b29/note"}},{"type":"share","key":"c47e92b3c6017b93b2ffaf1c","name":"workflow.outputs.parameters.note","value":"kept"},{"type":"end","key":"c47e92b3c6017b93b2ffaf1c","at":1798209983861,"outcome":{"phase":"succeeded","result":{"outputs":{"parameters":[{"name":"note","value":"kept","globalName":"note"}],"artifacts":[{"name":"note","location":{"kind":"repository","key":"argo-done/argo-done-write-3197651692-73942b29/note"},"archive":{"kind":"none"},"path":"/tmp/note","gc":"OnWorkflowDeletion"}],"exitCode":"0"}}}},{"type":"fact","key":"ff759f4dbec8500b3805dee2","name":"retry:1","value":null},{"type":"end","key":"ff759f4dbec8500b3805dee2","at":1798209983862,"outcome":{"phase":"succeeded","result":{"outputs":{"parameters":[{"name":"note","value":"kept","globalName":"note"}],"artifacts":[{"name":"note","location":{"kind":"repository","key":"argo-done/argo-done-write-3197651692-73942b29/note"},"archive":{"kind":"none"},"path":"/tmp/note","gc":"OnWorkflowDeletion"}],"exitCode":"0"}}}},{"type":"start","key":"f01c14039834d4d14f062011","parent":"0dc8513193535ef1a810d59a","name":"never","kind":"Skipped","info":{"after":["write"],"template":"write"},"at":1798209983863},{"type":"end","key":"f01c14039834d4d14f062011","at":1798209983863,"outcome":{"phase":"skipped","message":"omitted: depends condition not met","result":{"omitted":true}}},{"type":"end","key":"0dc8513193535ef1a810d59a","at":1798209983863,"outcome":{"phase":"succeeded","result":{"targets":["never"]}}},{"type":"end","key":"8a5edab282632443219e051e","at":1798209983864,"outcome":{"phase":"succeeded","result":{}}}]');
INSERT INTO "segments" VALUES(3,0,'[{"type":"start","key":"8a5edab282632443219e051e","name":"tekton-killed","kind":"PipelineRun","info":{"apiVersion":"tekton.dev/v1","labels":{"app.kubernetes.io/managed-by":"tekton-pipelines","tekton.dev/pipeline":"tekton-killed"},"annotations":{},"spec":{"pipelineSpec":{"tasks":[{"name":"first","taskSpec":{"results":[{"name":"count"}],"steps":[{"name":"say","image":"alpine","script":"echo one; sleep 4; printf 1 > $(results.count.path)"}]}},{"name":"second","taskSpec":{"steps":[{"name":"say","image":"alpine","script":"echo two after $(tasks.first.results.count)"}]}}]}},"definition":{"tasks":[{"name":"first","taskSpec":{"results":[{"name":"count"}],"steps":[{"name":"say","image":"alpine","script":"echo one; sleep 4; printf 1 > $(results.count.path)"}]}},{"name":"second","taskSpec":{"steps":[{"name":"say","image":"alpine","script":"echo two after $(tasks.first.results.count)"}]}}]},"members":["first","second"]},"at":1798209984254},{"type":"fact","key":"8a5edab282632443219e051e","name":"deadline:pipeline-timeout","value":1798213584256},{"type":"start","key":"23c1ee8828346cbbdc82aa94","parent":"8a5edab282632443219e051e","name":"first","kind":"TaskRun","at":1798209984258},{"type":"fact","key":"23c1ee8828346cbbdc82aa94","name":"barred","value":null},{"type":"note","key":"23c1ee8828346cbbdc82aa94","name":"child","value":{"kind":"TaskRun","name":"tekton-killed-first"}}]');
INSERT INTO "segments" VALUES(3,1,'[{"type":"container","key":"23c1ee8828346cbbdc82aa94","name":"step-say","label":"first/say","at":1798209984284}]');
INSERT INTO "segments" VALUES(3,2,'[{"type":"signal","id":1,"signal":{"kind":"suspend"},"at":1798209984656}]');
INSERT INTO "segments" VALUES(3,3,'[{"type":"pod","key":"23c1ee8828346cbbdc82aa94","result":{"outcome":"succeeded","containers":[{"name":"step-say","label":"first/say","role":"main","state":"exited","exitCode":0,"startedAt":1798209984284,"finishedAt":1798209988304}],"outputs":[{"name":"count","value":"1"}]}},{"type":"end","key":"23c1ee8828346cbbdc82aa94","at":1798209988309,"outcome":{"phase":"succeeded","result":{"reason":"Succeeded","results":[{"name":"count","value":"1"}],"verdict":"succeeded","status":"Succeeded"}}}]');
INSERT INTO "segments" VALUES(4,0,'[{"type":"start","key":"8a5edab282632443219e051e","name":"argo-killed","kind":"Workflow","info":{"spec":{"entrypoint":"main","synchronization":{"mutexes":[{"name":"deck"}]},"templates":[{"name":"main","steps":[[{"name":"each","template":"say","withItems":["a","b"],"arguments":{"parameters":[{"name":"text","value":"\"{{item}}\""}]}}],[{"name":"gate","template":"gate"}],[{"name":"last","template":"say","arguments":{"parameters":[{"name":"text","value":"got {{steps.each.outputs.result}}"}]}}]]},{"name":"gate","suspend":{}},{"name":"say","inputs":{"parameters":[{"name":"text"}]},"script":{"image":"alpine","command":["sh"],"source":"echo ''{{inputs.parameters.text}}''"}}]}},"at":1798209989212},{"type":"fact","key":"8a5edab282632443219e051e","name":"settings","value":[{"name":"entrypoint","value":"main"}]},{"type":"fact","key":"8a5edab282632443219e051e","name":"locks","value":[{"name":"default/Mutex/deck","limit":1}]},{"type":"fact","key":"8a5edab282632443219e051e","name":"locked","value":true},{"type":"start","key":"0dc8513193535ef1a810d59a","parent":"8a5edab282632443219e051e","name":"argo-killed","kind":"Steps","transparent":true,"info":{"template":"main"},"at":1798209989218},{"type":"start","key":"1d8f72e33306b56cfd5001ba","parent":"0dc8513193535ef1a810d59a","name":"each","kind":"StepLoop","info":{"group":0,"template":"say"},"at":1798209989221},{"type":"start","key":"2d5df304d36121fc67155547","parent":"1d8f72e33306b56cfd5001ba","name":"each(0:a)","kind":"Pod","info":{"template":"say"},"at":1798209989223},{"type":"start","key":"d808c163c5ec2d03c87110e1","parent":"1d8f72e33306b56cfd5001ba","name":"each(1:b)","kind":"Pod","info":{"template":"say"},"at":1798209989223},{"type":"fact","key":"2d5df304d36121fc67155547","name":"inputs","value":[{"name":"text","value":"\"a\""}]},{"type":"fact","key":"d808c163c5ec2d03c87110e1","name":"inputs","value":[{"name":"text","value":"\"b\""}]}]');
INSERT INTO "segments" VALUES(4,1,'[{"type":"container","key":"2d5df304d36121fc67155547","name":"main","label":"each(0:a)","at":1798209989242},{"type":"container","key":"d808c163c5ec2d03c87110e1","name":"main","label":"each(1:b)","at":1798209989247}]');
INSERT INTO "segments" VALUES(4,2,'[{"type":"pod","key":"d808c163c5ec2d03c87110e1","result":{"outcome":"succeeded","containers":[{"name":"main","label":"each(1:b)","role":"main","state":"exited","exitCode":0,"startedAt":1798209989247,"finishedAt":1798209989259,"stdout":"\"b\"\n"}]}},{"type":"end","key":"d808c163c5ec2d03c87110e1","at":1798209989262,"outcome":{"phase":"succeeded","result":{"outputs":{"result":"\"b\"","exitCode":"0"}}}},{"type":"pod","key":"2d5df304d36121fc67155547","result":{"outcome":"succeeded","containers":[{"name":"main","label":"each(0:a)","role":"main","state":"exited","exitCode":0,"startedAt":1798209989242,"finishedAt":1798209989263,"stdout":"\"a\"\n"}]}},{"type":"end","key":"2d5df304d36121fc67155547","at":1798209989264,"outcome":{"phase":"succeeded","result":{"outputs":{"result":"\"a\"","exitCode":"0"}}}},{"type":"end","key":"1d8f72e33306b56cfd5001ba","at":1798209989265,"outcome":{"phase":"succeeded","result":{"gathered":{"results":["\"a\"","\"b\""],"parameters":[],"anySucceeded":true,"allFailed":false}}}},{"type":"start","key":"8a98c1f48d0bfeb530ecadc6","parent":"0dc8513193535ef1a810d59a","name":"gate","kind":"Suspend","info":{"group":1,"template":"gate"},"at":1798209989265},{"type":"wait","key":"8a98c1f48d0bfeb530ecadc6","reason":"suspended","wants":[]}]');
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
