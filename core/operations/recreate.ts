import type { SeedOptions } from "../engine/fixtures/choice.js";
import { McptestError } from "../support/errors.js";
import { assertWritable } from "../support/files.js";
import { Fixtures } from "../engine/fixtures/fixtures.js";
import type { Manifest } from "../manifest/manifest.js";
import type { Project } from "../engine/project.js";
import type { Ownership } from "../engine/provisioner.js";
import { nameOf, type Report, type TargetChange } from "../engine/report.js";
import { Run, type RunOptions } from "../engine/run.js";
import { openSession, withAccount, type Member, type Selection } from "../engine/session.js";
import { confirmAdoption, saveCopy } from "./adoption.js";
import { leftBehind } from "./left-behind.js";
import { checkSeeding, type LoadOptions } from "./load.js";
import { Planner } from "./planner.js";
import { everythingFor, provisionAccount } from "./provision.js";
import { clearProxy, removeProxy, startProxy } from "./proxy.js";
import { Survey } from "./survey.js";

export interface RecreateOptions extends RunOptions, Selection, SeedOptions, LoadOptions {
  /** The test user's name, to take over an existing account of that name after saving a copy of it. */
  readonly adopt?: string;
  /** Asked before an adoption, with what it would remove. By default the answer is yes. */
  readonly confirm?: (changes: readonly TargetChange[]) => Promise<boolean>;
  /**
   * Also set up this many accounts for parallel workers, and remove any more. By default the config's `workers`, or
   * else those that exist.
   */
  readonly workers?: number;
}

/** @param checkOnly End after the checks, which unlike a dry run's include those that need a trial login. */
export function recreate(project: Project, options: RecreateOptions, checkOnly = false): Promise<Report> {
  return Run.of(options, async (run) => {
    const adopting = isAdopting(project, options);
    await withAccount(project, run, async () => {
      const { only } = options;
      if (!checkOnly) await clearProxy(project, run);
      const { members, secrets } = await openSession(project, run, {
        only,
        starting: true,
        provisioning: true,
        adopting,
        recreating: true,
      });
      const fixtures = await Fixtures.open(
        project,
        run,
        options,
        only && members.flatMap(({ kinds }) => kinds),
      );

      const manifest = await checkSeeding(members, fixtures, run, options);
      if (!(await project.credentials.load()))
        await assertWritable(project.credentials.path).catch((error: unknown) => run.fail(error));
      const survey = new Survey(project, run, adopting);
      await survey.inspect(members, { startNew: true });
      await survey.claim(members);

      try {
        if (manifest && !run.dryRun) await foreseeRefusals(members, survey, manifest, run, options);
        if (checkOnly) {
          await survey.backOut();
          return;
        }
        const foreign = members.filter((member) => !run.dryRun && survey.ownershipOf(member) === "foreign");
        if (foreign.length > 0 && options.confirm)
          await confirmAdoption(foreign, fixtures, run, options.confirm);
        await fixtures.claim();
        if (!run.dryRun)
          await Promise.all([project.credentials.save(secrets, run), project.state.noteHost()]);
        if (foreign.length > 0) await saveCopy(foreign, run, project.config);
      } catch (error) {
        await survey.backOut();
        throw error;
      }
      for (const { message } of (await leftBehind(project, options)).values())
        run.reporter.warn(`${message} To remove it, name it again and run \`mcptest destroy\`.`);

      // The accounts are set up while the fixtures are built.
      const generated = fixtures.generate().catch((error: unknown) => run.fail(error));
      const build = run.dryRun ? preview : provision;
      for (const last of [false, true]) {
        const group = members.filter((member) => (member.last ?? false) === last);
        await run.finish(group, (member) =>
          build(member, survey.ownershipOf(member), run, fixtures, options, project),
        );
      }
      await generated;
      await (project.config.faults ? startProxy : removeProxy)(project, run);
    });
  });
}

function isAdopting({ config: { user } }: Project, { adopt }: RecreateOptions): boolean {
  if (adopt === undefined || adopt === user) return adopt === user;
  throw new McptestError(
    "usage",
    `--adopt names "${adopt}", but the test user is "${user}".`,
    "Give the test user's name, to confirm which account is taken over.",
  );
}

/** Some refusals show only in a plan of the data, as where another user's share holds a seeded name. */
async function foreseeRefusals(
  members: readonly Member[],
  survey: Survey,
  manifest: Manifest,
  run: Run,
  options: LoadOptions,
): Promise<void> {
  const shared = members.filter(({ hasOtherUsers }) => hasOtherUsers);
  await run.check(shared, async (member) => {
    try {
      if (!(await survey.canLogIn(member))) return;
      await new Planner(run, manifest, options).plan(member);
    } catch (error) {
      // Any other problem is the repair's to mend or to report.
      if (error instanceof McptestError && error.code === "refused") throw error;
    }
  });
  run.haltIfFailed();
}

async function provision(
  member: Member,
  ownership: Ownership | undefined,
  run: Run,
  fixtures: Fixtures,
  options: LoadOptions,
  { config: { worker, person } }: Project,
): Promise<void> {
  let hasNewSettings = false;
  try {
    hasNewSettings = await provisionAccount(member, run);
    if (ownership === "absent") await (await member.provisioner()).enter?.();
    const plan = await new Planner(run, await fixtures.generate(), options).plan(member);
    if (ownership === "foreign" && !member.last) {
      for (const { action, item } of plan.changes) {
        if (action !== "create")
          run.reporter.progress(`${member.label}: ${action === "delete" ? "removing" : "replacing"} ${item}`);
      }
    }
    if (ownership === "absent" && plan.changes.length > 0)
      run.reporter.progress(`Seeding ${nameOf({ label: member.label, worker, person })}`);
    await member.record.startOver(member.last ? undefined : fixtures.items);
    await run.carryOut(member.name, plan);
  } finally {
    if (member.handOver && (await member.app?.stop(run))) {
      run.reporter.warn(
        `${member.label} is not running, and its port is free. To start it: ${member.handOver}`,
      );
    } else if (member.handOver && hasNewSettings) {
      run.reporter.warn(`${member.label} still runs as it was started. To restart it: ${member.handOver}`);
    }
  }
}

async function preview(
  member: Member,
  ownership: Ownership | undefined,
  run: Run,
  fixtures: Fixtures,
): Promise<void> {
  const manifest = await fixtures.generate();
  const planner = new Planner(run, manifest);
  // What it holds is its account, and the plan of its data also lists what cannot be repaired.
  if (member.last) return planner.carryOut(member);
  const isNewServer = ownership === "absent" && (await member.server?.isUp()) === false;
  if (isNewServer) run.note(member.name, [{ action: "create", item: "login" }]);
  else if (ownership !== undefined) await provisionAccount(member, run);
  if (ownership === "absent") run.note(member.name, everythingFor(member, manifest));
  else await planner.preview(member);
}
