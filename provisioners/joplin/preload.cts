// Node loads this file into Joplin, whose server indexes notes only once, ten seconds after its start.
// With it a search first catches up with every write, and a SIGTERM loses no acknowledged one.
// It is copied into the profile, so it may import nothing but Node's own modules.
import fs = require("node:fs");
import http = require("node:http");
import path = require("node:path");
import timers = require("node:timers/promises");

type Route = (
  this: unknown,
  method: string,
  route: string,
  query?: object,
  ...rest: unknown[]
) => Promise<unknown>;

interface Internals {
  readonly api: { route: Route };
  readonly search: {
    isIndexing_: boolean;
    syncTables(): Promise<void>;
    rebuildIndex(): Promise<void>;
    db(): { selectOne(sql: string): Promise<Record<string, unknown>> };
  };
  readonly changes: { saveCalls_: unknown[]; waitForAllSaved(): Promise<void> };
}

const PROFILE = __dirname;
/** There while writes may be missing from the index. After a kill, only a rebuild finds them. */
const UNINDEXED = path.join(PROFILE, "mcptest-unindexed");

function findInternals(): Internals | undefined {
  const loaded = (name: string): unknown => {
    const file = Object.keys(require.cache).find((key) => key.endsWith(`/lib/${name}.js`));
    return (require.cache[file ?? ""]?.exports as { default?: unknown } | undefined)?.default;
  };
  const Api = loaded("services/rest/Api") as { prototype: Internals["api"] } | undefined;
  const SearchEngine = loaded("services/search/SearchEngine") as
    { instance(): Internals["search"] } | undefined;
  const changes = loaded("models/ItemChange") as Internals["changes"] | undefined;
  if (!Api || !SearchEngine || !Array.isArray(changes?.saveCalls_)) return undefined;
  return { api: Api.prototype, search: SearchEngine.instance(), changes };
}

async function until(condition: () => boolean): Promise<void> {
  while (!condition()) await timers.setTimeout(2);
}

function install({ api, search, changes }: Internals): void {
  const started = `${process.pid}-${Date.now()}`;
  let rebuild = fs.existsSync(UNINDEXED);
  let writesBegun = 0;
  let writesEnded = 0;
  let indexed = "";
  let queue: Promise<unknown> = Promise.resolve();

  // Joplin's own version of this sleeps for at least 100 ms.
  changes.waitForAllSaved = () => until(() => changes.saveCalls_.length === 0);

  /** Indexes all that was written so far, and gives a value that moves with every write. */
  const catchUp = (): Promise<string> => {
    const turn = queue.then(async () => {
      const ended = writesEnded;
      // This number moves when another process writes to the database.
      const { data_version } = await search.db().selectOne("PRAGMA data_version");
      const revision = `${started}-${ended}-${String(data_version)}`;
      if (revision === indexed) return revision;
      await until(() => !search.isIndexing_);
      await (rebuild ? search.rebuildIndex() : search.syncTables());
      rebuild = false;
      indexed = revision;
      if (writesBegun === ended) fs.rmSync(UNINDEXED, { force: true });
      return revision;
    });
    queue = turn.catch(() => undefined);
    return turn;
  };

  const route = api.route;
  api.route = async function (method, requested, query, ...rest) {
    const name = requested.split("/").find(Boolean);
    if (name === "mcptest") {
      // Any other route checks the token for us.
      await route.call(this, "GET", "tags", { ...query, limit: 1 });
      return { profile: PROFILE, revision: await catchUp() };
    }
    if (name === "search") await catchUp();
    if (method === "GET") return route.call(this, method, requested, query, ...rest);
    if (!fs.existsSync(UNINDEXED)) fs.writeFileSync(UNINDEXED, "");
    writesBegun++;
    try {
      return await route.call(this, method, requested, query, ...rest);
    } finally {
      writesEnded++;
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
