import { createReadStream } from "node:fs";
import { createHash } from "node:crypto";
import { symlink } from "node:fs/promises";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { McptestError } from "../support/errors.js";
import { inheritOwner, makeFolder, writeAtomically, writeJson } from "../support/files.js";
import type { Fixtures } from "../engine/fixtures/fixtures.js";
import { sha256 } from "../support/hash.js";
import { refuseOverlap } from "../engine/overlap.js";
import { assertContained } from "../support/paths.js";
import type { Change } from "../engine/plan.js";
import type { ProjectConfig } from "../engine/project.js";
import type { LiveItem } from "../engine/provisioner.js";
import type { TargetChange } from "../engine/report.js";
import type { Run } from "../engine/run.js";
import type { Member } from "../engine/session.js";
import { Planner } from "./planner.js";

interface Saved extends Omit<LiveItem, "content"> {
  readonly sha256?: string;
}

/** Throws unless the user agrees to lose what the foreign accounts hold. */
export async function confirmAdoption(
  members: readonly Member[],
  fixtures: Fixtures,
  run: Run,
  confirm: (changes: readonly TargetChange[]) => Promise<boolean>,
): Promise<void> {
  const planner = new Planner(run, (await fixtures.check()).preview, { allowLoad: true });
  const losses = new Map<Member, readonly Change[]>();
  await run.check(members, async (member) => {
    const { changes } = await planner.plan(member).catch((error: unknown) => {
      if (!(error instanceof McptestError) || !["login", "unreachable"].includes(error.code)) throw error;
      return {
        changes: [{ action: "delete", item: "all that it holds, which cannot be listed yet" } as const],
      };
    });
    losses.set(
      member,
      changes.filter(({ action }) => action !== "create"),
    );
  });
  run.haltIfFailed();
  const changes = members.flatMap((member) =>
    [{ action: "update", item: member.address } as const, ...(losses.get(member) ?? [])].map((change) => ({
      target: member.name,
      ...change,
    })),
  );
  if (await confirm(changes)) return;
  throw new McptestError(
    "usage",
    "The adoption was not confirmed, so nothing was changed.",
    "Answer yes, or pass --yes.",
  );
}

/** Outside the project, where neither `git clean` nor a fresh checkout removes it. */
function folderOfCopies(): string {
  const { XDG_DATA_HOME: named = "" } = process.env;
  return join(isAbsolute(named) ? named : join(homedir(), ".local/share"), "mcptest/adopted");
}

/** Saves all that the foreign accounts hold and proves the copy. Nothing is marked or removed before that. */
export async function saveCopy(
  members: readonly Member[],
  run: Run,
  { user, places }: ProjectConfig,
): Promise<void> {
  const folder = join(folderOfCopies(), `${new Date().toISOString().replaceAll(":", "-")}-${user}`);
  await refuseOverlap([...places, { setting: "$XDG_DATA_HOME/mcptest/adopted", path: folder, use: "kept" }]);
  await makeFolder(folder, 0o700);
  const index: Record<string, Saved[]> = {};
  const provisioners = await Promise.all(members.map((member) => member.provisioner()));
  // Last those that may need a new password in order to be read.
  for (const needsLogin of [false, true]) {
    const group = members.filter(
      (_, position) => (provisioners[position]?.unlock !== undefined) === needsLogin,
    );
    await run.check(group, async (member) => {
      run.reporter.progress(`Saving a copy of the account in ${member.label}`);
      index[member.name] = await copy(member, run, folder);
    });
    run.haltIfFailed();
  }
  await writeJson(join(folder, "index.json"), { format: 1, targets: index }, { durable: true });
  run.reporter.warn(`A verified copy of the adopted account is in ${folder}. No command deletes it.`);
}

async function copy(member: Member, run: Run, folder: string): Promise<Saved[]> {
  const provisioner = await member.provisioner();
  await provisioner.unlock?.((item) => save(join(folder, "logins"), item));
  const rootOf = ({ area }: Saved): string => join(folder, area ? `${member.name}-${area}` : member.name);
  const placeOf = (item: Saved): string => join(rootOf(item), item.path);
  const saved: Saved[] = [];
  for await (const item of provisioner.read()) {
    run.signal.throwIfAborted();
    await save(rootOf(item), item);
    saved.push(describe(item));
  }

  // Read again, since the account may be in use, and two names may be one on this disk.
  const unseen = new Map(saved.map((item) => [placeOf(item), item.sha256]));
  const mismatch = (place: string): McptestError =>
    new McptestError(
      "refused",
      `The copy ${place} differs from what ${member.label} holds now, so nothing was removed.`,
      "Stop whatever is writing to the account, and run the command again.",
    );
  for await (const item of provisioner.read()) {
    run.signal.throwIfAborted();
    const [place, live] = [placeOf(item), describe(item).sha256];
    if (unseen.get(place) !== live || !unseen.delete(place)) throw mismatch(place);
    if (live !== undefined && (await checksumOf(place)) !== live) throw mismatch(place);
  }
  for (const place of unseen.keys()) throw mismatch(place);
  return saved;
}

function describe({ path, area, content, properties }: LiveItem): Saved {
  return { path, area, sha256: content && sha256(content), properties };
}

async function save(root: string, { path, content, properties }: LiveItem): Promise<void> {
  assertContained(path);
  await makeFolder(root, 0o700);
  const destination = join(root, path);
  if (content) {
    const modified = properties?.modified === undefined ? undefined : new Date(properties.modified);
    await writeAtomically(destination, content, { mode: 0o600, modified, durable: true });
  } else if (properties?.symlink === undefined) {
    await makeFolder(destination);
  } else {
    await symlink(properties.symlink, destination);
    await inheritOwner(destination);
  }
}

async function checksumOf(path: string): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(path), hash);
  return hash.digest("hex");
}
