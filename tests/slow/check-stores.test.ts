// Each backend's store, and the adapters through which `check` uses them.
import { readFile, readdir, rename, symlink } from "node:fs/promises";
import { join } from "node:path";
import PostalMime from "postal-mime";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { draftOf } from "../../dist/checks/stores/drafts.js";
import { backendAdapter } from "../../dist/checks/stores/index.js";
import { openStore } from "../../dist/core/engine/open-store.js";
import { silentReporter } from "../../dist/core/support/reporter.js";
import type { Account } from "../../dist/index.js";
import { loadConfig } from "../../dist/project/config/config.js";
import { WiredProject } from "../../dist/project/project.js";
import { event } from "../support/clients.js";
import { Project } from "../support/project.js";
import { clientsOf, readAccount, type Snapshot } from "../support/read-back.js";

const TEXT = 'Grüße 🌻 a,b;c\\d "e" <f>';
const task = { signal: new AbortController().signal, reporter: silentReporter };
let project: Project;
let account: Account;
let wired: WiredProject;
let seeded: Snapshot;

const unfolded = (bytes: Buffer) => bytes.toString().replaceAll("\r\n ", "");
const storeOf = (backend: string) => openStore(wired, backend, task);

beforeAll(async () => {
  project = await Project.create();
  account = await project.open();
  await account.recreate();
  wired = new WiredProject(await loadConfig(project.folder));
  seeded = await readAccount(account, { versions: false });
});
beforeEach(async () => void (await account.reset()));
afterAll(() => project.remove());

describe("check's adapters", () => {
  async function adapterOf(subject: Parameters<typeof backendAdapter>[0]) {
    const { connection, manifest } = account;
    return backendAdapter(
      subject,
      { project: wired, config: wired.config, connection, manifest, targets: [] },
      task,
    );
  }

  test.each([
    ["events", ["title", "description", "location", "start", "end"], "weekly-event"],
    ["tasks", ["title", "description", "due"], "started-task"],
    ["contacts", ["name", "givenName", "familyName", "email", "phone", "note"], "ayse-yildirim"],
    ["files", ["path", "content"], undefined],
    ["notes", ["title", "body", "notebook.id"], undefined],
    ["mail", ["title", "body"], undefined],
  ] as const)("plant, find and remove scratch %s, and leave nothing", async (subject, names, original) => {
    const adapter = await adapterOf(subject);
    const draft = draftOf(subject, account.manifest, "Zqplanted", TEXT);
    await adapter.plant("Zqplanted", draft);
    const planted = await adapter.find("Zqplanted");
    expect(planted).toHaveLength(1);
    const fields = subject === "mail" ? await mailFieldsAt(planted[0]!.path) : planted[0]!.fields;
    for (const name of names) expect(fields[name], name).toBe(draft[name]);

    if (original) await adapter.copy?.(account.manifest.get(original), "Zqcopied");
    const copies = await adapter.find("Zqcopied");
    expect(copies.map(({ fields }) => fields.uid)).toEqual(original ? ["Zqcopied"] : []);

    for (const found of [...planted, ...copies]) await adapter.remove(found);
    await adapter.sweep?.();
    expect(await readAccount(account, { versions: false })).toEqual(seeded);
  });

  /** No check writes mail, so its adapter reads no fields. */
  async function mailFieldsAt(path: string): Promise<Record<string, string | undefined>> {
    const { subject, text } = await PostalMime.parse(
      await readFile(join(account.connection.mail.root, path)),
    );
    return { title: subject, body: text?.trimEnd() };
  }
});

describe("a store", () => {
  test.each([
    ["radicale", "event"],
    ["radicale", "task"],
    ["radicale", "contact"],
    ["ocis", "file"],
    ["joplin", "note"],
    ["mail", "mail"],
  ] as const)("of %s lists, replaces, removes and puts back one %s", async (backend, kind) => {
    const store = await storeOf(backend);
    const items = account.manifest.ofKind(kind).filter((item) => !("trashed" in item && item.trashed));
    const pathOf = (item: (typeof items)[number]) => (item.kind === "note" ? item.uid : item.path);
    const listed = async (container?: string) =>
      (await store.list(kind, container)).map(({ path }) => path).sort();
    expect(await listed()).toEqual(items.map(pathOf).sort());

    const containerOf = (item: (typeof items)[number]) =>
      item.kind === "note" ? item.notebookUid : item.path.replace(/(\/cur)?\/?[^/]+$/, "");
    const found = items.find((item) => item.marker && /^(text|message)\//.test(item.mediaType))!;
    const item = { ...found, modified: "2026-02-03T04:05:06Z" };
    const [path, container] = [pathOf(item), containerOf(item)];
    expect(await listed(container)).toEqual(
      items
        .filter((one) => containerOf(one) === container)
        .map(pathOf)
        .sort(),
    );

    const bytes = await account.manifest.read(found);
    await store.put(item, Buffer.from(unfolded(bytes).replaceAll(item.marker!, "Zqreplaced")));
    expect(unfolded(await store.read(path))).toContain("Zqreplaced");
    await store.remove(path);
    await store.remove(path);
    expect(await listed(container)).not.toContain(path);
    expect(await store.put(item, bytes)).toMatchObject({ kind, path });
    expect(unfolded(await store.read(path))).toContain(item.marker);
  });

  test.each([
    ["radicale", "calendar-test/../../anna/private.ics", "refused"],
    ["radicale", "calendar-test", "usage"],
    ["ocis", "", "refused"],
    ["ocis", "../other", "refused"],
    ["joplin", "../folders/1", "usage"],
    ["mail", "../x/cur/1", "refused"],
    ["mail", ".mcptest-mark", "usage"],
  ])("of %s does not remove %j", async (backend, path, code) => {
    await expect((await storeOf(backend)).remove(path)).rejects.toMatchObject({ code });
  });

  test.each([
    ["radicale", ".mcptest/sandbox/radicale/htpasswd"],
    ["joplin", ".mcptest/sandbox/joplin-mcptest/.mcptest-mark"],
    ["mail", ".mcptest/sandbox/mail-mcptest/.mcptest-mark"],
    ["ocis", ".mcptest/accounts/mcptest/ocis.json"],
  ])("of %s does not open while %s is empty", async (backend, file) => {
    await rename(project.path(file), project.path("aside"));
    await project.write(file, "");
    try {
      await expect(storeOf(backend)).rejects.toMatchObject({ code: "refused" });
    } finally {
      await rename(project.path("aside"), project.path(file));
    }
  });

  test("of radicale writes to no collection that lacks our mark", async () => {
    const home = clientsOf(account).radicale;
    await home.must("MKCALENDAR", "unmarked/");
    await home.must("PUT", "unmarked/dentist.ics", event("dentist"));
    const store = await storeOf("radicale");
    const put = store.put({ kind: "event", path: "unmarked/new.ics" }, Buffer.from(event("new")));
    await expect(put).rejects.toMatchObject({ code: "refused" });
    await expect(store.remove("unmarked/dentist.ics")).rejects.toMatchObject({ code: "refused" });
    expect([...(await home.list("unmarked/")).keys()]).toEqual(["dentist.ics"]);
  });

  test("of mail follows no symlink out of its root", async () => {
    await project.write("real/cur/1", "Subject: real\n");
    await symlink(project.path("real"), join(account.connection.mail.root, "linked"));
    const store = await storeOf("mail");
    const put = store.put(
      { kind: "mail", path: "linked/cur/2", modified: "2026-01-01T00:00:00Z" },
      Buffer.from(""),
    );
    await expect(put).rejects.toMatchObject({ code: "refused" });
    await expect(store.remove("linked/cur/1")).rejects.toMatchObject({ code: "refused" });
    expect(await store.list("mail", "linked")).toEqual([]);
    expect(await readdir(project.path("real/cur"))).toEqual(["1"]);
  });
});
