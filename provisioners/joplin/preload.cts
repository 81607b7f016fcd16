// Node loads this file into Joplin, whose server indexes notes only once, ten seconds after its start.
// With it a search first catches up with every write, and a SIGTERM loses no acknowledged one.
// Its routes below /mcptest tell which notes were written, and read and write notes in bulk.
// It is copied into the profile, so it may import nothing but Node's own modules.
import fs = require("node:fs");
import http = require("node:http");
import path = require("node:path");
import timers = require("node:timers/promises");

type Query = Readonly<Record<string, string | number | undefined>>;
type Row = Readonly<Record<string, unknown>> & { readonly id: string };
type Route = (
  this: unknown,
  method: string,
  route: string,
  query?: Query,
  ...rest: unknown[]
) => Promise<unknown>;

interface Batch {
  readonly create: Row[];
  readonly update: Row[];
  readonly remove: string[];
}

interface Statement {
  readonly sql: string;
  readonly params: readonly unknown[];
}

interface Database {
  selectOne(sql: string): Promise<Record<string, unknown>>;
  selectAll(sql: string, params: unknown[]): Promise<Row[]>;
  transactionExecBatch(queries: (string | Statement)[]): Promise<void>;
}

interface Internals {
  readonly api: { route: Route };
  readonly search: {
    isIndexing_: boolean;
    syncTables(): Promise<void>;
    rebuildIndex(): Promise<void>;
    db(): Database;
  };
  readonly changes: {
    readonly TYPE_CREATE: number;
    readonly TYPE_UPDATE: number;
    saveCalls_: unknown[];
    waitForAllSaved(): Promise<void>;
  };
  readonly Note: {
    modelType(): number;
    saveQuery(note: Row, options: object): Statement;
    batchDelete(ids: string[], options: object): Promise<void>;
  };
}

const PROFILE = __dirname;
/** There while writes may be missing from the index. After a kill, only a rebuild finds them. */
const UNINDEXED = path.join(PROFILE, "mcptest-unindexed");
const NOTES_IN_A_PAGE = 500;
/** Joplin indexes a note about this many times faster when it starts over. */
const REBUILD_GAIN = 8;
/** After this long an answer says that indexing goes on, so that no request runs into its deadline. */
const PATIENCE_MS = 500;

/** The last write to each note or its tags, by number. Temporary, so the profile's database stays Joplin's own. */
const JOURNAL = [
  "CREATE TEMP TABLE mcptest_journal (number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT UNIQUE)",
  ...Object.entries({
    notes: "SELECT ROW.id",
    note_tags: "SELECT ROW.note_id",
    tags: "SELECT note_id FROM note_tags WHERE tag_id = ROW.id",
  }).flatMap(([table, select]) =>
    Object.entries({ INSERT: ["new"], UPDATE: ["old", "new"], DELETE: ["old"] }).map(([event, rows]) => {
      const entries = rows.map((row) => `REPLACE INTO mcptest_journal (id) ${select.replace("ROW", row)};`);
      return `CREATE TEMP TRIGGER mcptest_${table}_${event} AFTER ${event} ON ${table} BEGIN ${entries.join(" ")} END`;
    }),
  ),
];

function findInternals(): Internals | undefined {
  const loaded = (name: string): unknown => {
    const file = Object.keys(require.cache).find((key) => key.endsWith(`/lib/${name}.js`));
    return (require.cache[file ?? ""]?.exports as { default?: unknown } | undefined)?.default;
  };
  const Api = loaded("services/rest/Api") as { prototype: Internals["api"] } | undefined;
  const SearchEngine = loaded("services/search/SearchEngine") as
    { instance(): Internals["search"] } | undefined;
  const changes = loaded("models/ItemChange") as Internals["changes"] | undefined;
  const Note = loaded("models/Note") as Internals["Note"] | undefined;
  if (!Api || !SearchEngine || !Note || !Array.isArray(changes?.saveCalls_)) return undefined;
  if (!("saveQuery" in Note)) return undefined;
  return { api: Api.prototype, search: SearchEngine.instance(), changes, Note };
}

async function until(condition: () => boolean): Promise<void> {
  while (!condition()) await timers.setTimeout(2);
}

/** A page of all notes, or of those written since a number in the journal. A deleted one has only its `key`. */
async function readNotes(database: Database, { since, after = "" }: Query): Promise<object> {
  const tags =
    "SELECT group_concat(tag_id) FROM note_tags JOIN tags ON tags.id = tag_id WHERE note_id = notes.id";
  // Joplin's own pages skip rows by their count, which takes quadratic time.
  const source =
    since === undefined
      ? "notes.id AS key FROM notes WHERE"
      : `journal.id AS key FROM mcptest_journal AS journal LEFT JOIN notes ON notes.id = journal.id
         WHERE number > ${Number(since)} AND`;
  const items = await database.selectAll(
    `SELECT notes.*, (${tags}) AS tags, ${source} key > ? ORDER BY key LIMIT ${NOTES_IN_A_PAGE}`,
    [after],
  );
  return { items, has_more: items.length === NOTES_IN_A_PAGE };
}

/** A few statements for all, where the Data API takes four transactions for each. All have the same fields. */
async function writeNotes(
  { search, changes, Note }: Internals,
  { create, update, remove }: Batch,
): Promise<void> {
  const transaction = [create, update].flatMap((notes): Statement[] => {
    const inserts = notes.map((note) => Note.saveQuery(note, { isNew: true, autoTimestamp: false }));
    const [head, values] = inserts[0]?.sql.split(" VALUES ") ?? [];
    if (head === undefined) return [];
    const ids = notes.map(({ id }) => id);
    const among = `IN (${ids.map(() => "?").join()})`;
    const change = notes === create ? changes.TYPE_CREATE : changes.TYPE_UPDATE;
    return [
      { sql: `DELETE FROM notes WHERE id ${among}`, params: ids },
      {
        sql: `${head} VALUES ${ids.map(() => values).join()}`,
        params: inserts.flatMap(({ params }) => params),
      },
      { sql: `DELETE FROM item_changes WHERE item_id ${among}`, params: ids },
      {
        sql: `INSERT INTO item_changes (item_type, type, created_time, item_id) SELECT ?, ?, ?, id FROM notes WHERE id ${among}`,
        params: [Note.modelType(), change, Date.now(), ...ids],
      },
    ];
  });
  await search.db().transactionExecBatch(transaction);
  if (remove.length > 0) await Note.batchDelete(remove, { toTrash: false, sourceDescription: "mcptest" });
}

function install(internals: Internals): void {
  const { api, search, changes } = internals;
  const started = `${process.pid}-${Date.now()}`;
  let rebuild = fs.existsSync(UNINDEXED);
  let writesBegun = 0;
  let writesEnded = 0;
  let attachmentWrites = 0;
  let backlog = 0;
  let indexed = "";
  let queue: Promise<unknown> = search.db().transactionExecBatch(JOURNAL);

  // Joplin's own version of this sleeps for at least 100 ms.
  changes.waitForAllSaved = () => until(() => changes.saveCalls_.length === 0);

  // Joplin's one timer would work through a bulk write in the slow way.
  const syncTables = search.syncTables.bind(search);
  search.syncTables = () => (backlog > 0 ? Promise.resolve() : syncTables());

  /** Indexes all that was written so far, and gives numbers that move with every write. */
  const catchUp = (): Promise<object> => {
    const turn = queue.then(async () => {
      const [writes, attachments] = [writesEnded, attachmentWrites];
      // The data version moves when another process writes to the database, which the journal misses.
      const { data_version, notes } = await search
        .db()
        .selectOne(
          "SELECT *, (SELECT ifnull(max(number), 0) FROM mcptest_journal) AS notes FROM pragma_data_version",
        );
      const revision = { epoch: `${started}-${String(data_version)}`, writes, notes, attachments };
      if (JSON.stringify(revision) === indexed) return revision;
      await until(() => !search.isIndexing_);
      if (backlog > 0) {
        const { total } = await search.db().selectOne("SELECT count(*) AS total FROM notes");
        rebuild ||= backlog * REBUILD_GAIN > Number(total) + NOTES_IN_A_PAGE;
      }
      backlog = 0;
      await (rebuild ? search.rebuildIndex() : search.syncTables());
      rebuild = false;
      indexed = JSON.stringify(revision);
      if (writesBegun === writes) fs.rmSync(UNINDEXED, { force: true });
      return revision;
    });
    queue = turn.catch(() => undefined);
    return turn;
  };

  const identify = async (): Promise<object> => {
    const revision = await Promise.race([
      catchUp(),
      timers.setTimeout(PATIENCE_MS, undefined, { ref: false }),
    ]);
    if (revision) return { profile: PROFILE, revision };
    const sql = "SELECT (SELECT count(*) FROM notes_normalized) AS done, count(*) AS total FROM notes";
    const indexing = await search.db().selectOne(`SELECT total_changes() AS pulse, * FROM (${sql})`);
    return { profile: PROFILE, indexing };
  };

  const writing = async (name: string | undefined, write: () => Promise<unknown>): Promise<unknown> => {
    if (!fs.existsSync(UNINDEXED)) fs.writeFileSync(UNINDEXED, "");
    writesBegun++;
    try {
      return await write();
    } finally {
      writesEnded++;
      if (name === "resources") attachmentWrites++;
    }
  };

  const route = api.route;
  const serve: Route = async function (method, requested, query, ...rest) {
    const [name, below] = requested.split("/").filter(Boolean);
    if (name === "mcptest") {
      // Any other route checks the token for us.
      await route.call(this, "GET", "tags", { token: query?.token, limit: 1 });
      if (below !== "notes") return identify();
      if (method === "GET") return readNotes(search.db(), query ?? {});
      const batch = JSON.parse(String(rest[0])) as Batch;
      backlog += batch.create.length + batch.update.length + batch.remove.length;
      return writing(name, () => writeNotes(internals, batch));
    }
    if (name === "search") await catchUp();
    const pass = (): Promise<unknown> => route.call(this, method, requested, query, ...rest);
    return method === "GET" ? pass() : writing(name, pass);
  };
  api.route = async function (...request) {
    try {
      return await serve.apply(this, request);
    } finally {
      // Joplin never removes the temporary file of an upload.
      for (const upload of (request[4] ?? []) as { path: string }[]) fs.rmSync(upload.path, { force: true });
    }
  };

  process.once("SIGTERM", () => {
    void Promise.race([catchUp(), timers.setTimeout(5000)]).finally(() => process.exit(0));
  });
}

// By the time that Joplin makes its server, it has loaded all we need.
const createServer = http.createServer as (...args: unknown[]) => http.Server;
Object.assign(http, {
  createServer(...args: unknown[]) {
    const internals = findInternals();
    if (internals) {
      Object.assign(http, { createServer });
      install(internals);
    }
    return createServer(...args);
  },
});
