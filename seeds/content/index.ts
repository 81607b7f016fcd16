import type { Expect } from "../../core/expect-schema.js";
import { expectEvent, expectTask, type EventContent, type TaskContent } from "./calendar.js";
import { expectContact, type ContactContent } from "./contact.js";
import { expectMail, type MailContent } from "./mail.js";
import type { NoiseContent, TextContent } from "./plain.js";

/** Plain data that describes some bytes. It may hold other content, as a mail holds its attachments. */
export type Content = TextContent | NoiseContent | MailContent | EventContent | TaskContent | ContactContent;

/** The answer key comes from the description alone, so a faulty generator cannot agree with itself. */
export function expectationOf(content: Content): Expect {
  switch (content.format) {
    case "text":
      return { type: "text", text: content.text };
    case "noise":
      return { type: "binary", size: content.size };
    case "mail":
      return expectMail(content);
    case "event":
      return expectEvent(content);
    case "task":
      return expectTask(content);
    case "contact":
      return expectContact(content);
  }
}
