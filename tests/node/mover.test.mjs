import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { inProject } from "../../tools/harness.mjs";

test("100,000 seeded steps give one state hash natively and in WebAssembly", async () => {
  const unused = new Proxy({}, { get: () => () => assert.fail("the mover asks nothing of its host") });
  const { instance } = await WebAssembly.instantiate(readFileSync(inProject("build/wasm/mover_trial.wasm")), {
    wasi_snapshot_preview1: unused,
  });
  instance.exports._initialize();
  const inWasm = (seed) => BigInt.asUintN(64, instance.exports.mover_trial(seed));
  const natively = (build, seed) => BigInt(execFileSync(inProject(`build/${build}/mover_trial`), [`${seed}`]));
  const first = inWasm(1);
  assert.deepEqual([natively("release", 1), natively("sanitize", 1)], [first, first]);
  assert.equal(natively("release", 2), inWasm(2));
  assert.notEqual(natively("release", 2), first);
});
