import { unescape } from "node:querystring";
import { line, valueOf, type Block, type Line } from "../dav/content-lines.js";

/** In these a comma is no text, or a semicolon parts the components. */
const NOT_TEXT = /^(PHOTO|LOGO|SOUND|KEY|GEO|URL|CATEGORIES|X-.*)$/;
const STRUCTURED = /^(N|ADR|ORG)$/;
/** How Android writes a label that the user has typed. */
const OWN_LABEL = /(?<=;)X-CUSTOM\(([^;]*)\)(?=;|$)/gi;

/** Android and Outlook export vCard 2.1, of which Radicale loses the types and all after a comma. */
export function modernised(card: Block): Block {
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
