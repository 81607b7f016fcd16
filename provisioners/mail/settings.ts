import type { LocalServer } from "../../core/engine/target.js";

export interface ImapSettings {
  /** Dovecot's own files: its logins, UID lists and indexes. None lies in the Maildirs. */
  readonly folder: string;
  readonly address: string;
  readonly pid: LocalServer["pid"];
}

export interface MailSettings {
  readonly root: string;
  readonly imap?: ImapSettings;
  /** The SMTP server's settings, and the mail that it has taken. */
  readonly smtp?: string;
  /** The servers that the config has off. One may still run from before. */
  readonly retired?: readonly (Pick<LocalServer, "pid" | "stop"> & { label: string; folder: string })[];
}
