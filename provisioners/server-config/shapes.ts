import type { Secrets } from "../../core/engine/provisioner.js";
import { FIELDS, SECTIONS, type BackendName, type Section, type ServerConfigSettings } from "./settings.js";
import { mapLeaves, readShape } from "./shape-reading.js";

export const ALL_SECTIONS = Object.keys(SECTIONS) as Section[];

const FIELD = new RegExp(`\\{(${FIELDS.join("|")})\\}`, "g");

/** The test user's value in this shape. */
export function fill(
  shape: unknown,
  section: Section,
  address: string,
  user: string,
  secrets: Secrets,
): unknown {
  const { backend } = SECTIONS[section];
  const secret = secrets[backend] ?? "";
  const url = backend === "mail" ? undefined : new URL(address);
  const fields: Record<string, string | undefined> = {
    user,
    password: secret,
    token: secret,
    url: address,
    path: pathOf(backend, address, user),
    host: url?.hostname,
    port: url && portOf(url),
  };
  return mapLeaves(shape, (part) => {
    if (part === "{port}") return Number(fields.port ?? 0);
    return typeof part === "string" ? part.replace(FIELD, (_, name: string) => fields[name] ?? "") : part;
  });
}

const portOf = ({ port, protocol }: URL): string => port || (protocol === "https:" ? "443" : "80");

function pathOf(backend: BackendName, address: string, user: string): string {
  return backend === "mail"
    ? address
    : new URL(`${address}/${backend === "radicale" ? `${user}/` : ""}`).pathname;
}

/** The secret in the user's value, which has the configured shape or shows its own. */
export function secretIn(
  value: unknown,
  section: Section,
  user: string,
  { shapes }: ServerConfigSettings,
): string | undefined {
  return extract(shapes[section], value) ?? readShape({ section, owner: user, value, isOwn: true }).secret;
}

function extract(shape: unknown, value: unknown): string | undefined {
  if (typeof shape === "string") return typeof value === "string" ? secretInText(shape, value) : undefined;
  if (typeof shape !== "object" || typeof value !== "object" || !shape || !value) return undefined;
  return Object.entries(shape)
    .map(([key, part]) => extract(part, (value as Record<string, unknown>)[key]))
    .find(Boolean);
}

/** The secret may be a part of the text, as in "{user}:{password}". */
function secretInText(shape: string, text: string): string | undefined {
  // Splitting puts the names of the fields at the odd places.
  const pattern = shape
    .split(FIELD)
    .map((part, index) => {
      if (index % 2 === 0) return part.replace(/\W/g, "\\$&");
      return part === "password" || part === "token" ? "(.+)" : ".+?";
    })
    .join("");
  return new RegExp(`^${pattern}$`, "s").exec(text)?.[1];
}
