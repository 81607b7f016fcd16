import type { Owner } from "../core/support/files.js";

/** What a launcher needs to find its interpreter. All else could configure a server, or be a secret. */
const PASSED_ON = /^(PATH|HOME|LANG|LC_\w+|TZ|TMPDIR|PYTHONPATH|PYENV_\w+|ASDF_\w+|MISE_\w+|VOLTA_HOME)$/;

export function environmentFor(folder: string, otherUser: Owner | undefined): NodeJS.ProcessEnv {
  const passed = Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.test(name)));
  return otherUser ? { ...passed, HOME: folder, TMPDIR: undefined } : passed;
}
