// Never run: it is type-checked against the packed package.
import { pdf } from "mcptest/generate";
import { only, readOnly, test, withItems } from "mcptest/vitest";
import { expect, expectTypeOf } from "vitest";

test.for([1])(
  "types",
  { ...withItems([]), ...only("ocis"), ...readOnly, retry: 1 },
  async (_, { mcptest }) => {
    const event = await mcptest.add.event({ start: new Date() });
    expectTypeOf(event.expect.summary).toEqualTypeOf<string>();
    expectTypeOf((await mcptest.read(event)).expect?.summary).toEqualTypeOf<string | undefined>();
    await mcptest.change(event, { location: null });
    await mcptest.change("timed-event", { summary: "Doctor" });
    await mcptest.add.file("a.pdf", await pdf("Hello"));

    const fields = { summary: { after: expect.any(String) } };
    expectTypeOf(expect(mcptest).toHaveChangedOnly(event, [{ fields }])).toEqualTypeOf<Promise<void>>();
    expectTypeOf(expect(mcptest.person("colleague")).not.toHaveChangedOnly()).toEqualTypeOf<Promise<void>>();
    expectTypeOf(expect(await mcptest.changes()).toHaveChangedOnly(event.id)).toEqualTypeOf<undefined>();
    expectTypeOf(expect(mcptest.changes()).resolves.toHaveChangedOnly()).toExtend<Promise<unknown>>();

    expectTypeOf((await mcptest.fault({ backend: "smtp", loseReply: true })).hits).toEqualTypeOf<number>();
    expectTypeOf((await mcptest.requests()).omitted).toEqualTypeOf<number>();

    // @ts-expect-error A fault has no such key.
    await mcptest.fault({ backend: "ocis", code: 503 });
    // @ts-expect-error An event has no such field.
    await mcptest.add.event({ title: "Dentist" });
    // @ts-expect-error That is a field of a contact.
    await mcptest.change(event, { jobTitle: "Dentist" });
    // @ts-expect-error There is no such action.
    await expect(mcptest).toHaveChangedOnly({ action: "renamed" });
    // @ts-expect-error There is no such backend.
    only("caldav");
  },
);
