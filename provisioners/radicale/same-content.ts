import ICAL from "ical.js";

type Property = [name: string, parameters: Record<string, unknown>, type: string, ...values: unknown[]];
type Component = [name: string, properties: Property[], components: Component[]];

/** Whether two iCalendar or vCard texts say the same, apart from what Radicale rewrites in every item. */
export function sameContent(seeded: string, live: string): boolean {
  try {
    return canonical(ICAL.parse(seeded) as Component) === canonical(ICAL.parse(live) as Component);
  } catch {
    return false;
  }
}

function canonical([name, properties, components]: Component): string {
  const lines = properties
    .filter(([property]) => property !== "prodid")
    .map(([property, parameters, , ...values]) => {
      const sortedParameters = JSON.stringify(Object.entries(parameters).sort()).toLowerCase();
      return JSON.stringify([property, sortedParameters, values]);
    });
  const children = components.filter(([child]) => child !== "vtimezone").map(canonical);
  return JSON.stringify([name, lines.sort(), children.sort()]);
}
