import { openStore } from "../../../core/engine/open-store.js";
import type { Store } from "../../../core/engine/store.js";
import { decodedFolder, folderOf } from "../../../core/manifest/imap.js";
import { accountOf } from "../../../core/manifest/maildir.js";
import { poll } from "../../../core/support/poll.js";
import type { Trial } from "../../client/trial.js";
import type { Values } from "../../mapping/placeholders.js";
import { maildirKeyOf } from "../../mapping/subjects.js";
import { ANYWHERE } from "../../stores/adapter.js";
import { draftOf } from "../../stores/drafts.js";
import { scratchMailboxOf } from "../../stores/maildir.js";
import { filingOf, idOf, refilingBetween, type Filed, type Refiling } from "../../stores/post-office.js";
import { some } from "../../text.js";
import { Failure } from "../../verdict.js";
import { readVerbsOf } from "../sample.js";
import { findOne } from "../writes.js";

/** A server may answer first and send from a queue. */
const ARRIVAL_MS = 5000;

export interface Planted extends Filed {
  readonly marker: string;
  readonly address: Values;
}

/** What a client calls the mailbox at ACCOUNT/FOLDER. */
export function nameOf(mailbox: string): string {
  return decodedFolder(folderOf(mailbox));
}

/** One check's hold on the account's mail: it plants messages, and tells what has become of them all. */
export class Desk {
  /** Where the run's own messages go, as ACCOUNT/FOLDER. */
  readonly usual: string;
  /** A second mailbox of that account. With IMAP every account has it. */
  readonly other: string;

  private constructor(
    readonly trial: Trial,
    readonly store: Store,
  ) {
    this.usual = scratchMailboxOf(trial.connector.setting.manifest);
    this.other = `${accountOf(this.usual)}/${nameOf(this.usual) === "Archive" ? "Drafts" : "Archive"}`;
  }

  static async of(trial: Trial): Promise<Desk> {
    const { project, reporter } = trial.connector.setting;
    return new Desk(trial, await openStore(project, "mail", { signal: trial.signal, reporter }));
  }

  /** @param letters Its flags, as a Maildir spells them. */
  async plant(letters = "", mailbox = this.usual): Promise<Planted> {
    const { trial } = this;
    const marker = trial.newMarker("mail", ANYWHERE);
    const draft = draftOf("mail", trial.connector.setting.manifest, marker);
    await (await trial.store("mail")).plant(marker, { ...draft, mailbox, letters });
    const { path, address } = await findOne(trial, "mail", marker);
    return { mailbox, key: maildirKeyOf(path), isNew: false, letters, path, marker, address };
  }

  /**
   * Has the server look into the mailbox, as a model does before it names a mail. One that keeps the mailbox open
   * learns of planted mail only with its next command.
   */
  async show(mailbox = this.usual): Promise<void> {
    const { connector } = this.trial;
    const [verb] = readVerbsOf(connector, "mail");
    if (!verb || !("imap.host" in connector.values)) return;
    // A mail of its own, since a read may mark it as seen.
    const { address, marker } = await this.plant("S", mailbox);
    await this.trial.call(`mail.${verb}`, { ...address, query: marker });
  }

  /** Gives what the call returns, and what it has changed in any mailbox. */
  async watch<T>(call: () => Promise<T>): Promise<[T, Refiling]> {
    const before = await filingOf(this.store);
    const result = await call();
    return [result, refilingBetween(before, await filingOf(this.store))];
  }

  /** How many mails the SMTP server has taken. */
  async sentCount(): Promise<number> {
    return (await this.store.sent?.())?.length ?? 0;
  }

  /** Waits a while for the SMTP server to have more than `earlier` mails. */
  async awaitArrival(earlier: number): Promise<void> {
    const patience = { everyMs: 25, forMs: ARRIVAL_MS, signal: this.trial.signal };
    await poll(async () => (await this.sentCount()) > earlier, patience);
  }

  /** Those of the mails that hold the marker. */
  async holding(marker: string, mails: readonly Filed[]): Promise<Filed[]> {
    const stored = await Promise.all(mails.map(({ path }) => this.store.get(path)));
    return mails.filter((_, index) => stored[index]?.bytes?.includes(marker));
  }
}

/** @param allowed The mails that the call was meant to change or to make. */
export function forbidOthers(refiling: Refiling, allowed: readonly Filed[], cause: string): void {
  const ids = new Set(allowed.map(idOf));
  const words = { gone: "is gone", added: "is new", reflagged: "has other flags" };
  const changes = (["gone", "added", "reflagged"] as const).flatMap((kind) =>
    refiling[kind].filter((one) => !ids.has(idOf(one))).map((one) => `${one.path} ${words[kind]}`),
  );
  if (changes.length > 0)
    throw new Failure(`In the backend ${some(changes)}.`, "No other mail changes").because(cause);
}
