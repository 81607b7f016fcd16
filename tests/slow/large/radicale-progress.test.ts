import { expect, onTestFinished, test, vi } from "vitest";
import { calendarOf, eventOf } from "../../own-data/exports.js";
import { NONE, watchedRadicale } from "./radicale-support.js";

const MS_PER_REQUEST = 500;

test("no part of a long repair is silent", async () => {
  await using radicale = await watchedRadicale({ counts: { ...NONE, calendars: 12, events: 40 } });
  await radicale.project.must("recreate", "--allow-load");
  const home = await radicale.home();
  for (const name of (await home.list("")).keys())
    if (name.includes("small")) await home.must("DELETE", name);
  await radicale.removeFrom("large-calendar", 35);
  for (let index = 0; index < 36; index++) {
    const extra = calendarOf(...eventOf("extra", "DTSTART:20260701T120000Z"));
    await home.must("PUT", `extra-${index}/`, extra, { "content-type": "text/calendar" });
  }
  await using account = await radicale.project.open();

  // Only requests take time on this clock.
  const { requests } = radicale.proxy;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => requests.length * MS_PER_REQUEST);
  onTestFinished(() => clock.mockRestore());
  const told = [requests.length];
  const lines: string[] = [];
  const progress = (line: string) => void (told.push(requests.length), lines.push(line));
  await account.reset({ reporter: { progress } });
  told.push(requests.length);

  const silences = told.slice(1).map((count, index) => count - told[index]!);
  expect(told.at(-1)! - told[0]!).toBeGreaterThan(100);
  expect(Math.max(...silences), `${silences.join()}\n${lines.join("\n")}`).toBeLessThan(30);
});
