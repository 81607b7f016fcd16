import { McptestError } from "../../core/errors.js";
import { NOTHING_TO_DO, type Change, type Plan } from "../../core/plan.js";
import type { Context } from "../../core/provisioner.js";
import { SharedFile } from "../../core/shared-file.js";
import { encodingOf } from "../../core/text-file.js";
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
    const { client, context, file } = this;
    return this.plan("create", (source) => {
      const { users, literal } = this.aliasesIn(source);
      if (users.length > 0) return source;
      if (literal) return addAlias(source, literal, client, context.user);
      context.reporter.warn(
        `${file.path} has no plain literal USER_ALIASES, so add this entry yourself: "${client}": "${context.user}",`,
      );
      return source;
    });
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
