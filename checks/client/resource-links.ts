// A tool may answer with a link to a resource in place of its content.
import type { Client, ContentBlock, RequestOptions, ResourceLink } from "@modelcontextprotocol/client";
import { mapLimited } from "../../core/support/concurrency.js";
import type { Operation } from "../../project/config/connector-operations.js";
import { Unchecked } from "../verdict.js";
import type { Answer } from "./reply.js";

const MOST_LINKS = 200;
const LINKS_AT_ONCE = 4;

export async function readResource(client: Client, uri: string, options: RequestOptions): Promise<Answer> {
  const { contents } = await client.readResource({ uri }, { ...options, cacheMode: "bypass" });
  return { content: contents.map((resource) => ({ type: "resource", resource })) };
}

/**
 * The answer with each link's content after the link. Only the server is asked, whatever a link points at.
 * @param operation Undefined for a case of the user's own.
 */
export async function withLinkedContent(
  answer: Answer,
  operation: Operation | undefined,
  read: (uri: string) => Promise<Answer>,
): Promise<Answer> {
  const links = answer.content.filter((block) => isWanted(block, operation)).slice(0, MOST_LINKS);
  if (answer.refusal || links.length === 0) return answer;
  const linked = await mapLimited(links, LINKS_AT_ONCE, ({ uri }) => read(uri));
  const hasOnlyLinks = links.length === answer.content.length && answer.structuredContent === undefined;
  if (operation?.endsWith(".read") && hasOnlyLinks && linked.every(({ refusal }) => refusal)) {
    if (links.some(({ uri }) => /^https?:/i.test(uri)))
      throw new Unchecked("The reply is only a web link, which resources/read does not give.").because(
        "Web links are not followed. The server would have to give their content by resources/read.",
      );
    return { refusal: linked[0]?.refusal, content: [...links, ...linked.flatMap(({ content }) => content)] };
  }
  const contentOf = (block: ContentBlock): readonly ContentBlock[] => {
    const found = linked[links.findIndex((link) => link === block)];
    return found && !found.refusal ? found.content : [];
  };
  return { ...answer, content: answer.content.flatMap((block) => [block, ...contentOf(block)]) };
}

/** A list has only to name its items and to time its events, which a link may do by itself. */
function isWanted(block: ContentBlock, operation: Operation | undefined): block is ResourceLink {
  if (block.type !== "resource_link") return false;
  if (operation === undefined || operation.endsWith(".read")) return true;
  if (!/^(?!files|attachments).*\.(list|search)$/.test(operation)) return false;
  return (operation.startsWith("events.") ? block.description : block.title) === undefined;
}
