import { McptestError, unlessMissing } from "./errors.js";
import type { Trust } from "./http-transport.js";
import { readTextFile } from "./text-file.js";
import { expandVariables } from "./variables.js";

const LIMIT_BYTES = 1024 * 1024;

export async function readTrust({
  caFile,
  insecure,
}: {
  caFile?: string;
  insecure?: boolean;
}): Promise<Trust> {
  if (caFile === undefined) return { insecure };
  const ca = await readNamedFile("caFile", caFile);
  if (ca.includes("-----BEGIN CERTIFICATE-----")) return { ca, insecure };
  throw new McptestError(
    "config",
    `\`caFile\` (${caFile}) holds no certificate in PEM form.`,
    "Use the server's .crt or .pem file.",
  );
}

export async function readAdminPassword({
  password,
  passwordFile,
}: {
  password?: string;
  passwordFile?: string;
}): Promise<string> {
  if (password !== undefined) return expandVariables(password, "ocis.admin.password");
  if (passwordFile === undefined) {
    throw new McptestError(
      "config",
      "Managing the oCIS user needs the administrator's password, and the config has none.",
      "Set `ocis.admin.password` to ${OCIS_ADMIN_PASSWORD}, or set `ocis.admin.passwordFile`.",
    );
  }
  const [line, another] = (await readNamedFile("ocis.admin.passwordFile", passwordFile))
    .split(/[\r\n]+/)
    .map((text) => text.trim())
    .filter(Boolean);
  if (line !== undefined && another === undefined) return line;
  throw new McptestError(
    "config",
    `The password file ${passwordFile} ${line === undefined ? "is empty" : "has more than one line"}.`,
    "It must hold the password and nothing else.",
  );
}

async function readNamedFile(setting: string, path: string): Promise<string> {
  const file = await unlessMissing(readTextFile(path, LIMIT_BYTES));
  if (file) return file.text;
  throw new McptestError("config", `${path} does not exist.`, `Correct \`${setting}\` in the config.`);
}
