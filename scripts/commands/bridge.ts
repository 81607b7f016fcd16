// Serves the pytest plugin. Each line on stdin is a request, {"method", "params"}, and is answered by one
// line on stdout, {"format", "warnings"} with "result" or "error". Progress goes to stderr.
import { explain } from "../../core/engine/explain.js";
import { parseObject } from "../../core/support/json.js";
import { MANIFEST_FILE } from "../../core/manifest/manifest.js";
import { McptestError, type Account, type Kind, type Reporter, type Turn } from "../../index.js";
import type { Command } from "../command.js";

/** Goes up when a plugin of an earlier release could no longer follow. */
const FORMAT = 1;

interface Params {
  readonly readOnly?: boolean;
  readonly failed?: boolean;
  readonly deep?: boolean;
  readonly kind: Kind;
  /** The planted item, and what the test's function has read. */
  readonly id: string;
  readonly text?: string;
  /** The test's environment, in which its fixtures may have set NO_PROXY or a connector's `${VAR}`. */
  readonly env?: Record<string, string>;
  readonly scope?: "all" | "running";
  readonly only?: string[];
  readonly items?: string[];
}

export const bridge: Command = {
  name: "bridge",
  summary: "answer the pytest plugin in JSON lines, until stdin closes",
  hidden: true,
  async run({ open, terminal, signal }) {
    const { createInterface } = await import("node:readline");
    const warnings: string[] = [];
    const service = new Service(open, { ...terminal.reporter, warn: (message) => warnings.push(message) });
    const requests = createInterface({ input: process.stdin, signal });
    // Not after the loop: a caller that has gone must not leave us waiting for a turn.
    const closed = new Promise((resolve) => requests.once("close", resolve)).then(() => service.close());
    for await (const line of requests) {
      const answer = await service.answer(line).then(
        (result) => ({ result }),
        (error: unknown) => ({ error: explain(error) }),
      );
      terminal.print([JSON.stringify({ format: FORMAT, warnings: warnings.splice(0), ...answer })]);
    }
    await closed;
    return { exitCode: signal.aborted ? 128 + Number(signal.reason) : 0 };
  },
};

class Service {
  private account?: Promise<Account>;
  private turn?: Turn;
  /** Those that wait for what the test's function has read, by the id of the planted item. */
  private readonly proofs = new Map<string, (text?: string) => Promise<void>>();
  private isClosed = false;

  constructor(
    private readonly open: () => Promise<Account>,
    private readonly reporter: Reporter,
  ) {}

  async answer(line: string): Promise<object> {
    const { method, params } = parseObject(line) ?? {};
    const { readOnly, failed, deep, kind, id, text, env, scope, only, items } = (params ?? {}) as Params;
    const { reporter } = this;
    if (this.isClosed) throw new McptestError("interrupted", "The bridge is closing.", "Start another.");
    const account = await (this.account ??= this.open());
    Object.assign(process.env, env);
    switch (method) {
      case "echo":
        return { id };
      case "generate":
        await account.generate({ reporter });
        return { manifest: manifestOf(account) };
      case "begin": {
        await this.turn?.end();
        this.turn = await account.beginTest({ readOnly, prove: scope, only, items, reporter });
        const { variables, secrets, unproven } = this.turn;
        // The plugin hides each value that is named "token" as it reads it.
        return { ...stateOf(account), variables, unproven, secrets: secrets.map((token) => ({ token })) };
      }
      case "proveConnectors":
        await this.turn?.proveConnectors(scope);
        return { unproven: this.turn?.unproven };
      case "plant":
        return this.plant(account, kind);
      case "judge":
        await this.proofs.get(id)?.(text);
        return {};
      case "items":
        return (await import("./bridge-items.js")).answerOnItems(account, params);
      case "requireUnwritten":
        await this.turn?.requireUnwritten();
        return {};
      case "end":
        await this.dropProofs();
        await this.turn?.end({ failed });
        return {};
      case "reset":
        return { report: await account.reset({ deep, reporter }), ...stateOf(account) };
      case "verify":
        return { report: await account.verify({ deep, reporter }) };
      default:
        throw new McptestError(
          "usage",
          "The bridge does not know this request.",
          "Install the pytest plugin from the same release as mcptest.",
        );
    }
  }

  /** Answers as soon as the item is there, and leaves the proof waiting. */
  private plant(account: Account, kind: Kind): Promise<object> {
    return new Promise((resolve, reject) => {
      const proof: Promise<void> = account.prove(kind, (planted) => {
        resolve(planted);
        return new Promise((giveResult) => {
          this.proofs.set(planted.id, (text) => {
            this.proofs.delete(planted.id);
            giveResult(text);
            return proof;
          });
        });
      });
      proof.catch(reject);
    });
  }

  /** They fail, and so take their items out. */
  private async dropProofs(): Promise<void> {
    await Promise.allSettled([...this.proofs.values()].map((judge) => judge()));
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
