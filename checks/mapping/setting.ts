import { dirname } from "node:path";
import type { Manifest } from "../../core/manifest/manifest.js";
import type { Task } from "../../core/support/reporter.js";
import type { Project } from "../../core/engine/project.js";
import type { Target } from "../../core/engine/target.js";
import type { Config, Connection } from "../../project/config/types.js";
import { tokenIn } from "../../provisioners/server-config/client.js";
import { flatten, withHostsAndPorts, type Values } from "./placeholders.js";
import type { ProxyControl } from "./proxy.js";
import { isSecretName, type Secrets } from "../../core/support/secrets.js";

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
  /** With `faults: true`. */
  readonly proxy?: ProxyControl;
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

/** The connection has it too, but does not say why where the file cannot be read. */
async function clientOf({ serverConfig, connectors }: Config): Promise<Values> {
  // The user of a nightly run may have no right to read the file, and no need.
  if (!serverConfig || !Object.values(connectors).some(needsClient)) return {};
  const { file, client } = serverConfig;
  const token = await tokenIn(file, client);
  return { "client.id": client, ...(token !== undefined && { "client.token": token }) };
}

export function needsClient(connector: Config["connectors"][string]): boolean {
  const { oauth } = connector;
  const usesDefault = oauth === true || (oauth && !(oauth.clientId && oauth.clientSecret));
  return usesDefault || JSON.stringify(connector).includes("{client.");
}
