// The faults layer: what a server does when its backend goes wrong.
import { NotProxied, Unchecked, Verdict } from "../../verdict.js";
import type { Connector } from "../../client/connector.js";
import type { Trial } from "../../client/trial.js";
import { SUBJECTS, type Subject } from "../../mapping/subjects.js";
import { counted } from "../../text.js";
import type { Check } from "../check.js";
import { sampledBy } from "../sample.js";
import type { Probe } from "./attempt.js";
import { PATIENCE, hang } from "./hang.js";
import { mailProbes } from "./mail.js";
import { Stage } from "./outage.js";
import { readProbes } from "./reads.js";
import { Rehearsal, readsMaildir, untouched } from "./rehearsal.js";
import { firstCall, scenariosOf, type Scenario } from "./scenarios.js";
import { writeProbes } from "./writes.js";

/** Several calls, each of which may wait for an outage to end. */
const TIME_FACTOR = 8 * PATIENCE;

export function faultChecks(connector: Connector): Check[] {
  return connector.subjects.flatMap((subject) => {
    const service = subject === "mail" ? "imap" : SUBJECTS[subject].backend;
    const reads = sampledBy(connector).includes(subject) ? readProbes(connector, subject, service) : [];
    const writes = subject === "mail" ? mailProbes(connector) : writeProbes(connector, subject, service);
    // A list says the most about an empty answer.
    const read = reads.find(({ operation }) => operation.endsWith(".list")) ?? reads[0];
    const checkOf = (probe: Probe, scenario: Scenario): Check => ({
      id: `fault/${probe.operation}/${scenario.name}`,
      run: (trial) => play(trial, probe, scenario),
    });
    // Calls may well take turns on one IMAP connection, so only one of them hangs, and that one last.
    const hanging =
      subject === "mail" ? [writes.find((one) => one.service === "smtp"), read] : [read, writes[0]];
    const checks = [
      ...[...reads, ...writes].flatMap((probe) => scenariosOf(probe).map((one) => checkOf(probe, one))),
      ...(read && connector.config.command ? [checkOf(read, firstCall)] : []),
      {
        id: `fault/${subject}/hang`,
        run: (trial: Trial) =>
          playHang(
            trial,
            hanging.flatMap((one) => one ?? []),
            reads,
          ),
      },
    ];
    return checks.map((check) => ({
      id: check.id,
      timeFactor: TIME_FACTOR,
      async run(trial) {
        requireProxy(connector, subject);
        trial.timeoutMs *= PATIENCE;
        return check.run(trial);
      },
    }));
  });
}

function requireProxy(connector: Connector, subject: Subject): void {
  const { usesFolder, setting } = connector;
  if (subject === "files" && usesFolder)
    throw new Unchecked("The server reads a plain folder.").because(
      "No fault can reach a folder: only a server that is given {ocis.url} gets checked.",
    );
  if (subject === "mail" && !setting.config.mail?.imap && !connector.maps("mail.send")) throw readsMaildir();
  if (!setting.proxy)
    throw new NotProxied("The fault proxy is off.").because("Write `faults: true` in the config.");
}

async function stageOf(trial: Trial, probe: Probe): Promise<Stage> {
  return new Stage(trial, probe, await Rehearsal.of(trial, probe));
}

async function play(trial: Trial, probe: Probe, scenario: Scenario): Promise<string> {
  const stage = await stageOf(trial, probe);
  const outcomes = (await thenRecovers([stage], () => scenario.run(stage), scenario.graceMs)).flatMap(
    (one) => one ?? [],
  );
  if (outcomes.length === 0) throw untouched(probe);
  const errors = outcomes.filter(({ reply }) => reply.refusal).length;
  const seen = [
    ...(errors > 0 ? [counted(errors, "error")] : []),
    ...(errors < outcomes.length ? [counted(outcomes.length - errors, "true answer")] : []),
  ];
  return `${seen.join(" and ")}, and then it answers as before.`;
}

async function playHang(trial: Trial, probes: readonly Probe[], reads: readonly Probe[]): Promise<string> {
  const stages = new Map<Probe, Stage>();
  let obstacle = new Unchecked("No operation reaches a seeded item.").because("Add the preset base.");
  for (const probe of new Set([...probes, ...reads]))
    try {
      stages.set(probe, await stageOf(trial, probe));
    } catch (error) {
      if (!(error instanceof Unchecked)) throw error;
      obstacle = error;
    }
  const among = (some: readonly Probe[]): Stage[] => some.flatMap((probe) => stages.get(probe) ?? []);
  const [first, ...more] = among(probes).filter(({ usual }) => usual.requests.length > 0);
  if (!first) throw among(probes).map(({ probe }) => untouched(probe))[0] ?? obstacle;
  return thenRecovers([first, ...more], () => hang([first, ...more], among(reads)));
}

/** The first failure is the one to report. After any, the next check still needs a server that works. */
async function thenRecovers<T>(
  stages: readonly Stage[],
  work: () => Promise<T>,
  graceMs?: number,
): Promise<T> {
  const recover = async (): Promise<void> => {
    for (const stage of stages)
      await stage.requireRecovery(graceMs).catch(async (error: unknown) => {
        await stage.trial.connector.makeRoom();
        throw error;
      });
  };
  const result = await work().catch(async (error: unknown) => {
    const [{ trial } = {}] = stages;
    if (!trial?.link.isUsable || !(error instanceof Verdict)) throw error;
    const { lastCall, lastReply } = trial;
    await recover().catch((later: unknown) => {
      if (error instanceof Unchecked) throw later;
    });
    Object.assign(trial, { lastCall, lastReply });
    throw error;
  });
  await recover();
  return result;
}
