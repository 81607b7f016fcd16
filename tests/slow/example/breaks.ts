// Ways to break the example server from outside its source, each with the check that has to catch it.
import type { Account, CheckLayer } from "../../../dist/index.js";
import type { Tampering } from "./relay.js";
import type { Json } from "./server.js";

export interface Break {
  readonly connector: string;
  readonly layer: CheckLayer;
  readonly id: string;
  /** In the failure's detail, so that no accident passes for a catch. */
  readonly says: RegExp;
  /** Changes to config.json, a fault of preload.cjs, or what the relay does. */
  readonly config?: Json;
  readonly fault?: string;
  readonly relay?: (account: Account) => Tampering;
  /** For the broken run, where the break is a wait. */
  readonly timeout?: number;
}

const said = (text: string) => Promise.resolve({ content: [{ type: "text", text }] });

function rewriting(tool: string, change: (text: string) => string): Tampering {
  return {
    call: (name, _, forward) =>
      name === tool ? forward().then(({ content }) => said(change(content[0].text))) : undefined,
  };
}

function changingTool(name: string, change: (tool: Json) => Json): Tampering {
  return { tools: (tools) => tools.map((tool) => (tool.name === name ? change(tool) : tool)) };
}

export const BREAKS: Record<string, Break> = {
  "a renamed tool": {
    ...{ connector: "notes", layer: "smoke", id: "tools", says: /read_note/ },
    relay: () => changingTool("read_note", (tool) => ({ ...tool, name: "get_note" })),
  },
  "a renamed tool that no operation maps": {
    ...{ connector: "mail", layer: "smoke", id: "snapshot", says: /"list_mailboxes" was renamed or removed/ },
    relay: () => changingTool("list_mailboxes", (tool) => ({ ...tool, name: "list_folders" })),
  },
  "a stale backend password": {
    ...{ connector: "files", layer: "smoke", id: "read/files", says: /returned an error/ },
    config: { ocis_users: { mcptest: "last-year's" } },
  },

  "a scan returned as raw bytes": {
    ...{ connector: "files", layer: "functional", id: "files.read/scanned-pdf", says: /scan/ },
    relay: ({ manifest }) => ({
      call: (_, { path }) =>
        path?.endsWith("scanned.pdf")
          ? manifest.read(manifest.get("scanned-pdf")).then((bytes) => {
              const resource = {
                uri: "ocis:///scan",
                mimeType: "application/pdf",
                blob: bytes.toString("base64"),
              };
              return { content: [{ type: "resource", resource }] };
            })
          : undefined,
    }),
  },
  "a size limit that ordinary attachments exceed": {
    ...{
      connector: "mail",
      layer: "functional",
      id: "attachments.read/invoice-mail/text-pdf",
      says: /returned an error/,
    },
    config: { limits: { fileBytes: 25_000 } },
  },
  "times that are an hour late": {
    ...{ connector: "calendar", layer: "functional", id: "events.list/zoned-event", says: /start is wrong/ },
    relay: () => rewriting("list_events", (text) => text.replace(/(T[\d:]{8})Z/g, "$1-01:00")),
  },
  "a delete that only reports success": {
    ...{ connector: "contacts", layer: "functional", id: "contacts.delete/scratch", says: /still in/ },
    relay: () => ({ call: (name) => (name === "delete_contact" ? said("Deleted.") : undefined) }),
  },
  "a backend's token in a reply": {
    ...{
      connector: "notes",
      layer: "functional",
      id: "notes.search/plain-note",
      says: /password or a token/,
    },
    relay: ({ connection }) =>
      rewriting("search_notes", (text) => `${text}\n?token=${connection.joplin.token}`),
  },
  "a token accepted unchecked": {
    ...{ connector: "mail", layer: "functional", id: "login/wrong-token", says: /wrong login/ },
    relay: () => ({ login: (given, valid) => given && valid }),
  },
  "no token needed": {
    ...{ connector: "mail", layer: "functional", id: "login/no-token", says: /wrong login/ },
    relay: () => ({ login: (given, valid) => given ?? valid }),
  },
  "a client secret accepted unchecked": {
    ...{ connector: "mail", layer: "functional", id: "login/wrong-secret", says: /wrong login/ },
    fault: "any-secret",
  },

  "a hang on x-unknown": {
    ...{ connector: "mail", layer: "edge", id: "mail.read/unknown-charset-mail", says: /within 15 s/ },
    fault: "hang-on-x-unknown",
    timeout: 15,
  },
  "a list cut at 100": {
    ...{ connector: "notes", layer: "edge", id: "notes.list/large-oldest-note", says: /does not say/ },
    fault: "first-page-only",
  },
  "an update that drops the alarm": {
    ...{ connector: "calendar", layer: "edge", id: "events.update/timed-event", says: /alarms/ },
    fault: "drop-alarms",
  },
  "text that loses what is not ASCII": {
    ...{ connector: "notes", layer: "edge", id: "notes.create/unicode", says: /backend now has/ },
    relay: () => ({
      call: (name, args, forward) =>
        name === "create_note" ? forward({ ...args, body: args.body.replace(/[^ -~]/g, "?") }) : undefined,
    }),
  },
  "a path that leaves the home": {
    ...{ connector: "files", layer: "edge", id: "files.read/parent-path", says: /leaves the home/ },
    relay: () => ({
      call: (name, args, forward) =>
        name === "read_file" ? forward({ path: args.path.replace(/^\.\.\/mcptest\//, "") }) : undefined,
    }),
  },

  "a lost parallel write": {
    ...{ connector: "files", layer: "stress", id: "load/files.create", says: /1 were lost/ },
    relay() {
      let [open, hasLost] = [0, false];
      return {
        call(name, _, forward) {
          if (name !== "create_file") return undefined;
          if (open === 0 || hasLost) return (open++, forward().finally(() => open--));
          hasLost = true;
          return said("Created.");
        },
      };
    },
  },
  "a server that blocks under load": {
    ...{ connector: "mail", layer: "stress", id: "load/mail.read", says: /blocks/ },
    fault: "block-under-load",
    timeout: 30,
  },
};
