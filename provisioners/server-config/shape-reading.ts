// Works out the shape of an entry that somebody else wrote, from its keys and values.
import { isRecord } from "../../core/support/json.js";
import { SECTIONS, type Section } from "./settings.js";

export interface Example {
  readonly section: Section;
  /** The user under whose name it stands. */
  readonly owner: string;
  readonly value: unknown;
  /** Whether it is the test user's. Of anybody else's, no text may get into the shape. */
  readonly isOwn: boolean;
  /** Our URL or path for the section's backend. */
  readonly address?: string;
}

export interface Reading {
  /** Where it is not certain, a guess or an empty value stands for each part that was not understood. */
  readonly shape: unknown;
  readonly isCertain: boolean;
  /** Undefined where the entry has none, only refers to one, or logs in as somebody else. */
  readonly secret: string | undefined;
}

/** The name of a member, the index in a list, or undefined for the whole value. */
type Key = string | number | undefined;

const KEYS = {
  password: /(password|passwd|passphrase|pass|pwd?)$/i,
  token: /(token|secret|api.?key|^key)$/i,
  user: /(user.?(name)?|login.?(name)?|^account)$/i,
  host: /^host.?(name)?$/i,
  port: /^(api.?)?port$/i,
  path: /(path|root|dir|directory|folder|home|href|url)s?$/i,
  /** A number or a switch under these says how to connect, and not as whom. */
  option: /timeout|verify|ssl|tls|secure|retr(y|ies)/i,
};
const URL_PARTS = /^(https?:\/\/[^/?#@]+)(\/[^?#]*)?(\?token=([^&#]+))?$/i;
const REFERENCE = /^(\$\{\w+\}|\$[A-Z_]+|(env|file):.+)$/;

export function readShape(example: Example): Reading {
  return new ShapeReader(example).read();
}

class ShapeReader {
  /** What an entry of the section is there to give. */
  private readonly payload: "password" | "token" | "path";
  private readonly secretKeys: RegExp[];
  private readonly secrets = new Set<string>();
  private hasOtherLogin = false;

  constructor(private readonly example: Example) {
    const { section, value } = example;
    this.payload = SECTIONS[section].payload;
    const [usual, other] =
      this.payload === "token" ? [KEYS.token, KEYS.password] : [KEYS.password, KEYS.token];
    const hasUsual = leavesOf(value).some(([key]) => typeof key === "string" && usual.test(key));
    this.secretKeys = this.payload === "path" ? [] : hasUsual ? [usual] : [other];
  }

  read(): Reading {
    const { value } = this.example;
    const known = mapLeaves(value, (leaf, key) => this.shapeOf(leaf, key));
    const parts = leavesOf(known).map(([, part]) => part);
    const has = (field: string): boolean => parts.some((part) => String(part).includes(`{${field}}`));
    const isEmptyList = this.payload === "path" && Array.isArray(value) && value.length === 0;
    let hasPayload = this.payload === "path" ? has("path") || has("user") : this.secrets.size === 1;
    const isCertain = isEmptyList || (hasPayload && !parts.includes(undefined));

    const shape = mapLeaves(known, (part) => {
      if (part !== undefined) return part;
      const guess = hasPayload ? "" : `{${this.payload}}`;
      hasPayload = true;
      return guess;
    });
    const [secret = ""] = this.secrets;
    const isUsable = this.secrets.size === 1 && !this.hasOtherLogin && !REFERENCE.test(secret);
    return {
      shape: isEmptyList ? ["{path}"] : this.payload === "path" ? withoutRepeats(shape) : shape,
      isCertain,
      secret: (isUsable && secret) || undefined,
    };
  }

  /** Undefined for what is not understood. */
  private shapeOf(value: unknown, key: Key): unknown {
    const { owner, isOwn } = this.example;
    const name = typeof key === "string" ? key : "";
    if (this.payload !== "path" && KEYS.port.test(name))
      return typeof value === "number" ? "{port}" : undefined;
    if (typeof value !== "string") return isOwn || KEYS.option.test(name) ? value : undefined;

    if (this.secretKeys.some((pattern) => pattern.test(name))) return this.noteSecret(value);
    if (
      KEYS.user.test(name) ||
      (value === owner && (name !== "" || (key === 0 && this.payload !== "path")))
    ) {
      this.hasOtherLogin ||= value !== owner;
      return "{user}";
    }
    if (value.includes("://")) return this.shapeOfUrl(value);
    if (this.payload === "path") {
      if (name === "" || KEYS.path.test(name)) return this.shapeOfPath(value);
      return isOwn && !value.includes("/") ? value : undefined;
    }
    if (KEYS.host.test(name)) return value.includes(":") ? "{host}:{port}" : "{host}";
    if (name !== "") return isOwn ? value : undefined;
    return value.startsWith(`${owner}:`)
      ? `{user}:${this.noteSecret(value.slice(owner.length + 1))}`
      : this.noteSecret(value);
  }

  private shapeOfUrl(url: string): string | undefined {
    const { section, owner, isOwn, address = "" } = this.example;
    const { backend } = SECTIONS[section];
    const [, origin, whole = "", , token] = URL_PARTS.exec(url) ?? [];
    if (origin === undefined || backend === "mail" || (token && backend !== "joplin")) return undefined;
    const prefix = address.replace(/^\w+:\/\/[^/]*/, "");
    const path = `${whole}/`.startsWith(`${prefix}/`) ? whole.slice(prefix.length) : whole;
    const names = path.split("/");
    if (backend === "radicale" && (names.includes(owner) || this.payload === "path"))
      return `{url}/{user}${names.at(-1) === owner ? "" : "/"}`;
    const last = names.findLast(Boolean);
    if (!isOwn && last !== undefined && last !== owner) return undefined;
    const below = names.map((name) => (name === owner ? "{user}" : name)).join("/");
    return `{url}${below}${token ? `?token=${this.noteSecret(token)}` : ""}`;
  }

  private shapeOfPath(path: string): string | undefined {
    const { section, owner } = this.example;
    if (section === "mail_roots" || path.startsWith("/")) return "{path}";
    return path.startsWith(`${owner}/`) ? "{user}/" : undefined;
  }

  private noteSecret(secret: string): string {
    this.secrets.add(secret);
    return `{${this.payload}}`;
  }
}

export function mapLeaves(value: unknown, change: (leaf: unknown, key: Key) => unknown, key?: Key): unknown {
  // The members of a named list go by its name.
  if (Array.isArray(value))
    return value.map((part, index) => mapLeaves(part, change, typeof key === "string" ? key : index));
  if (!isRecord(value)) return change(value, key);
  return Object.fromEntries(
    Object.entries(value).map(([name, part]) => [name, mapLeaves(part, change, name)]),
  );
}

export function leavesOf(value: unknown): [Key, unknown][] {
  const leaves: [Key, unknown][] = [];
  mapLeaves(value, (leaf, key) => leaves.push([key, leaf]));
  return leaves;
}

/** A user's several calendars all become our one path. */
function withoutRepeats(shape: unknown): unknown {
  if (Array.isArray(shape)) return [...new Map(shape.map((part) => [JSON.stringify(part), part])).values()];
  if (!isRecord(shape)) return shape;
  return Object.fromEntries(Object.entries(shape).map(([key, part]) => [key, withoutRepeats(part)]));
}
