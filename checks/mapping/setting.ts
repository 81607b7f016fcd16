import { dirname } from "node:path";
import { unlessMissing } from "../../core/support/errors.js";
import type { Manifest } from "../../core/manifest/manifest.js";
import type { Task } from "../../core/support/reporter.js";
import type { Project } from "../../core/engine/project.js";
import type { Target } from "../../core/engine/target.js";
import { readTextFile } from "../../core/support/text-file.js";
import type { Config, Connection } from "../../project/config/types.js";
import { JsonDocument } from "../../provisioners/server-config/json-document.js";
import { flatten, withHostsAndPorts, type Values } from "./placeholders.js";
import { isSecretName, type Secrets } from "../../core/support/secrets.js";

const SERVER_CONFIG_LIMIT_BYTES = 8 * 1024 * 1024;

/** What all connectors of one run share. */
export interface Setting extends Task {
  readonly project: Project;
  readonly config: Config;
  readonly connection: Connection;
  readonly manifest: Manifest;
  readonly targets: readonly Target[];
  readonly secrets: Secrets;
  /** The config's folder. */
  readonly folder: string;
  /** The placeholders that hold everywhere. */
  readonly values: Values;
  /** For one check, and for one call. */
  readonly timeoutMs: number;
  readonly update: boolean;
  readonly quoteUnproven?: boolean;
}

export async function settingOf(parts: Omit<Setting, "folder" | "values">): Promise<Setting> {
  const { config, connection, secrets } = parts;
  const values = { ...withHostsAndPorts(flatten(connection)), ...(await clientOf(config)) };
  for (const [name, value] of Object.entries(values))
    if (/\.(password|token)$/.test(name)) secrets.add(String(value));
  for (const [, name = ""] of JSON.stringify(config.connectors).matchAll(/\$\{(\w+)\}/g))
    if (isSecretName(name)) secrets.add(process.env[name] ?? "");
  return { ...parts, folder: dirname(config.source), values };
}

/** From config.json rather than our credentials, since a token that was there before us is kept. */
async function clientOf({ serverConfig, connectors }: Config): Promise<Values> {
  // The user of a nightly run may have no right to read the file, and no need.
  if (!serverConfig || !Object.values(connectors).some(needsClient)) return {};
  const { file, client } = serverConfig;
  const content = await unlessMissing(readTextFile(file, SERVER_CONFIG_LIMIT_BYTES));
  const document = content && new JsonDocument(content.text, file);
  const token = document?.get([`${client}.token`]) ?? document?.get([client, "token"]);
  return { "client.id": client, ...(typeof token === "string" && { "client.token": token }) };
}

export function needsClient(connector: Config["connectors"][string]): boolean {
  const { oauth } = connector;
  const usesDefault = oauth === true || (oauth && !(oauth.clientId && oauth.clientSecret));
  return usesDefault || JSON.stringify(connector).includes("{client.");
}
