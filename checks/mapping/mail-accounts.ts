// An IMAP login sees one mail account, so a connector is asked only about the mail that it can reach.
import { accountOf } from "../../core/manifest/maildir.js";
import { placeholdersIn } from "./placeholders.js";
import type { Profile } from "./profile.js";
import type { Setting } from "./setting.js";

const LOGIN = "imap.users.";

/** Those that have an IMAP login, the usual one first. */
export function mailAccountsOf({ values }: Setting): string[] {
  return accountsNamedBy(Object.keys(values));
}

function accountsNamedBy(placeholders: readonly string[]): string[] {
  return [
    ...new Set(placeholders.flatMap((name) => (name.startsWith(LOGIN) ? name.slice(LOGIN.length) : []))),
  ];
}

/** Whether it can be logged in to each account in turn. */
export function takesAnyLogin({ config }: Profile): boolean {
  const names = placeholdersIn(config);
  return (
    config.mailAccount === undefined && names.includes("imap.user") && accountsNamedBy(names).length === 0
  );
}

/** Undefined where it reaches them all at once. */
export function accountsReachedBy(profile: Profile, setting: Setting): string[] | undefined {
  const { config } = profile;
  if (config.mailAccount !== undefined) return [config.mailAccount];
  if (!profile.usesImap) return undefined;
  const names = placeholdersIn(config);
  const usual = mailAccountsOf(setting).slice(0, 1);
  const given = [...(names.includes("imap.user") ? usual : []), ...accountsNamedBy(names)];
  if (names.includes("account")) return given.length > 0 ? given : undefined;
  return given.length > 0 ? given.slice(0, 1) : usual;
}

/** With the mail of these accounts alone, and the first one's login as `{imap.user}` and `{smtp.user}`. */
export function withinAccounts(setting: Setting, profile: Profile, accounts: readonly string[]): Setting {
  const { ops } = profile.config;
  // A UID holds within one mailbox, and a tool that is told of none takes the inbox.
  const isInboxOnly =
    profile.namesMailByUid && !placeholdersIn(ops).some((name) => /^(folder|item\.imapMailbox)$/.test(name));
  const isReached = (path: string): boolean =>
    accounts.some((account) => `${path}/`.startsWith(isInboxOnly ? `${account}/INBOX/cur/` : `${account}/`));
  const { items, data } = setting.manifest;
  const containers = data.containers.filter(
    ({ kind, path }) => kind !== "mailbox" || isReached(`${path}/cur`),
  );
  // Every login has an inbox to plant in, seeded or not.
  const inbox = { kind: "mailbox", preset: "", path: `${accounts[0]}/INBOX` } as const;
  const manifest = setting.manifest.withOnly({
    items: items.filter(({ kind, path }) => kind !== "mail" || isReached(path)),
    containers: containers.some(({ kind }) => kind === "mailbox") ? containers : [...containers, inbox],
  });
  const login = setting.values[`${LOGIN}${accounts[0]}`];
  const logins = ["imap.user", "smtp.user"].filter((name) => login && name in setting.values);
  const values = { ...setting.values, ...Object.fromEntries(logins.map((name) => [name, login])) };
  return { ...setting, manifest, values };
}

/** The accounts that have mail in the one setting and none in the other. */
export function accountsBeyond(own: Setting, whole: Setting): string[] {
  const [reached = [], all = []] = [own, whole].map(({ manifest }) => [
    ...new Set(manifest.ofKind("mail").map(({ path }) => accountOf(path))),
  ]);
  return all.filter((account) => !reached.includes(account));
}
