// The accounts of the config's `people`. Each is a project of its own, which goes along with the account that has it.
import type { Project } from "../engine/project.js";
import type { Report } from "../engine/report.js";
import type { Selection } from "../engine/session.js";
import { each, merge, withoutFixtures } from "./several.js";

/** Each with the selected targets that it has. One that has none is left out. */
export async function peopleOf(project: Project, { only }: Selection): Promise<Map<Project, string[]>> {
  const people = new Map<Project, string[]>();
  for (const person of project.config.people.map((name) => project.forPerson(name))) {
    const names = (await person.targets())
      .map(({ name }) => name)
      .filter((name) => only?.includes(name) ?? true);
    if (names.length > 0) people.set(person, names);
  }
  return people;
}

/** Those that our state records, in today's config or not. */
export async function recordedPeople(project: Project): Promise<Project[]> {
  return (await project.state.recordedPeople()).map((name) => project.forPerson(name));
}

export async function eachPerson<O extends Selection>(
  project: Project,
  options: O,
  operation: (person: Project, options: O) => Promise<Report>,
): Promise<Report[]> {
  const people = await peopleOf(project, options);
  const run = (person: Project): Promise<Report> =>
    operation(person, { ...options, only: people.get(person) });
  // They share their account's lease, so they could only wait for each other.
  return (await each([...people.keys()], run, 1)).map(withoutFixtures);
}

/** The people come first, since a share of theirs may hold a name that is seeded in the account. */
export async function withPeople<O extends Selection>(
  project: Project,
  options: O,
  operation: (project: Project, options: O) => Promise<Report>,
): Promise<Report> {
  if (project.config.people.length === 0) return operation(project, options);
  const people = await eachPerson(project, options, operation);
  if (people.some(({ error }) => error?.code === "refused")) merge(people);
  return merge([...(await each([project], () => operation(project, options))), ...people]);
}
