import { McptestError } from "../../core/support/errors.js";
import { NOTHING_TO_DO, type Change, type Plan } from "../../core/engine/plan.js";
import type { Context } from "../../core/engine/provisioner.js";
import { SharedFile } from "../../core/support/shared-file.js";
import { encodingOf, lineAt } from "../../core/support/text-file.js";
import { otherAlias } from "./entries.js";
import { addAlias, hasOurNote, readAliases, removeAlias, type Aliases } from "./python-aliases.js";

/** The Python file whose `USER_ALIASES` maps the OAuth client to the test user. */
export class AliasFile {
  private readonly file: SharedFile;

  constructor(
    path: string,
    private readonly client: string,
    private readonly context: Context,
  ) {
    this.file = new SharedFile(path);
  }

  async refuseOtherUser(): Promise<void> {
    this.aliasesIn(this.decode(await this.file.read()));
  }

  planAdding(): Promise<Plan> {
    return this.plan("create", (source) => {
      const { isCertain, literal } = this.aliasesIn(source);
      return literal && !isCertain ? addAlias(source, literal, this.client, this.context.user) : source;
    });
  }

  /** An alias that can be neither confirmed nor added is a difference that only the user can repair. */
  async planConfirming(): Promise<Plan> {
    const source = this.decode(await this.file.read());
    const { isCertain, literal, doubt } = this.aliasesIn(source);
    if (isCertain) return NOTHING_TO_DO;
    if (literal) return this.planAdding();
    const { client, context, file } = this;
    const line = doubt && lineAt(source, doubt.offset);
    const setting = `USER_ALIASES["${client}"] = "${context.user}"`;
    const error = new McptestError(
      "config",
      `In ${file.path} the alias "${client}" cannot be confirmed, so tests might reach another user's data: ` +
        (doubt ? `the code in line ${line} decides on it.` : "the file sets no USER_ALIASES."),
      !doubt
        ? "Set `serverConfig.aliasFile` to the file that does."
        : doubt.isInFunction
          ? "Keep that function from changing USER_ALIASES, or set the alias yourself and remove `serverConfig.aliasFile`."
          : `Add this after that code, unindented. If "${client}" is somebody's alias already, set \`serverConfig.client\` first.\n${setting}`,
    );
    return {
      changes: [{ action: "update", item: `alias ${client} in ${file.path}, which cannot be confirmed` }],
      apply: () => Promise.reject(error),
    };
  }

  planRemoval(): Promise<Plan> {
    const { client, context, file } = this;
    return this.plan("delete", (source) => {
      const removed = removeAlias(source, client, context.user);
      if (removed === source && hasOurNote(source, client)) {
        context.reporter.warn(
          `USER_ALIASES in ${file.path} has changed since we added "${client}", so remove that entry yourself.`,
        );
      }
      return removed;
    });
  }

  private aliasesIn(source: string): Aliases {
    const aliases = readAliases(source, this.client);
    const other = aliases.users.find((user) => user !== this.context.user);
    if (other !== undefined) throw otherAlias(this.file.path, this.client, other);
    return aliases;
  }

  private async plan(action: Change["action"], edit: (source: string) => string): Promise<Plan> {
    const source = this.decode(await this.file.read());
    if (edit(source) === source) return NOTHING_TO_DO;
    await this.file.assertEditable();
    return {
      changes: [{ action, item: `alias ${this.client} in ${this.file.path}` }],
      apply: () => this.file.edit(this.context, (bytes) => Buffer.from(edit(this.decode(bytes)), "latin1")),
    };
  }

  /** As Latin-1, which keeps every byte whatever encoding the file declares. */
  private decode(bytes: Buffer | undefined): string {
    const { path } = this.file;
    if (!bytes)
      throw new McptestError("config", `${path} does not exist.`, "Correct `serverConfig.aliasFile`.");
    if (encodingOf(bytes) === "utf-8") return bytes.toString("latin1");
    throw new McptestError("config", `${path} is in UTF-16, which Python cannot read.`, "Save it as UTF-8.");
  }
}
