import { Secrets } from "../../core/support/secrets.js";

/** Narrower than `isSecretName`, which would take XAUTHORITY or KEYMAP for a secret. */
const SECRET_VARIABLE = /token|passw|secret|_auth|api_?key/i;

/** Installers echo their registry's address and settings, which may hold a login that we were never told. */
export function redact(text: string): string {
  const secrets = new Secrets();
  for (const [name, value = ""] of Object.entries(process.env))
    if (SECRET_VARIABLE.test(name)) secrets.add(value);
  return secrets.redact(
    text
      .replace(/(?<=:\/\/)[^\s/:]+:(?!\d+\/)\S*@/g, "***@")
      .replace(/(?<=:\/\/)[^\s/]+@/g, "***@")
      .replace(/(:\/\/[^\s?]+\?)[^\s'"]+/g, "$1***")
      .replace(/(:\/\/[^\s/]+\/t\/)[^\s/]+/g, "$1***")
      .replace(/((?:_auth|_authToken|_password)\s*=\s*|\bauthorization:\s*\w+ )\S+/gi, "$1***"),
  );
}
