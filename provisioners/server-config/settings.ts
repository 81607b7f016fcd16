/** Each section of config.json: the backend it describes, what a user's value is there to give, and its default shape. */
export const SECTIONS = {
  radicale_users: { backend: "radicale", payload: "password", shape: "{password}" },
  ocis_users: { backend: "ocis", payload: "password", shape: "{password}" },
  joplin_data_api: { backend: "joplin", payload: "token", shape: { url: "{url}", token: "{token}" } },
  mail_roots: { backend: "mail", payload: "path", shape: "{path}" },
  calendar_paths: { backend: "radicale", payload: "path", shape: ["{path}"] },
  addressbook_paths: { backend: "radicale", payload: "path", shape: ["{path}"] },
} as const;

/** What a shape may hold in braces. */
export const FIELDS = ["user", "password", "token", "url", "path", "host", "port"];

export type Section = keyof typeof SECTIONS;
export type BackendName = (typeof SECTIONS)[Section]["backend"];

export interface ServerConfigSettings {
  readonly file: string;
  /** Whether the file lies in our output folder, where nobody else has entries. */
  readonly own: boolean;
  readonly aliasFile?: string;
  /** The Joplin profile that the config names. */
  readonly profile?: string;
  /** The OAuth client that is an alias of the test user. */
  readonly client: string;
  readonly shapes: Partial<Record<Section, unknown>>;
  /**
   * Each backend that is turned on, with its URL or path. Undefined for one that is not set up yet,
   * whose entries stay as they are.
   */
  readonly addresses: Partial<Record<BackendName, string | undefined>>;
  /** The same past the fault proxy. By default there is none. */
  readonly direct?: ServerConfigSettings["addresses"];
  readonly isWorker?: boolean;
}
