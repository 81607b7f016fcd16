import { McptestError } from "../../core/support/errors.js";
import { readNamedFile } from "../../core/support/text-file.js";
import { expandVariables } from "../../core/support/variables.js";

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
