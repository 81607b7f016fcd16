// Things that a test might do to the account. Each picks its objects by two numbers, from what is there now.
import { mkdir, rename, rm, stat, symlink, utimes, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Account } from "../../dist/index.js";
import { card, event, uploadResource } from "../support/clients.js";
import type { ImapClient } from "../support/imap.js";
import { clientsOf } from "../support/read-back.js";

/** A change may fail where an earlier one has taken its object away. */
export type RandomChange = (a: number, b: number) => Promise<unknown>;

const pick = <T>(list: readonly T[], number: number): T => list[number % list.length]!;
const encode = (path: string) => path.split("/").map(encodeURIComponent).join("/");
const patch = (xml: string) => `<propertyupdate xmlns="DAV:"><set><prop>${xml}</prop></set></propertyupdate>`;

export function randomChanges(account: Account): Record<string, RandomChange> {
  return {
    ...calendarChanges(account),
    ...fileChanges(account),
    ...noteChanges(account),
    ...mailChanges(account),
  };
}

function calendarChanges(account: Account): Record<string, RandomChange> {
  const { radicale } = clientsOf(account);
  const items = account.manifest.ofKind("event", "task", "contact");
  const collection = (a: number) => pick(["calendar-test/", "contacts-test/", "extra/"], a);
  const body = (path: string, uid: string) => (path.startsWith("contacts") ? card(uid) : event(uid));
  return {
    "edit an item": (a) =>
      radicale.send("PUT", pick(items, a).path, body(pick(items, a).path, pick(items, a).uid)),
    "add an item": (a, b) =>
      radicale.send("PUT", `${collection(a)}new-${b}`, body(collection(a), `new-${b}`)),
    "delete an item": (a) => radicale.send("DELETE", pick(items, a).path),
    "move an item onto another": (a, b) =>
      radicale.send("MOVE", pick(items, a).path, undefined, {
        destination: radicale.base + pick(items, b).path,
        overwrite: "T",
      }),
    "rename an item": (a, b) =>
      radicale.send("MOVE", pick(items, a).path, undefined, {
        destination: `${radicale.base}${pick(items, a).path}.${b}`,
      }),
    "add a calendar": (a) => radicale.send("MKCALENDAR", collection(a)),
    "delete a collection": (a) => radicale.send("DELETE", collection(a)),
    "set a property": (a, b) =>
      radicale.send(
        "PROPPATCH",
        collection(a),
        patch(pick(["<displayname>x</displayname>", '<x xmlns="urn:x">x</x>'], b)),
      ),
  };
}

function fileChanges(account: Account): Record<string, RandomChange> {
  const { ocis } = clientsOf(account);
  const files = account.manifest.ofKind("file").filter(({ size }) => size < 1_000_000);
  const folders = account.manifest.containers("folder").map(({ path }) => path);
  const any = (a: number) => encode(pick([...files.map(({ path }) => path), ...folders], a));
  const keepingTime = (a: number, content: Buffer) =>
    ocis.send("PUT", encode(pick(files, a).path), content, {
      "x-oc-mtime": String(Date.parse(pick(files, a).modified) / 1000),
    });
  const transfer = (method: string, from: string, to: string) =>
    ocis.send(method, from, undefined, { destination: ocis.base + to, overwrite: "T" });
  return {
    "overwrite a file": (a) => ocis.send("PUT", encode(pick(files, a).path), "damaged"),
    "overwrite a file, keeping size and mtime": (a) =>
      keepingTime(a, Buffer.alloc(pick(files, a).size || 1, "x")),
    "overwrite a file with its own bytes": async (a) =>
      ocis.send("PUT", encode(pick(files, a).path), await account.manifest.read(pick(files, a))),
    "add a file": (a, b) => ocis.send("PUT", `${pick(folders, a)}/new-${b}`, "new"),
    "delete a file or folder": (a) => ocis.send("DELETE", any(a)),
    "rename a file or folder": (a, b) => transfer("MOVE", any(a), `${any(a)}-${b}`),
    "move a file onto another": (a, b) =>
      transfer("MOVE", encode(pick(files, a).path), encode(pick(files, a + 1 + (b % 5)).path)),
    "copy a folder": (a, b) => transfer("COPY", pick(["testdata/text", "testdata/archives"], a), `copy-${b}`),
    "put a folder in a file's place": async (a) => {
      await ocis.send("DELETE", encode(pick(files, a).path));
      await ocis.send("MKCOL", encode(pick(files, a).path));
    },
  };
}

function noteChanges(account: Account): Record<string, RandomChange> {
  const { joplin } = clientsOf(account);
  const notes = account.manifest.ofKind("note");
  const withExtra = (ids: string[], digit: string) => (a: number) =>
    pick([...new Set(ids), digit.repeat(32)], a);
  const note = withExtra(
    notes.map(({ uid }) => uid),
    "1",
  );
  const notebook = withExtra(
    notes.map(({ notebookUid }) => notebookUid),
    "2",
  );
  const tag = withExtra(
    notes.flatMap(({ tags }) => tags.map(({ uid }) => uid)),
    "3",
  );
  const resource = withExtra(
    notes.flatMap(({ attachments }) => attachments.map(({ uid }) => uid)),
    "4",
  );
  const edits = [
    { body: "damaged" },
    { title: "damaged" },
    { is_todo: 1, todo_completed: 5 },
    { is_conflict: 1 },
    { author: "x", latitude: 1.5 },
    { order: 3, source: "x", is_shared: 1 },
  ];
  const how = (b: number) => pick(["", "?permanent=1"], b);
  return {
    "edit a note": (a, b) => joplin.send("PUT", `notes/${note(a)}`, pick(edits, b)),
    "move a note": (a, b) => joplin.send("PUT", `notes/${note(a)}`, { parent_id: notebook(b) }),
    "add a note": (a, b) =>
      joplin.send("POST", "notes", { id: note(a), body: "damaged", parent_id: notebook(b), tags: "fresh" }),
    "trash or delete a note": (a, b) => joplin.send("DELETE", `notes/${note(a)}${how(b)}`),
    "add a notebook": (a) => joplin.send("POST", "folders", { id: notebook(a), title: "damaged" }),
    "nest a notebook": (a) =>
      joplin.send("PUT", `folders/${notebook(a % 2)}`, { title: "damaged", parent_id: notebook(2) }),
    "trash or delete a notebook": (a, b) => joplin.send("DELETE", `folders/${notebook(a)}${how(b)}`),
    "add a tag": (a, b) => joplin.send("POST", "tags", { id: tag(a), title: `tag ${b}` }),
    "rename a tag": (a, b) => joplin.send("PUT", `tags/${tag(a)}`, { title: `tag ${b}` }),
    "delete a tag": (a) => joplin.send("DELETE", `tags/${tag(a)}`),
    "link a tag, several times at once": (a, b) =>
      Promise.all([1, 2, 3].map(() => joplin.send("POST", `tags/${tag(a)}/notes`, { id: note(b) }))),
    "unlink a tag": (a, b) => joplin.send("DELETE", `tags/${tag(a)}/notes/${note(b)}`),
    "upload an attachment": (a, b) =>
      uploadResource(joplin, resource(a), "damaged", pick(["POST", "PUT"], b)),
    "delete an attachment": (a) => joplin.send("DELETE", `resources/${resource(a)}`),
  };
}

/** Each gives something truthy where the server has done it. */
export function imapChanges(client: ImapClient): Record<string, RandomChange> {
  const selectable = async () => (await client.list()).filter(({ flags }) => !flags.has("\\Noselect"));
  const mailbox = async (a: number) => pick(await selectable(), a).path;
  const newName = (b: number) => pick(["Neu", "Büro/Süd", "Sent", "Archive/2027", "a.b"], b);
  const flags = (b: number) => [pick(["\\Seen", "\\Flagged", "\\Deleted", "Urgent", "$Junk"], b)];
  const onMail =
    (change: (mail: string, b: number) => Promise<unknown>): RandomChange =>
    async (a, b) => {
      const { exists } = await client.mailboxOpen(a % 2 ? "INBOX" : await mailbox(a));
      const done = exists > 0 && (await change(String(1 + (a % exists)), b));
      // Dovecot disconnects a client whose mailbox is deleted or renamed.
      await client.mailboxOpen("INBOX");
      return done;
    };
  const changes: Record<string, RandomChange> = {
    "add a flag": onMail((mail, b) => client.messageFlagsAdd(mail, flags(b))),
    "set the flags": onMail((mail, b) => client.messageFlagsSet(mail, flags(b))),
    MOVE: onMail(async (mail, b) => client.messageMove(mail, await mailbox(b))),
    COPY: onMail(async (mail, b) => client.messageCopy(mail, await mailbox(b))),
    EXPUNGE: onMail((mail) => client.messageDelete(mail)),
    APPEND: async (a, b) => client.append(await mailbox(a), `Subject: ${a} ${b}\r\n\r\n`, flags(b)),
    CREATE: (_, b) => client.mailboxCreate(newName(b)),
    RENAME: async (a, b) => client.mailboxRename(await mailbox(a), newName(b)),
    DELETE: async (a) => client.mailboxDelete(await mailbox(a)),
    SUBSCRIBE: async (a) => client.mailboxSubscribe(await mailbox(a)),
    UNSUBSCRIBE: async (a) => client.mailboxUnsubscribe(await mailbox(a)),
  };
  return tolerating(changes, (error) => (error as { responseStatus?: string }).responseStatus === "NO");
}

export function mailChanges(account: Account): Record<string, RandomChange> {
  const { root } = account.connection.mail;
  const mail = (a: number) => join(root, pick(account.manifest.ofKind("mail"), a).path);
  const mailbox = (a: number) => join(root, pick(account.manifest.containers("mailbox"), a).path);
  const changes: Record<string, RandomChange> = {
    "flag a mail": (a) => rename(mail(a), `${mail(a)}T`),
    "move a mail to new/": (a, b) => rename(mail(a), join(mailbox(b), "new/moved")),
    "edit a mail, keeping size and mtime": async (a) => {
      const { size, mtime } = await stat(mail(a));
      await writeFile(mail(a), Buffer.alloc(size, "x"));
      await utimes(mail(a), mtime, mtime);
    },
    "deliver a mail": (a, b) => writeFile(join(mailbox(a), pick(["new", "tmp", "cur"], b), "delivered"), "x"),
    "add a mailbox": (a) => mkdir(`${mailbox(a)}.Sub/cur`, { recursive: true }),
    "delete a mailbox or the root": (a, b) =>
      rm(pick([mailbox(a), mailbox(a), root], b), { recursive: true }),
    "link a mailbox": (a) => symlink(dirname(mail(a)), `${mailbox(a)}-link`),
  };
  return tolerating(changes, ({ code }) => code === "ENOENT" || code === "EEXIST");
}

function tolerating(
  changes: Record<string, RandomChange>,
  isExpected: (error: NodeJS.ErrnoException) => boolean,
): Record<string, RandomChange> {
  const tolerant = Object.entries(changes).map(([name, change]) => [
    name,
    (a: number, b: number) =>
      change(a, b).catch((error) => (isExpected(error) ? false : Promise.reject(error))),
  ]);
  return Object.fromEntries(tolerant);
}
