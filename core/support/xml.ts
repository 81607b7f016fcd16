const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** For text and attribute values, in HTML too. Characters that XML cannot hold in any form become U+FFFD. */
export function escapeXml(text: string): string {
  return text
    .replace(/[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, "\ufffd")
    .replace(
      /[&<>"\t\n\r\x85\u2028\u2029]/g,
      (character) => ENTITIES[character] ?? `&#${character.charCodeAt(0)};`,
    );
}
