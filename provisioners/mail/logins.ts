import { USUAL_MAIL_ACCOUNT } from "../../core/manifest/home.js";
import type { Manifest } from "../../core/manifest/manifest.js";
import { accountOf } from "../../core/manifest/maildir.js";
import { sha256 } from "../../core/support/hash.js";

/** The usual one comes first. A client needs a login also where no mail is seeded. */
export function accountsIn(manifest: Manifest): string[] {
  const accounts = new Set(manifest.containers("mailbox").map(({ path }) => accountOf(path)));
  const hasUsual = accounts.delete(USUAL_MAIL_ACCOUNT) || accounts.size === 0;
  return hasUsual ? [USUAL_MAIL_ACCOUNT, ...accounts] : [...accounts];
}

/** It is the account's address too, since many clients take the one for the other. `.test` is reserved. */
export function loginOf(user: string, account: string): string {
  return `${labelOf(account)}@${labelOf(user)}.test`;
}

function labelOf(name: string): string {
  const label = (name.toLowerCase().match(/[a-z0-9]+/g) ?? []).join("-").slice(0, 50);
  return label === name ? label : `${label || "x"}-${sha256(name).slice(0, 6)}`;
}
