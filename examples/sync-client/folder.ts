// The code under test: a local copy of the text files in one WebDAV folder. It knows nothing of mcptest.
import { getBasicAuthHeaders, propfind } from "tsdav";

export class FolderSync {
  /** By name. */
  readonly files = new Map<string, { readonly etag: string; readonly text: string }>();
  private readonly headers: Record<string, string>;

  constructor(
    private readonly url: string,
    username: string,
    password: string,
  ) {
    this.headers = getBasicAuthHeaders({ username, password });
  }

  /** Downloads the files whose ETag is new, and forgets those that are gone. */
  async sync(): Promise<void> {
    const { url, headers } = this;
    const answers = await propfind({ url, headers, depth: "1", props: { "d:getetag": {} } });
    if (!answers[0].ok) throw new Error(`PROPFIND ${url} gave ${answers[0].status}`);
    const gone = new Set(this.files.keys());
    for (const { href = "", props } of answers) {
      const name = decodeURIComponent(href.slice(href.lastIndexOf("/") + 1));
      if (name === "") continue;
      gone.delete(name);
      if (this.files.get(name)?.etag === props?.getetag) continue;
      this.files.set(name, { etag: props?.getetag, text: await this.send("GET", name) });
    }
    for (const name of gone) this.files.delete(name);
  }

  async save(name: string, text: string): Promise<void> {
    const etag = this.files.get(name)?.etag;
    await this.send("PUT", name, text, etag ? { "if-match": etag } : { "if-none-match": "*" });
    await this.sync();
  }

  private async send(method: string, name: string, body?: string, condition = {}): Promise<string> {
    const headers = { ...this.headers, ...condition };
    const response = await fetch(this.url + encodeURIComponent(name), { method, headers, body });
    if (!response.ok) throw new Error(`${method} ${name} gave ${response.status}`);
    return response.text();
  }
}
