import type { Item } from "../../core/manifest/schema.js";
import type { JoplinApi } from "../../provisioners/joplin/api.js";
import type { Values } from "../placeholders.js";
import type { Fields, Store, Stored } from "./store.js";

const COLUMNS = ["id", "title", "body", "parent_id", "is_todo", "todo_due", "todo_completed"];

/** The notes in the test profile. One in the trash counts as deleted. */
export class NoteStore implements Store {
  readonly label = "the test profile in Joplin";

  constructor(private readonly api: JoplinApi) {}

  addressOf(item: Item): Promise<Values> {
    return Promise.resolve(address(idOf(item)));
  }

  fetch(item: Item): Promise<unknown> {
    return this.api.get(`notes/${idOf(item)}`, [200], { fields: COLUMNS.join() });
  }

  plant(_: string, { title, body, "notebook.id": notebook }: Fields): Promise<void> {
    return this.api.write("POST", "notes", { title, body, parent_id: notebook });
  }

  /** A query that begins with a slash reads the notes themselves, while the search index lags behind. */
  async find(marker: string): Promise<Stored[]> {
    return (await this.api.list("search", COLUMNS, { query: `/${marker}` }))
      .filter(({ title, body }) => `${title} ${body}`.includes(marker))
      .map(({ id, parent_id: notebook, ...row }) => ({
        address: address(id),
        fields: Object.fromEntries(
          Object.entries({ ...row, "notebook.id": notebook }).map(([name, value]) => [name, String(value)]),
        ),
      }));
  }

  remove(stored: Stored): Promise<void> {
    return this.api.delete(`notes/${String(stored.address["item.id"])}`);
  }
}

function idOf(item: Item): string {
  return "uid" in item ? item.uid : item.id;
}

function address(id: string): Values {
  return { "item.id": id, "item.uid": id };
}
