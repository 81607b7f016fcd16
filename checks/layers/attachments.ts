import type { ExpectOf } from "../../core/manifest/expect/index.js";
import { sha256 } from "../../core/support/hash.js";
import type { Item } from "../../core/manifest/schema.js";
import { Failure, Unchecked } from "../verdict.js";
import type { Check } from "./check.js";
import type { Reply } from "../client/reply.js";
import type { Connector } from "../client/connector.js";
import { judgeFile } from "../judges/content.js";
import { forbidAbsent, forbidStackTrace, requirePassages, requireRefusal } from "../judges/items.js";
import { collapse } from "../text.js";
import type { Trial } from "../client/trial.js";
import { addressOf } from "./asking.js";

type Holder = ExpectOf<"mail" | "note">;
type Attachment = Holder["attachments"][number];

export function attachmentChecks(connector: Connector, items: readonly Item[]): Check[] {
  return items.flatMap((item) => {
    const { id, expect } = item;
    if (!("attachments" in expect)) return [];
    const [broken] = ("brokenLinks" in expect && expect.brokenLinks) || [];
    const twins = expect.attachments.map(({ sameAs }) => sameAs);
    const reads = expect.attachments.map(({ sameAs }, index): Check => ({
      id: `attachments.read/${id}/${sameAs && twins.indexOf(sameAs) === index ? sameAs : index + 1}`,
      run: (trial) => read(trial, item, expect, index),
    }));
    if (broken && connector.uses("attachments.read", "attachment.id"))
      reads.push({ id: `attachments.read/${id}/missing`, run: (trial) => readMissing(trial, item, broken) });
    const isListed = connector.maps("attachments.list") && (expect.attachments.length > 0 || broken);
    return [
      ...(isListed
        ? [{ id: `attachments.list/${id}`, run: (trial: Trial) => list(trial, item, expect) }]
        : []),
      ...(connector.maps("attachments.read") ? reads : []),
    ];
  });
}

async function list(trial: Trial, item: Item, holder: Holder): Promise<string> {
  const reply = await trial.answer("attachments.list", await addressOf(trial, "attachments.list", item));
  forbidStackTrace(reply);
  forbidAbsent(reply, holder);
  const inner = unwrappedOf(holder);
  const isUnwrapped = inner.length > 0 && inner.every(({ name }) => reply.holds(name));
  const names = (isUnwrapped ? inner : holder.attachments).flatMap(({ name }) => name || []);
  for (const name of new Set(names)) requireName(reply, name, names.filter((one) => one === name).length);
  return names.length > 0 ? "Each name." : "It answers.";
}

/** A server may number the files that share a name. */
function requireName(reply: Reply, name: string, times: number): void {
  requirePassages(reply, times > 1 ? [] : [name]);
  const stem = collapse(name.replace(/\.\w+$/, ""));
  const count = Math.max(0, ...reply.forms.map((form) => collapse(form).split(stem).length - 1));
  if (count < times)
    throw new Failure(
      `The reply has "${name}" ${count} times.`,
      `${times} attachments of that name`,
      reply,
    ).because("Attachments that share a name are listed as one.");
}

async function read(trial: Trial, item: Item, holder: Holder, index: number): Promise<string> {
  const attempt = async (attachment: Attachment | undefined): Promise<string> => {
    const copy = item.kind === "note" ? item.attachments[index] : undefined;
    const inputs = {
      ...(await addressOf(trial, "attachments.read", item)),
      "attachment.name": attachment?.name || undefined,
      "attachment.index": index,
      "attachment.number": index + 1,
      "attachment.id": copy?.uid,
    };
    const reply = await trial.call("attachments.read", inputs, attachment?.mediaType);
    const { connector } = trial;
    if (attachment?.sameAs)
      return judgeFile(reply, connector.setting.manifest.get(attachment.sameAs), connector, attachment.name);
    return judgeAlone(reply, copy?.sha256 ?? attachment?.sha256);
  };
  const inner = unwrappedOf(holder)[index];
  return attempt(holder.attachments[index]).catch((error: unknown) => {
    if (!inner || !(error instanceof Failure)) throw error;
    return attempt(inner);
  });
}

/** An attachment with no twin among the files, so that only its checksum is known. */
function judgeAlone(reply: Reply, checksum: string | undefined): string {
  forbidStackTrace(reply);
  const given = [...reply.binaries.map(({ bytes }) => bytes), reply.raw];
  if (!reply.refusal && given.some((content) => sha256(content) === checksum)) return "The same bytes.";
  if (checksum && reply.binaries.some(({ kind }) => kind !== "image"))
    throw new Failure(
      "The reply does not have the attachment's bytes.",
      `The SHA-256 ${checksum}`,
      reply,
    ).because("An attachment's bytes are missing or changed.");
  throw new Unchecked(
    "The server converts, or returns an error for, an attachment of which only the bytes are known.",
  ).because(
    "Only the bytes of these attachments are known: a reply with those bytes would get them checked.",
  );
}

async function readMissing(trial: Trial, item: Item, id: string): Promise<string> {
  const inputs = { ...(await addressOf(trial, "attachments.read", item)), "attachment.id": id };
  return requireRefusal(await trial.call("attachments.read", inputs), "a link that leads nowhere");
}

function unwrappedOf(holder: Holder): Attachment[] {
  return (holder.type === "mail" && holder.unwrapped) || [];
}
