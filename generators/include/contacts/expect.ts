// The answer key of a user's card.
import { posix } from "node:path";
import type { ExpectOf } from "../../../core/manifest/expect/index.js";
import { isReal } from "../../../seeds/dates.js";
import type { Seed } from "../../../seeds/seed.js";
import { linesOf, partsOf, textOf, unescaped, type Block } from "../dav/content-lines.js";
import { parameterOf } from "../dav/head.js";
import type { Listener } from "../source.js";

type Contact = ExpectOf<"contact">;

/** What apps write for a year that is not known. */
const NO_YEAR = /^(-|000[014]|1604)$/;
/** Apple's names for what vCard 4.0 has. */
const APPLE = "X-ADDRESSBOOKSERVER-";

/** A group's `members` are as the card names them, until `withMemberIds` has seen all cards. */
export function expectCard(card: Block, source: Listener): Contact {
  const one = (name: string): string | undefined => textOf(card, name) || undefined;
  const all = (name: string): string[] => linesOf(card, name).flatMap(({ value }) => unescaped(value) || []);
  const parts = (name: string): string[][] =>
    linesOf(card, name).map(({ value }) => partsOf(value, ";").map(unescaped));
  const [[familyName = "", givenName = ""] = []] = parts("N");
  const addresses = parts("ADR").map(([, , street = "", city = "", , postalCode = "", country = ""]) => ({
    street,
    postalCode,
    city,
    country,
  }));
  const isGroup = (one("KIND") ?? one(`${APPLE}KIND`))?.toLowerCase() === "group";
  return {
    type: "contact",
    fullName: one("FN") ?? "",
    givenName,
    familyName,
    emails: all("EMAIL"),
    phones: all("TEL").map((number) => number.replace(/^tel:/, "")),
    organization: parts("ORG")[0]?.[0] || undefined,
    jobTitle: one("TITLE"),
    address: addresses.find((address) => Object.values(address).some(Boolean)),
    ...birthdayOf(card, source),
    note: one("NOTE") ?? "",
    members: isGroup ? [...all("MEMBER"), ...all(`${APPLE}MEMBER`)] : undefined,
  };
}

function birthdayOf(card: Block, { warn }: Listener): Pick<Contact, "birthday" | "birthdayWithoutYear"> {
  const [written] = linesOf(card, "BDAY");
  if (!written) return {};
  const [, year = "", month = "", day = ""] =
    /^(\d{4}|-)-?-?(\d\d)-?(\d\d)(?:[T Z]|$)/.exec(written.value) ?? [];
  const hasYear = !NO_YEAR.test(year) && year !== parameterOf(written.head, "X-APPLE-OMIT-YEAR");
  const birthday = `${hasYear ? year : "2000"}-${month}-${day}`;
  if (isReal(birthday))
    return hasYear ? { birthday } : { birthdayWithoutYear: { month: Number(month), day: Number(day) } };
  warn(
    `has a BDAY that is no day such as 1984-06-17 in the card in line ${card.lineNumber}, so its \`expect\` has none.`,
  );
  return {};
}

/** A group names its members by UID or address, and they may be in other files. Those that its address book lacks are left out. */
export function withMemberIds(seeds: readonly Seed[]): Seed[] {
  const keyOf = ({ path }: Seed, uid: string): string =>
    `${posix.dirname(path)}/${uid.toLowerCase().replace(/^urn:uuid:/, "")}`;
  const namesOf = (seed: Seed): string[] =>
    seed.kind === "contact" && seed.expect.type === "contact"
      ? [seed.uid, ...seed.expect.emails.map((address) => `mailto:${address}`)]
      : [];
  const ids = new Map(seeds.flatMap((seed) => namesOf(seed).map((name) => [keyOf(seed, name), seed.id])));
  return seeds.map((seed) => {
    if (seed.expect.type !== "contact" || !seed.expect.members) return seed;
    const members = new Set(seed.expect.members.flatMap((uid) => ids.get(keyOf(seed, uid)) ?? []));
    return { ...seed, expect: { ...seed.expect, members: [...members] } };
  });
}
