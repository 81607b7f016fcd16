import { delimiter, join } from "node:path";
import { resolvePath } from "../../core/support/paths.js";
import { McptestError } from "../../core/support/errors.js";
import { timeZoneOf, type ConnectorConfig } from "../../project/config/connector-schema.js";
import { fillText, type Values } from "../mapping/placeholders.js";
import { namesCredential } from "../../core/support/secrets.js";
import type { Setting } from "../mapping/setting.js";
import { TokenSource } from "./oauth.js";
import type { Launch } from "./stdio.js";

export interface Address {
  readonly url: URL;
  readonly headers: Readonly<Record<string, string>>;
  readonly authProvider?: TokenSource;
}

export type Endpoint = Launch | Address;

/** The parts of a connector's config that say how to reach it. */
export type Access = Pick<
  ConnectorConfig,
  "command" | "env" | "timeZone" | "url" | "headers" | "bearer" | "oauth"
>;

/** @param home An empty folder, since some servers load a .env or look for the user's own settings. */
export function endpointOf(access: Access, values: Values, home: string, setting: Setting): Endpoint {
  const fill = (template: string): string => fillText(template, values);
  const fillAll = (templates: Access["env"] = {}): Record<string, string> =>
    Object.fromEntries(
      Object.entries(templates).map(([name, template]) => {
        const value = fill(String(template));
        if (namesCredential(name)) setting.secrets.add(value.replace(/^(Bearer|Basic) /i, ""));
        return [name, value];
      }),
    );

  if (access.url === undefined) {
    const command = [access.command ?? []].flat().map((word, index) => {
      const isPath = /^(\.\.?|~)\//.test(word) || (index === 0 && fill(word).includes("/"));
      return isPath ? resolvePath(setting.folder, fill(word)) : fill(word);
    });
    const { PATH = "/usr/bin:/bin", LANG = "C.UTF-8" } = process.env;
    const searchPath = [join(setting.folder, "node_modules/.bin"), PATH].join(delimiter);
    const TZ = timeZoneOf({ ...access, command }) ?? "";
    const env = { PATH: searchPath, LANG, TZ, HOME: home, TMPDIR: home, ...fillAll(access.env) };
    for (const text of [...command, ...Object.values(env)]) setting.secrets.addFromAddress(text);
    return { command, env, cwd: home };
  }

  const url = addressOf(fill(access.url), "url");
  setting.secrets.addFromAddress(url.href);
  const bearer = access.bearer && { authorization: `Bearer ${access.bearer}` };
  const headers = fillAll({ ...access.headers, ...bearer });
  if (!access.oauth) return { url, headers };

  const { clientId, clientSecret, tokenUrl, scope } = oauthOf(access);
  const credentials = {
    clientId: fill(clientId),
    clientSecret: fill(clientSecret),
    tokenUrl: tokenUrl && addressOf(fill(tokenUrl), "oauth.tokenUrl").href,
    scope: scope && fill(scope),
  };
  setting.secrets.add(credentials.clientSecret);
  return { url, headers, authProvider: new TokenSource(url, credentials, setting, headers) };
}

export function oauthOf({ oauth }: Access): {
  clientId: string;
  clientSecret: string;
  tokenUrl?: string;
  scope?: string;
} {
  return { clientId: "{client.id}", clientSecret: "{client.token}", ...(oauth === true ? {} : oauth) };
}

function addressOf(text: string, key: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw new McptestError(
    "config",
    `A connector's \`${key}\` must be an http:// or https:// address with no login in it.`,
    "Correct it. Credentials go in `headers`, `bearer` or `oauth`.",
  );
}
