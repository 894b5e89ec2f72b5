PRAGMA foreign_keys = OFF;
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
      , labels TEXT NOT NULL DEFAULT '{}', owner TEXT) STRICT;
CREATE INDEX runs_by_name ON runs (name, id);
CREATE INDEX runs_by_expiry ON runs (expires_at) WHERE expires_at IS NOT NULL;
CREATE TABLE launches (
        run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
        launch TEXT NOT NULL
      ) STRICT;
CREATE TABLE sources (hash TEXT PRIMARY KEY, text TEXT NOT NULL) STRICT;
CREATE TABLE run_sources (
        run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
        position INTEGER NOT NULL,
        name TEXT NOT NULL,
        hash TEXT NOT NULL REFERENCES sources,
        PRIMARY KEY (run, position)
      ) STRICT, WITHOUT ROWID;
CREATE INDEX run_sources_by_hash ON run_sources (hash);
CREATE TABLE segments (
        run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
        number INTEGER NOT NULL,
        events TEXT NOT NULL,
        PRIMARY KEY (run, number)
      ) STRICT;
CREATE TABLE signals (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
        signal TEXT NOT NULL
      ) STRICT;
CREATE INDEX signals_by_run ON signals (run, id);
CREATE TABLE lock_tickets (
        ticket INTEGER PRIMARY KEY AUTOINCREMENT,
        run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE
      ) STRICT;
CREATE INDEX lock_tickets_by_run ON lock_tickets (run);
CREATE TABLE lock_claims (
        ticket INTEGER NOT NULL REFERENCES lock_tickets ON DELETE CASCADE,
        name TEXT NOT NULL,
        capacity INTEGER NOT NULL,
        priority INTEGER NOT NULL,
        held INTEGER NOT NULL,
        PRIMARY KEY (ticket, name)
      ) STRICT, WITHOUT ROWID;
CREATE INDEX lock_queue ON lock_claims (name, held DESC, priority DESC, ticket);
CREATE TABLE memo (
        cache TEXT NOT NULL,
        key TEXT NOT NULL,
        value TEXT NOT NULL,
        stored_at INTEGER NOT NULL,
        PRIMARY KEY (cache, key)
      ) STRICT;
CREATE INDEX runs_by_namespace ON runs (namespace);
CREATE INDEX runs_by_kind ON runs (kind);
CREATE INDEX runs_by_phase ON runs (phase);
CREATE INDEX runs_by_creation ON runs (created_at);
CREATE TABLE run_labels (
      term TEXT NOT NULL,
      run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
      PRIMARY KEY (term, run)
    ) STRICT, WITHOUT ROWID;
CREATE INDEX run_labels_by_run ON run_labels (run);
CREATE VIRTUAL TABLE run_names USING fts5 (
      name, content = runs, content_rowid = id, tokenize = trigram, detail = none, columnsize = 0
    );
CREATE TRIGGER run_added AFTER INSERT ON runs BEGIN
      INSERT INTO run_names (rowid, name) VALUES (new.id, new.name);
    END;
CREATE TRIGGER run_removed AFTER DELETE ON runs BEGIN
      INSERT INTO run_names (run_names, rowid, name) VALUES ('delete', old.id, old.name);
    END;
CREATE TABLE definitions (
      kind TEXT NOT NULL,
      namespace TEXT NOT NULL,
      name TEXT NOT NULL,
      uid TEXT NOT NULL,
      version INTEGER NOT NULL,
      created_at INTEGER NOT NULL,
      resource TEXT NOT NULL,
      status TEXT,
      PRIMARY KEY (kind, namespace, name)
    ) STRICT;
CREATE INDEX definitions_by_name ON definitions (name);
INSERT INTO runs VALUES(1,'4537a804-c220-4747-9b48-9ad42b8027ab','tekton-done','default','tekton.dev','PipelineRun',1798218695223,1798218695623,'succeeded',NULL,'{"app.kubernetes.io/managed-by":"tekton-pipelines","tekton.dev/pipeline":"tekton-done"}',NULL);
INSERT INTO runs VALUES(2,'c562b308-976a-4b7c-b629-ea7388f5d42c','argo-done','default','argoproj.io','Workflow',1798218695675,1798218695958,'succeeded',NULL,'{}',NULL);
INSERT INTO runs VALUES(3,'85406b4d-652d-43d1-828f-6e63852ddf61','tekton-killed','default','tekton.dev','PipelineRun',1798218697007,NULL,NULL,NULL,'{"app.kubernetes.io/managed-by":"tekton-pipelines","tekton.dev/pipeline":"tekton-killed"}',NULL);
INSERT INTO runs VALUES(4,'478b4e2e-c0c6-47fd-9753-fe9e109efdfe','argo-killed','default','argoproj.io','Workflow',1798218702224,NULL,NULL,NULL,'{}',NULL);
INSERT INTO runs VALUES(5,'be862832-eb8e-402a-ba69-a04bd905617d','argo-retried','default','argoproj.io','Workflow',1798218704041,1798218705188,'succeeded',NULL,'{"team":"blue"}',NULL);
INSERT INTO runs VALUES(6,'aada934a-c02a-4a5c-8922-66ea80c84866','served','default','argoproj.io','Workflow',1798218706475,NULL,NULL,NULL,'{"workflows.argoproj.io/workflow-template":"gated"}','server');
INSERT INTO launches VALUES(1,'{"folder":"/project","resourceIndex":0,"params":[],"workspaces":[],"resources":[],"gitImage":"alpine/git","keepUnresolved":false,"settings":{"runtimes":["sandbox"],"images":["*=host"],"jobs":16,"registryMirrors":[],"plainHttp":[]},"pins":[],"secrets":{"names":[],"files":[],"envFiles":[]}}');
INSERT INTO launches VALUES(2,'{"folder":"/project","resourceIndex":1,"params":[],"workspaces":[],"resources":[],"gitImage":"alpine/git","keepUnresolved":false,"settings":{"runtimes":["sandbox"],"images":["*=host"],"jobs":16,"registryMirrors":[],"plainHttp":[]},"pins":[],"secrets":{"names":[],"files":[],"envFiles":[]}}');
INSERT INTO launches VALUES(3,'{"folder":"/project","resourceIndex":0,"params":[],"workspaces":[],"resources":[],"gitImage":"alpine/git","keepUnresolved":false,"settings":{"runtimes":["host"],"images":["*=host"],"jobs":16,"registryMirrors":[],"plainHttp":[]},"pins":[],"secrets":{"names":[],"files":[],"envFiles":[]}}');
INSERT INTO launches VALUES(4,'{"folder":"/project","resourceIndex":0,"params":[],"workspaces":[],"resources":[],"gitImage":"alpine/git","keepUnresolved":false,"settings":{"runtimes":["host"],"images":["*=host"],"jobs":16,"registryMirrors":[],"plainHttp":[]},"pins":[],"secrets":{"names":[],"files":[],"envFiles":[]}}');
INSERT INTO launches VALUES(5,'{"folder":"/project","resourceIndex":0,"params":[["bad","c"]],"workspaces":[],"resources":[],"gitImage":"alpine/git","keepUnresolved":false,"settings":{"runtimes":["host"],"images":["*=host"],"jobs":1,"registryMirrors":[],"plainHttp":[]},"pins":[],"secrets":{"names":[],"files":[],"envFiles":[]}}');
INSERT INTO launches VALUES(6,'{"folder":"/project","resourceIndex":0,"namespace":"default","params":[],"workspaces":[],"resources":[],"gitImage":"alpine/git","keepUnresolved":false,"settings":{"runtimes":["host"],"images":["*=host"],"jobs":16,"withheld":["host-path","privileged","registry-logins"],"registryMirrors":[],"plainHttp":[]},"pins":[],"secrets":{"names":[],"files":[],"envFiles":[]}}');
INSERT INTO sources VALUES('0f3f693cb6cafa6d0f937848ee9e5d3b84f227f3b9d0679299e90681d35eb1e2','apiVersion: tekton.dev/v1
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
INSERT INTO sources VALUES('fa70d6d14fa91778d271adc65b1bb61a240cfcefc5c359d60a7c59f7324ec812','apiVersion: argoproj.io/v1alpha1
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
INSERT INTO sources VALUES('7ee272cb13537152583cfde574050f51d96d9d5826da68043c53416cda6f6a2f','apiVersion: tekton.dev/v1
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
INSERT INTO sources VALUES('051ad316881c6ddb5e3ec7e7cf91ed0ae5762f4f9ad6c4d007cff5b285501312','apiVersion: argoproj.io/v1alpha1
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
INSERT INTO sources VALUES('bf72ea29e2862659603a4c3d0f30d9de25f6aa27148dd34c93e52d1cc885b5cf','apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: {name: argo-retried, labels: {team: blue}}
spec:
  entrypoint: main
  arguments: {parameters: [{name: bad, value: b}]}
  templates:
    - name: main
      steps: [[{name: each, template: say, withItems: [a, b], arguments: {parameters: [{name: text, value: ''{{item}}''}]}}], [{name: last, template: last}]]
    - name: say
      inputs: {parameters: [{name: text}]}
      script: {image: alpine, command: [sh], source: ''echo {{inputs.parameters.text}}''}
    - name: last
      script: {image: alpine, command: [sh], source: ''echo {{workflow.parameters.bad}}; [ {{workflow.parameters.bad}} != b ]''}
');
INSERT INTO sources VALUES('0750458af0df4db65a04867d2c9f5ead51e775ff694f8730dbe6ceda59d28f5a','apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  labels:
    workflows.argoproj.io/workflow-template: gated
  name: served
  generateName: gated-
  annotations: {}
  namespace: default
spec:
  workflowTemplateRef:
    name: gated
');
INSERT INTO sources VALUES('975ceb8d8bf1086e700199a9d62b10aa504bb705a41239098246633f30e85675','apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: gated
  namespace: default
spec:
  entrypoint: main
  templates:
    - name: main
      steps:
        - - name: gate
            template: gate
    - name: gate
      suspend: {}
');
INSERT INTO run_sources VALUES(1,0,'tekton-done.yaml','0f3f693cb6cafa6d0f937848ee9e5d3b84f227f3b9d0679299e90681d35eb1e2');
INSERT INTO run_sources VALUES(1,1,'argo-done.yaml','fa70d6d14fa91778d271adc65b1bb61a240cfcefc5c359d60a7c59f7324ec812');
INSERT INTO run_sources VALUES(2,0,'tekton-done.yaml','0f3f693cb6cafa6d0f937848ee9e5d3b84f227f3b9d0679299e90681d35eb1e2');
INSERT INTO run_sources VALUES(2,1,'argo-done.yaml','fa70d6d14fa91778d271adc65b1bb61a240cfcefc5c359d60a7c59f7324ec812');
INSERT INTO run_sources VALUES(3,0,'tekton-killed.yaml','7ee272cb13537152583cfde574050f51d96d9d5826da68043c53416cda6f6a2f');
INSERT INTO run_sources VALUES(4,0,'argo-killed.yaml','051ad316881c6ddb5e3ec7e7cf91ed0ae5762f4f9ad6c4d007cff5b285501312');
INSERT INTO run_sources VALUES(5,0,'argo-retried.yaml','bf72ea29e2862659603a4c3d0f30d9de25f6aa27148dd34c93e52d1cc885b5cf');
INSERT INTO run_sources VALUES(6,0,'Workflow/served','0750458af0df4db65a04867d2c9f5ead51e775ff694f8730dbe6ceda59d28f5a');
INSERT INTO run_sources VALUES(6,1,'WorkflowTemplate/gated','975ceb8d8bf1086e700199a9d62b10aa504bb705a41239098246633f30e85675');
INSERT INTO segments VALUES(1,0,'[{"type":"start","key":"8a5edab282632443219e051e","name":"tekton-done","kind":"PipelineRun","info":{"apiVersion":"tekton.dev/v1","labels":{"app.kubernetes.io/managed-by":"tekton-pipelines","tekton.dev/pipeline":"tekton-done"},"annotations":{},"spec":{"pipelineSpec":{"tasks":[{"name":"first","taskSpec":{"results":[{"name":"count"}],"steps":[{"name":"say","image":"alpine","script":"echo one; sleep 0; printf 1 > $(results.count.path)"}]}},{"name":"second","taskSpec":{"steps":[{"name":"say","image":"alpine","script":"echo two after $(tasks.first.results.count)"}]}}]}},"definition":{"tasks":[{"name":"first","taskSpec":{"results":[{"name":"count"}],"steps":[{"name":"say","image":"alpine","script":"echo one; sleep 0; printf 1 > $(results.count.path)"}]}},{"name":"second","taskSpec":{"steps":[{"name":"say","image":"alpine","script":"echo two after $(tasks.first.results.count)"}]}}]},"members":["first","second"]},"at":1798218695242},{"type":"fact","key":"8a5edab282632443219e051e","name":"deadline:pipeline-timeout","value":1798222295243},{"type":"note","key":"8a5edab282632443219e051e","name":"plan","value":[{"name":"first","segment":"task:first","after":[]},{"name":"second","segment":"task:second","after":["first"]}]},{"type":"start","key":"23c1ee8828346cbbdc82aa94","parent":"8a5edab282632443219e051e","name":"first","kind":"TaskRun","at":1798218695250},{"type":"fact","key":"23c1ee8828346cbbdc82aa94","name":"barred","value":null},{"type":"note","key":"23c1ee8828346cbbdc82aa94","name":"child","value":{"kind":"TaskRun","name":"tekton-done-first"}}]');
INSERT INTO segments VALUES(1,1,'[{"type":"container","key":"23c1ee8828346cbbdc82aa94","name":"step-say","label":"first/say","at":1798218695433}]');
INSERT INTO segments VALUES(1,2,'[{"type":"pod","key":"23c1ee8828346cbbdc82aa94","result":{"outcome":"succeeded","containers":[{"name":"step-say","label":"first/say","role":"main","state":"exited","exitCode":0,"startedAt":1798218695433,"finishedAt":1798218695524}],"outputs":[{"name":"count","value":"1"}]}},{"type":"end","key":"23c1ee8828346cbbdc82aa94","at":1798218695526,"outcome":{"phase":"succeeded","result":{"reason":"Succeeded","results":[{"name":"count","value":"1"}],"verdict":"succeeded","status":"Succeeded"}}},{"type":"start","key":"eaa78039cf8ddac87a5962f1","parent":"8a5edab282632443219e051e","name":"second","kind":"TaskRun","at":1798218695527},{"type":"fact","key":"eaa78039cf8ddac87a5962f1","name":"barred","value":null},{"type":"note","key":"eaa78039cf8ddac87a5962f1","name":"child","value":{"kind":"TaskRun","name":"tekton-done-second"}}]');
INSERT INTO segments VALUES(1,3,'[{"type":"container","key":"eaa78039cf8ddac87a5962f1","name":"step-say","label":"second/say","at":1798218695549}]');
INSERT INTO segments VALUES(1,4,'[{"type":"pod","key":"eaa78039cf8ddac87a5962f1","result":{"outcome":"succeeded","containers":[{"name":"step-say","label":"second/say","role":"main","state":"exited","exitCode":0,"startedAt":1798218695549,"finishedAt":1798218695612}],"outputs":[]}},{"type":"end","key":"eaa78039cf8ddac87a5962f1","at":1798218695623,"outcome":{"phase":"succeeded","result":{"reason":"Succeeded","results":[],"verdict":"succeeded","status":"Succeeded"}}},{"type":"fact","key":"8a5edab282632443219e051e","name":"requested","value":null},{"type":"end","key":"8a5edab282632443219e051e","at":1798218695623,"outcome":{"phase":"succeeded","message":"Tasks Completed: 2 (Failed: 0, Cancelled 0), Skipped: 0","result":{"reason":"Succeeded","results":[]}}}]');
INSERT INTO segments VALUES(2,0,'[{"type":"start","key":"8a5edab282632443219e051e","name":"argo-done","kind":"Workflow","info":{"spec":{"entrypoint":"main","templates":[{"name":"main","dag":{"tasks":[{"name":"write","template":"write"},{"name":"never","template":"write","depends":"write.Failed"}]}},{"name":"write","retryStrategy":{"limit":1},"script":{"image":"alpine","command":["sh"],"source":"echo kept > /tmp/note; [ {{retries}} = 1 ] || { rm /tmp/note; exit 1; }"},"outputs":{"parameters":[{"name":"note","globalName":"note","valueFrom":{"path":"/tmp/note"}}],"artifacts":[{"name":"note","path":"/tmp/note","archive":{"none":{}}}]}}]}},"at":1798218695690},{"type":"fact","key":"8a5edab282632443219e051e","name":"settings","value":[{"name":"entrypoint","value":"main"}]},{"type":"start","key":"0dc8513193535ef1a810d59a","parent":"8a5edab282632443219e051e","name":"argo-done","kind":"DAG","transparent":true,"info":{"template":"main"},"at":1798218695691},{"type":"note","key":"0dc8513193535ef1a810d59a","name":"plan","value":[{"name":"write","after":[]},{"name":"never","after":["write"]}]},{"type":"start","key":"ff759f4dbec8500b3805dee2","parent":"0dc8513193535ef1a810d59a","name":"write","kind":"Retry","info":{"template":"write"},"at":1798218695692},{"type":"start","key":"dcfd810a7dc4f9fe29485f1f","parent":"ff759f4dbec8500b3805dee2","name":"write(0)","kind":"Pod","info":{"template":"write"},"at":1798218695693},{"type":"share","key":"dcfd810a7dc4f9fe29485f1f","name":"pod:argo-done-write-1519742697","value":"dcfd810a7dc4f9fe29485f1f"}]');
INSERT INTO segments VALUES(2,1,'[{"type":"container","key":"dcfd810a7dc4f9fe29485f1f","name":"main","label":"write(0)","at":1798218695706}]');
INSERT INTO segments VALUES(2,2,'[{"type":"pod","key":"dcfd810a7dc4f9fe29485f1f","result":{"outcome":"failed","message":"\"main\" exited with code 1","containers":[{"name":"main","label":"write(0)","role":"main","state":"exited","exitCode":1,"startedAt":1798218695706,"finishedAt":1798218695791,"outputs":[],"artifacts":[],"blamed":true}]}},{"type":"end","key":"dcfd810a7dc4f9fe29485f1f","at":1798218695802,"outcome":{"phase":"failed","message":"main: Error (exit code 1)","result":{"outputs":{"parameters":[],"exitCode":"1"}}}},{"type":"fact","key":"ff759f4dbec8500b3805dee2","name":"retry:0","value":0},{"type":"start","key":"c47e92b3c6017b93b2ffaf1c","parent":"ff759f4dbec8500b3805dee2","name":"write(1)","kind":"Pod","info":{"template":"write"},"at":1798218695808},{"type":"share","key":"c47e92b3c6017b93b2ffaf1c","name":"pod:argo-done-write-3197651692","value":"c47e92b3c6017b93b2ffaf1c"}]');
INSERT INTO segments VALUES(2,3,'[{"type":"container","key":"c47e92b3c6017b93b2ffaf1c","name":"main","label":"write(1)","at":1798218695816}]');
INSERT INTO segments VALUES(2,4,'[{"type":"pod","key":"c47e92b3c6017b93b2ffaf1c","result":{"outcome":"succeeded","containers":[{"name":"main","label":"write(1)","role":"main","state":"exited","exitCode":0,"startedAt":1798218695816,"finishedAt":1798218695901,"outputs":[{"name":"note","value":"kept\n"}],"artifacts":[{"name":"note","location":{"kind":"repository","key":"argo-done/argo-done-write-3197651692-c562b308/note"}}]}]}},{"type":"share","key":"c47e92b3c6017b93b2ffaf1c","name":"discard:{\"kind\":\"repository\",\"key\":\"argo-done/argo-done-write-3197651692-c562b308/note\"}","value":{"kind":"repository","key":"argo-done/argo-done-write-3197651692-c562b308/note"}},{"type":"share","key":"c47e92b3c6017b93b2ffaf1c","name":"workflow.outputs.parameters.note","value":"kept"},{"type":"end","key":"c47e92b3c6017b93b2ffaf1c","at":1798218695955,"outcome":{"phase":"succeeded","result":{"outputs":{"parameters":[{"name":"note","value":"kept","globalName":"note"}],"artifacts":[{"name":"note","location":{"kind":"repository","key":"argo-done/argo-done-write-3197651692-c562b308/note"},"archive":{"kind":"none"},"path":"/tmp/note","gc":"OnWorkflowDeletion"}],"exitCode":"0"}}}},{"type":"fact","key":"ff759f4dbec8500b3805dee2","name":"retry:1","value":null},{"type":"end","key":"ff759f4dbec8500b3805dee2","at":1798218695957,"outcome":{"phase":"succeeded","result":{"outputs":{"parameters":[{"name":"note","value":"kept","globalName":"note"}],"artifacts":[{"name":"note","location":{"kind":"repository","key":"argo-done/argo-done-write-3197651692-c562b308/note"},"archive":{"kind":"none"},"path":"/tmp/note","gc":"OnWorkflowDeletion"}],"exitCode":"0"}}}},{"type":"start","key":"f01c14039834d4d14f062011","parent":"0dc8513193535ef1a810d59a","name":"never","kind":"Skipped","info":{"after":["write"],"template":"write"},"at":1798218695957},{"type":"end","key":"f01c14039834d4d14f062011","at":1798218695957,"outcome":{"phase":"skipped","message":"omitted: depends condition not met","result":{"omitted":true}}},{"type":"end","key":"0dc8513193535ef1a810d59a","at":1798218695958,"outcome":{"phase":"succeeded","result":{"targets":["never"]}}},{"type":"end","key":"8a5edab282632443219e051e","at":1798218695958,"outcome":{"phase":"succeeded","result":{}}}]');
INSERT INTO segments VALUES(3,0,'[{"type":"start","key":"8a5edab282632443219e051e","name":"tekton-killed","kind":"PipelineRun","info":{"apiVersion":"tekton.dev/v1","labels":{"app.kubernetes.io/managed-by":"tekton-pipelines","tekton.dev/pipeline":"tekton-killed"},"annotations":{},"spec":{"pipelineSpec":{"tasks":[{"name":"first","taskSpec":{"results":[{"name":"count"}],"steps":[{"name":"say","image":"alpine","script":"echo one; sleep 4; printf 1 > $(results.count.path)"}]}},{"name":"second","taskSpec":{"steps":[{"name":"say","image":"alpine","script":"echo two after $(tasks.first.results.count)"}]}}]}},"definition":{"tasks":[{"name":"first","taskSpec":{"results":[{"name":"count"}],"steps":[{"name":"say","image":"alpine","script":"echo one; sleep 4; printf 1 > $(results.count.path)"}]}},{"name":"second","taskSpec":{"steps":[{"name":"say","image":"alpine","script":"echo two after $(tasks.first.results.count)"}]}}]},"members":["first","second"]},"at":1798218697029},{"type":"fact","key":"8a5edab282632443219e051e","name":"deadline:pipeline-timeout","value":1798222297030},{"type":"note","key":"8a5edab282632443219e051e","name":"plan","value":[{"name":"first","segment":"task:first","after":[]},{"name":"second","segment":"task:second","after":["first"]}]},{"type":"start","key":"23c1ee8828346cbbdc82aa94","parent":"8a5edab282632443219e051e","name":"first","kind":"TaskRun","at":1798218697031},{"type":"fact","key":"23c1ee8828346cbbdc82aa94","name":"barred","value":null},{"type":"note","key":"23c1ee8828346cbbdc82aa94","name":"child","value":{"kind":"TaskRun","name":"tekton-killed-first"}}]');
INSERT INTO segments VALUES(3,1,'[{"type":"container","key":"23c1ee8828346cbbdc82aa94","name":"step-say","label":"first/say","at":1798218697057}]');
INSERT INTO segments VALUES(3,2,'[{"type":"signal","id":1,"signal":{"kind":"suspend"},"at":1798218697652}]');
INSERT INTO segments VALUES(3,3,'[{"type":"pod","key":"23c1ee8828346cbbdc82aa94","result":{"outcome":"succeeded","containers":[{"name":"step-say","label":"first/say","role":"main","state":"exited","exitCode":0,"startedAt":1798218697057,"finishedAt":1798218701091}],"outputs":[{"name":"count","value":"1"}]}},{"type":"end","key":"23c1ee8828346cbbdc82aa94","at":1798218701101,"outcome":{"phase":"succeeded","result":{"reason":"Succeeded","results":[{"name":"count","value":"1"}],"verdict":"succeeded","status":"Succeeded"}}}]');
INSERT INTO segments VALUES(4,0,'[{"type":"start","key":"8a5edab282632443219e051e","name":"argo-killed","kind":"Workflow","info":{"spec":{"entrypoint":"main","synchronization":{"mutexes":[{"name":"deck"}]},"templates":[{"name":"main","steps":[[{"name":"each","template":"say","withItems":["a","b"],"arguments":{"parameters":[{"name":"text","value":"\"{{item}}\""}]}}],[{"name":"gate","template":"gate"}],[{"name":"last","template":"say","arguments":{"parameters":[{"name":"text","value":"got {{steps.each.outputs.result}}"}]}}]]},{"name":"gate","suspend":{}},{"name":"say","inputs":{"parameters":[{"name":"text"}]},"script":{"image":"alpine","command":["sh"],"source":"echo ''{{inputs.parameters.text}}''"}}]}},"at":1798218702246},{"type":"fact","key":"8a5edab282632443219e051e","name":"settings","value":[{"name":"entrypoint","value":"main"}]},{"type":"fact","key":"8a5edab282632443219e051e","name":"locks","value":[{"name":"default/Mutex/deck","limit":1}]},{"type":"fact","key":"8a5edab282632443219e051e","name":"locked","value":[{"name":"default/Mutex/deck","limit":1}]},{"type":"start","key":"0dc8513193535ef1a810d59a","parent":"8a5edab282632443219e051e","name":"argo-killed","kind":"Steps","transparent":true,"info":{"template":"main"},"at":1798218702248},{"type":"note","key":"0dc8513193535ef1a810d59a","name":"plan","value":[{"name":"each","stage":0},{"name":"gate","stage":1},{"name":"last","stage":2}]},{"type":"start","key":"1d8f72e33306b56cfd5001ba","parent":"0dc8513193535ef1a810d59a","name":"each","kind":"StepLoop","info":{"group":0,"template":"say"},"at":1798218702249},{"type":"start","key":"2d5df304d36121fc67155547","parent":"1d8f72e33306b56cfd5001ba","name":"each(0:a)","kind":"Pod","info":{"template":"say"},"at":1798218702250},{"type":"start","key":"d808c163c5ec2d03c87110e1","parent":"1d8f72e33306b56cfd5001ba","name":"each(1:b)","kind":"Pod","info":{"template":"say"},"at":1798218702250},{"type":"fact","key":"2d5df304d36121fc67155547","name":"inputs","value":[{"name":"text","value":"\"a\""}]},{"type":"fact","key":"d808c163c5ec2d03c87110e1","name":"inputs","value":[{"name":"text","value":"\"b\""}]}]');
INSERT INTO segments VALUES(4,1,'[{"type":"container","key":"2d5df304d36121fc67155547","name":"main","label":"each(0:a)","at":1798218702272},{"type":"container","key":"d808c163c5ec2d03c87110e1","name":"main","label":"each(1:b)","at":1798218702298}]');
INSERT INTO segments VALUES(4,2,'[{"type":"pod","key":"2d5df304d36121fc67155547","result":{"outcome":"succeeded","containers":[{"name":"main","label":"each(0:a)","role":"main","state":"exited","exitCode":0,"startedAt":1798218702272,"finishedAt":1798218702349,"stdout":"\"a\"\n"}]}},{"type":"end","key":"2d5df304d36121fc67155547","at":1798218702352,"outcome":{"phase":"succeeded","result":{"outputs":{"result":"\"a\"","exitCode":"0"}}}}]');
INSERT INTO segments VALUES(4,3,'[{"type":"pod","key":"d808c163c5ec2d03c87110e1","result":{"outcome":"succeeded","containers":[{"name":"main","label":"each(1:b)","role":"main","state":"exited","exitCode":0,"startedAt":1798218702298,"finishedAt":1798218702363,"stdout":"\"b\"\n"}]}},{"type":"end","key":"d808c163c5ec2d03c87110e1","at":1798218702365,"outcome":{"phase":"succeeded","result":{"outputs":{"result":"\"b\"","exitCode":"0"}}}},{"type":"end","key":"1d8f72e33306b56cfd5001ba","at":1798218702365,"outcome":{"phase":"succeeded","result":{"gathered":{"results":["\"a\"","\"b\""],"parameters":[],"anySucceeded":true,"allFailed":false}}}},{"type":"start","key":"8a98c1f48d0bfeb530ecadc6","parent":"0dc8513193535ef1a810d59a","name":"gate","kind":"Suspend","info":{"group":1,"template":"gate"},"at":1798218702366},{"type":"wait","key":"8a98c1f48d0bfeb530ecadc6","reason":"suspended","wants":[]}]');
INSERT INTO segments VALUES(5,0,'[{"type":"start","key":"8a5edab282632443219e051e","name":"argo-retried","kind":"Workflow","info":{"spec":{"entrypoint":"main","arguments":{"parameters":[{"name":"bad","value":"b"}]},"templates":[{"name":"main","steps":[[{"name":"each","template":"say","withItems":["a","b"],"arguments":{"parameters":[{"name":"text","value":"{{item}}"}]}}],[{"name":"last","template":"last"}]]},{"name":"say","inputs":{"parameters":[{"name":"text"}]},"script":{"image":"alpine","command":["sh"],"source":"echo {{inputs.parameters.text}}"}},{"name":"last","script":{"image":"alpine","command":["sh"],"source":"echo {{workflow.parameters.bad}}; [ {{workflow.parameters.bad}} != b ]"}}]}},"at":1798218704066},{"type":"fact","key":"8a5edab282632443219e051e","name":"parameters","value":[{"name":"bad","value":"b"}]},{"type":"fact","key":"8a5edab282632443219e051e","name":"labels","value":[{"name":"team","value":"blue"}]},{"type":"fact","key":"8a5edab282632443219e051e","name":"settings","value":[{"name":"entrypoint","value":"main"}]},{"type":"start","key":"0dc8513193535ef1a810d59a","parent":"8a5edab282632443219e051e","name":"argo-retried","kind":"Steps","transparent":true,"info":{"template":"main"},"at":1798218704067},{"type":"note","key":"0dc8513193535ef1a810d59a","name":"plan","value":[{"name":"each","stage":0},{"name":"last","stage":1}]},{"type":"start","key":"1d8f72e33306b56cfd5001ba","parent":"0dc8513193535ef1a810d59a","name":"each","kind":"StepLoop","info":{"group":0,"template":"say"},"at":1798218704068},{"type":"start","key":"2d5df304d36121fc67155547","parent":"1d8f72e33306b56cfd5001ba","name":"each(0:a)","kind":"Pod","info":{"template":"say"},"at":1798218704069},{"type":"fact","key":"2d5df304d36121fc67155547","name":"inputs","value":[{"name":"text","value":"a"}]}]');
INSERT INTO segments VALUES(5,1,'[{"type":"container","key":"2d5df304d36121fc67155547","name":"main","label":"each(0:a)","at":1798218704089},{"type":"start","key":"d808c163c5ec2d03c87110e1","parent":"1d8f72e33306b56cfd5001ba","name":"each(1:b)","kind":"Pod","info":{"template":"say"},"at":1798218704109},{"type":"fact","key":"d808c163c5ec2d03c87110e1","name":"inputs","value":[{"name":"text","value":"b"}]}]');
INSERT INTO segments VALUES(5,2,'[{"type":"pod","key":"2d5df304d36121fc67155547","result":{"outcome":"succeeded","containers":[{"name":"main","label":"each(0:a)","role":"main","state":"exited","exitCode":0,"startedAt":1798218704089,"finishedAt":1798218704142}]}},{"type":"end","key":"2d5df304d36121fc67155547","at":1798218704149,"outcome":{"phase":"succeeded","result":{"outputs":{"exitCode":"0"}}}}]');
INSERT INTO segments VALUES(5,3,'[{"type":"container","key":"d808c163c5ec2d03c87110e1","name":"main","label":"each(1:b)","at":1798218704156}]');
INSERT INTO segments VALUES(5,4,'[{"type":"pod","key":"d808c163c5ec2d03c87110e1","result":{"outcome":"succeeded","containers":[{"name":"main","label":"each(1:b)","role":"main","state":"exited","exitCode":0,"startedAt":1798218704156,"finishedAt":1798218704173}]}},{"type":"end","key":"d808c163c5ec2d03c87110e1","at":1798218704177,"outcome":{"phase":"succeeded","result":{"outputs":{"exitCode":"0"}}}},{"type":"end","key":"1d8f72e33306b56cfd5001ba","at":1798218704177,"outcome":{"phase":"succeeded","result":{"gathered":{"results":[],"parameters":[],"anySucceeded":true,"allFailed":false}}}},{"type":"start","key":"69a1f4c1a8cd7c9fcfa2d206","parent":"0dc8513193535ef1a810d59a","name":"last","kind":"Pod","info":{"group":1,"template":"last"},"at":1798218704178}]');
INSERT INTO segments VALUES(5,5,'[{"type":"container","key":"69a1f4c1a8cd7c9fcfa2d206","name":"main","label":"last","at":1798218704182}]');
INSERT INTO segments VALUES(5,6,'[{"type":"pod","key":"69a1f4c1a8cd7c9fcfa2d206","result":{"outcome":"failed","message":"\"main\" exited with code 1","containers":[{"name":"main","label":"last","role":"main","state":"exited","exitCode":1,"startedAt":1798218704182,"finishedAt":1798218704194,"blamed":true}]}},{"type":"end","key":"69a1f4c1a8cd7c9fcfa2d206","at":1798218704201,"outcome":{"phase":"failed","message":"main: Error (exit code 1)","result":{"outputs":{"exitCode":"1"}}}},{"type":"end","key":"0dc8513193535ef1a810d59a","at":1798218704203,"outcome":{"phase":"failed","message":"step \"last\" failed","result":{"groups":{"begun":2,"failed":true},"failedChild":"argo-retried-1438450517"}}},{"type":"end","key":"8a5edab282632443219e051e","at":1798218704203,"outcome":{"phase":"failed","message":"step \"last\" failed","result":{"failedChild":"argo-retried-1438450517"}}}]');
INSERT INTO segments VALUES(5,7,'[{"type":"generation","at":1798218705003,"dropped":["69a1f4c1a8cd7c9fcfa2d206"],"reopened":["8a5edab282632443219e051e","0dc8513193535ef1a810d59a"]},{"type":"start","key":"8a5edab282632443219e051e","name":"argo-retried","kind":"Workflow","info":{"spec":{"entrypoint":"main","arguments":{"parameters":[{"name":"bad","value":"b"}]},"templates":[{"name":"main","steps":[[{"name":"each","template":"say","withItems":["a","b"],"arguments":{"parameters":[{"name":"text","value":"{{item}}"}]}}],[{"name":"last","template":"last"}]]},{"name":"say","inputs":{"parameters":[{"name":"text"}]},"script":{"image":"alpine","command":["sh"],"source":"echo {{inputs.parameters.text}}"}},{"name":"last","script":{"image":"alpine","command":["sh"],"source":"echo {{workflow.parameters.bad}}; [ {{workflow.parameters.bad}} != b ]"}}]}},"at":1798218705003},{"type":"fact","key":"8a5edab282632443219e051e","name":"parameters","value":[{"name":"bad","value":"c"}]},{"type":"fact","key":"8a5edab282632443219e051e","name":"labels","value":[{"name":"team","value":"blue"}]},{"type":"fact","key":"8a5edab282632443219e051e","name":"settings","value":[{"name":"entrypoint","value":"main"}]},{"type":"start","key":"0dc8513193535ef1a810d59a","parent":"8a5edab282632443219e051e","name":"argo-retried","kind":"Steps","transparent":true,"info":{"template":"main"},"at":1798218705003},{"type":"note","key":"0dc8513193535ef1a810d59a","name":"plan","value":[{"name":"each","stage":0},{"name":"last","stage":1}]},{"type":"alive","at":1798218705003}]');
INSERT INTO segments VALUES(5,8,'[{"type":"takeover","at":1798218705066},{"type":"start","key":"69a1f4c1a8cd7c9fcfa2d206","parent":"0dc8513193535ef1a810d59a","name":"last","kind":"Pod","info":{"group":1,"template":"last"},"at":1798218705085}]');
INSERT INTO segments VALUES(5,9,'[{"type":"container","key":"69a1f4c1a8cd7c9fcfa2d206","name":"main","label":"last","at":1798218705104}]');
INSERT INTO segments VALUES(5,10,'[{"type":"pod","key":"69a1f4c1a8cd7c9fcfa2d206","result":{"outcome":"succeeded","containers":[{"name":"main","label":"last","role":"main","state":"exited","exitCode":0,"startedAt":1798218705104,"finishedAt":1798218705177}]}},{"type":"end","key":"69a1f4c1a8cd7c9fcfa2d206","at":1798218705184,"outcome":{"phase":"succeeded","result":{"outputs":{"exitCode":"0"}}}},{"type":"end","key":"0dc8513193535ef1a810d59a","at":1798218705188,"outcome":{"phase":"succeeded","result":{"groups":{"begun":2,"failed":false}}}},{"type":"end","key":"8a5edab282632443219e051e","at":1798218705188,"outcome":{"phase":"succeeded","result":{}}}]');
INSERT INTO segments VALUES(6,0,'[{"type":"start","key":"8a5edab282632443219e051e","name":"served","kind":"Workflow","info":{"spec":{"workflowTemplateRef":{"name":"gated"},"entrypoint":"main"},"storedWorkflowTemplateSpec":{"entrypoint":"main","templates":[{"name":"main","steps":[[{"name":"gate","template":"gate"}]]},{"name":"gate","suspend":{}}],"workflowTemplateRef":{"name":"gated"}}},"at":1798218706492},{"type":"fact","key":"8a5edab282632443219e051e","name":"labels","value":[{"name":"workflows.argoproj.io/workflow-template","value":"gated"}]},{"type":"fact","key":"8a5edab282632443219e051e","name":"settings","value":[{"name":"entrypoint","value":"main"}]},{"type":"start","key":"0dc8513193535ef1a810d59a","parent":"8a5edab282632443219e051e","name":"served","kind":"Steps","transparent":true,"info":{"template":"main"},"at":1798218706501},{"type":"note","key":"0dc8513193535ef1a810d59a","name":"plan","value":[{"name":"gate","stage":0}]},{"type":"start","key":"8a98c1f48d0bfeb530ecadc6","parent":"0dc8513193535ef1a810d59a","name":"gate","kind":"Suspend","info":{"group":0,"template":"gate"},"at":1798218706502},{"type":"wait","key":"8a98c1f48d0bfeb530ecadc6","reason":"suspended","wants":[]}]');
INSERT INTO signals VALUES(1,3,'{"kind":"suspend"}');
INSERT INTO lock_tickets VALUES(1,4);
INSERT INTO lock_claims VALUES(1,'default/Mutex/deck',1,0,1);
INSERT INTO run_labels VALUES('app.kubernetes.io/managed-by',1);
INSERT INTO run_labels VALUES('app.kubernetes.io/managed-by=tekton-pipelines',1);
INSERT INTO run_labels VALUES('tekton.dev/pipeline',1);
INSERT INTO run_labels VALUES('tekton.dev/pipeline=tekton-done',1);
INSERT INTO run_labels VALUES('app.kubernetes.io/managed-by',3);
INSERT INTO run_labels VALUES('app.kubernetes.io/managed-by=tekton-pipelines',3);
INSERT INTO run_labels VALUES('tekton.dev/pipeline',3);
INSERT INTO run_labels VALUES('tekton.dev/pipeline=tekton-killed',3);
INSERT INTO run_labels VALUES('team',5);
INSERT INTO run_labels VALUES('team=blue',5);
INSERT INTO run_labels VALUES('workflows.argoproj.io/workflow-template',6);
INSERT INTO run_labels VALUES('workflows.argoproj.io/workflow-template=gated',6);
INSERT INTO definitions VALUES('WorkflowTemplate','default','gated','805188e6-5bcc-4bc0-acb7-546c8772bcac',1,1798218706365,'{"apiVersion":"argoproj.io/v1alpha1","kind":"WorkflowTemplate","metadata":{"name":"gated","namespace":"default"},"spec":{"entrypoint":"main","templates":[{"name":"main","steps":[[{"name":"gate","template":"gate"}]]},{"name":"gate","suspend":{}}]}}',NULL);
PRAGMA user_version = 2;
