// Runs one workload on `fray run`, and prints its figures. run.mjs starts it.
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { inProject, join, openSocket, serve, until } from "../tools/harness.mjs";
import { finish, percentile, SERVER_CORE, sendRequests, TICK_RATE } from "./workloads.mjs";

// From docs/protocol.md. The engine's chat line is request 0, so the game's is 1.
const [HELLO, INPUT, VERSION, FIRST_LOAD, BUY] = [1, 2, 1, 1, 17 + 1];
const varint = (number) => (number < 128 ? [number] : [(number & 127) | 128, ...varint(number >> 7)]);

/** Every client but the first says hello, and then discards what it is sent. */
async function joinDraining(server) {
  const socket = await openSocket(server);
  socket.send(Uint8Array.of(HELLO, VERSION, 0));
  await once(socket, "message");
  let sent = 0;
  const buy = (item, count) => {
    const payload = [count, ...varint(item)];
    socket.send(Uint8Array.of(INPUT, FIRST_LOAD, ...varint(++sent), BUY, payload.length, ...payload));
  };
  return { buy };
}

function holdings(lines) {
  const rows = lines.map((line) => line.split("\t")).filter(([word]) => word === "holds");
  return new Map(rows.map(([, name, ...values]) => [name, values]));
}

function agree(expected, held) {
  const isClose = (a, b) => a === b || Math.abs(a - b) <= 0.01;
  const matches = ([name, values]) => values.every((value, index) => isClose(value, held.get(name)?.[index]));
  return expected.size > 0 && expected.size === held.size && [...expected].every(matches);
}

function measure(path, first, { clients, seconds }) {
  const rows = readFileSync(path, "utf8")
    .split("\n")
    .map((line) => line.split(",").map(Number));
  const ticks = seconds * TICK_RATE;
  const spent = (column) => rows[first + ticks - 1][column] - rows[first - 1][column];
  const took = rows
    .slice(first, first + ticks)
    .map((row) => row[2])
    .sort((a, b) => a - b);
  return {
    ticks,
    ticks_per_s: ticks / spent(1),
    cpu_ms_per_tick: spent(3) / ticks,
    tick_p50_ms: percentile(took, 0.5),
    tick_p99_ms: percentile(took, 0.99),
    bytes_per_client_s: spent(4) / clients / seconds,
    frames_per_client_s: spent(5) / clients / seconds,
  };
}

const params = JSON.parse(process.argv[2]);
const { workload, warmup, seconds } = params;
const timings = inProject(`build/timings-${process.pid}.csv`);
const settings = {
  entities: params.entities,
  clients: params.clients,
  max_players: params.clients,
  ticks: (warmup + seconds) * TICK_RATE,
  workload_seed: params.seed,
};
const options = [
  "--timings",
  timings,
  ...Object.entries(settings).flatMap(([name, value]) => ["--set", `${name}=${value}`]),
];
const server = await serve(
  ["taskset", "-c", SERVER_CORE, inProject("build/release/fray")],
  inProject(`bench/games/${workload}`),
  options,
);

const first = await join(server, "", { key: server.adminKey });
const clients = [{ buy: (item, count) => first.command(`/request buy item=${item} count=${count}`) }];
while (clients.length < params.clients) clients.push(await joinDraining(server));

first.command("go");
const began = Number((await server.said(/began in tick (\d+)/))[1]);
const owed = workload === "requests" ? await sendRequests(clients, params) : await sleep((warmup + seconds) * 1000);
await server.said(/finished/, 10 * (warmup + seconds));
await sleep(300); // The last requests arrive, and sight settles.
const peak = readFileSync(`/proc/${server.child.pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)[1] / 1024;
first.command("check");
const [, checksum, connected] = (await server.said(/checksum (\d+) with (\d+) players/)).map(Number);
await until("client 0 to report", () => first.log.includes("reported"));
await server.stop();

const heardAll = owed === undefined || first.log.includes(`events\t${owed}`);
const ok = agree(holdings(server.output.split("\n")), holdings(first.log)) && heardAll && connected === params.clients;
const figures = measure(timings, began + warmup * TICK_RATE, params);
rmSync(timings);
finish({ server: "fray", ...params, ...figures, peak_rss_mb: peak, checksum, state_ok: ok });
