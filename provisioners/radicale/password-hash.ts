import { randomBytes } from "node:crypto";
import { McptestError } from "../../core/support/errors.js";
import type { HashKind } from "./settings.js";

interface Scheme {
  readonly prefix: RegExp;
  hash(password: string): Promise<string>;
  verify(password: string, hash: string): Promise<boolean>;
}

const salt = (): string => randomBytes(8).toString("hex");
/** The libraries for the older kinds hash a string's low bytes, where the server hashes UTF-8. */
const asBytes = (password: string): string => Buffer.from(password).toString("latin1");

async function apacheMd5(password: string, saltOrHash: string): Promise<string> {
  // Its typings describe an ES module, but it is CommonJS.
  const { default: md5 } = (await import("apache-md5")) as unknown as {
    default: (...args: string[]) => string;
  };
  return md5(asBytes(password), saltOrHash);
}

function shaCrypt(id: 5 | 6): Scheme {
  return {
    prefix: new RegExp(`^\\$${id}\\$`),
    hash: async (password) => (await import("unixcrypt")).encrypt(password, `$${id}$${salt()}`),
    verify: async (password, hash) => (await import("unixcrypt")).verify(password, hash),
  };
}

// Radicale hashes on every request. The passwords are long and random, so the lowest costs are safe.
const SCHEMES: Record<HashKind, Scheme> = {
  bcrypt: {
    prefix: /^\$2[abxy]?\$/,
    hash: async (password) => (await import("bcryptjs")).hash(password, 5),
    verify: async (password, hash) => (await import("bcryptjs")).compare(password, hash),
  },
  md5: {
    prefix: /^\$apr1\$/,
    hash: (password) => apacheMd5(password, `$apr1$${salt().slice(0, 8)}`),
    verify: async (password, hash) => (await apacheMd5(password, hash)) === hash,
  },
  sha256: shaCrypt(5),
  sha512: shaCrypt(6),
  argon2: {
    prefix: /^\$argon2/,
    hash: async (password) => {
      const cost = { iterations: 1, parallelism: 1, memorySize: 1024, hashLength: 32 };
      return (await import("hash-wasm")).argon2id({ password, salt: salt(), ...cost, outputType: "encoded" });
    },
    verify: async (password, hash) => (await import("hash-wasm")).argon2Verify({ password, hash }),
  },
  plain: {
    prefix: /^/,
    hash: (password) => Promise.resolve(asBytes(password)),
    verify: (password, hash) => Promise.resolve(asBytes(password) === hash),
  },
};

export function kindOf(hash: string): HashKind {
  return (Object.keys(SCHEMES) as HashKind[]).find((kind) => SCHEMES[kind].prefix.test(hash)) ?? "plain";
}

/** A server set to one kind fails on any other, and one that detects kinds loads bcrypt only at its start. */
export function kindBeside(hashes: readonly string[]): HashKind | undefined {
  const kinds = new Set(hashes.map(kindOf));
  return (Object.keys(SCHEMES) as HashKind[]).find((kind) => kinds.has(kind));
}

export async function hashPassword(password: string, kind: HashKind): Promise<string> {
  const hash = await SCHEMES[kind].hash(password);
  // An adopted password can be anything, and one malformed line makes Radicale fail other users too.
  if (/^[^\r\n]+$/.test(hash)) return hash;
  throw new McptestError(
    "config",
    "The test user's Radicale password is empty or holds a line break, so a plain htpasswd cannot store it.",
    "Correct the password in config.json or in the credentials file.",
  );
}

export function verifyPassword(password: string, hash: string): Promise<boolean> {
  return SCHEMES[kindOf(hash)].verify(password, hash).catch(() => false);
}
