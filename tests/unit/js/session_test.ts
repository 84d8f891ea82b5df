// The demo session under Deno, which has no DOM. test_session.py runs this.
import assert from "node:assert/strict";
import type { DemoPayload } from "../../../templates/js/demo/frame.ts";
import { type DemoBackend, DemoSession } from "../../../templates/js/demo/session.ts";
import { InterruptedError, RestartError } from "../../../templates/js/python/errors.ts";
import type { ControlValues, DemoReply, EncodedFrame } from "../../../templates/js/python/messages.ts";

const DEFAULTS = { x: "0", file: "" };
const flushTasks = () => new Promise((resolve) => setTimeout(resolve));

function createFrame({ x }: ControlValues): EncodedFrame {
  return { sentence: `x=${x}`, tables: {}, readouts: "[]", hidden: [], options: {} };
}

/** A live session whose requests stay pending until the test settles them. */
async function startSession() {
  const requests: {
    values: ControlValues;
    signal: AbortSignal;
    reply: PromiseWithResolvers<DemoReply>;
  }[] = [];
  const lead = { name: "", frames: {}, texts: [] };
  const payload: DemoPayload = { frame: createFrame(DEFAULTS), charts: {}, lead };
  const backend: DemoBackend = {
    isRunning: true,
    start: () => Promise.resolve(),
    loadPayload: () => Promise.resolve(payload),
    sendFiles: () => Promise.resolve(),
    respond(confirmed, steps, signal) {
      const values = Object.assign(
        {},
        confirmed,
        ...steps.map((step) => "set" in step ? step.set : {}),
      );
      const reply = Promise.withResolvers<DemoReply>();
      requests.push({ values, signal, reply });
      return reply.promise;
    },
  };
  const session = new DemoSession(DEFAULTS, backend, ["file"]);
  const settleRequest = async (error?: Error) => {
    await flushTasks();
    const { values, reply } = requests.at(-1)!;
    if (error) reply.reject(error);
    else reply.resolve({ values, errors: {}, notice: "", frame: createFrame(values) });
    await flushTasks();
  };
  session.start();
  await settleRequest();
  return { session, requests, settleRequest };
}

Deno.test("moves coalesce, and a goal waits for the last one", async () => {
  const { session, requests, settleRequest } = await startSession();
  for (const x of ["1", "2", "3"]) {
    session.set({ x });
    await flushTasks();
  }
  const settled = session.waitUntilSettled().then(() => session.result!.frame.sentence);
  await settleRequest();
  assert.ok(session.isStale);
  await settleRequest();
  assert.equal(await settled, "x=3");
  assert.deepEqual(requests.map(({ values }) => values.x), ["0", "1", "3"]);
});

Deno.test("a reply that arrives after Reset is discarded", async () => {
  const { session, requests, settleRequest } = await startSession();
  session.set({ x: "1" });
  await flushTasks();
  session.reset({});
  assert.ok(requests.at(-1)!.signal.aborted);
  await settleRequest();
  assert.equal(session.result!.frame.sentence, "x=0");
  assert.deepEqual(session.values, DEFAULTS);
});

Deno.test("a restart repeats the request, and an interrupt does not", async () => {
  const { session, requests, settleRequest } = await startSession();
  session.set({ x: "1", file: "first" });
  await settleRequest(new RestartError());
  await settleRequest();
  session.set({ x: "2" });
  await settleRequest(new InterruptedError());
  assert.deepEqual(requests.map(({ values }) => values.x), ["0", "1", "1", "2"]);
  assert.deepEqual(session.values, { x: "1", file: "first" });
  assert.deepEqual([session.status, session.isStale], ["live", false]);
});

Deno.test("an interrupt does not return to a file that was replaced", async () => {
  const { session, settleRequest } = await startSession();
  session.set({ x: "1", file: "first" });
  await settleRequest();
  session.set({ file: "second" });
  await settleRequest(new InterruptedError());
  assert.deepEqual(session.values, DEFAULTS);
  assert.equal(session.result!.frame.sentence, "x=0");
});
