export interface SmtpConnection {
  readonly host: string;
  /** It offers STARTTLS, and also takes a login without it. */
  readonly port: number;
  /** For TLS from the first byte. */
  readonly tlsPort: number;
  readonly caFile: string;
  /** The first mail account's login. */
  readonly user: string;
  /** Of every login. */
  readonly password: string;
}

export interface ImapConnection extends SmtpConnection {
  /** The login of each mail account. It is that account's address too. */
  readonly users: Readonly<Record<string, string>>;
}
