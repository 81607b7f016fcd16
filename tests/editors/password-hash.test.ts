import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { hashPassword, kindOf, verifyPassword } from "../../provisioners/radicale/password-hash.js";
import { HASH_KINDS } from "../../provisioners/radicale/settings.js";
import { pinnedRadicale } from "../support/tools.js";

const PASSWORD = "Grüße 🌻:x";

/** Made by argon2-cffi, Apache's htpasswd and `openssl passwd`. */
const VECTORS = [
  [
    "argon2",
    "$argon2id$v=19$m=64,t=1,p=1$ygRUHQoqdNg6TjwxVx0IkQ$jWGAw08PLgqqhHPnIIHQTv7FdMBqGzgWkAB8NnoGKqw",
  ],
  ["argon2", "$argon2i$v=19$m=64,t=1,p=1$dlO0V/Het6u2SkmWFl7dIQ$xLhckBtfBymy5ZIKiTIejZDjPKp9bugDQc7dMtK/D3E"],
  ["bcrypt", "$2y$04$ImXh68x52xVmTq1/JBmwMeMlChlncTonMJ8.ggOFe2HmW714sxaoy"],
  ["md5", "$apr1$m6.2XnBI$lykMb/pp.83Dh..wapff61"],
  [
    "sha512",
    "$6$rounds=1000$y/veD87ic9qs3vYK$PTwwAyUxKS3CTGbgAH1b6QrujtEsvtYf4ZB2iqM4PTgv3BLGF1GsYJHR6LK4AT4ES03Jq6NY3TW38CAd5bM1Y.",
  ],
  ["sha256", "$5$MrEahIqXohmE42TT$vhHJkIQCQQcZbhTmB6/4l1LUZ33anIhm2T7GW.8.bR4"],
  [
    "sha512",
    "$6$68eu8bTAkBaU63wS$3afgmEpop7pNikwSlTLy.m2N8GjmY85V.7Mc.YpsEVdie1Nae8ZGt5mXfnmQSD76cQPWV2R68v/Nb.z96sWmx1",
  ],
  ["plain", Buffer.from(PASSWORD).toString("latin1")],
] as const;

it.each(VECTORS)("knows another program's %s hash", async (kind, hash) => {
  expect(kindOf(hash)).toBe(kind);
  expect(await verifyPassword(PASSWORD, hash)).toBe(true);
  expect(await verifyPassword("Gruesse :x", hash)).toBe(false);
});

it.each(HASH_KINDS)("verifies its own %s hash", async (kind) => {
  const hash = await hashPassword(PASSWORD, kind);
  expect([kindOf(hash), await verifyPassword(PASSWORD, hash)]).toEqual([kind, true]);
});

it("makes hashes that the libraries of Radicale accept", async () => {
  const kinds = ["bcrypt", "md5", "sha256", "sha512"] as const;
  const hashes = await Promise.all(kinds.map((kind) => hashPassword(PASSWORD, kind)));
  const script = `
import bcrypt, json, sys
from passlib.hash import apr_md5_crypt, sha256_crypt, sha512_crypt
password, first, *rest = json.loads(sys.stdin.buffer.read())
schemes = zip((apr_md5_crypt, sha256_crypt, sha512_crypt), rest)
print(bcrypt.checkpw(password.encode(), first.encode()), *(s.verify(password, h) for s, h in schemes))`;
  const python = join(dirname(await pinnedRadicale()), "bin", "python");
  const input = JSON.stringify([PASSWORD, ...hashes]);
  expect(execFileSync(python, ["-c", script], { input, encoding: "utf8" })).toBe("True True True True\n");
});

it.each(["$2y$", "$apr1$", "$5$x", "$6$rounds=x$y$z", "$argon2id$"])(
  "takes %s for no match",
  async (hash) => {
    expect(await verifyPassword(PASSWORD, hash)).toBe(false);
  },
);
