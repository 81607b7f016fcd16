import { McptestError } from "../../core/support/errors.js";
import { HttpClient } from "../../core/support/http.js";
import type { Context } from "../../core/engine/provisioner.js";
import { OcisLogin } from "./login.js";
import type { OcisEvidence, OcisSettings } from "./settings.js";

export type OcisClient = HttpClient<OcisLogin>;

export const BASIC_AUTH = "PROXY_ENABLE_BASIC_AUTH=true";
const OTHER_CAUSES =
  `A server with another identity provider than its own needs ${BASIC_AUTH}, ` +
  "and one that is still starting rejects every login.";

export async function userClient(settings: OcisSettings, context: Context): Promise<OcisClient> {
  if (context.user.toLowerCase() === settings.admin.user.toLowerCase()) {
    throw new McptestError(
      "refused",
      `The test user "${context.user}" is the administrator of ${settings.label}.`,
      "Set `user` to another name.",
    );
  }
  const account = { user: context.user, password: context.secret, isAdmin: false };
  return client(settings, context, account, `\`mcptest recreate\` sets its password. ${OTHER_CAUSES}`);
}

export async function adminClient(settings: OcisSettings, context: Context): Promise<OcisClient> {
  const account = { user: settings.admin.user, password: await settings.admin.password(), isAdmin: true };
  const hint = `Check \`ocis.admin\`. An app token works in place of the password. ${OTHER_CAUSES}`;
  return client(settings, context, account, hint);
}

async function client(
  { url, label, trust }: OcisSettings,
  context: Context,
  account: ConstructorParameters<typeof OcisLogin>[1],
  loginHint: string,
): Promise<OcisClient> {
  const explain = ({ status }: { status: number }): McptestError | undefined =>
    status === 401
      ? new McptestError("login", `${label} at ${url} rejected the login "${account.user}" (401).`, loginHint)
      : undefined;
  const service = { name: label, url, trust: await trust?.(), timeoutMs: context.timeoutMs, explain };
  const remembered = context.recreating
    ? undefined
    : (context.memory.evidence as OcisEvidence | undefined)?.issuer;
  const login = new OcisLogin(new HttpClient(service, context), account, context, remembered);
  return new HttpClient({ ...service, login }, context);
}
