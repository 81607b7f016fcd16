import { McptestError } from "../../core/support/errors.js";
import { HttpClient, basicAuth } from "../../core/support/http.js";
import type { Context } from "../../core/engine/provisioner.js";
import type { OcisSettings } from "./settings.js";

const BASIC_AUTH =
  "Basic auth is off unless PROXY_ENABLE_BASIC_AUTH=true, and a server that is still starting refuses every login.";

export async function userClient(settings: OcisSettings, context: Context): Promise<HttpClient> {
  if (context.user.toLowerCase() === settings.admin.user.toLowerCase()) {
    throw new McptestError(
      "refused",
      `The test user "${context.user}" is the administrator of ${settings.label}.`,
      "Set `user` to another name.",
    );
  }
  const hint = `\`mcptest recreate\` sets its password. It has no app token, so it needs Basic auth. ${BASIC_AUTH}`;
  return client(settings, context, context.user, context.secret, hint);
}

export async function adminClient(settings: OcisSettings, context: Context): Promise<HttpClient> {
  const hint = `Check \`ocis.admin\`. An app token works in place of the password. ${BASIC_AUTH}`;
  return client(settings, context, settings.admin.user, await settings.admin.password(), hint);
}

async function client(
  { url, label, trust }: OcisSettings,
  context: Context,
  user: string,
  password: string,
  loginHint: string,
): Promise<HttpClient> {
  const explain = ({ status }: { status: number }): McptestError | undefined =>
    status === 401
      ? new McptestError("login", `${label} at ${url} rejected the login "${user}" (401).`, loginHint)
      : undefined;
  const service = { name: label, url, trust: await trust?.(), timeoutMs: context.timeoutMs, explain };
  return new HttpClient({ ...service, headers: basicAuth(user, password) }, context);
}
