import { OPERATION_NAMES, type Operation } from "../../project/config/connector-operations.js";
import type { ConnectorConfig, Mapping } from "../../project/config/connector-schema.js";
import { placeholdersIn } from "./placeholders.js";
import { backendBehind } from "./proxy.js";
import { READ_VERBS, SUBJECTS, operationOf, type Subject } from "./subjects.js";

/** What a connector's config says, which needs no account and no server. */
export class Profile {
  constructor(
    readonly name: string,
    readonly config: ConnectorConfig,
  ) {}

  /** Whether it reads a plain folder in place of oCIS. */
  get usesFolder(): boolean {
    return placeholdersIn(this.config).includes("files.dir");
  }

  get usesImap(): boolean {
    return placeholdersIn(this.config).some((name) => /^(imap\.|item\.imap)/.test(name));
  }

  get namesMailByUid(): boolean {
    return placeholdersIn(this.config).includes("item.imapUid");
  }

  get budget(): { readonly replyChars?: number; readonly requests?: number } {
    const { budget = {} } = this.config;
    return typeof budget === "number" ? { replyChars: budget } : budget;
  }

  get subjects(): Subject[] {
    return [...new Set(OPERATION_NAMES.filter((one) => this.maps(one)).map((one) => this.subjectOf(one)))];
  }

  get readable(): Subject[] {
    return this.subjects.filter((subject) =>
      READ_VERBS.some((verb) => this.maps(operationOf(subject, verb))),
    );
  }

  /** The backends that it is tested on, or is told of. */
  get backends(): string[] {
    const named = placeholdersIn(this.config).map((name) => backendBehind(name.split(".")[0] ?? ""));
    return Object.entries(SUBJECTS)
      .filter(([subject, { backend }]) => {
        const isTested =
          this.subjects.includes(subject as Subject) && !(subject === "files" && this.usesFolder);
        return isTested || named.includes(backend);
      })
      .map(([, { backend }]) => backend);
  }

  subjectOf(operation: Operation): Subject {
    const [subject] = operation.split(".");
    return subject === "attachments" ? (this.config.attachmentsOf ?? "mail") : (subject as Subject);
  }

  mappingsOf(operation: Operation): Mapping[] {
    return [this.config.ops?.[operation] ?? []].flat();
  }

  maps(operation: Operation): boolean {
    return this.mappingsOf(operation).length > 0;
  }

  writes(subject: Subject): boolean {
    const verbs = ["create", "update", "delete", "flag", "move", "send"] as const;
    return verbs.some((verb) => this.maps(operationOf(subject, verb)));
  }

  uses(operation: Operation, placeholder: string): boolean {
    return placeholdersIn(this.mappingsOf(operation)).includes(placeholder);
  }
}
