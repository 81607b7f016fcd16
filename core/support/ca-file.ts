// A server often keeps its certificate beside its key, where only root can read it. So each run that can read
// `caFile` keeps a copy in the state folder, for those that cannot.
import { constants } from "node:fs";
import { join } from "node:path";
import { McptestError, systemCode, unlessMissing } from "./errors.js";
import { writeAtomically } from "./files.js";
import { sha256 } from "./hash.js";
import type { Trust } from "./http-transport.js";
import { access, readFile } from "./quick-fs.js";
import { readNamedFile } from "./text-file.js";

/** The file may hold the key too. */
const CERTIFICATES = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

function copyOf(caFile: string, state: string): string {
  return join(state, "certificates", `${sha256(caFile).slice(0, 16)}.crt`);
}

async function isForbidden(path: string): Promise<boolean> {
  return access(path, constants.R_OK).then(
    () => false,
    (error: unknown) => systemCode(error) === "EACCES",
  );
}

/** `caFile` itself, or its copy where this user may not read it. */
export async function readableCaFile(caFile: string | undefined, state: string): Promise<string | undefined> {
  return caFile !== undefined && (await isForbidden(caFile)) ? copyOf(caFile, state) : caFile;
}

/** @param keep Whether this run may write to the state folder. */
export async function trustOf(
  section: { caFile?: string; insecure?: boolean },
  state: string,
  keep = false,
): Promise<Trust> {
  const { caFile, insecure } = section;
  if (caFile === undefined) return { insecure };
  const copy = copyOf(caFile, state);
  const kept = await unlessMissing(readFile(copy, "utf8"));
  if (await isForbidden(caFile)) {
    const renewal = `Run \`sudo mcptest recreate\` once, which keeps a copy of ${caFile} that you can read.`;
    if (kept !== undefined) return { ca: kept, insecure, renewal };
    throw new McptestError("config", `You have no permission to read \`caFile\` (${caFile}).`, renewal);
  }
  const trust = await readTrust(section);
  const certificates = `${trust.ca?.match(CERTIFICATES)?.join("\n") ?? ""}\n`;
  if (keep && certificates !== kept) await writeAtomically(copy, certificates);
  return trust;
}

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
