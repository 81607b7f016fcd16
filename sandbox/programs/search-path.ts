import { access, constants, stat } from "node:fs/promises";
import { delimiter, isAbsolute, join } from "node:path";

/** The first executable file of that name on PATH. */
export async function findOnPath(name: string): Promise<string | undefined> {
  return (await findAllOnPath([name]))[0];
}

/** Every match, in the order of the names and then of PATH. */
export async function findAllOnPath(names: readonly string[]): Promise<string[]> {
  // A relative entry would let the current folder decide what we run.
  const folders = [...new Set(process.env.PATH?.split(delimiter))].filter((folder) => isAbsolute(folder));
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const executable = await Promise.all(paths.map(isExecutable));
  return paths.filter((_, index) => executable[index]);
}

async function isExecutable(path: string): Promise<boolean> {
  try {
    await access(path, constants.X_OK);
    return (await stat(path)).isFile();
  } catch {
    return false;
  }
}
