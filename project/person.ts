import type { Role } from "../core/engine/store.js";
import type { EventFields, Invitation, Shareable, SharedContainer } from "../generators/items/types.js";
import { ItemAccess } from "./item-access.js";

/** One of the config's `people`: an empty account in Radicale and oCIS, which is reset with the test account. */
export class Person extends ItemAccess {
  /** As in the config. */
  get name(): string {
    return this.whose ?? "";
  }

  /** Shares it with the test account, by default for reading. One that is missing is made. */
  share(what: Shareable, { role = "viewer" }: { readonly role?: Role } = {}): Promise<SharedContainer> {
    return this.on("arrange", ({ share }, stage) => share(stage, this.turns.stageOf(), what, role));
  }

  /** Invites the test account, and any `attendees`, to an event. The account has not answered yet. */
  invite(fields?: EventFields): Promise<Invitation> {
    return this.on("arrange", ({ invite }, stage) => invite(stage, this.turns.stageOf(), fields));
  }
}
