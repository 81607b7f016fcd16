/** Where `prove` has put its item. None of these holds the word that the result has to show. */
export interface Planted {
  /** A word in its title, or in a file's name, to search for. */
  readonly query: string;
  /** Its UID, a note's id, a mail's Message-ID or a file's id. */
  readonly id: string;
  /** Below the account's root, as in the manifest. For a note it is the id again. */
  readonly path: string;
  /** The path of its collection, folder or mailbox, or its notebook's id. */
  readonly folder: string;
  /** Two instants around the time of an event or a task. */
  readonly start: string;
  readonly end: string;
}

/** Reads through the code under test. The result may be text, bytes, a Response, or any value that holds them. */
export type ProofReader = (planted: Planted) => unknown;

/** Which of the config's connectors must show, before a writing test, that they reach the account. */
export type ProofScope = "all" | "running" | "none";

export interface ConnectorProof {
  readonly names: readonly string[];
  /** The backends that the test has asked for. A connector is proved for those alone. */
  readonly only?: readonly string[];
  readonly scope: Exclude<ProofScope, "none">;
}
