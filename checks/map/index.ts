// `mcptest map`: drafts a connector from a server's tools.
import { stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { Project } from "../../core/engine/project.js";
import { Run } from "../../core/engine/run.js";
import type { Manifest } from "../../core/manifest/manifest.js";
import type { MapOptions, MapReport } from "../../core/operations/map-report.js";
import { name as nameSchema } from "../../core/support/config-values.js";
import { McptestError } from "../../core/support/errors.js";
import { Secrets } from "../../core/support/secrets.js";
import { OPERATION_NAMES } from "../../project/config/connector-operations.js";
import type { ConnectorConfig } from "../../project/config/connector-schema.js";
import { CONFIG_NAME } from "../../project/config/find.js";
import type { Config, Connection } from "../../project/config/types.js";
import type { Access } from "../client/endpoint.js";
import { validateMapping } from "../layers/contract/mapping.js";
import { settingOf, type Setting } from "../mapping/setting.js";
import { READ_VERBS, SUBJECTS, type Subject } from "../mapping/subjects.js";
import { requireUp } from "../run/guards.js";
import { Failure, LoginRefused } from "../verdict.js";
import { accessOf, withoutSecrets } from "./access.js";
import { addToConfig } from "./config-file.js";
import { draftAttachments, draftFileTypes } from "./downloads.js";
import { Draft } from "./draft.js";
import type { Intent } from "./intent.js";
import { Probe } from "./probe.js";
import { draftReads } from "./reads.js";
import { describeUnmapped, indented, render } from "./render.js";
import { whyMayWrite } from "./safety.js";
import { learnErrorText, learnRecurrence } from "./traits.js";
import { draftWrites } from "./writes.js";

const TIMEOUT_MS = 30_000;
const UNNAMED = "server";

type Outcome = Pick<MapReport, "name" | "connector" | "unmapped" | "untried" | "yaml">;

export async function map(
  project: Project & { readonly config: Config },
  account: { readonly connection: Connection; readonly manifest: Manifest },
  options: MapOptions,
): Promise<MapReport> {
  let outcome!: Outcome;
  const report = await Run.of(options, async (run) => {
    const { config } = project;
    const { signal, reporter } = run;
    const hasFile = (await stat(config.source)).isFile();
    const file = hasFile ? config.source : join(config.source, CONFIG_NAME);
    const { connection, manifest } = account;
    const parts = {
      project,
      config,
      connection,
      manifest,
      signal,
      reporter,
      targets: await project.targets(),
    };
    const setting: Setting = {
      ...(await settingOf({ ...parts, secrets: new Secrets(), timeoutMs: TIMEOUT_MS, update: false })),
      folder: dirname(file),
    };
    const given = accessOf(options, setting);
    const { access, variables } = withoutSecrets(given);
    for (const secret of variables.values()) setting.secrets.add(secret);
    run.hide(setting.secrets.forms);
    if (options.name !== undefined) requireFree(options.name, config, options);

    const probe = await connect(options.name ?? UNNAMED, given, setting);
    try {
      const name = options.name ?? nameOf(probe);
      requireFree(name, config, options);
      const draft = await draftOf(probe);
      const ops = OPERATION_NAMES.flatMap((one) => (draft.ops[one] ? [[one, draft.ops[one]] as const] : []));
      const { oauth } = probe.connector.config;
      const connector: ConnectorConfig = {
        ...access,
        ...(oauth && { oauth }),
        ...draft.traits,
        ops: Object.fromEntries(ops),
      };
      const unmapped = unmappedOf(probe, draft);
      if (ops.length === 0) throw nothingProven(unmapped, access);
      const entry = render(name, connector, draft, unmapped);
      if (setting.secrets.occurIn(entry))
        throw new McptestError(
          "refused",
          "The draft would hold a password or a token.",
          "Give it as a placeholder such as {radicale.password}, or as '${VARIABLE}' in single quotes.",
        );
      for (const [variable, value] of variables)
        if (process.env[variable] !== value)
          reporter.warn(
            `The draft has \${${variable}} in place of a secret. Export ${variable} before \`mcptest check\`.`,
          );
      if (options.write)
        await run.carryOut("config", {
          changes: [{ action: hasFile ? "update" : "create", item: file }],
          apply: () => addToConfig(file, entry),
        });
      const yaml = `connectors:\n${indented(entry, 2)}`;
      outcome = { name, connector, unmapped: [...unmapped.keys()], untried: draft.untried, yaml };
    } finally {
      await probe.connector.close();
    }
  });
  return { ...report, ...outcome };
}

/** A server at a URL that asks for a login is offered the account's OAuth client. */
async function connect(name: string, access: Access, setting: Setting): Promise<Probe> {
  const probe = new Probe(name, access, setting);
  const { connector } = probe;
  try {
    validateMapping(connector);
    // A server that misses its backend may look for another.
    const named = setting.targets.filter((target) => connector.backends.includes(target.name));
    if (!connector.usesFolder || named.length > 0)
      await Promise.all((named.length > 0 ? named : setting.targets).map(requireUp));
    await probe.open();
    return probe;
  } catch (error) {
    await connector.close();
    const mayLogIn = access.url && !access.oauth && !access.headers && setting.values["client.token"];
    if (error instanceof LoginRefused && mayLogIn) return connect(name, { ...access, oauth: true }, setting);
    if (error instanceof LoginRefused)
      throw new McptestError(
        "unreachable",
        "The server rejected the login.",
        "Give one with --header 'Authorization: …'.",
      );
    const isOfServer = error instanceof McptestError && error.message.startsWith("The MCP server");
    if (!(error instanceof Failure) && !isOfServer) throw error;
    const hint = access.url
      ? "Start it, or correct --url."
      : "Check the command and --env, since it inherits only PATH and LANG. Run it by hand to see its own message.";
    throw new McptestError("unreachable", setting.secrets.redact(error.message), hint);
  }
}

async function draftOf(probe: Probe): Promise<Draft> {
  const { setting, usesFolder } = probe.connector;
  const draft = new Draft();
  for (const subject of Object.keys(SUBJECTS) as Subject[]) {
    const isOn = Object.keys(setting.connection).includes(SUBJECTS[subject].backend);
    if (!isOn && !(subject === "files" && usesFolder)) continue;
    const known = draft.proofs.length;
    await draftReads(probe, draft, subject);
    // `check` lets no server write what it cannot read back.
    if (draft.proofs.length === known) continue;
    draftWrites(probe, draft, subject);
    if (subject === "events") await learnRecurrence(probe, draft);
    if (subject === "files") await draftFileTypes(probe, draft);
    const hasAttachments = draft.ops["attachments.list"] ?? draft.ops["attachments.read"];
    if ((subject === "notes" || subject === "mail") && !hasAttachments)
      await draftAttachments(probe, draft, subject);
  }
  await learnErrorText(probe, draft);
  return draft;
}

function unmappedOf(probe: Probe, draft: Draft): Map<string, string> {
  const used = Object.values(draft.ops)
    .flat()
    .map(({ tool }) => tool);
  return new Map(
    probe.intents
      .filter(({ tool }) => !used.includes(tool.name))
      .map((intent) => {
        const { name } = intent.tool;
        return [name, probe.setbacks.get(name) ?? whyUncalled(intent, draft)];
      }),
  );
}

function whyUncalled(intent: Intent, draft: Draft): string {
  const { verb, extras, noun = "" } = intent;
  const doubt = whyMayWrite(intent);
  if (doubt && extras.length === 0 && READ_VERBS.some((one) => one === verb))
    return `it might write (${doubt})`;
  const isUnread = noun in SUBJECTS && !draft.proofs.some(({ operation }) => operation.startsWith(noun));
  return doubt && verb && isUnread
    ? "no read of the same kind has worked"
    : "no operation fits, or another tool fits better";
}

function nothingProven(unmapped: ReadonlyMap<string, string>, { url }: Access): McptestError {
  return new McptestError(
    "refused",
    [
      "No tool has shown a seeded item, so the server may be logged in to another account.",
      ...describeUnmapped(unmapped),
    ].join("\n"),
    url
      ? "Give the server the login that `mcptest env` prints, and run `mcptest reset`."
      : "Give it the test account's login, as in --env 'CALDAV_PASSWORD={radicale.password}', and run `mcptest reset`.",
  );
}

/** The last part of its URL, or else what it calls itself. */
function nameOf({ connector }: Probe): string {
  const { endpoint, link } = connector;
  const last = "url" in endpoint ? basename(endpoint.url.pathname) : "";
  const own =
    /^[a-z-]{1,20}$/.test(last) && !/^(mcp|sse)$/.test(last) ? last : link.client.getServerVersion()?.name;
  const name = (own ?? "")
    .toLowerCase()
    .replace(/[^a-z\d]+/g, "-")
    .slice(0, 64)
    .replace(/^[^a-z]+|-$/g, "");
  return name || UNNAMED;
}

function requireFree(name: string, { connectors }: Config, { write }: MapOptions): void {
  const problem = nameSchema.safeParse(name).error?.issues[0]?.message;
  if (problem) throw new McptestError("usage", `--name ${problem}.`, "Choose another.");
  if (write && Object.hasOwn(connectors, name))
    throw new McptestError(
      "refused",
      `The config has a connector "${name}" already.`,
      "Remove it, or choose another --name.",
    );
}
