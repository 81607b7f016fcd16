import { randomBytes } from "node:crypto";
import { chmod, rm } from "node:fs/promises";
import { McptestError, unlessMissing } from "../support/errors.js";
import { writeJson } from "../support/files.js";
import { isRecord, parseObject } from "../support/json.js";
import { resolveLinks } from "../support/paths.js";
import type { Secrets } from "./provisioner.js";
import type { Task } from "../support/reporter.js";
import { withLockBeside } from "../support/shared-file.js";
import { readTextFile } from "../support/text-file.js";
import { stat } from "../support/quick-fs.js";

const LIMIT_BYTES = 1024 * 1024;

/** 128 random bits, in a form that passes password rules and needs no quoting in a URL or a shell. */
export function newSecret(): string {
  return `Mt1-${randomBytes(16).toString("hex")}`;
}

/** The file that holds each test user's secrets. */
export class Credentials {
  constructor(
    readonly path: string,
    private readonly user: string,
  ) {}

  async load(): Promise<Secrets | undefined> {
    return (await this.readAll()).get(this.user);
  }

  async save(secrets: Secrets, task: Task): Promise<void> {
    if (JSON.stringify(await this.load()) !== JSON.stringify(secrets)) {
      await this.change((accounts) => accounts.set(this.user, secrets), task);
    } else if (((await stat(this.path)).mode & 0o077) !== 0) {
      await chmod(this.path, 0o600);
    }
  }

  async forget(task: Task): Promise<void> {
    if (await this.load()) await this.change((accounts) => accounts.delete(this.user), task);
  }

  private async change(edit: (accounts: Map<string, Secrets>) => unknown, task: Task): Promise<void> {
    const path = await resolveLinks(this.path);
    await withLockBeside(path, task, async () => {
      const accounts = await this.readAll();
      edit(accounts);
      if (accounts.size === 0) return rm(path, { force: true });
      const content = { format: 1, accounts: Object.fromEntries(accounts) };
      const owner = process.getuid?.() === 0 ? await unlessMissing(stat(path)) : undefined;
      await writeJson(path, content, { mode: 0o600, owner, durable: true });
    });
  }

  private async readAll(): Promise<Map<string, Secrets>> {
    const text = (await unlessMissing(readTextFile(this.path, LIMIT_BYTES)))?.text ?? "";
    if (text.trim() === "") return new Map();
    const { format, accounts } = parseObject(text) ?? {};
    if (format === 1 && isRecord(accounts) && Object.values(accounts).every(holdsOnlyText)) {
      return new Map(Object.entries(accounts as Record<string, Secrets>));
    }
    throw new McptestError(
      "refused",
      `${this.path} is not a credentials file that this version of mcptest wrote, or it is damaged.`,
      "Set `credentials` to another path. If the file is ours, delete it and run `mcptest recreate`.",
    );
  }
}

function holdsOnlyText(value: unknown): boolean {
  return isRecord(value) && Object.values(value).every((secret) => typeof secret === "string");
}
