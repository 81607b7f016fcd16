import { rm, stat } from "node:fs/promises";
import { McptestError, unlessMissing } from "../../core/support/errors.js";
import { writeAtomically } from "../../core/support/files.js";
import { parseObject } from "../../core/support/json.js";
import { NOTHING_TO_DO, type Plan } from "../../core/engine/plan.js";
import type { Context, Secrets } from "../../core/engine/provisioner.js";
import { SharedFile, withLockBeside } from "../../core/support/shared-file.js";
import { decodeText, encodeText, type TextFile } from "../../core/support/text-file.js";
import { ALIASES, Entries } from "./entries.js";
import { JsonDocument } from "./json-document.js";
import { SECTIONS, type ServerConfigSettings } from "./settings.js";
import { ALL_SECTIONS, secretIn } from "./shapes.js";

const NEW_FILE = "{\n}\n";

/** The config.json on disk. */
export class ConfigFile {
  private readonly file: SharedFile;

  constructor(
    private readonly settings: ServerConfigSettings,
    private readonly context: Pick<Context, "user" | "secrets" | "recreating">,
  ) {
    this.file = new SharedFile(settings.file);
  }

  async entries(): Promise<Entries> {
    return this.open(await this.file.read()).entries;
  }

  /** Those in our own entries, or in any of this user's when they are being adopted. */
  async secrets(adopting: boolean): Promise<Secrets> {
    const { document, ours, madeFile } = await this.entries();
    const secrets: Record<string, string> = {};
    const { user } = this.context;
    for (const section of adopting ? ALL_SECTIONS : ours) {
      const secret = secretIn(document.get([section, user]), section, user, this.settings);
      if (secret) secrets[SECTIONS[section].backend] ??= secret;
    }
    const token = document.get([this.settings.client, "token"]);
    return madeFile && typeof token === "string" && token ? { ...secrets, "server-config": token } : secrets;
  }

  planWriting(task: Context): Promise<Plan> {
    return this.plan(task, (entries) => {
      // Asked again under the lock, since the file may have changed since it was inspected.
      if (entries.foreign.length > 0 && !task.adopting) {
        throw new McptestError(
          "refused",
          `${this.file.path} has entries for "${task.user}" that are not ours.`,
          "Run the command again.",
        );
      }
      entries.write();
    });
  }

  async planRemoval(task: Context): Promise<Plan> {
    if (!(await this.entries()).isMarked) return NOTHING_TO_DO;
    return this.plan(task, (entries) => entries.remove());
  }

  private async plan(task: Context, edit: (entries: Entries) => void): Promise<Plan> {
    const edited = (bytes: Buffer | undefined): { entries: Entries; bytes: Buffer | undefined } => {
      const { entries, saved } = this.open(bytes);
      edit(entries);
      const { text } = entries.document;
      const isEmpty = this.settings.own
        ? entries.document.isEmpty([ALIASES])
        : entries.madeFile && text === NEW_FILE;
      return { entries, bytes: isEmpty ? undefined : encodeText({ ...saved, text }) };
    };
    const { changes } = edited(await this.file.read()).entries;
    const change = (current: Buffer | undefined): Buffer | undefined => edited(current).bytes;
    if (this.settings.own) {
      const isPrivate = ((await unlessMissing(stat(this.file.path)))?.mode ?? 0) % 0o100 === 0;
      return changes.length === 0 && isPrivate
        ? NOTHING_TO_DO
        : { changes, apply: () => this.editOwn(task, change) };
    }
    if (changes.length === 0) return NOTHING_TO_DO;
    await this.file.assertEditable();
    return { changes, apply: () => this.file.edit(task, change) };
  }

  /** Parallel workers share our own file too, but nothing about it has to be kept except their entries. */
  private editOwn(task: Context, change: (current: Buffer | undefined) => Buffer | undefined): Promise<void> {
    const { path } = this.file;
    return withLockBeside(path, task, async () => {
      const bytes = change(await this.file.read());
      await (bytes ? writeAtomically(path, bytes, { mode: 0o600 }) : rm(path, { force: true }));
    });
  }

  private open(bytes: Buffer | undefined): { entries: Entries; saved: TextFile } {
    // Nobody else has anything to lose in our own file, so a broken one is written anew.
    const usable = bytes && (!this.settings.own || parseObject(bytes.toString()));
    const saved = decodeText(usable ? bytes : Buffer.from(NEW_FILE), this.file.path);
    const document = new JsonDocument(saved.text, this.file.path);
    return { entries: new Entries(document, this.settings, this.context, !usable), saved };
  }
}
