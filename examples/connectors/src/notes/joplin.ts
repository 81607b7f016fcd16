import { z } from "zod";
import { truncated, type Listing } from "../listing.js";
import { backendRefusal } from "../refusal.js";
import { withinSeconds } from "../time-limit.js";
import type { Call } from "../tool.js";

const PAGE_SIZE = 100;

type Parameters = Record<string, string>;

/** Joplin's Data API. */
export class Joplin {
  private readonly login: { url: string; token: string };

  constructor(private readonly call: Call) {
    this.login = call.own("joplin_data_api", z.object({ url: z.url(), token: z.string() }));
  }

  async get<Row extends z.ZodObject>(path: string, row: Row): Promise<z.infer<Row>> {
    return row.parse(await this.json("GET", path, { fields: fieldsOf(row) }));
  }

  async list<Row extends z.ZodObject>(
    path: string,
    row: Row,
    advice: string,
    parameters: Parameters = {},
  ): Promise<Listing<z.infer<Row>>> {
    const { notePages } = this.call.limits;
    const pageSchema = z.object({ items: z.array(row), has_more: z.boolean() });
    const items: z.infer<Row>[] = [];
    for (let page = 1; page <= notePages; page++) {
      const paging = { fields: fieldsOf(row), limit: String(PAGE_SIZE), page: String(page) };
      const answer = pageSchema.parse(await this.json("GET", path, { ...parameters, ...paging }));
      items.push(...answer.items);
      if (!answer.has_more) return { items, notices: [] };
    }
    return { items, notices: [truncated(`${notePages} pages, or ${items.length} results`, advice)] };
  }

  async write(method: "POST" | "PUT", path: string, fields: object): Promise<string> {
    // Joplin decodes each network chunk by itself, which breaks a character that spans two.
    const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
    const body = JSON.stringify(fields).replace(/[^ -~]/g, escape);
    return z.object({ id: z.string() }).parse(await this.json(method, path, {}, body)).id;
  }

  send(method: string, path: string, parameters: Parameters = {}, body?: string): Promise<Buffer> {
    const { url, token } = this.login;
    const address = `${url.replace(/\/$/, "")}/${path}?${new URLSearchParams({ ...parameters, token }).toString()}`;
    return withinSeconds(this.call.limits.backendSeconds, this.call.signal, async (signal) => {
      // The errors of fetch may quote the address, and with it the token.
      const response = await fetch(address, { method, body, signal }).catch(() => undefined);
      const status = response?.status === 403 ? 401 : response?.status;
      if (!response?.ok) throw backendRefusal("Joplin", `item "${path}"`, status);
      return Buffer.from(await response.arrayBuffer());
    });
  }

  private async json(method: string, path: string, parameters: Parameters, body?: string): Promise<unknown> {
    return JSON.parse((await this.send(method, path, parameters, body)).toString());
  }
}

function fieldsOf(row: z.ZodObject): string {
  return Object.keys(row.shape).join();
}
