now: 2025-03-04T06:00:00Z

mocks:
  plan:
    stdout: [{ date: 2025-03-01 }, { date: 2025-03-02 }, { date: 2025-03-03 }]
  load: { outputs: { rejected: 2 } }
  total: { stdout: 6 }

tests:
  - name: clean data is published without asking
    mocks:
      day[1]/load: { outputs: { rejected: 0 } }
    expect:
      order: [plan, day, total, publish, tell]
      tasks:
        plan: { params: { until: 2025-03-04 } }
        extract: { params: { date: [2025-03-01, 2025-03-02, 2025-03-03] } }
        total: { params: { counts: [2, 0, 2] } }
        review: Skipped

  - name: at most four days use the warehouse at once
    mocks:
      plan:
        stdout: [{ date: a }, { date: b }, { date: c }, { date: d }, { date: e }]
      load: { duration: 10m }
    expect:
      elapsed: 20m

  - name: a source that is down for a quarter of an hour is waited for
    mocks:
      extract: { params: { date: 2025-03-02 }, attempt: [1, 2, 3], exitCode: 1 }
    expect:
      elapsed: 14m
      tasks:
        extract: { attempts: [1, 4, 1] }
        publish: Succeeded

  - name: a day that can't be loaded keeps the table unpublished
    mocks:
      day[2]/load: fail
    expect:
      phase: Failed
      tasks:
        day: { message: 1 of 3 items failed }
        publish: Skipped
        tell: { params: { text: 'backfill: Failed' } }

  - name: many rejected rows are published if someone accepts them
    mocks:
      total: { stdout: 250 }
      review: { duration: 3h, outputs: { verdict: accept } }
    expect:
      tasks:
        publish: { params: { text: { contains: less 250 } } }

  - name: and not if nobody answers within a day
    mocks:
      total: { stdout: 250 }
      review: hang
    expect:
      elapsed: 24h
      tasks:
        publish: Skipped
