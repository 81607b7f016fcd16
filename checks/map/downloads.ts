// Which tools give pictures, documents and attachments.
import type { Item } from "../../core/manifest/schema.js";
import type { Mapping } from "../../project/config/connector-schema.js";
import type { Reply } from "../client/reply.js";
import { candidatesFor } from "./candidates.js";
import type { Draft, Proof } from "./draft.js";
import type { Goal } from "./forms.js";
import type { Probe } from "./probe.js";
import { goalOf, hasBytesOf, prove, showsContent, type Test } from "./reads.js";
import { plainItemsOf } from "./samples.js";

const TEXT_TYPES = ["text/*", "application/json", "application/xml"];

/** A tool that reads only text is limited to it, and another tool may take the rest. */
export async function draftFileTypes(probe: Probe, draft: Draft): Promise<void> {
  const text = draft.proofOf("files.read");
  const files = plainItemsOf(probe.connector.setting.manifest, "files");
  const picture = files.find(({ mediaType }) => mediaType === "image/png");
  const pdf = files.find(({ mediaType }) => mediaType === "application/pdf");
  if (!text || !picture || !pdf) return;

  const samples = new Map<string, Test>([
    ["image/*", { item: picture, passes: (reply) => reply.binaries.length > 0 }],
    // Read as text, a PDF's own source may hold the marker.
    ["application/*", { item: pdf, passes: (reply) => showsContent(reply, pdf) && !reply.holds("%PDF-") }],
  ]);
  const typesOf = async (mapping: Mapping): Promise<string[]> => {
    const types: string[] = [];
    for (const [type, test] of samples) {
      const reply = await probe.call("files.read", mapping, test.item);
      if (reply && test.passes(reply)) types.push(type);
      if (reply && hasBytesOf(reply, pdf)) draft.traits.documents = "bytes";
    }
    return types;
  };
  const own = await typesOf(text.mapping);
  if (own.length === samples.size) return;
  const mappings: Mapping[] = [{ ...text.mapping, mediaTypes: [...TEXT_TYPES, ...own] }];
  const goal = goalOf(probe, "files", "read");
  const tests = [...samples].flatMap(([type, test]) => (own.includes(type) ? [] : test));
  for (const candidate of candidatesFor(probe.reads, goal).filter(
    ({ intent }) => intent !== text.candidate.intent,
  )) {
    for (const test of tests) {
      const proof = await prove(probe, goal, candidate, [test]);
      if (!proof) continue;
      const mediaTypes = await typesOf(proof.mapping);
      draft.ops["files.read"] = [
        ...mappings,
        { ...proof.mapping, ...(mediaTypes.length < samples.size && { mediaTypes }) },
      ];
      return;
    }
  }
  draft.ops["files.read"] = mappings[0];
  draft.remarks.set(
    "files.read",
    "It did not read a sample of the other types. Without mediaTypes they are checked too.",
  );
}

export async function draftAttachments(probe: Probe, draft: Draft, subject: "mail" | "notes"): Promise<void> {
  const { manifest } = probe.connector.setting;
  const holders = plainItemsOf(manifest, subject).flatMap((item) => {
    const attachments = "attachments" in item.expect ? item.expect.attachments : [];
    return attachments.map((attachment, index) => ({ item, index, ...attachment }));
  });
  const readTests = holders.flatMap(({ item, index, name, sameAs }): Test[] => {
    const twin = sameAs === undefined ? undefined : manifest.get(sameAs);
    if (!twin?.marker || twin.edge) return [];
    const inputs = {
      "attachment.name": name,
      "attachment.index": index,
      "attachment.number": index + 1,
      "attachment.id": item.kind === "note" ? item.attachments[index]?.uid : undefined,
    };
    return [{ item, inputs, passes: (reply) => givesFile(reply, twin) }];
  });
  const find = async (
    verb: "list" | "read",
    tests: readonly Test[],
    isKnown = false,
  ): Promise<Proof | undefined> => {
    const goal: Goal = { ...goalOf(probe, subject, verb), operation: `attachments.${verb}` };
    const candidates = candidatesFor(probe.reads, goal).filter(({ intent }) =>
      verb === "read"
        ? !intent.words.some((word) => /^(attachments|resources|anhaenge)$/.test(word))
        : isKnown || intent.noun === "attachments" || /attach|anh[aä]ng/i.test(intent.summary),
    );
    for (const candidate of candidates)
      for (const test of tests) {
        const proof = await prove(probe, goal, candidate, [test]);
        if (proof) return proof;
      }
    return undefined;
  };
  // A server may read only some types.
  const types = new Set<string>();
  const varied = readTests.filter(({ inputs }) => {
    const type = String(inputs?.["attachment.name"]).replace(/.*\./, "");
    return !types.has(type) && types.add(type);
  });
  const read = await find("read", varied.slice(0, 3));
  const listTests = holders
    .filter(({ name }) => name)
    .map(({ item, name }): Test => ({ item, passes: (reply) => reply.reveals(name) }));
  // The text of a note names its attachments too, which is no list unless the server knows of them.
  const list = await find("list", listTests.slice(0, 1), read !== undefined);
  for (const proof of [list, read]) if (proof) draft.add(proof);
  if ((list ?? read) && subject === "notes") draft.traits.attachmentsOf = subject;
  const pdf = readTests.find(({ inputs }) => /\.pdf$/i.test(String(inputs?.["attachment.name"])));
  const ofPdf = read && pdf && (await probe.call("attachments.read", read.mapping, pdf.item, pdf.inputs));
  if (ofPdf?.binaries.some(({ mediaType }) => mediaType === "application/pdf"))
    draft.traits.documents = "bytes";
}

/** A picture may be scaled. */
function givesFile(reply: Reply, file: Item): boolean {
  return showsContent(reply, file) || (file.mediaType.startsWith("image/") && reply.binaries.length > 0);
}
