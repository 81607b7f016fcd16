/** Each section of config.json: the backend it describes, and the shape of a user's value by default. */
export const SECTIONS = {
  radicale_users: { backend: "radicale", shape: "{password}" },
  ocis_users: { backend: "ocis", shape: "{password}" },
  joplin_data_api: { backend: "joplin", shape: { url: "{url}", token: "{token}" } },
  mail_roots: { backend: "mail", shape: "{path}" },
  calendar_paths: { backend: "radicale", shape: ["{path}"] },
  addressbook_paths: { backend: "radicale", shape: ["{path}"] },
} as const;

/** What a shape may hold in braces. */
export const FIELDS = ["user", "password", "token", "url", "path"];

export type Section = keyof typeof SECTIONS;
export type BackendName = (typeof SECTIONS)[Section]["backend"];

export interface ServerConfigSettings {
  readonly file: string;
  /** Whether the file lies in our output folder, where nobody else has entries. */
  readonly own: boolean;
  readonly aliasFile?: string;
  /** The OAuth client that is an alias of the test user. */
  readonly client: string;
  readonly shapes: Partial<Record<Section, unknown>>;
  /**
   * Each backend that is turned on, with its URL or path. Undefined for one that is not set up yet,
   * whose entries stay as they are.
   */
  readonly addresses: Partial<Record<BackendName, string | undefined>>;
}
