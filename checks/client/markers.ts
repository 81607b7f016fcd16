import type { Manifest } from "../../core/manifest/manifest.js";
import type { Item } from "../../core/manifest/schema.js";
import type { Reply } from "./reply.js";
import { idsOf, subjectOf, type Subject } from "../mapping/subjects.js";

/** A shorter id, which only a user's own seed has, could be anybody's. */
const TELLING_ID_LENGTH = 16;

/** The subjects of which a reply has what only the test account holds. A real one may have the same titles. */
export function subjectsShownBy(reply: Reply, manifest: Manifest): Subject[] {
  const showsId = (item: Item): boolean => {
    const ids = idsOf(item).filter((id) => id.length >= TELLING_ID_LENGTH);
    // A server may echo an id in another encoding.
    return !ids.some((id) => reply.sent.includes(id)) && ids.some((id) => reply.holds(id));
  };
  return manifest.items
    .filter((item) => item.marker && (reply.reveals(item.marker) || (!reply.refusal && showsId(item))))
    .map(subjectOf);
}
