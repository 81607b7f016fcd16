import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { digestOf } from "../../core/support/hash.js";
import type { Manifest } from "../../core/manifest/manifest.js";
import { NOTHING_TO_DO, settling, type Plan } from "../../core/engine/plan.js";
import { Progress } from "../../core/support/progress.js";
import type { Context } from "../../core/engine/provisioner.js";
import { Refusals } from "../../core/engine/refusals.js";
import { Rejection, type JoplinApi } from "./api.js";
import type { Identity, Revision } from "./identity.js";
import { liveNotes } from "./live.js";
import { BulkWriter, SingleWriter, type NoteWriter } from "./note-writer.js";
import { seededNotes } from "./notes.js";
import { acceptedOf, assertNoneRefused } from "./refused.js";
import { Steps, type Step } from "./steps.js";

export interface Evidence {
  readonly revision: Revision | undefined;
  /** The manifest's checksum. While that stays, `seed` need not be worked out. */
  readonly manifest: string;
  /** The digest of its notes and notebooks. */
  readonly seed: string;
}

export function planData(
  api: JoplinApi,
  connect: () => Promise<Identity>,
  context: Context,
  manifest: Manifest,
  deep: boolean,
): Promise<Plan> {
  const { memory, reporter } = context;
  const recorded = memory.evidence as Evidence | undefined;
  const { checksum } = manifest.data;
  const seed =
    recorded?.manifest === checksum
      ? recorded.seed
      : digestOf([manifest.ofKind("note"), manifest.containers("notebook")]);
  const lastRight = !deep && recorded?.seed === seed ? recorded.revision : undefined;
  const refusals = new Refusals();

  const look = async (): Promise<Plan> => {
    // Read before the notes, so that a write in between shows in the next run.
    const { revision: now } = await connect();
    const record = (): Promise<void> =>
      memory.record({ revision: now, manifest: checksum, seed } satisfies Evidence);
    const since = now && refusals.size === 0 && lastRight?.epoch === now.epoch ? lastRight : undefined;
    if (since && isDeepStrictEqual(since, now)) return { ...NOTHING_TO_DO, apply: record };

    const { notebooks, notes } = acceptedOf(manifest, refusals);
    const seededAttachments = new Set(notes.flatMap(({ attachments }) => attachments.map(({ uid }) => uid)));
    const live = await liveNotes({ api, reporter, now, since, seededNotes: notes.length, seededAttachments });
    const writer = now ? new BulkWriter(api, manifest) : new SingleWriter(api, manifest);
    const seeded = seededNotes(notebooks, notes, { only: live.only, withOwnTimes: now !== undefined });
    const stages = new Steps(api, writer, manifest, seeded, live, reporter).stages();
    const steps = stages.flat();

    const refused = refusals.size;
    for (const { id, difference = "" } of steps)
      if (id && refusals.isHopeless(id)) refusals.add(id, difference);
    if (refusals.size > refused) return look();
    const apply = async (): Promise<void> => {
      if (steps.length > 0)
        return run(stages, writer, refusals, new Progress(reporter, "Joplin: changes", steps.length));
      assertNoneRefused(manifest, refusals);
      await record();
    };
    return { changes: steps.map(({ action, item }) => ({ action, item })), apply };
  };
  return settling("Joplin", look);
}

/** One at a time: Joplin loses updates and doubles tags under parallel writes. */
async function run(
  stages: Step[][],
  writer: NoteWriter,
  refusals: Refusals,
  progress: Progress,
): Promise<void> {
  // A long comparison can outlast an idle connection. Its timer has to drop it before a POST is sent on it.
  await sleep(1);
  for (const stage of stages) {
    for (const step of stage) {
      if (step.needs?.some((id) => refusals.causeOf(id) !== undefined)) continue;
      try {
        await step.run();
        if (step.id) refusals.noteWrite(step.id);
      } catch (error) {
        if (!(error instanceof Rejection) || !step.id) throw error;
        refusals.add(step.id, error.reason);
      }
      progress.advance();
    }
    await writer.flush();
  }
}
