// Written out, so that editors show plain types. A test holds them to the list of backends.
import type { ProjectConfig } from "../../core/engine/project.js";
import type { JoplinConnection, JoplinSection } from "../../provisioners/joplin/backend.js";
import type { MailConnection, MailSection } from "../../provisioners/mail/backend.js";
import type { ImapConnection, SmtpConnection } from "../../provisioners/mail/connection.js";
import type { OcisConnection, OcisSection } from "../../provisioners/ocis/backend.js";
import type { RadicaleConnection, RadicaleSection } from "../../provisioners/radicale/backend.js";
import type { OAuthClient, ServerConfigSection } from "../../provisioners/server-config/backend.js";
import type { ConfigFile } from "./schema.js";

/** The config with its defaults filled in and its paths made absolute. A backend that is off is undefined. */
export interface Config extends ProjectConfig {
  readonly state: string;
  readonly credentials: string;
  /** As written: `check` fills in their variables and paths. */
  readonly connectors: NonNullable<ConfigFile["connectors"]>;
  readonly radicale?: RadicaleSection;
  readonly ocis?: OcisSection;
  readonly joplin?: JoplinSection;
  readonly mail?: MailSection;
  readonly serverConfig?: ServerConfigSection;
}

/** How to reach the account. A backend that is off or not set up is left out of its JSON, and throws when read. */
export interface Connection {
  readonly format: 1;
  readonly user: string;
  /** The address by which the data knows the account, as an attendee or a recipient. */
  readonly email: string;
  readonly manifest: string;
  readonly serverConfig: string | null;
  readonly credentials: string;
  readonly radicale: RadicaleConnection;
  readonly ocis: OcisConnection;
  readonly joplin: JoplinConnection;
  readonly mail: MailConnection;
  readonly imap: ImapConnection;
  readonly smtp: SmtpConnection;
  readonly client: OAuthClient;
}
