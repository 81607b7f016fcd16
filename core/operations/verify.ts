import type { SeedOptions } from "../engine/fixtures/choice.js";
import { Fixtures } from "../engine/fixtures/fixtures.js";
import type { Project } from "../engine/project.js";
import type { Report } from "../engine/report.js";
import { Run, type RunOptions } from "../engine/run.js";
import { assertRecorded, notRunning, openSession, withAccount, type Selection } from "../engine/session.js";
import { planPreview } from "./provision.js";

export interface VerifyOptions extends Omit<RunOptions, "dryRun">, Selection, SeedOptions {
  /** Read every item back, and trust no recorded evidence. */
  readonly deep?: boolean;
}

/** The changes that a reset would make. It starts no server and writes nothing. */
export async function verify(project: Project, options: VerifyOptions): Promise<Report> {
  const report = await Run.of({ ...options, dryRun: true }, (run) =>
    withAccount(project, run, async () => {
      const session = await openSession(project, run, {
        only: options.only,
        starting: false,
        provisioning: false,
      });
      const kinds = session.members.flatMap((member) => member.kinds);
      const fixtures = await Fixtures.open(project, run, options, options.only && kinds);
      const manifest = await fixtures.manifestFor(kinds);
      await run.finish(session.members, async (member) => {
        assertRecorded(project, session, member);
        if ((await (member.server ?? member.app)?.isUp()) === false) throw notRunning(member);
        run.note(member.name, await planPreview(member, manifest, fixtures.isPreview, options.deep));
      });
    }),
  );
  return { ...report, ok: report.changes.length === 0 };
}
