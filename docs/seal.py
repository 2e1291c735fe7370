# Prints the last seal of an archive if the whole file matches it.
# usage: python3 seal.py ARCHIVE
import hashlib, sqlite3, sys
db = sqlite3.connect(f"file:{sys.argv[1]}?mode=ro", uri=True)
ask = lambda sql, *params: db.execute(sql, params).fetchall()

def encode(value):  # "-" for NULL; else a type, a length in bytes, ":" and the bytes
    if value is None: return b"-"
    raw = value if isinstance(value, bytes) else str(value).encode()
    return b"%s%d:%s" % ({int: b"i", str: b"t", bytes: b"b"}[type(value)], len(raw), raw)
def sha(*values): return hashlib.sha256(b"".join(map(encode, values))).digest()
def cover(rows, *values): return sha(*values, *sorted(sha(*row) for row in rows))
def expect(holds, what):
    if not holds: sys.exit(f"changed: {what}")

pulls, parts = {}, {}
for table, per, columns in ask("SELECT * FROM _form"):
    repo, number = "''" if per == "archive" else "repo", "number" if per == "pull" else "NULL"
    for name, n, *values in ask(f"SELECT {repo}, {number}, {columns} FROM {table}"):
        rows = pulls.setdefault((name, n), []) if per == "pull" else parts.setdefault((table, name), [])
        rows.append([table, *values])

salts = {(repo, n): salt for repo, n, salt in ask("SELECT repo, number, salt FROM _sealed")}
last = {(repo, n): d for repo, n, d in ask("SELECT repo, number, digest FROM _ledger ORDER BY run, id")}
for key in pulls.keys() | last.keys():
    expect(last.get(key) == (cover(pulls[key], salts.get(key), key[1]) if key in pulls else None), key)

state = [(*key, cover(rows)) for key, rows in parts.items()] + ask("SELECT name, repo, digest FROM _parts WHERE name = 'salt'")
seal = None
for run in ask("SELECT id, command, started_at, finished_at, outcome, state FROM _runs WHERE seal IS NOT NULL ORDER BY id"):
    rows = ask("SELECT coalesce(sealed_as, repo), number, action, digest, landed_at, verdict FROM _ledger WHERE run = ?", run[0])
    seal = cover(rows, seal, *run).hex()
    expect([(seal,)] == ask("SELECT seal FROM _runs WHERE id = ?", run[0]), f"run {run[0]}")
expect(cover(state) == run[5], "data that belongs to no pull request")
print(seal)
