import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { SupervisedServer, type ServerSpec } from "../../sandbox/supervised-server.js";
import type { Service, SetUpAccount, Site } from "../backend.js";
import { CERTIFICATE_FILE, ensureIdentity, identityIn } from "./certificate.js";
import type { ImapConnection, SmtpConnection } from "./connection.js";
import type { Evidence } from "./data.js";
import { loginOf } from "./logins.js";

type Protocol = "imap" | "smtp";

export interface MailServers {
  readonly services: Readonly<Record<string, Service>>;
  readonly partsOf: (account: SetUpAccount) => { imap?: ImapConnection; smtp?: SmtpConnection };
}

type Starter = (folder: string, port: number) => Pick<ServerSpec, "install" | "prepare" | "isReady">;

/** Each account has servers of its own, so that a reset disconnects no other worker's clients. */
export async function mailServers(
  section: { readonly imap?: { readonly command?: readonly string[] }; readonly smtp?: boolean },
  root: string,
  site: Site,
  labels: Readonly<Record<Protocol, string>>,
): Promise<MailServers> {
  const tls = join(site.state.sandbox, "mail+tls");
  const dovecot = (): Promise<typeof import("./program/launch.js")> => import("./program/launch.js");
  const starters: Record<Protocol, Starter> = {
    imap: (folder, port) => ({
      install: async (task) => (await dovecot()).install(section.imap?.command, { folder, root }, task),
      prepare: async (program, task) => (await dovecot()).prepare(program, { folder, root, tls, port }, task),
      isReady: async () => (await dovecot()).greets(port),
    }),
    smtp: (_, port) => ({
      install: () =>
        Promise.resolve([process.execPath, fileURLToPath(new URL("smtp/main.js", import.meta.url))]),
      prepare: (program) => ({ command: [...program, tls, String(port)] }),
    }),
  };

  const services: Record<string, Service> = {};
  for (const protocol of (["imap", "smtp"] as const).filter((one) => section[one])) {
    const { folder, port } = await site.slot(`${site.user}+${protocol}`, { ports: 2 });
    const [label, starter] = [labels[protocol], starters[protocol](folder, port)];
    const app = new SupervisedServer({
      ...starter,
      label: `the ${label}`,
      folder,
      port,
      prepare: (program, task) => ensureIdentity(tls, task).then(() => starter.prepare(program, task)),
    });
    const identity: Service["identity"] = () => identityIn(tls);
    services[protocol] = { address: `${protocol}://127.0.0.1:${port}`, label, app, identity };
    services[`${protocol}s`] = { address: `${protocol}s://127.0.0.1:${port && port + 1}`, identity };
  }

  function partsOf({ told, secret: password, evidence }: SetUpAccount): ReturnType<MailServers["partsOf"]> {
    const accounts = (evidence as Evidence | undefined)?.served?.accounts ?? [];
    const logins = accounts.map((account) => [account, loginOf(site.user, account)] as const);
    const [imap, smtp] = (["imap", "smtp"] as const).map((protocol): SmtpConnection | undefined => {
      const [plain, secure, user] = [told[protocol], told[`${protocol}s`], logins[0]?.[1]];
      if (!plain || !secure || !user) return undefined;
      const { hostname: host, port } = new URL(plain);
      const ports = { port: Number(port), tlsPort: Number(new URL(secure).port) };
      return { host, ...ports, caFile: join(tls, CERTIFICATE_FILE), user, password };
    });
    return { imap: imap && { ...imap, users: Object.fromEntries(logins) }, smtp };
  }

  return { services, partsOf };
}
