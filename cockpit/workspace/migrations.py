"""The store's schema. Entry n takes a store from version n to n + 1. A released entry never changes: add another."""

MIGRATIONS = (
    """
    CREATE TABLE actions (
        id INTEGER PRIMARY KEY, at REAL NOT NULL, root BLOB NOT NULL, key TEXT NOT NULL, action TEXT NOT NULL,
        summary TEXT NOT NULL, who TEXT NOT NULL, outcome TEXT NOT NULL, process INTEGER NOT NULL,
        record TEXT NOT NULL, settles INTEGER REFERENCES actions, also_writable TEXT NOT NULL
    );
    CREATE INDEX actions_by_root ON actions (root, id);
    CREATE TABLE edits (
        action INTEGER NOT NULL REFERENCES actions, position INTEGER NOT NULL, path BLOB NOT NULL,
        before BLOB, after BLOB, PRIMARY KEY (action, position)
    );
    CREATE TABLE memory (
        root BLOB NOT NULL, topic TEXT NOT NULL, name BLOB NOT NULL, value TEXT NOT NULL,
        PRIMARY KEY (root, topic, name)
    );
    """,
    """
    CREATE TABLE sightings (root BLOB NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (root, key));
    CREATE TABLE events (
        id INTEGER PRIMARY KEY AUTOINCREMENT, root BLOB NOT NULL, noticed REAL NOT NULL, event TEXT NOT NULL,
        portrait TEXT
    );
    CREATE INDEX events_by_root ON events (root, id);
    CREATE TABLE pages (
        root BLOB NOT NULL, blob TEXT NOT NULL, used REAL NOT NULL, text BLOB NOT NULL, PRIMARY KEY (root, blob)
    );
    """,
    "ALTER TABLE actions ADD COLUMN present TEXT NOT NULL DEFAULT '[]'",
    # Earlier versions had an action's fields in its summary alone. A summary is a JSON string, so it ends in a quote.
    """
    ALTER TABLE sightings RENAME TO item_states;
    ALTER TABLE events RENAME COLUMN portrait TO snapshot;
    ALTER TABLE actions ADD COLUMN fields TEXT NOT NULL DEFAULT '{}';
    UPDATE actions SET fields = '{"verdict": "accept"}' WHERE action = 'evaluate';
    UPDATE actions SET fields = '{"verdict": "return"}' WHERE action = 'evaluate' AND summary LIKE '%: returned"';
    UPDATE actions SET fields = '{"phase": "' || substr(summary, instr(summary, ': accepted ') + 11) || '}'
        WHERE action = 'accept-phase';
    """,
)
