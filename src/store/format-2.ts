import type { JournalEvent } from '../kernel/index.ts';
import type { Database } from './database.ts';
import { labelsIn, setLabels } from './labels.ts';

/** A run's labels are recorded before any of its work starts. */
const SEGMENTS_SEARCHED = 8;

/**
 * Runs get labels, an owner and indexes to be listed by, and a server gets a place for definitions. Journals may hold
 * `generation` events and `supply` signals, and the header of a log's frame has the generation as its seventh field.
 */
export function toFormat2(database: Database): void {
  database.exec(`
    ALTER TABLE runs ADD COLUMN labels TEXT NOT NULL DEFAULT '{}';
    ALTER TABLE runs ADD COLUMN owner TEXT;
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
    INSERT INTO run_names (run_names) VALUES ('rebuild');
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
  `);
  for (const { id } of database.all<{ id: number }>('SELECT id FROM runs')) {
    // A damaged journal is for whoever reads that run to hear of.
    const query = 'SELECT events FROM segments WHERE run = ? AND number < ? AND json_valid(events) ORDER BY number';
    const rows = database.all<{ events: string }>(query, id, SEGMENTS_SEARCHED);
    const labels = labelsIn(rows.flatMap(({ events }) => JSON.parse(events) as JournalEvent[]));
    if (labels) setLabels(database, id, labels);
  }
}
