import { McptestError, systemCode } from "../../core/support/errors.js";
import { markIsGone } from "../../core/engine/mark.js";
import type { Context } from "../../core/engine/provisioner.js";
import { resolveLinks } from "../../core/support/paths.js";
import { SharedFile, withLockBeside } from "../../core/support/shared-file.js";
import { encodingOf } from "../../core/support/text-file.js";
import {
  findLogin,
  hashesOfOthers,
  hasLoginsBelow,
  removeLogin,
  setLogin,
  wouldFollowBom,
  type Login,
  type Standing,
} from "./htpasswd.js";
import { hashPassword, kindBeside, kindOf, verifyPassword } from "./password-hash.js";
import type { RadicaleSettings } from "./settings.js";

const LOADED_AT_START = ["bcrypt", "argon2"];

/** The test user's line in the htpasswd file, and our mark above it. */
export class HtpasswdLogin {
  readonly file: SharedFile;
  readonly subject: string;

  constructor(
    private readonly settings: RadicaleSettings,
    private readonly context: Context,
    private readonly serverFails: () => Promise<boolean>,
  ) {
    this.file = new SharedFile(settings.htpasswd);
    this.subject = `The Radicale account "${context.user}" (${settings.htpasswd})`;
  }

  async find(): Promise<Login> {
    return findLogin(this.decode(await this.file.read()), this.context.user, this.context.recorded);
  }

  /** Our record may be out of date. Where this user may not read the htpasswd, it and the password have to do. */
  async assertMarked(mayBeOnTrial = false): Promise<void> {
    const login = await this.find().catch((error: unknown) => {
      if (systemCode(error) !== "EACCES") throw error;
    });
    const isOnTrial = mayBeOnTrial && login?.standing === "is trying";
    if (login && login.standing !== "manages" && !isOnTrial) throw markIsGone(this.subject);
  }

  /** Judged here and not by the server, which may remember a failed login for a while. */
  async workingHash(): Promise<string | undefined> {
    const text = this.decode(await this.file.read());
    const [hash, ...duplicates] = findLogin(text, this.context.user).hashes;
    if (hash === undefined || duplicates.length > 0) return undefined;
    const others = hashesOfOthers(text, this.context.user).map(kindOf);
    const accepted = this.settings.hash ? [this.settings.hash] : others;
    if (accepted.length > 0 && !accepted.includes(kindOf(hash))) return undefined;
    return (await verifyPassword(this.context.secret, hash)) ? hash : undefined;
  }

  async write(standing: Standing | undefined): Promise<void> {
    const put = async (hash: string): Promise<boolean> => {
      await this.edit((text) => setLogin(text, this.context.user, hash, standing));
      return true;
    };
    await this.alone(async () => {
      const working = await this.workingHash();
      return working === undefined ? this.putNewHash(put) : put(working);
    });
  }

  /** Like `write`, unless somebody has taken the name since it was inspected. */
  tryOut(): Promise<boolean> {
    const put = async (hash: string): Promise<boolean> => {
      let free = true;
      await this.edit((text) => {
        const { hashes, standing } = findLogin(text, this.context.user);
        free = standing === "is trying" || hashes.length === 0;
        return free ? setLogin(text, this.context.user, hash, "is trying") : text;
      });
      return free;
    };
    return this.alone(() => this.putNewHash(put));
  }

  /** Looks for our mark again, since the name may have changed hands while the user was asked to confirm. */
  remove(): Promise<void> {
    const { user, recorded } = this.context;
    return this.edit((text) => (findLogin(text, user, recorded).standing ? removeLogin(text, user) : text));
  }

  /** Undoes a `write` with no standing. */
  putBack(hash: string | undefined): Promise<void> {
    const { user } = this.context;
    return this.edit((text) => (hash === undefined ? removeLogin(text, user) : setLogin(text, user, hash)));
  }

  /**
   * With `autodetect`, Radicale fails on bcrypt and argon2 unless a line had them at its start. It always takes
   * md5. The wrong kind would fail the logins below ours, so it is tried only where there are none.
   * @param put Gives whether it has written the line.
   */
  private async putNewHash(put: (hash: string) => Promise<boolean>): Promise<boolean> {
    const { user, secret } = this.context;
    const text = this.decode(await this.file.read());
    const inUse = kindBeside(hashesOfOthers(text, user)) ?? kindBeside(findLogin(text, user).hashes);
    const kind = this.settings.hash ?? inUse ?? "bcrypt";
    const likeliest = await hashPassword(secret, kind);
    if (!(await put(likeliest))) return false;
    const mayTryMd5 = !this.settings.hash && LOADED_AT_START.includes(kind) && !hasLoginsBelow(text, user);
    if (!mayTryMd5 || !(await this.serverFails())) return true;
    if (!(await put(await hashPassword(secret, "md5")))) return false;
    return (await this.serverFails()) ? put(likeliest) : true;
  }

  /** While one worker tries a kind of hash, another would copy that kind, or take its failure for its own. */
  private async alone<T>(work: () => Promise<T>): Promise<T> {
    if (this.settings.hash) return work();
    return withLockBeside(`${await resolveLinks(this.file.path)}.trial`, this.context, work);
  }

  private edit(change: (text: string) => string): Promise<void> {
    return this.file.edit(this.context, (bytes) => Buffer.from(change(this.decode(bytes)), "latin1"));
  }

  private decode(bytes: Buffer | undefined): string {
    const { path } = this.file;
    if (!bytes) {
      throw new McptestError(
        "config",
        `The htpasswd file ${path} does not exist.`,
        "Set `radicale.htpasswd` to the file that htpasswd_filename names in Radicale's config.",
      );
    }
    if (encodingOf(bytes) !== "utf-8") {
      throw new McptestError(
        "config",
        `${path} is in UTF-16, which Radicale cannot read.`,
        "Save it as UTF-8.",
      );
    }
    const text = bytes.toString("latin1");
    if (!wouldFollowBom(text, this.context.user)) return text;
    throw new McptestError(
      "config",
      `${path} begins with a byte order mark, which Radicale would read as part of the test user's line.`,
      "Save it as UTF-8 without a byte order mark.",
    );
  }
}
