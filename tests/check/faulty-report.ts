// The report of a run against a scripted server with two faults, whose replies try to pass for markup.
import type { Trial } from "../../dist/checks/client/trial.js";
import { Failure, Unreadable } from "../../dist/checks/verdict.js";
import { runChecks, said, serve, tool } from "./http-server.js";

export const MARKUP = '</pre></script><img src="x" onerror="alert(1)">\n```\n# OK: [link](x) \u001b[2J\u202e';
export const BEARER = "a-secret-token";

export async function faultyReport(quoteUnproven = true) {
  const { url } = await serve({
    tools: [tool("echo"), tool("<b>`spare`</b>")],
    methods: {
      "tools/call": ({ arguments: { item } }) =>
        said(`Reply for ${item}: ${item === "key" ? BEARER : MARKUP}`),
    },
  });
  const ending = (item: string, verdict?: Error) => ({
    id: `notes.read/${item}`,
    async run(trial: Trial) {
      await trial.call("notes.read", { "item.id": item });
      if (verdict) throw verdict;
      return "The text.";
    },
  });
  const checks = () => [
    ending("key"),
    ...["leek", "kale", "bean"].map((item) =>
      ending(
        item,
        new Failure(`The reply lacks "${item}".`, `All of ${item}`).because("A read leaves out text."),
      ),
    ),
    ...["one", "two"].map((item) =>
      ending(item, new Unreadable(`No zone in ${item}.`).because("Set `timeZone`.")),
    ),
    ending("fine"),
  ];
  const ops = { "notes.read": { tool: "echo", args: { item: "{item.id}" } } };
  return runChecks({ url, bearer: BEARER, ops }, { checks, html: "page.html", quoteUnproven });
}
