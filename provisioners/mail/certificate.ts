// The one certificate of a project's mail servers. Its workers share it, so that one `caFile` does for all.
import { generateKeyPairSync, randomBytes, sign, X509Certificate } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { unlessMissing } from "../../core/support/errors.js";
import { writeAtomically } from "../../core/support/files.js";
import { withLock } from "../../core/support/lock.js";
import { silentReporter, type Task } from "../../core/support/reporter.js";
import type { Identity } from "../backend.js";

export const CERTIFICATE_FILE = "certificate.pem";
export const KEY_FILE = "key.pem";

export async function identityIn(folder: string): Promise<Identity> {
  const read = (file: string): Promise<string> => readFile(join(folder, file), "utf8");
  return { key: await read(KEY_FILE), cert: await read(CERTIFICATE_FILE) };
}

export function ensureIdentity(folder: string, task: Task): Promise<void> {
  // The IMAP and SMTP servers start together, and one waits a moment for the other.
  return withLock(`${folder}.lock`, { ...task, reporter: silentReporter }, async () => {
    if (await unlessMissing(identityIn(folder))) return;
    const { key, cert } = selfSigned();
    await writeAtomically(join(folder, KEY_FILE), key, { mode: 0o600, durable: true });
    await writeAtomically(join(folder, CERTIFICATE_FILE), cert, { durable: true });
  });
}

/** One value in DER, of less than 64 kB. */
function der(tag: number, ...parts: (Buffer | string)[]): Buffer {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const { length } = body;
  const size = length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length & 255];
  return Buffer.concat([Buffer.from([tag, ...size]), body]);
}

const sequence = (...parts: Buffer[]): Buffer => der(0x30, ...parts);
const oid = (hex: string): Buffer => der(0x06, Buffer.from(hex, "hex"));
const extension = (id: string, ...parts: Buffer[]): Buffer =>
  sequence(oid(id), der(0x04, sequence(...parts)));

const OID = {
  ecdsaWithSha256: "2a8648ce3d040302",
  commonName: "550403",
  subjectAltName: "551d11",
  basicConstraints: "551d13",
  extendedKeyUsage: "551d25",
  serverAuth: "2b06010505070301",
};

/** It is no authority, so whoever trusts it trusts nothing but loopback. Tests may fake any date. */
function selfSigned(): Identity {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const algorithm = sequence(oid(OID.ecdsaWithSha256));
  // Where a client trusts several projects' certificates, it tells them apart by this name.
  const title = `mcptest ${randomBytes(4).toString("hex")}`;
  const name = sequence(der(0x31, sequence(oid(OID.commonName), der(0x0c, title))));
  const extensions = sequence(
    extension(OID.subjectAltName, der(0x82, "localhost"), der(0x87, Buffer.from([127, 0, 0, 1]))),
    extension(OID.basicConstraints),
    extension(OID.extendedKeyUsage, oid(OID.serverAuth)),
  );
  const body = sequence(
    der(0xa0, der(0x02, "\x02")),
    der(0x02, "\x01", randomBytes(15)),
    algorithm,
    name,
    sequence(der(0x17, "700101000000Z"), der(0x18, "99991231235959Z")),
    name,
    publicKey.export({ type: "spki", format: "der" }),
    der(0xa3, extensions),
  );
  const certificate = sequence(body, algorithm, der(0x03, "\0", sign("sha256", body, privateKey)));
  const key = privateKey.export({ type: "pkcs8", format: "pem" }).toString();
  return { key, cert: new X509Certificate(certificate).toString() };
}
