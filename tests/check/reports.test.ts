import { describe, expect, test } from "vitest";
import type { Trial } from "../../dist/checks/client/trial.js";
import { htmlOf } from "../../dist/checks/reports/html.js";
import { withReportFiles } from "../../dist/checks/reports/index.js";
import { markdownOf } from "../../dist/checks/reports/markdown.js";
import { describe as linesOf } from "../../dist/checks/reports/text.js";
import { Failure } from "../../dist/checks/verdict.js";
import { BEARER, faultyReport } from "./faulty-report.js";
import { runChecks, said, serve } from "./http-server.js";

describe("the terminal's report", () => {
  test("has each cause once, the most frequent first, with one example", async () => {
    const lines = linesOf(await faultyReport());
    expect(lines.slice(0, 9)).toEqual([
      "scripted: 2 passed, 4 failed, 2 unchecked",
      "",
      "  1. A read leaves out text. (3 checks)",
      '     failed notes.read/leek (smoke): The reply lacks "leek".',
      '       call      echo {"item":"leek"}',
      "       expected  All of leek",
      expect.stringMatching(/^ {7}reply {5}Reply for leek: .*\\u001b\[2J\\u202e$/),
      expect.stringMatching(/^ {7}rerun {5}mcptest check .* --id notes.read\/leek$/),
      "       also      notes.read/kale, notes.read/bean",
    ]);
    expect(lines).toContain("  2. A reply gives away a password or a token. (1 check)");
    expect(lines).toContain("  unchecked notes.read/one and 1 more: Set `timeZone`.");
    expect(lines).toContain("  unused tools: <b>`spare`</b>");
    expect(lines.join("\n")).not.toContain("Reply for kale");
  });

  test("has every check in full with --verbose, and every failure in a log", async () => {
    const report = await faultyReport();
    const [verbose, log] = [linesOf(report, "checks").join("\n"), linesOf(report, "failures").join("\n")];
    for (const words of ["Reply for kale", "Reply for two", "passed notes.read/fine"])
      expect(verbose).toContain(words);
    expect(log).toContain("Reply for kale");
    expect(log).not.toContain("passed notes.read/fine");
  });

  test("fits twenty causes into 100 lines, each with its rerun", async () => {
    const report = await faultyReport();
    const failure = report.results.find(({ status }) => status === "failed")!;
    const results = Array.from({ length: 200 }, (_, index) => ({
      ...failure,
      cause: `Fault ${index % 20}.`,
    }));
    const lines = linesOf({ ...report, results });
    expect(lines.length).toBeLessThan(100);
    expect(lines.filter((line) => line.includes("--id"))).toHaveLength(20);
    expect(lines.slice(0, 9).join("\n")).toContain("Reply for");
  });
});

test("quotes a long list from the check's item on, and a reply that repeats itself once", async () => {
  const note = { id: "leek", kind: "note", uid: "n1", title: "Leek", marker: "Lauchstange", expect: {} };
  const quoted = async (result: string) => {
    const { url } = await serve({
      methods: { "tools/call": () => ({ ...said(result), structuredContent: { result } }) },
    });
    const run = async (trial: Trial) => {
      await trial.callTool({ name: "echo", args: {} });
      throw new Failure("It is wrong.", "The right one");
    };
    const { results } = await runChecks(
      { url },
      { items: [note], checks: () => [{ id: "notes.list/leek", run }] },
    );
    return results.at(-1)!.reply;
  };
  const others = "Another note\n".repeat(200);
  expect(await quoted(`${others}Lauchstange\n${others}`)).toMatch(/^…(Another note\n){7}Lauchstange\n/);
  expect(await quoted("Short")).toBe("Short");
});

test("Markdown has the causes, and a server's words only in code that they cannot end", async () => {
  const markdown = markdownOf(await faultyReport());
  expect(markdown).toContain("### 1. A read leaves out text. (3 checks)");
  expect(markdown).toContain("- Set `timeZone`. (2 checks, such as `notes.read/one`)");
  expect(markdown).toContain("Unused tools: `` <b>`spare`</b> ``");
  expect(markdown).toMatch(/^````text\nReply for leek: <\/pre>.*\n```\n# OK.*\n````$/m);
  expect(markdown.replace(/^(`{3,})text$.*?^\1$|`` .*? ``/gms, "")).not.toMatch(/[<[]/);
});

test("no format has a secret, or a word of a connector that is not proven", async () => {
  const allOf = async (quote: boolean) => {
    const report = await faultyReport(quote);
    return [
      JSON.stringify(report),
      ...linesOf(report, "checks"),
      markdownOf(report),
      await htmlOf(report),
    ].join();
  };
  const quoted = await allOf(true);
  expect(quoted).toContain("Reply for key: ***");
  expect(quoted).not.toContain(BEARER);
  expect(await allOf(false)).not.toContain("Reply for");
});

test.each([
  [{ html: "same", markdown: "./same" }, /--html and --markdown both name/],
  [{ markdown: "" }, /--markdown has no file name/],
])("refuses the files %j before the run", async (files, message) => {
  await expect(withReportFiles(files, () => expect.unreachable())).rejects.toThrow(message);
});

describe("the cost of replies", () => {
  /** A check for each length, whose reply has that many characters as text and nearly as many as structuredContent. */
  async function costs(
    lengths: number[],
    { keys = {}, plan = {}, verb = "list", limit = 100, gate = {} } = {},
  ) {
    const operation = `notes.${verb}` as "notes.list";
    const { url } = await serve({
      methods: {
        "tools/call": ({ arguments: { length } }) => ({
          ...said("x".repeat(Number(length))),
          structuredContent: { x: "x ".repeat(Number(length) / 4) },
        }),
      },
    });
    const ops = { [operation]: { tool: "echo", args: { length: "{query}", limit: "{limit}" } } };
    const checks = () =>
      lengths.map((query) => ({
        ...gate,
        id: `of/${query}`,
        run: (trial: Trial) => trial.call(operation, { query, limit }).then(() => "Fine."),
      }));
    return runChecks({ url, ops, ...keys }, { checks, ...plan });
  }

  test("is in each result, and gives one warning beyond 50,000 characters", async () => {
    expect((await costs([50_000])).warnings).toEqual([]);
    const report = await costs([100, 60_000, 50_001]);
    expect(report.results.map(({ cost }) => cost.replyChars)).toEqual([0, 100, 60_000, 50_001]);
    expect(report.ok).toBe(true);
    expect(report.warnings).toEqual([expect.stringContaining("echo with 60,000 characters in of/60000")]);
    expect(linesOf(report)).toContain("  costliest calls, in characters: echo 60,000 (of/60000)");
  });

  test("fails beyond a budget, which stops no later check", async () => {
    const report = await costs([70_001, 70_000], { keys: { budget: 70_000 }, gate: { gate: "protection" } });
    expect(report.verdicts).toMatchObject({
      "of/70001": "failed: The reply has 70,001 characters.",
      "of/70000": "passed: Fine.",
    });
    expect(report.warnings).toEqual([]);
  });

  test.each([
    [{ plan: { layer: "edge" } }, false],
    [{ plan: { layer: "edge" }, verb: "read" }, true],
    [{ plan: { layer: "stress" } }, true],
    [{ limit: 5000 }, true],
  ])("with %j is excused: %s", async (how, isExcused) => {
    expect((await costs([200], { ...how, keys: { budget: 100 } })).ok).toBe(isExcused);
  });
});
