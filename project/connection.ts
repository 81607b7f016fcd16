import { McptestError } from "../core/support/errors.js";
import type { Secrets } from "../core/engine/provisioner.js";
import { drivePath, type OcisEvidence } from "../provisioners/ocis/settings.js";

export interface RadicaleConnection {
  readonly url: string;
  readonly password: string;
  readonly calendarUrl: string;
  readonly calendarPath: string;
  readonly addressbookUrl: string;
  readonly addressbookPath: string;
}

export interface OcisConnection {
  readonly url: string;
  /** The personal drive, by its id. */
  readonly webdavUrl: string;
  readonly password: string;
  readonly caFile: string | null;
  /** Whether it is mcptest's stand-in, which is no evidence about oCIS. */
  readonly standIn: boolean;
}

/** How to reach the account. A backend that is off or not set up is left out of its JSON, and throws when read. */
export interface Connection {
  readonly format: 1;
  readonly user: string;
  readonly manifest: string;
  readonly serverConfig: string | null;
  readonly credentials: string;
  readonly radicale: RadicaleConnection;
  readonly ocis: OcisConnection;
  readonly joplin: { readonly url: string; readonly token: string };
  readonly mail: { readonly root: string };
}

export interface ConnectionFacts extends Pick<
  Connection,
  "user" | "manifest" | "serverConfig" | "credentials"
> {
  readonly secrets: Secrets;
  /** The targets that our state records as ours. */
  readonly recorded: ReadonlyMap<string, { readonly address: string; readonly evidence: unknown }>;
  readonly ocis: Pick<OcisConnection, "caFile" | "standIn">;
}

export function describeConnection({ secrets, recorded, ocis, ...files }: ConnectionFacts): Connection {
  const backends: {
    [Name in "radicale" | "ocis" | "joplin" | "mail"]: (
      url: string,
      secret: string,
      evidence: unknown,
    ) => Connection[Name] | undefined;
  } = {
    radicale: (url, password) => {
      const calendarUrl = `${url}/${files.user}/calendar-test/`;
      const addressbookUrl = `${url}/${files.user}/contacts-test/`;
      const [calendarPath, addressbookPath] = [
        new URL(calendarUrl).pathname,
        new URL(addressbookUrl).pathname,
      ];
      return { url, password, calendarUrl, calendarPath, addressbookUrl, addressbookPath };
    },
    ocis: (url, password, evidence) =>
      evidence
        ? { url, webdavUrl: `${url}/${drivePath((evidence as OcisEvidence).driveId)}`, password, ...ocis }
        : undefined,
    joplin: (url, token) => ({ url, token }),
    mail: (root) => ({ root }),
  };

  const connection = { format: 1, ...files };
  for (const [name, describe] of Object.entries(backends)) {
    const record = recorded.get(name);
    const value = record && describe(record.address, secrets[name] ?? "", record.evidence);
    Object.defineProperty(
      connection,
      name,
      value ? { value, enumerable: true } : { get: () => notSetUp(name) },
    );
  }
  return connection as Connection;
}

function notSetUp(name: string): never {
  throw new McptestError(
    "usage",
    `The account has no ${name} backend.`,
    "Turn it on in the config, and run `mcptest recreate`.",
  );
}
