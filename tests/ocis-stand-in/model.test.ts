import fc from "fast-check";
import { expect, test } from "vitest";
import { foldersAbove } from "../../core/support/paths.js";
import { type Account, createUser, start } from "./support.js";

/** Path to content. Null is a folder. */
type Model = Map<string, string | null>;

const path = fc
  .array(fc.constantFrom("a", "A"), { minLength: 1, maxLength: 3 })
  .map((names) => names.join("/"));
const step = fc.record({
  method: fc.constantFrom("MKCOL", "MKCOL", "PUT", "PUT", "DELETE", "MOVE", "COPY"),
  from: path,
  to: path,
  body: fc.string({ maxLength: 5 }),
});
type Step = typeof step extends fc.Arbitrary<infer T> ? T : never;

const isWithin = (outer: string, inner: string) => inner === outer || inner.startsWith(`${outer}/`);

/** Returns the paths that changed, which are none if the step must be refused. */
function applyToModel(model: Model, { method, from, to, body }: Step): string[] {
  const hasFolder = (path: string) => foldersAbove(path).every((folder) => model.get(folder) === null);
  const below = (top: string) => [...model].filter(([path]) => isWithin(top, path));
  const remove = (top: string) => below(top).forEach(([path]) => model.delete(path));
  if (method === "MKCOL" || method === "PUT") {
    if (!hasFolder(to) || (method === "MKCOL" ? model.has(to) : model.get(to) === null)) return [];
    model.set(to, method === "PUT" ? body : null);
    return [to];
  }
  if (!model.has(from)) return [];
  if (method !== "DELETE") {
    if (!hasFolder(to) || isWithin(from, to) || isWithin(to, from)) return [];
    remove(to);
    for (const [path, content] of below(from)) model.set(to + path.slice(from.length), content);
    if (method === "COPY") return [to];
  }
  remove(from);
  return method === "MOVE" ? [from, to] : [from];
}

function applyToServer(account: Account, { method, from, to, body }: Step): Promise<number> {
  if (method === "PUT") return account.put(to, body);
  if (method === "MOVE" || method === "COPY") return account.transfer(method, from, to);
  return account.status(method, method === "MKCOL" ? to : from);
}

async function observe(account: Account) {
  const entries = Object.entries(await account.snapshot());
  return new Map(entries.map(([href, found]) => [href.split("/").slice(4).filter(Boolean).join("/"), found]));
}

test("random changes give the contents, sizes and ETag moves of a plain model", async () => {
  const standIn = await start();
  let runs = 0;
  const property = fc.asyncProperty(fc.array(step, { minLength: 30, maxLength: 30 }), async (steps) => {
    const account = await createUser(standIn, `user${++runs}`);
    const model: Model = new Map([["", null]]);
    let before = await observe(account);
    for (const step of steps) {
      const changed = applyToModel(model, step);
      expect(await applyToServer(account, step)).toBeOneOf(changed.length > 0 ? [201, 204] : [404, 405, 409]);
      if (changed.length === 0) continue;
      const after = await observe(account);
      expect(new Map([...after].map(([path, { content }]) => [path, content ?? null]))).toEqual(model);
      for (const [path, { getetag, size, content }] of after) {
        const holds = (inner: string) => path === "" || isWithin(path, inner);
        const bytes = [...model].reduce(
          (sum, [inner, text]) => sum + (holds(inner) ? (text?.length ?? 0) : 0),
          0,
        );
        if (content === undefined) expect(size).toBe(String(bytes));
        const mustMove = changed.some((top) => holds(top) || isWithin(top, path));
        expect(getetag !== before.get(path)?.getetag, `the ETag of /${path} moved`).toBe(mustMove);
      }
      before = after;
    }
  });
  await fc.assert(property, { seed: 9200, numRuns: 10 });
});
