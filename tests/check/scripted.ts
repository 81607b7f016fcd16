// Runs one check on the real catalogue against made-up replies, with no server and no backend.
import { Failure, Unchecked, Verdict } from "../../dist/checks/verdict.js";
import { Connector } from "../../dist/checks/client/connector.js";
import { Profile } from "../../dist/checks/mapping/profile.js";
import { seededChecks } from "../../dist/checks/layers/index.js";
import { Secrets } from "../../dist/core/support/secrets.js";
import { Trial } from "../../dist/checks/client/trial.js";
import { sha256 } from "../../dist/core/support/hash.js";
import { Manifest } from "../../dist/core/manifest/manifest.js";
import { silentReporter } from "../../dist/core/support/reporter.js";
import { render } from "../../dist/generators/formats.js";
import { catalogueOf } from "../support/catalogue.js";
import { DATE } from "../support/project.js";

const HOME = "http://127.0.0.1:1/mcptest";
const connection = {
  radicale: { calendarUrl: `${HOME}/calendar-test/`, addressbookUrl: `${HOME}/contacts-test/`, password: "" },
  mail: { root: "" },
  joplin: { url: HOME },
};
const ARGS = {
  events: { start: "{start}", end: "{end}" },
  files: { path: "{path}", folder: "{files.dir}" },
  notes: { notebook: "{notebook.id}" },
  mail: { account: "{account}", folder: "{folder}" },
  attachments: { number: "{attachment.number}", name: "{attachment.name}" },
};

/** Text, a value to send as JSON, or a whole result. */
export type Said = string | object;
export type Script = Said | ((args: Record<string, string>) => Said);

export const refusal = (text: string) => ({ content: [{ type: "text", text }], refusal: "isError" });
export const image = (bytes: Buffer, mimeType = "image/png") => ({
  type: "image",
  mimeType,
  data: bytes.toString("base64"),
});
export const resource = (bytes: Buffer) => ({
  type: "resource",
  resource: { uri: "file:///x", blob: bytes.toString("base64") },
});

export class Scripted {
  readonly manifest: Manifest;
  private readonly bytes = new Map<object, Buffer>();

  /** @param more Further items, such as a user's. */
  constructor(presets: string[], more: object[] = []) {
    const { seeds, ...catalogue } = catalogueOf(presets, DATE);
    const items = [...seeds, ...more].map((seed) => ({ file: "x", size: 1, ...seed }));
    this.manifest = Manifest.seal("", { ...catalogue, items } as never);
    this.manifest.read = async (item) => this.bytes.get(item) as Buffer;
  }

  /** Generates the one file. */
  async bytesOf(id: string): Promise<Buffer> {
    const item = this.manifest.get(id);
    const { content } = item as never as { content: { format: "text" } };
    const bytes =
      this.bytes.get(item) ?? (await render(content.format, content as never, undefined as never));
    this.bytes.set(Object.assign(item, { size: bytes.length, sha256: sha256(bytes) }), bytes);
    return bytes;
  }

  connector(operation: string, mapping: object = {}, config: object = {}): Connector {
    const [subject, verb] = operation.split(".");
    const args = { ...ARGS[subject as "events"], ...(verb === "search" && { query: "{query}" }) };
    const ops = {
      [operation]: { tool: "tool", args: verb === "read" && subject === "events" ? {} : args, ...mapping },
    };
    const setting = {
      manifest: this.manifest,
      connection,
      config: {},
      targets: [],
      secrets: new Secrets(),
      reporter: silentReporter,
    };
    return new Connector(new Profile("made-up", { ops, ...config }), setting as never);
  }

  checksOf(connector: Connector) {
    return connector.subjects.flatMap((subject) =>
      [false, true].flatMap((edge) => seededChecks(connector, subject, edge)),
    );
  }

  /** Such as "failed: The reply lacks …". */
  async verdict(id: string, script: Script, mapping?: object, config?: object): Promise<string> {
    const connector = this.connector(id.split("/")[0] ?? "", mapping, config);
    const check = this.checksOf(connector).find((one) => one.id === id);
    if (!check) throw new Error(`There is no check ${id}.`);
    const callTool = async ({ arguments: args }: { arguments: Record<string, string> }) => {
      const said = typeof script === "function" ? script(args) : script;
      if (typeof said === "object" && "content" in said) return { ...said, isError: "refusal" in said };
      return { content: [{ type: "text", text: typeof said === "string" ? said : JSON.stringify(said) }] };
    };
    const link = { ask: (request: (client: object) => unknown) => request({ callTool }) };
    try {
      return `passed: ${await check.run(new Trial(connector, new AbortController().signal, link as never))}`;
    } catch (error) {
      if (error instanceof Verdict && !error.cause) throw new Error(`"${error.message}" has no cause.`);
      if (error instanceof Failure) return `failed: ${error.message}`;
      if (error instanceof Unchecked) return `unchecked: ${error.message}`;
      throw error;
    }
  }
}
