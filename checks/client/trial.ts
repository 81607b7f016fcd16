import { randomInt } from "node:crypto";
import type { CheckResult } from "../../core/operations/check-report.js";
import { OPERATIONS, type Operation } from "../../project/config/connector-operations.js";
import { Failure, Unchecked } from "../verdict.js";
import type { Limits, Link } from "./link.js";
import { Shape } from "./input-schema.js";
import { Reply, lengthOf, type Answer } from "./reply.js";
import { readResource, withLinkedContent } from "./resource-links.js";
import type { Call } from "../verdict.js";
import { collectionOf } from "../mapping/collections.js";
import type { Connector } from "./connector.js";
import { subjectsShownBy } from "./markers.js";
import { fillFields, placeholdersIn, type Values } from "../mapping/placeholders.js";
import { FolderAdapter } from "../stores/folder.js";
import { backendAdapter } from "../stores/index.js";
import type { Found, StoreAdapter } from "../stores/adapter.js";
import type { Subject } from "../mapping/subjects.js";
import { fits } from "../text.js";

/** For `{limit}`, unless the tool takes only less. */
export const USUAL_LIMIT = 100;

/** Why a call is made. A case of the user's own has no operation. */
interface Purpose {
  readonly operation?: Operation;
  /** It has a higher `{limit}` than the usual one. */
  readonly asksForMore?: boolean;
}

/** A call that got an answer. */
export interface Exchange extends Purpose {
  readonly reply: Reply;
  readonly replyChars: number;
  /** By the clock of the fault proxy's log. */
  readonly startedAt: number;
  readonly endedAt: number;
}

/** One check under way: its calls, its time limit, and the items that it leaves to clear. */
export class Trial implements Limits {
  lastCall?: Call;
  lastReply?: Reply;
  latency?: CheckResult["latency"];
  readonly exchanges: Exchange[] = [];
  /** For each call that begins from now on. */
  timeoutMs: number;
  private readonly scratch: { subject: Subject; marker: string; place?: string }[] = [];

  /** @param otherLink A connection to use in place of the connector's own. */
  constructor(
    readonly connector: Connector,
    readonly signal: AbortSignal,
    private readonly otherLink?: Link,
  ) {
    this.timeoutMs = connector.setting.timeoutMs;
  }

  get link(): Link {
    return this.otherLink ?? this.connector.link;
  }

  get hasScratchItems(): boolean {
    return this.scratch.length > 0;
  }

  async store(subject: Subject, signal = this.signal): Promise<StoreAdapter> {
    const { usesFolder, filesDir, setting } = this.connector;
    if (subject === "files" && usesFolder) return new FolderAdapter(filesDir);
    return backendAdapter(subject, setting, { signal, reporter: setting.reporter });
  }

  /**
   * A word that is nowhere yet. Whatever holds it is removed when the check ends.
   * @param place The collection to look for it in, if not the usual one.
   */
  newMarker(subject: Subject, place?: string): string {
    const marker = randomWord();
    this.scratch.push({ subject, marker, place });
    return marker;
  }

  async find(subject: Subject, marker: string): Promise<Found[]> {
    return (await this.store(subject)).find(marker, this.scratch.find((one) => one.marker === marker)?.place);
  }

  /** @param mediaType Picks among the tools of an operation that has several. */
  async call(operation: Operation, inputs: Values, mediaType = "text/plain"): Promise<Reply> {
    const { connector } = this;
    const mapping = connector
      .mappingsOf(operation)
      .find(({ mediaTypes = ["*"] }) => mediaTypes.some((pattern) => fits(pattern, mediaType)));
    if (!mapping)
      throw new Unchecked(`No tool of ${operation} is for ${mediaType}.`).because(
        `Map a tool of ${operation} for more \`mediaTypes\`.`,
      );
    const home = collectionOf(connector.setting, connector.subjectOf(operation));
    const limit = Math.min(USUAL_LIMIT, connector.mostOf(operation));
    const allDay = typeof inputs.start === "string" ? !inputs.start.includes("T") : undefined;
    // The account has an {email} too, which must not stand in for a contact's.
    const unset = Object.fromEntries(OPERATIONS[operation].map((name) => [name, undefined]));
    const values: Values = { ...connector.values, ...unset, ...home, limit, allDay, ...inputs };
    // Without the argument that names the item, a server might take any or all.
    const unnamed = placeholdersIn(mapping).find(
      (name) => /^item\.(?!etag)/.test(name) && values[name] === undefined,
    );
    if (unnamed)
      throw new Unchecked(`The item has no {${unnamed}}.`).because(
        `Name the item by another placeholder than {${unnamed}}, which some items lack.`,
      );
    const shape = new Shape(connector.toolNamed(mapping.tool)?.inputSchema);
    const args = shape.fitted(fillFields(mapping.args ?? {}, values));
    const lacking = shape.required.find((name) => !(name in args));
    if (lacking)
      throw new Unchecked(
        `${mapping.tool} requires "${lacking}", for which this check has no value.`,
      ).because(`${mapping.tool} would have to work without "${lacking}".`);
    const asksForMore = Number(values.limit) > USUAL_LIMIT && connector.uses(operation, "limit");
    return this.callTool({ name: mapping.tool, args }, { operation, asksForMore });
  }

  /** Like `call`, where a refusal is a failure. */
  async answer(operation: Operation, inputs: Values, mediaType?: string): Promise<Reply> {
    const reply = await this.call(operation, inputs, mediaType);
    if (reply.refusal)
      throw new Failure(`The server returned an error for ${operation}.`, "An answer", reply).because(
        `${operation} returns an error for a valid call.`,
      );
    return reply;
  }

  callTool(call: Call, purpose?: Purpose): Promise<Reply> {
    // A new session has listed no tools, and without the definition the SDK would not check the output.
    const toolDefinition = this.connector.toolNamed(call.name);
    const request: Parameters<Link["ask"]>[0] = async (client, options): Promise<Answer> => {
      const result = await client.callTool(
        { name: call.name, arguments: call.args },
        { ...options, toolDefinition },
      );
      return { ...result, refusal: result.isError ? "isError" : undefined };
    };
    return this.ask(call, request, purpose);
  }

  async ask(call: Call, request: Parameters<Link["ask"]>[0], purpose: Purpose = {}): Promise<Reply> {
    this.signal.throwIfAborted();
    const { name, config, setting } = this.connector;
    setting.reporter.detail(`${name}: ${call.name}`);
    [this.lastCall, this.lastReply] = [call, undefined];
    const startedAt = Date.now();
    const answer = await this.link.ask(request, this);
    const whole = await withLinkedContent(answer, purpose.operation, (uri) =>
      this.link.ask((client, options) => readResource(client, uri, options), this),
    );
    const endedAt = Date.now();
    const reply = new Reply(call, whole, config);
    this.exchanges.push({ ...purpose, reply, replyChars: lengthOf(answer), startedAt, endedAt });
    [this.lastCall, this.lastReply] = [call, reply];
    if (!this.otherLink && !this.connector.isProven)
      for (const subject of subjectsShownBy(reply, setting.manifest)) this.connector.shown.add(subject);
    if (setting.secrets.occurIn(reply.raw))
      throw new Failure("The reply holds a password or a token.", "A reply with no secret", reply).because(
        "A reply gives away a password or a token.",
      );
    return reply;
  }

  /** Under the run's signal, since the check's own may have run out. */
  async clear(): Promise<void> {
    for (const { subject, marker, place } of this.scratch) {
      const store = await this.store(subject, this.connector.setting.signal);
      for (const stored of await store.find(marker, place)) await store.remove(stored);
    }
  }
}

/** Letters only, so that every search engine takes it for one word. */
export function randomWord(): string {
  return `Zq${Array.from({ length: 14 }, () => String.fromCharCode(97 + randomInt(26))).join("")}`;
}
