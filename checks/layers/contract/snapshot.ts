import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { METHOD_NOT_FOUND, ProtocolError } from "@modelcontextprotocol/client";
import { resolvePath } from "../../../core/support/paths.js";
import { unlessMissing } from "../../../core/support/errors.js";
import { makeFolder, writeJson } from "../../../core/support/files.js";
import { sha256 } from "../../../core/support/hash.js";
import { isRecord, parseObject } from "../../../core/support/json.js";
import { Failure } from "../../verdict.js";
import type { Check } from "../check.js";
import type { Connector } from "../../client/connector.js";
import type { Profile } from "../../mapping/profile.js";
import { fillText } from "../../mapping/placeholders.js";
import { fits } from "../../text.js";
import type { Trial } from "../../client/trial.js";

type Offer = Record<string, Record<string, unknown>>;

/** Lists whose order means nothing. A server that keeps one in a set may change it at every start. */
const UNORDERED = ["required", "enum", "type", "arguments"];
/** The keywords of a schema that a server may fill from an account. */
const FREE_TEXT = ["enum", "const", "default", "examples", "title", "description"];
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
    ).because("The file that `snapshot` names is no snapshot.");
  if (connector.setting.update) return save(connector, offer, path);
  if (!saved)
    throw new Failure(`${path} does not exist.`, "A snapshot, which `mcptest check --update` saves").because(
      "No snapshot has been saved.",
    );
  const veiled = veil(offer);
  const problems = Object.entries(offer).flatMap(([section, now]) =>
    Object.entries(isRecord(saved[section]) ? saved[section] : {}).flatMap(([name, before]) => {
      const forms = [now, veiled[section] ?? {}].filter((one) => Object.hasOwn(one, name));
      if (forms.length === 0) return `${section}: "${name}" was renamed or removed.`;
      return forms.some((one) => isDeepStrictEqual(inFixedOrder(before), inFixedOrder(one[name])))
        ? []
        : `${section}: "${name}" has changed${connector.mayQuote && name in now ? ` to ${JSON.stringify(now[name])}` : ""}.`;
    }),
  );
  if (problems.length > 0)
    throw new Failure(problems.join("\n"), `What ${path} holds. ${RENEW}`).because(
      "The server's tools, resources or prompts differ from its snapshot.",
    );
  return "Nothing was renamed, removed or changed.";
}

async function save({ config, values, mayQuote }: Connector, offer: Offer, path: string): Promise<string> {
  const ofCases = Object.values(config.cases ?? {}).map(({ resource = "" }) => fillText(resource, values));
  await makeFolder(dirname(path));
  await writeJson(path, { format: 1, ...(mayQuote ? offer : veil(offer, ofCases)) });
  return `Saved as ${path}.`;
}

/**
 * Resources are often an account's files or notes, and a schema may list its calendars.
 * A digest shows a change and quotes nothing.
 * @param known The URIs that the config itself names.
 */
function veil(offer: Offer, known: readonly string[] = []): Offer {
  const digested = (entries: Offer[string] = {}): Offer[string] =>
    Object.fromEntries(
      Object.entries(entries).map((entry) =>
        known.some((uri) => fits(entry[0].replace(/\{.*?\}/g, "*"), uri)) ? entry : digestOf(entry),
      ),
    );
  const hide = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(hide) : typeof value === "string" ? `sha256:${sha256(value)}` : value;
  const tools = JSON.parse(JSON.stringify(offer.tools), (key, value: unknown) =>
    FREE_TEXT.includes(key) ? hide(value) : value,
  ) as Offer[string];
  const { resources, resourceTemplates } = offer;
  return { ...offer, tools, resources: digested(resources), resourceTemplates: digested(resourceTemplates) };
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
