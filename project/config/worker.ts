import type { Config } from "./config.js";

/** A parallel worker's config: its own user, Joplin, Maildir and OAuth client, and all else shared. */
export function workerConfig(config: Config, worker: number): Config {
  const own = (name: string): string => `${name}-w${worker}`;
  const { joplin, mail, serverConfig } = config;
  const profile = joplin?.profile && own(joplin.profile);
  const root = mail?.root && own(mail.root);
  return {
    ...config,
    worker,
    user: own(config.user),
    // What a program has given to one account is not for its workers.
    fixtures: config.output,
    custom: { ...config.custom, api: {} },
    // On a free port and started by us, so that a worker needs no setting and no unit of its own.
    joplin: joplin && { profile, command: joplin.command },
    mail: mail && { root },
    serverConfig: serverConfig && { ...serverConfig, client: own(serverConfig.client) },
    places: [
      ...config.places,
      ...(profile ? [{ setting: own("joplin.profile"), path: profile, use: "wiped" } as const] : []),
      ...(root ? [{ setting: own("mail.root"), path: root, use: "wiped" } as const] : []),
    ],
  };
}
