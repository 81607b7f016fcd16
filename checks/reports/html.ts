import type { CheckReport, CheckResult } from "../../core/operations/check-report.js";
import { escapeXml } from "../../core/support/xml.js";
import { counted } from "../text.js";
import {
  countsOf,
  evidenceIn,
  headlineOf,
  latenciesOf,
  noticesOf,
  requestsOf,
  outcomeOf,
  sectionsOf,
  statusOf,
  tally,
  type Group,
  type Section,
} from "./summary.js";
import { visibleText } from "./visible.js";

/** Text that is HTML already. All other text is escaped on its way into the page. */
class Markup {
  constructor(readonly source: string) {}
}

type Child = Markup | string | number | false | readonly Child[];

/** One file in the catalogue's style. It is whole without its script, which only filters. */
export async function htmlOf(report: CheckReport): Promise<string> {
  const { readAsset } = await import("../../generators/page/assets.js");
  const { pageEnd, pageStart } = await import("../../generators/page/frame.js");
  const frame = {
    title: `mcptest check: ${outcomeOf(report)}`,
    style: readAsset("page.css") + readAsset("report.css", import.meta.url),
    script: readAsset("report.js", import.meta.url),
  };
  const sections = sectionsOf(report);
  const groups = sections.flatMap(({ failed, known, unchecked }) => [...failed, ...known, ...unchecked]);
  const causeOf = new Map(groups.flatMap(({ results }, index) => results.map((one) => [one, index])));
  const body = html`${header(report, sections)}
    <main>
      ${noticesOf(report).map((notice) => html`<p class="notice">${notice}</p>`)}
      <div id="overview">${sections.map((section) => overview(section, groups))}</div>
      <h2 id="checks-title">Checks</h2>
      <p id="chosen" class="notice" hidden></p>
      <div id="checks">${report.results.map((result) => row(result, causeOf.get(result)))}</div>
      <p id="nothing" hidden>No check fits these filters.</p>
    </main>`;
  return [pageStart(frame), body.source, pageEnd(frame)].join("\n");
}

function header(report: CheckReport, sections: readonly Section[]): Markup {
  const select = (name: string, values: readonly string[]): Markup =>
    html`<select id="${name}" aria-label="${name}">
      <option value="">Any ${name}</option>
      ${[...new Set(values)].map((value) => html`<option>${value}</option>`)}
    </select>`;
  const outcome = outcomeOf(report);
  return html`<header>
    <div class="title">
      <h1>mcptest <span>check</span></h1>
      <p id="summary">
        <b class="${report.ok ? "passed" : "failed"}">${outcome}</b
        >${headlineOf(report).slice(outcome.length)}
      </p>
    </div>
    <div class="filters" role="search">
      <input
        id="words"
        type="search"
        aria-label="Search"
        placeholder="Search calls and replies"
        autocomplete="off"
      />
      ${select(
        "status",
        countsOf(report.results).map(([status]) => status),
      )}
      ${select(
        "connector",
        sections.map(({ name }) => name),
      )}
      ${select(
        "layer",
        report.results.map(({ layer }) => layer),
      )}
      <button id="clear" type="button">Clear</button>
      <p id="count" role="status"></p>
    </div>
  </header>`;
}

function overview(section: Section, groups: readonly Group[]): Markup {
  const { name, results, failed, known, unchecked, unmapped, unusedTools, costliestCalls, incomplete } =
    section;
  const link = (group: Group): Markup =>
    html`<a href="#cause=${groups.indexOf(group)}">${counted(group.results.length, "check")}</a>`;
  const panel = (title: string, items: readonly Child[]): Child =>
    items.length > 0 &&
    html`<section class="panel">
      <h3>${title}</h3>
      <ul>
        ${items.map((item) => html`<li>${item}</li>`)}
      </ul>
    </section>`;
  const open = (group: Group): Child => [link(group), html`<span>${sentence(group.cause)}</span>`];
  const names = (label: string, all: readonly string[]): Child[] =>
    all.length > 0 ? [html`<span class="dim">${label}</span><code>${all.join(", ")}</code>`] : [];
  return html`<section data-connector="${name}">
    <h2>${name} <span class="dim">${tally(results)}</span></h2>
    ${incomplete.map(({ operation, detail }) => html`<p class="notice">Incomplete: ${operation}. ${sentence(detail)}</p>`)}
    ${failed.map(
      (group, index) =>
        html`<details class="cause" ${index === 0 && html`open`}>
          <summary>
            <h3>${sentence(group.cause)}</h3>
            ${link(group)}
            <p class="dim"><code>${group.example.id}</code> ${group.example.detail}</p>
          </summary>
          ${fields(evidenceIn(group.example))}
        </details>`,
    )}
    ${panel("Known failures", known.map(open))} ${panel("Unchecked", unchecked.map(open))}
    ${panel("Not covered", [...names("Not mapped", unmapped), ...names("Unused tools", unusedTools)])}
    ${panel(
      "Costliest calls, in characters of the reply",
      costliestCalls.map(
        ({ call, replyChars }) => html`<b>${replyChars.toLocaleString("en")}</b><code>${call}</code>`,
      ),
    )}
    ${panel(
      "Costliest calls, in requests to the backends",
      section.busiestCalls.map(
        ({ call, requests }) => html`<b>${requests.toLocaleString("en")}</b><code>${call}</code>`,
      ),
    )}
  </section>`;
}

function row(result: CheckResult, cause: number | undefined): Markup {
  const { connector, layer, id, status, detail, cost, durationMs, calls = [] } = result;
  const others = calls
    .filter(({ call }) => call !== result.call)
    .flatMap(({ call, reply }): [string, string][] => [
      [result.call ? "other call" : "call", call],
      ["reply", reply ?? "Not quoted, since the connector has shown no seeded marker."],
    ]);
  const facts = `${connector}, ${layer} layer, ${durationMs} ms`;
  const evidence = fields([
    ["result", detail],
    ...latenciesOf(result),
    ...requestsOf(result),
    ...evidenceIn(result),
    ...others,
    ["run", facts],
  ]);
  return html`<details
    class="check"
    data-status="${statusOf(result)}"
    data-connector="${connector}"
    data-layer="${layer}"
    data-cause="${cause ?? ""}"
  >
    <summary>
      <span class="tag ${status}">${statusOf(result)}</span><code>${id}</code
      ><span class="dim">${detail}</span>
      <span class="dim" title="Characters in the longest reply"
        >${cost.replyChars > 0 && cost.replyChars.toLocaleString("en")}</span
      >
    </summary>
    ${evidence}
  </details>`;
}

function fields(pairs: readonly [string, string][]): Markup {
  return html`<dl>
    ${pairs.map(
      ([name, text]) =>
        html`<dt>${name}</dt>
          <dd><pre>${text}</pre></dd>`,
    )}
  </dl>`;
}

/** Our sentences have keys in backticks. */
function sentence(text: string): Child {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));
}

function html(parts: TemplateStringsArray, ...children: Child[]): Markup {
  const sourceOf = (child: Child = false): string => {
    if (child instanceof Markup) return child.source;
    if (typeof child === "object") return child.map(sourceOf).join("");
    return child === false ? "" : escapeXml(visibleText(String(child)));
  };
  return new Markup(
    parts.map((part, index) => part.replace(/\n\s*/g, "\n") + sourceOf(children[index])).join(""),
  );
}
