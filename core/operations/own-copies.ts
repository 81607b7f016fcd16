import { readdir, rm, rmdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { STAMP_FILE } from "../engine/fixtures/custom.js";
import { unlessMissing } from "../support/errors.js";
import { OUTPUT_LOCK } from "../engine/fixtures/fixtures.js";
import { withLock } from "../support/lock.js";
import { Manifest, MANIFEST_FILE } from "../manifest/manifest.js";
import { MarkedFolder } from "../engine/mark.js";
import { NOTHING_TO_DO, type Plan } from "../engine/plan.js";
import { privateFoldersOf } from "../engine/fixtures/private-fixtures.js";
import type { ProjectConfig } from "../engine/project.js";
import type { Task } from "../support/reporter.js";

/** All that holds or quotes a fixture. The stamp comes last, so that a removal that was cut off can be finished. */
const GENERATED = [MANIFEST_FILE, "index.html", "fixtures", ".stamps.json", ".build-index.jsonl", STAMP_FILE];

/** Removes the copies of the user's own data from the output folder. Fixtures that are all ours stay. */
export async function planRemovingCopies(config: ProjectConfig, task: Task): Promise<Plan> {
  const { output, worker, custom } = config;
  if (!(await new MarkedFolder(output, "output").readMark())) return NOTHING_TO_DO;
  const present = await readdir(output);
  const holdsOwn =
    custom.config.include !== undefined ||
    present.includes(STAMP_FILE) ||
    (await Manifest.load(output))?.data.custom;
  const privateFolders = privateFoldersOf(config);
  const paths = [
    ...((await unlessMissing(readdir(privateFolders))) ? [privateFolders] : []),
    ...GENERATED.filter((name) => worker === undefined && holdsOwn && present.includes(name)).map((name) =>
      join(output, name),
    ),
  ];
  if (paths.length === 0) return NOTHING_TO_DO;
  return {
    changes: [{ action: "delete", item: "fixtures with copies of your own data" }],
    apply: () =>
      withLock(join(output, OUTPUT_LOCK), task, async () => {
        for (const path of paths) await rm(path, { recursive: true, force: true });
        await rmdir(dirname(privateFolders)).catch(() => undefined);
      }),
  };
}
