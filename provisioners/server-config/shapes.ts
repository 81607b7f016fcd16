import { isRecord } from "../../core/json.js";
import type { Secrets } from "../../core/provisioner.js";
import { FIELDS, SECTIONS, type BackendName, type Section, type ServerConfigSettings } from "./settings.js";

export const ALL_SECTIONS = Object.keys(SECTIONS) as Section[];

const FIELD = new RegExp(`\\{(${FIELDS.join("|")})\\}`, "g");

const shapeOf = (section: Section, { shapes }: ServerConfigSettings): unknown =>
  shapes[section] ?? SECTIONS[section].shape;

/** The test user's value for each section whose backend is set up. */
export function wantedValues(
  settings: ServerConfigSettings,
  user: string,
  secrets: Secrets,
): Map<Section, unknown> {
  return new Map(
    ALL_SECTIONS.flatMap((section) => {
      const { backend } = SECTIONS[section];
      const address = settings.addresses[backend];
      if (address === undefined) return [];
      const secret = secrets[backend] ?? "";
      const fields = {
        user,
        password: secret,
        token: secret,
        url: address,
        path: pathOf(backend, address, user),
      };
      return [[section, fill(shapeOf(section, settings), fields)]];
    }),
  );
}

function pathOf(backend: BackendName, address: string, user: string): string {
  return backend === "mail"
    ? address
    : new URL(`${address}/${backend === "radicale" ? `${user}/` : ""}`).pathname;
}

function fill(shape: unknown, fields: Record<string, string>): unknown {
  if (typeof shape === "string") return shape.replace(FIELD, (_, name: string) => fields[name] ?? "");
  if (Array.isArray(shape)) return shape.map((part) => fill(part, fields));
  if (!isRecord(shape)) return shape;
  return Object.fromEntries(Object.entries(shape).map(([key, part]) => [key, fill(part, fields)]));
}

/** The secret in a value of the configured shape, or of one of the usual ones. */
export function secretIn(
  value: unknown,
  section: Section,
  settings: ServerConfigSettings,
): string | undefined {
  const usual = [{ password: "{password}" }, { token: "{token}" }, SECTIONS[section].shape];
  return [shapeOf(section, settings), ...usual].map((shape) => extract(shape, value)).find(Boolean);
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

/** Names a value's form and none of its content, which may be a real password. */
export function describeShape(value: unknown): string {
  if (Array.isArray(value)) return "a list";
  if (isRecord(value)) return `an object with ${Object.keys(value).sort().join(", ") || "no keys"}`;
  return value === null ? "null" : `a ${typeof value}`;
}
