// Serves the pytest plugin. Each line on stdin is a request, {"method", "params"}, and is answered by one
// line on stdout, {"format", "result"} or {"format", "error"}. Progress goes to stderr.
import { explain } from "../../core/explain.js";
import { parseObject } from "../../core/json.js";
import { MANIFEST_FILE } from "../../core/manifest.js";
import { McptestError, type Account, type Turn } from "../../index.js";
import type { Command } from "../command.js";

/** Goes up when a plugin of an earlier release could no longer follow. */
const FORMAT = 1;

interface Params {
  readonly readOnly?: boolean;
  readonly deep?: boolean;
}

export const bridge: Command = {
  name: "bridge",
  summary: "answer the pytest plugin in JSON lines, until stdin closes",
  hidden: true,
  async run({ open, terminal, signal }) {
    const { createInterface } = await import("node:readline");
    const service = new Service(open);
    const requests = createInterface({ input: process.stdin, signal });
    // Not after the loop: a caller that has gone must not leave us waiting for a turn.
    const closed = new Promise((resolve) => requests.once("close", resolve)).then(() => service.close());
    for await (const line of requests) {
      const answer = await service.answer(line).then(
        (result) => ({ result }),
        (error: unknown) => ({ error: explain(error) }),
      );
      terminal.print([JSON.stringify({ format: FORMAT, ...answer })]);
    }
    await closed;
    return { exitCode: signal.aborted ? 128 + Number(signal.reason) : 0 };
  },
};

class Service {
  private account?: Promise<Account>;
  private turn?: Turn;
  private isClosed = false;

  constructor(private readonly open: () => Promise<Account>) {}

  async answer(line: string): Promise<object> {
    const { method, params } = parseObject(line) ?? {};
    const { readOnly, deep } = (params ?? {}) as Params;
    if (this.isClosed) throw new McptestError("interrupted", "The bridge is closing.", "Start another.");
    const account = await (this.account ??= this.open());
    switch (method) {
      case "generate":
        await account.generate();
        return { manifest: manifestOf(account) };
      case "begin":
        await this.turn?.end();
        this.turn = await account.beginTest({ readOnly });
        return { ...stateOf(account), variables: this.turn.variables };
      case "end":
        await this.turn?.end();
        return {};
      case "reset":
        return { report: await account.reset({ deep }), ...stateOf(account) };
      case "verify":
        return { report: await account.verify({ deep }) };
      default:
        throw new McptestError(
          "usage",
          "The bridge does not know this request.",
          "Install the pytest plugin from the same release as mcptest.",
        );
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await (await this.account?.catch(() => undefined))?.close();
  }
}

function stateOf(account: Account): object {
  return { connection: account.connection, manifest: manifestOf(account) };
}

/** The plugin reads the file itself, and again only when the checksum changes. */
function manifestOf({ manifest }: Account): object {
  return { path: `${manifest.folder}/${MANIFEST_FILE}`, checksum: manifest.data.checksum };
}
