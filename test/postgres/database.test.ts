import assert from "node:assert/strict";
import { inspect } from "node:util";
import { DatabaseAddress } from "../../src/store/postgres/address";
import { BatchQueue } from "../../src/store/postgres/batch-queue";
import { Database } from "../../src/store/postgres/database";
import { migrate, MIGRATIONS } from "../../src/store/postgres/migrations";
import { newDatabase, PASSWORD, startLink } from "../harness/postgres";

const open = (url: string, options = {}) => Database.open(new DatabaseAddress(url), options);

describe("the database", () => {
  for (const route of ["url", "pooledUrl"] as const) {
    it(`is set up once by many who start together, by its ${route}`, async () => {
      const made = await newDatabase();
      const all = await Promise.all(Array.from({ length: 6 }, () => open(made[route])));
      const next = [...MIGRATIONS, "CREATE TABLE judgelens.later (id integer)"];
      await Promise.all(all.map((database) => migrate(database, next)));
      await Promise.all(all.map((database) => database.close()));

      const versions = await made.query("SELECT version FROM judgelens.migrations ORDER BY 1");
      assert.deepEqual(
        versions,
        next.map((_, index) => ({ version: index + 1 })),
      );
      assert.deepEqual(await made.query("SELECT 1 FROM pg_tables WHERE schemaname = 'public'"), []);
      await assert.rejects(open(made[route]), /newer JudgeLens.*Update JudgeLens/);
    });

    it(`gets one queue from many workers who start together, by its ${route}`, async () => {
      const made = await newDatabase();
      const all = await Promise.all(Array.from({ length: 6 }, () => open(made[route])));
      const opened = await Promise.allSettled(
        all.map(async (database) => {
          await (await BatchQueue.open(database, ["offline"], assert.ifError)).close();
        }),
      );
      await Promise.all(all.map((database) => database.close()));
      assert.deepEqual(
        opened.filter(({ status }) => status === "rejected"),
        [],
      );
      assert.equal((await made.query("SELECT 1 FROM judgelens_queue.queue")).length, 2);
    });
  }

  it("is left as it was by a migration that fails", async () => {
    const made = await newDatabase();
    const database = await open(made.url);
    const broken = [...MIGRATIONS, "CREATE TABLE judgelens.half (id integer)", "NONSENSE"];
    await assert.rejects(migrate(database, broken), /syntax error/);
    assert.deepEqual(await database.query("SELECT 1 FROM pg_tables WHERE tablename = 'half'"), []);
    await database.close();
  });

  it("honours the TLS options of the address", async () => {
    const { url, certificate } = await newDatabase();
    const named = url.replace("127.0.0.1", "localhost");
    async function isEncrypted(address: string) {
      const database = await open(address);
      const [{ ssl }] = await database
        .query<{ ssl: boolean }>("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()")
        .finally(() => database.close());
      return ssl;
    }
    const root = `sslrootcert=${certificate}`;
    assert.equal(await isEncrypted(`${url}?sslmode=disable`), false);
    assert.equal(await isEncrypted(`${url}?sslmode=require`), true);
    assert.equal(await isEncrypted(`${url}?sslmode=verify-ca&${root}`), true);
    assert.equal(await isEncrypted(`${named}?sslmode=verify-full&${root}`), true);
    await assert.rejects(open(`${named}?sslmode=verify-full`), /self.signed.*Check sslmode/);
    await assert.rejects(open(`${url}?sslmode=verify-full&${root}`), /does not match/);
  });

  it("takes a password from elsewhere, and shows it nowhere", async () => {
    const { url, pooledUrl } = await newDatabase();
    const bare = new DatabaseAddress(url.replace(`:${PASSWORD}`, ""), async () => PASSWORD);
    await (await Database.open(bare)).close();
    assert.ok(!inspect(new DatabaseAddress(url), { showHidden: true }).includes(PASSWORD));

    for (const wrong of [url, pooledUrl].map((one) => one.replace(PASSWORD, `${PASSWORD}x`))) {
      const failure = await open(wrong).catch((error) => error);
      assert.match(failure.message, /Check the user, the password/);
      assert.ok(!inspect(failure, { depth: 9 }).includes(PASSWORD));
    }
  });

  it("gives up on a server that has fallen silent, and is usable when it is back", async () => {
    const link = await startLink((await newDatabase()).url);
    const database = await open(link.url, { timeoutMs: 1500 });
    link.silence();
    await assert.rejects(database.query("SELECT 1"), { lasting: false });
    link.mend();
    assert.deepEqual(await database.query("SELECT 1 AS one"), [{ one: 1 }]);
    await database.close();
  });
});
