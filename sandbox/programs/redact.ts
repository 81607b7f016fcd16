const SECRET_NAME = /token|passw|secret|_auth|api_?key/i;
/** Shorter values, such as "1" or "true", are switches and would blank out harmless text. */
const SHORTEST_SECRET = 6;

/** Installers echo their registry's address and settings, which often hold a login. */
export function redact(text: string): string {
  let redacted = text
    .replace(/(?<=:\/\/)[^\s/:]+:(?!\d+\/)\S*@/g, "***@")
    .replace(/(?<=:\/\/)[^\s/]+@/g, "***@")
    .replace(/(:\/\/[^\s?]+\?)[^\s'"]+/g, "$1***")
    .replace(/(:\/\/[^\s/]+\/t\/)[^\s/]+/g, "$1***")
    .replace(/((?:_auth|_authToken|_password)\s*=\s*|\bauthorization:\s*\w+ )\S+/gi, "$1***");
  for (const [name, value = ""] of Object.entries(process.env)) {
    if (SECRET_NAME.test(name) && value.length >= SHORTEST_SECRET)
      redacted = redacted.replaceAll(value, "***");
  }
  return redacted;
}
