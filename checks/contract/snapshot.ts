import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { METHOD_NOT_FOUND, ProtocolError } from "@modelcontextprotocol/client";
import { resolvePath } from "../../core/support/paths.js";
import { unlessMissing } from "../../core/support/errors.js";
import { makeFolder, writeJson } from "../../core/support/files.js";
import { sha256 } from "../../core/support/hash.js";
import { isRecord, parseObject } from "../../core/support/json.js";
import { Failure, type Check } from "../check.js";
import type { Connector, Profile } from "../connector.js";
import { fillText } from "../placeholders.js";
import type { Trial } from "../trial.js";

type Offer = Record<string, Record<string, unknown>>;

/** Lists whose order means nothing. A server that keeps one in a set may change it at every start. */
const UNORDERED = ["required", "enum", "type", "arguments"];
const RENEW = "If that is intended, run `mcptest check --update`";

/** The file, relative to the config. */
export function snapshotOf({ name, config }: Profile): string {
  return config.snapshot ?? `mcptest-snapshots/${name}.json`;
}

export function snapshotChecks(connector: Connector): Check[] {
  const { config, setting } = connector;
  const path = resolvePath(setting.folder, snapshotOf(connector));
  const isWanted = setting.update || config.snapshot !== undefined || existsSync(path);
  return isWanted ? [{ id: "snapshot", run: (trial) => compare(trial, path) }] : [];
}

async function compare(trial: Trial, path: string): Promise<string> {
  const { connector } = trial;
  const offer = await offerOf(trial);
  const text = await unlessMissing(readFile(path, "utf8"));
  const saved = parseObject(text ?? "");
  if (text !== undefined && !(saved?.format === 1 && isRecord(saved.tools)))
    throw new Failure(
      `${path} is not a snapshot.`,
      "A file that --update wrote. Move it away, or set `snapshot`",
    );
  if (connector.setting.update) return save(connector, offer, path);
  if (!saved)
    throw new Failure(`${path} does not exist.`, "A snapshot, which `mcptest check --update` saves");
  const digests = Object.fromEntries(Object.entries(offer.resources ?? {}).map(digestOf));
  const problems = Object.entries<Offer[string]>({
    ...offer,
    resources: { ...offer.resources, ...digests },
  }).flatMap(([section, now]) =>
    Object.entries(isRecord(saved[section]) ? saved[section] : {}).flatMap(([name, before]) => {
      if (!Object.hasOwn(now, name)) return `${section}: "${name}" was renamed or removed.`;
      return isDeepStrictEqual(inFixedOrder(before), inFixedOrder(now[name]))
        ? []
        : `${section}: "${name}" has changed${connector.mayQuote ? ` to ${JSON.stringify(now[name])}` : ""}.`;
    }),
  );
  if (problems.length > 0) throw new Failure(problems.join("\n"), `What ${path} holds. ${RENEW}`);
  return "Nothing was renamed, removed or changed.";
}

async function save({ config, values, mayQuote }: Connector, offer: Offer, path: string): Promise<string> {
  const ofCases = Object.values(config.cases ?? {}).map(({ resource = "" }) => fillText(resource, values));
  // Resources are often an account's files or notes. A digest shows a change and quotes nothing.
  const resources = Object.entries(offer.resources ?? {}).map((entry) =>
    mayQuote || ofCases.includes(entry[0]) ? entry : digestOf(entry),
  );
  await makeFolder(dirname(path));
  await writeJson(path, { format: 1, ...offer, resources: Object.fromEntries(resources) });
  return `Saved as ${path}.`;
}

function digestOf([uri, resource]: [string, unknown]): [string, unknown] {
  return [`sha256:${sha256(uri)}`, sha256(JSON.stringify(resource))];
}

function inFixedOrder(entry: unknown): unknown {
  const keyOf = (one: unknown): string => JSON.stringify(isRecord(one) ? (one.name ?? one) : one);
  return JSON.parse(JSON.stringify(entry), (key, value: unknown) =>
    UNORDERED.includes(key) && Array.isArray(value)
      ? value.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1))
      : value,
  );
}

/** Many servers with resources do not know the request for templates. */
function unlessUnknown(error: unknown): { resourceTemplates?: undefined } {
  if (error instanceof ProtocolError && error.code === METHOD_NOT_FOUND) return {};
  throw error;
}

async function offerOf(trial: Trial): Promise<Offer> {
  const { connector, link } = trial;
  const offers = link.client.getServerCapabilities() ?? {};
  const { resources = [] } = offers.resources
    ? await link.send((client, options) => client.listResources(undefined, options), trial)
    : {};
  const { resourceTemplates = [] } = offers.resources
    ? await link.send(
        (client, options) => client.listResourceTemplates(undefined, options).catch(unlessUnknown),
        trial,
      )
    : {};
  const { prompts = [] } = offers.prompts
    ? await link.send((client, options) => client.listPrompts(undefined, options), trial)
    : {};
  const sorted = (entries: [string, unknown][]): object =>
    Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
  const offer = JSON.stringify({
    tools: sorted(
      connector.tools.map(({ name, inputSchema, outputSchema }) => [name, { inputSchema, outputSchema }]),
    ),
    resources: sorted(resources.map(({ uri, name, mimeType }) => [uri, { name, mimeType }])),
    resourceTemplates: sorted(
      resourceTemplates.map(({ uriTemplate, name, mimeType }) => [uriTemplate, { name, mimeType }]),
    ),
    prompts: sorted(prompts.map((prompt) => [prompt.name, { arguments: prompt.arguments }])),
  });
  return JSON.parse(
    connector.setting.secrets.redact(offer).replaceAll(connector.filesDir, "{files.dir}"),
  ) as Offer;
}
