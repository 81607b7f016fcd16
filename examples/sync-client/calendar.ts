// The code under test: a local copy of one CalDAV calendar. It knows nothing of mcptest.
import { getBasicAuthHeaders, syncCollection, updateCalendarObject } from "tsdav";

interface Copy {
  readonly etag: string;
  readonly data: string;
}

export class CalendarSync {
  /** By URL. */
  readonly events = new Map<string, Copy>();
  private readonly headers: Record<string, string>;
  private syncToken = "";

  constructor(
    private readonly url: string,
    username: string,
    password: string,
  ) {
    this.headers = getBasicAuthHeaders({ username, password });
  }

  /** Fetches what has changed since the last call (RFC 6578). */
  async sync(): Promise<void> {
    const { url, headers, syncToken } = this;
    const props = { "d:getetag": {}, "c:calendar-data": {} };
    const answers = await syncCollection({ url, headers, props, syncToken, syncLevel: 1 });
    const [{ raw, status }] = answers;
    if (syncToken && status === 403 && String(raw).includes("valid-sync-token")) {
      this.syncToken = "";
      return this.sync();
    }
    if (!raw?.multistatus) throw new Error(`REPORT ${url} gave ${status}`);

    // A first sync names no deletions, so it replaces the whole copy.
    if (!syncToken) this.events.clear();
    for (const { href, status, props } of answers) {
      if (!href) continue;
      const key = new URL(href, url).href;
      if (status === 404) this.events.delete(key);
      else this.events.set(key, { etag: props?.getetag, data: props?.calendarData });
    }
    this.syncToken = raw.multistatus.syncToken;
  }

  /** Where another device has written first, it renames that device's version. */
  async rename(url: string, summary: string, attempts = 3): Promise<void> {
    const copy = this.events.get(url);
    if (!copy) throw new Error(`There is no event ${url}`);
    const line = `SUMMARY:${summary.replace(/[\\,;]/g, "\\$&").replace(/\r?\n/g, "\\n")}`;
    const data = copy.data.replace(/^SUMMARY[:;].*(\r?\n[ \t].*)*/m, () => line);
    const calendarObject = { url, data, etag: copy.etag };
    const { ok, status } = await updateCalendarObject({ calendarObject, headers: this.headers });
    const isConflict = status === 412 && attempts > 1;
    if (!ok && !isConflict) throw new Error(`PUT ${url} gave ${status}`);
    await this.sync();
    if (isConflict) await this.rename(url, summary, attempts - 1);
  }
}
