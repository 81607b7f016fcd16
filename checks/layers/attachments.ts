import type { Item } from "../../core/manifest-schema.js";
import type { Check } from "../check.js";
import type { Connector } from "../connector.js";
import { judgeFile } from "../judges/content.js";
import { requirePassages } from "../judges/items.js";
import { addressOf } from "./reads.js";

export function attachmentChecks(connector: Connector, items: readonly Item[]): Check[] {
  return items.flatMap((item) => {
    const attachments = "attachments" in item.expect ? item.expect.attachments : [];
    const list: Check = {
      id: `attachments.list/${item.id}`,
      async run(trial) {
        const reply = await trial.answer(
          "attachments.list",
          await addressOf(trial, "attachments.list", item),
        );
        requirePassages(
          reply,
          attachments.map(({ name }) => name),
        );
        return "Each name.";
      },
    };
    const reads = attachments.map(({ name, mediaType, sameAs }, index): Check => ({
      id: `attachments.read/${item.id}/${sameAs}`,
      async run(trial) {
        const inputs = {
          ...(await addressOf(trial, "attachments.read", item)),
          "attachment.name": name,
          "attachment.index": index,
          "attachment.number": index + 1,
          "attachment.id": item.kind === "note" ? item.attachments[index]?.uid : undefined,
        };
        const reply = await trial.call("attachments.read", inputs, mediaType);
        return judgeFile(reply, connector.setting.manifest.get(sameAs), connector);
      },
    }));
    return [
      ...(connector.maps("attachments.list") && attachments.length > 0 ? [list] : []),
      ...(connector.maps("attachments.read") ? reads : []),
    ];
  });
}
