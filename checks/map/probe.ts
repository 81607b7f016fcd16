import type { Item } from "../../core/manifest/schema.js";
import type { Operation } from "../../project/config/connector-operations.js";
import type { ConnectorConfig, Mapping } from "../../project/config/connector-schema.js";
import { Connector } from "../client/connector.js";
import type { Access } from "../client/endpoint.js";
import type { Reply } from "../client/reply.js";
import { Trial } from "../client/trial.js";
import type { Listing } from "../judges/listing.js";
import { addressOf, listingOf } from "../layers/asking.js";
import { toolsCheck } from "../layers/contract/mapping.js";
import { queryFor } from "../layers/queries.js";
import { scopeOf } from "../layers/scopes.js";
import { TELLING_TITLES } from "../layers/smoke.js";
import { placeholdersIn, type Values } from "../mapping/placeholders.js";
import { Profile } from "../mapping/profile.js";
import type { Setting } from "../mapping/setting.js";
import { Failure, NoAnswer, Unchecked } from "../verdict.js";
import { intentsOf, type Intent } from "./intent.js";
import { whyMayWrite } from "./safety.js";

/** Tries a mapping the way that `check` will call it. Every call of `map` goes through here. */
export class Probe {
  readonly connector: Connector;
  intents: readonly Intent[] = [];
  /** Why each tool that was called has shown nothing, in our own words. */
  readonly setbacks = new Map<string, string>();
  private readonly silent = new Set<string>();
  /** The seeded mails that replies have shown, if only by their subjects. */
  private readonly listed = new Set<Item>();
  private readonly config: ConnectorConfig;
  private readonly trial: Trial;

  constructor(name: string, access: Access, setting: Setting) {
    this.config = { ...access };
    this.connector = new Connector(new Profile(name, this.config), setting);
    this.trial = new Trial(this.connector, setting.signal);
  }

  /** The tools that may be called. */
  get reads(): Intent[] {
    return this.intents.filter((intent) => whyMayWrite(intent) === undefined);
  }

  private get readsOurMail(): boolean {
    return this.connector.shown.has("mail") || this.listed.size >= TELLING_TITLES;
  }

  async open(): Promise<void> {
    await this.connector.connect(this.trial);
    await toolsCheck.run(this.trial);
    this.intents = intentsOf(this.connector.tools);
  }

  /** Undefined where there is no reply to look at. */
  async call(
    operation: Operation,
    mapping: Mapping,
    item: Item,
    inputs: Values = {},
  ): Promise<Reply | undefined> {
    const { connector, trial, config } = this;
    const { tool } = mapping;
    const namesakes = this.intents.filter((intent) => intent.tool.name === tool);
    if (namesakes.some(whyMayWrite) || this.silent.has(tool)) return undefined;
    // On another account a UID is that of a real mail, which a read would mark as seen.
    if (placeholdersIn(mapping).includes("item.imapUid") && !this.readsOurMail) return undefined;
    config.ops = { [operation]: mapping };
    config.attachmentsOf = item.kind === "note" ? "notes" : "mail";
    try {
      await connector.connect(trial);
      const usual = /^attachments\.|\.read$/.test(operation)
        ? await addressOf(trial, operation, item)
        : { ...scopeOf(connector.setting, item), query: queryFor(connector, item) };
      const reply = await trial.call(operation, { ...usual, ...inputs });
      if (operation.startsWith("mail.")) this.noteListed(listingOf(connector, operation, reply));
      if (!reply.refusal) this.setbacks.set(tool, "its replies showed no seeded item");
      else if (!this.setbacks.has(tool)) this.setbacks.set(tool, "it returned errors");
      return reply;
    } catch (error) {
      connector.setting.signal.throwIfAborted();
      if (!(error instanceof Failure || error instanceof Unchecked)) throw error;
      // Each further try would cost the whole time limit.
      if (error instanceof NoAnswer) this.silent.add(tool);
      if (error instanceof Failure)
        this.setbacks.set(
          tool,
          error instanceof NoAnswer ? "it gave no answer" : "its reply was invalid, or held a secret",
        );
      return undefined;
    }
  }

  private noteListed(listing: Listing): void {
    // The user's included mail came from a real account, which may still have it.
    for (const item of listing.among(listing.census.items.filter(({ source }) => !source)))
      this.listed.add(item);
  }
}
