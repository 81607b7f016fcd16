import { expect, test } from "vitest";
import { endpointOf } from "../../dist/checks/client/endpoint.js";
import { Secrets } from "../../dist/core/support/secrets.js";

function secretsOf(access: object): Secrets {
  const secrets = new Secrets();
  endpointOf(access, {}, "/home", { secrets, folder: "/project" } as never);
  return secrets;
}

test.each([
  [{}, "America/Sao_Paulo"],
  [{ timeZone: "Asia/Tokyo" }, "Asia/Tokyo"],
  [{ env: { TZ: "UTC" } }, "UTC"],
])("gives a command its time zone (%#)", (keys, TZ) => {
  const setting = { secrets: new Secrets(), folder: "/project" };
  expect(endpointOf({ command: "server", ...keys }, {}, "/home", setting as never)).toMatchObject({
    env: { TZ },
  });
});

const PASSWORD = "it's a (secret)/+";

test.each([
  ["as it is", PASSWORD],
  ["in a URL", encodeURIComponent(PASSWORD)],
  ["in a form", new URLSearchParams({ password: PASSWORD }).toString()],
  ["in Basic credentials", btoa(`me:${PASSWORD}`)],
  ["in OAuth's Basic credentials", btoa(`me:${encodeURIComponent(PASSWORD)}`)],
])("finds a password %s", (_, text) => {
  const secrets = secretsOf({ command: "server", env: { PASSWORD } });
  expect(secrets.occurIn(text)).toBe(true);
  expect(secrets.redact(text)).toContain("***");
});

test.each([
  [{ url: "http://127.0.0.1/mcp?token=ab+cd/ef==" }, "GET /mcp?token=ab+cd/ef==", "GET /mcp?token=***"],
  [{ command: "server", env: { DAV_URL: "https://me:pass%20word@dav/" } }, "me, pass word", "me, ***"],
  [{ command: ["server", "--url=http://notes/?api_key=0123456789"] }, "key 0123456789", "key ***"],
  [{ command: "server", env: { URL: "http://me:100%pure@dav/" } }, "it is 100%pure", "it is ***"],
  [
    { command: "server", env: { URL: "http://notes:41184/?folder=letters&auth_type=letters" } },
    "letters",
    "letters",
  ],
])("finds the secrets within an address (%#)", (access, printed, redacted) => {
  expect(secretsOf(access).redact(printed)).toBe(redacted);
});
