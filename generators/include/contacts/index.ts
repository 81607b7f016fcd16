import { readFile } from "node:fs/promises";
import { unescape } from "node:querystring";
import type { ExpectOf } from "../../../core/manifest/expect/index.js";
import { ADDRESS_BOOK } from "../../../seeds/builders.js";
import { isReal } from "../../../seeds/dates.js";
import type { Seed } from "../../../seeds/seed.js";
import {
  format,
  line,
  linesOf,
  mapLines,
  parseBlocks,
  unescaped,
  valueOf,
  withDefault,
  type Block,
  type Line,
} from "../dav/content-lines.js";
import { placeOf, withUids } from "../dav/item.js";
import { escaped } from "../dav/escaping.js";
import type { Source } from "../source.js";

/** In these a comma is no text, or a semicolon parts the components. */
const NOT_TEXT = /^(PHOTO|LOGO|SOUND|KEY|GEO|URL|CATEGORIES|X-.*)$/;
const STRUCTURED = /^(N|ADR|ORG)$/;
/** How Android writes a label that the user has typed. */
const OWN_LABEL = /(?<=;)X-CUSTOM\(([^;]*)\)(?=;|$)/gi;

export async function readContacts(source: Source): Promise<Seed[]> {
  const cards = withUids(parseBlocks(await readFile(source.path), "VCARD"));
  if (cards.length === 0) source.warn("holds no contact.");
  return cards.flatMap((written): Seed[] => {
    const place = placeOf(source, ADDRESS_BOOK, valueOf(written, "UID") ?? "", ".vcf");
    if (source.isOff(place.id)) return [];
    // A server refuses a card with no FN, which is how phones export a company or a bare number.
    const modern = modernised(written);
    const named = withDefault(modern, "FN", () => nameOf(modern));
    const card = mapLines(named, escaped);
    const content = { format: "text", text: format(card) } as const;
    return [{ kind: "contact", ...place, mediaType: "text/vcard", content, expect: expectationOf(card) }];
  });
}

/** Android and Outlook export vCard 2.1, of which Radicale loses the types and all after a comma. */
function modernised(card: Block): Block {
  const version = valueOf(card, "VERSION")?.trim() ?? "2.1";
  const lines = card.lines.filter(({ name }) => name !== "VERSION");
  if (version !== "2.1") return { ...card, lines: [line("VERSION", version), ...lines] };
  return { ...card, lines: [line("VERSION", "3.0"), ...lines.map(asVersion3)] };
}

function asVersion3({ name, head, value }: Line): Line {
  const [property = "", ...parameters] = head
    .replace(OWN_LABEL, (_, label: string) => labelOf(label))
    .split(";");
  const isBase64 = (parameter: string): boolean => /^(ENCODING=)?BASE64$/i.test(parameter);
  const named = parameters.filter((one) => one.includes("=") && !/^ENCODING=/i.test(one));
  const types = parameters.filter((one) => !one.includes("=") && !isBase64(one) && !/^[78]BIT$/i.test(one));
  const encoding = parameters.some(isBase64) ? ["ENCODING=b"] : [];
  const newHead = [
    property,
    ...encoding,
    ...named,
    ...(types.length > 0 ? [`TYPE=${types.join()}`] : []),
  ].join(";");
  if (encoding.length > 0) return line(newHead, value.replace(/\s/g, ""));
  if (NOT_TEXT.test(name)) return line(newHead, value);
  // In 2.1 a backslash escapes nothing but a semicolon.
  return line(newHead, value.replace(STRUCTURED.test(name) ? /\\(?!;)|,/g : /\\(?!;)|,|(?<!\\);/g, "\\$&"));
}

/** As a bare type, which has no way to escape what would end it. */
function labelOf(written: string): string {
  const [, encoded] = /ENCODING=QUOTED-PRINTABLE,(.*)/i.exec(written) ?? [];
  const label = encoded === undefined ? written : unescape(encoded.replaceAll("=", "%"));
  return label.replace(/[\p{Cc}";:,=]/gu, " ").trim() || "X-CUSTOM";
}

function nameOf(card: Block): string {
  const [family, given, middle] = (valueOf(card, "N") ?? "").split(/(?<!\\);/);
  const others = ["ORG", "NICKNAME", "EMAIL", "TEL"].map((name) => valueOf(card, name)?.split(/(?<!\\);/)[0]);
  return [[given, middle, family].filter(Boolean).join(" "), ...others].find(Boolean) ?? "";
}

function expectationOf(card: Block): ExpectOf<"contact"> {
  const one = (name: string): string | undefined => unescaped(valueOf(card, name) ?? "") || undefined;
  const all = (name: string): string[] => linesOf(card, name).flatMap(({ value }) => unescaped(value) || []);
  const parts = (name: string): string[] => (valueOf(card, name) ?? "").split(/(?<!\\);/).map(unescaped);
  const [familyName = "", givenName = ""] = parts("N");
  const [, , street = "", city = "", , postalCode = "", country = ""] = parts("ADR");
  const [, year, month = "", day = ""] = /^(\d{4}|-)-?(\d\d)-?(\d\d)(?:T|$)/.exec(one("BDAY") ?? "") ?? [];
  // Apple writes 1604 where the year is not known.
  const hasYear = year !== undefined && year !== "-" && year !== "1604";
  const birthday = `${year ?? ""}-${month}-${day}`;
  return {
    type: "contact",
    fullName: one("FN") ?? "",
    givenName,
    familyName,
    emails: all("EMAIL"),
    phones: all("TEL").map((number) => number.replace(/^tel:/, "")),
    organization: parts("ORG").find((name, index) => index === 0 && name),
    jobTitle: one("TITLE"),
    address: one("ADR") === undefined ? undefined : { street, postalCode, city, country },
    birthday: hasYear && isReal(birthday) ? birthday : undefined,
    birthdayWithoutYear: year && !hasYear ? { month: Number(month), day: Number(day) } : undefined,
    note: one("NOTE") ?? "",
  };
}
