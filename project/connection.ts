import { join } from "node:path";
import type { Secrets } from "../core/engine/provisioner.js";
import type { State } from "../core/engine/state.js";
import { mailboxOfPerson, OWNER } from "../core/manifest/home.js";
import { MANIFEST_FILE } from "../core/manifest/manifest.js";
import { McptestError } from "../core/support/errors.js";
import { BACKENDS } from "../provisioners/index.js";
import type { Config, Connection } from "./config/types.js";
import type { WiredTarget } from "./targets.js";

export async function connectionOf(
  { user, person, fixtures, serverConfig, credentials }: Config,
  state: State,
  targets: readonly WiredTarget[],
  secrets: Secrets,
): Promise<Connection> {
  const manifest = join(fixtures, MANIFEST_FILE);
  const { address: email } = person === undefined ? OWNER : mailboxOfPerson(person);
  const connection = {
    format: 1,
    user,
    email,
    manifest,
    serverConfig: serverConfig?.file ?? null,
    credentials,
  };
  const parts = BACKENDS.map(async ({ name, partName = name, moreParts = [] }) => {
    const target = targets.find((one) => one.name === name);
    const record = target && (await state.recordOf(target));
    const account = record?.exists && {
      told: target?.told ?? {},
      secret: secrets[name] ?? "",
      evidence: record.evidence,
    };
    const more = account ? target?.moreParts?.(account) : undefined;
    return [
      { name, key: partName, value: account && (await target?.connection?.(account)) },
      ...moreParts.map((key) => ({ name: key, key, value: more?.[key] })),
    ];
  });
  for (const { name, key, value } of (await Promise.all(parts)).flat())
    Object.defineProperty(
      connection,
      key,
      value ? { value, enumerable: true } : { get: () => notSetUp(name) },
    );
  return connection as Connection;
}

function notSetUp(name: string): never {
  throw new McptestError(
    "usage",
    `The account has no ${name} backend.`,
    "Turn it on in the config, and run `mcptest recreate`.",
  );
}
