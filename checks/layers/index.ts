import type { Item } from "../../core/manifest/schema.js";
import { OPERATION_NAMES } from "../../project/config/connector-operations.js";
import { Failure, NotMapped } from "../verdict.js";
import type { Check } from "./check.js";
import { chosenAmong } from "./chosen.js";
import type { Connector } from "../client/connector.js";
import { caseChecks } from "./contract/cases.js";
import { toolsCheck } from "./contract/mapping.js";
import { unknownToolCheck, versionsCheck } from "./contract/protocol.js";
import { snapshotChecks } from "./contract/snapshot.js";
import { isEdge, itemsOf, type Subject } from "../mapping/subjects.js";
import { accountChecks } from "./account.js";
import { attachmentChecks } from "./attachments.js";
import { eventListChecks } from "./events.js";
import { impossibleWriteChecks } from "./impossible-writes.js";
import { listChecks } from "./lists.js";
import { loginChecks } from "./login.js";
import { mailChecks, otherAccountChecks } from "./mail/index.js";
import { oddInputChecks } from "./odd-input.js";
import { readChecks } from "./reads.js";
import { readSample, sampledBy } from "./sample.js";
import { manyHitsChecks, searchChecks } from "./searches.js";
import { markerChecks, timeChecks } from "./smoke.js";
import { moveChecks, timeFormChecks } from "./time-writes.js";
import { writeChecks } from "./writes.js";

const connectCheck: Check = {
  id: "connect",
  gate: "setup",
  // The runner connects before every check.
  run: ({ link }) => Promise.resolve(`Protocol ${link.client.getNegotiatedProtocolVersion() ?? "unknown"}.`),
};

/** Whichever layer comes first begins with these. */
export function setupChecks(connector: Connector): Check[] {
  const unmapped = OPERATION_NAMES.filter(
    (one) => !connector.maps(one) && connector.subjects.includes(connector.subjectOf(one)),
  ).filter((one) => one !== "mail.send" || "smtp.host" in connector.values);
  const run = (): Promise<never> =>
    Promise.reject(new NotMapped("Not mapped.").because("Map the operation under `ops`."));
  return [connectCheck, toolsCheck, ...unmapped.map((id) => ({ id, run }))];
}

export function smokeChecks(connector: Connector): Check[] {
  const reads = [...markerChecks(connector), ...timeChecks(connector), ...caseChecks(connector, "reading")];
  // A server may list its tools, and refuse what it should, although its login to the backend fails.
  const hasRead =
    connector.readable.length > 0 ||
    Object.values(connector.config.cases ?? {}).some(
      ({ tool, readOnly, expect }) => (!tool || readOnly) && !expect.refusal,
    );
  const nothing = new Failure(
    "Nothing reads from the server.",
    "An operation that reads, or a read-only case that expects an answer",
  ).because("No operation or case reads from the server.");
  return [
    ...reads,
    ...(hasRead ? [] : [{ id: "read", run: () => Promise.reject(nothing) }]),
    unknownToolCheck,
    ...(connector.config.protocolVersions ? [versionsCheck] : []),
    ...snapshotChecks(connector),
  ];
}

/** Whichever layer is the first to write begins with these. A planted value outweighs what smoke has seen. */
export function proofChecks(connector: Connector): Check[] {
  return accountChecks(connector).map((check) => {
    const subject = connector.subjects.find((one) => check.id === `account/${one}`);
    if (!subject) return check;
    const run: Check["run"] = async (trial) => {
      try {
        const detail = await check.run(trial);
        connector.shown.add(subject);
        return detail;
      } catch (error) {
        connector.shown.delete(subject);
        throw error;
      }
    };
    return { ...check, run };
  });
}

export function functionalChecks(connector: Connector): Check[] {
  return [
    ...connector.subjects.flatMap((subject) => [
      ...seededChecks(connector, subject, false),
      ...writeChecks(connector, subject),
      ...timeFormChecks(connector, subject),
    ]),
    ...mailChecks(connector, false),
    ...otherAccountChecks(connector, (other) =>
      // Once is enough, and an id must not repeat.
      seededChecks(other, "mail", false).filter(({ id }) => id !== "mail.search/many-hits"),
    ),
    ...loginChecks(connector),
    ...(connector.config.protocolVersions ? [] : [versionsCheck]),
    ...caseChecks(connector, "writing"),
  ];
}

export function edgeChecks(connector: Connector): Check[] {
  const own = connector.subjects.flatMap((subject) => {
    const checks = [
      ...seededChecks(connector, subject, true),
      ...oddInputChecks(connector, subject),
      ...impossibleWriteChecks(connector, subject),
      ...(subject === "mail" ? mailChecks(connector, true) : []),
      ...itemsOf(connector.setting.manifest, subject)
        .filter(isCopied)
        .flatMap((item) => [...writeChecks(connector, subject, item), ...moveChecks(connector, item)]),
    ];
    return eachStillAnswering(connector, subject, checks);
  });
  const ofOther = (other: Connector): Check[] =>
    eachStillAnswering(other, "mail", seededChecks(other, "mail", true));
  return [...own, ...otherAccountChecks(connector, ofOther)];
}

function eachStillAnswering(connector: Connector, subject: Subject, checks: Check[]): Check[] {
  return sampledBy(connector).includes(subject)
    ? checks.map((check) => thenStillAnswers(check, subject))
    : checks;
}

/** Whether a copy of the item is changed and deleted. A plain note has nothing that a draft lacks. */
function isCopied(item: Item): boolean {
  if (item.marker === undefined || item.preset === "large") return false;
  if (item.kind !== "note") return ["event", "task", "contact"].includes(item.kind);
  return !item.trashed && (item.todo !== undefined || item.mediaType === "text/html" || item.tags.length > 0);
}

export function seededChecks(connector: Connector, subject: Subject, edge: boolean): Check[] {
  const items = chosenAmong(
    itemsOf(connector.setting.manifest, subject).filter((item) => isEdge(item) === edge),
  );
  const hasAttachments = connector.subjectOf("attachments.read") === subject;
  return [
    ...(subject === "events" ? eventListChecks(connector, items) : listChecks(connector, subject, items)),
    ...searchChecks(connector, subject, items),
    ...(edge ? [] : manyHitsChecks(connector, subject)),
    ...readChecks(connector, subject, items),
    ...(hasAttachments ? attachmentChecks(connector, items) : []),
  ];
}

/** It also keeps a server that refuses everything from passing. */
function thenStillAnswers(check: Check, subject: Subject): Check {
  return {
    ...check,
    async run(trial) {
      const detail = await check.run(trial);
      await readSample(trial, subject).catch((error: unknown) => {
        if (!(error instanceof Failure)) throw error;
        throw new Failure(
          `Afterwards an ordinary read fails. ${error.message}`,
          error.expected,
          error.reply,
        ).because("After odd data or odd input, an ordinary read fails.");
      });
      return detail;
    },
  };
}
