"""Records what hexreplay answers for the sample games, to show that a move changes nothing.

    python -m tests.recorded.recording     records again, into answers.txt
    pytest tests/recorded                  compares

It uses only the command line, HTTP and the stored format. The answers are today's, and not known
to be right, so delete this folder once the move is over.

``answers.txt`` has a digest of each answer, and of each field of one that is a JSON object. The
answers themselves go to ``full/``, which git ignores, so that a difference can be shown as a diff.
"""

import hashlib
import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

HERE = Path(__file__).parent
DIGESTS, FULL = HERE / "answers.txt", HERE / "full"
SEEDS = sorted((HERE.parents[1] / "seeds").glob("*.txt"))
HEXREPLAY = (sys.executable, "-X", "utf8", "-m", "hexreplay")
# The Crisis machine's choices follow the order of sets, which otherwise varies between processes.
ENVIRONMENT = os.environ | {"PYTHONHASHSEED": "0"}
TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|\+00:00)?")
HASHES = re.compile(r'^\{"hash":"\w+","prev":"\w*",')

GAME_JSON = ("", "?step=0", "?step=12", "/units", "/score", "/course", "/luck", "/findings")
GAME_JSON += ("/notes", "/branches", "/details")
GAME_FILES = ("/log.txt", "/findings.csv", "/diagram.svg?step=12")
GAME_PAGES = ("", "/units", "/score", "/luck", "/findings", "/notes", "/details", "/publish")
SITE_JSON = ("games", "players", "articles", "titles", "packs", "titles/chinese-farm/I")
SITE_PAGES = ("/", "/import", "/players", "/articles", "/titles", "/titles/sinai", "/health")
SIMULATED = ("chinese-farm I", "mukden guerrilla", "sinai 1956", "heights-of-courage short")
SIMULATED += ("crisis-sinai-1973 1",)


def run(folder, *words):
    command = [*HEXREPLAY, "--data", str(folder), *map(str, words)]
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", cwd=SEEDS[0].parent, env=ENVIRONMENT
    )
    return done.stdout if done.returncode == 0 else f"exit {done.returncode}\n{done.stderr}"


@contextmanager
def served(folder):
    """Yields a function that gets a path's status and text."""
    command = [*HEXREPLAY, "--data", str(folder), "serve", "--port", "0", "--rate", "100000"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            said = (re.search(r"Open (http://\S+)/ ", line) for line in server.stderr)
            address = next(filter(None, said))[1]
            ThreadPoolExecutor(1).submit(server.stderr.read)  # A full pipe would stall it.

            def get(path):
                try:
                    with build_opener(ProxyHandler({})).open(address + path) as answer:
                        return answer.status, answer.read().decode()
                except HTTPError as error:
                    with error:
                        return error.code, error.read().decode()

            yield get
        finally:
            server.terminate()


def site_answers(folder, games):
    with served(folder) as get:
        texts = [f"/api/v1/{each}" for each in SITE_JSON]
        texts.append(f"/api/v1/compare?a={games['chinese-farm-i']}&b={games['a-first-turn']}")
        answers = {f"GET {path}": get(path) for path in texts}
        answers["pages"] = 200, json.dumps({path: get(path)[0] for path in SITE_PAGES})
        for game in games.values():
            api = f"/api/v1/games/{game}"
            units = json.loads(get(api)[1])["units"]
            unit = next(each for each in units if each["hex"])
            details = (f"/units/{unit['id']}", f"/hexes/{unit['hex']}")
            texts = [api + each for each in (*GAME_JSON, *details)]
            texts += [f"/games/{game}{each}" for each in GAME_FILES]
            answers |= {f"GET {path}": get(path) for path in texts}
            statuses = {tab or "/": get(f"/games/{game}{tab}")[0] for tab in GAME_PAGES + details}
            answers[f"pages of {game}"] = 200, json.dumps(statuses)
    return {
        name: text if code == 200 else f"{code}\n{text}" for name, (code, text) in answers.items()
    }


def command_answers(folder, games):
    game = games["chinese-farm-i"]
    commands = ["list", "titles", "pack list", "verify", "check a-first-turn.txt"]
    commands += [f"{name} {game}" for name in ("show", "stats", "details")]
    commands = [f"{each} --json" for each in (*commands, f"history {game} israeli-armor-1")]
    commands += [f"show {game}", "check a-first-turn.txt", f"export {game} --format csv"]
    commands += [f"simulate {each} --seed 1" for each in SIMULATED]
    return {f"hexreplay {each}": run(folder, *each.split()) for each in commands}


def stored_events(folder):
    """Each stream's bytes, less the hashes, which cover random ids. ``verify`` checks those."""
    streams = {}
    with closing(sqlite3.connect(folder / "events.sqlite")) as database:
        query = "SELECT originator_id, topic, state FROM stored_events ORDER BY rowid"
        for stream, topic, state in database.execute(query):
            streams.setdefault(stream, []).append(f"{topic} {HASHES.sub('{', state.decode())}")
    return {f"stored {stream}": "\n".join(events) for stream, events in streams.items()}


def record():
    """Every answer by name, with the random ids and the times replaced."""
    with tempfile.TemporaryDirectory() as temporary, ThreadPoolExecutor(2) as pool:
        folder = Path(temporary) / "archive"
        games = {
            seed.stem: json.loads(run(folder, "import", seed.name, "--json"))["games"][0]["id"]
            for seed in SEEDS
        }
        answers = stored_events(folder)
        for part in [pool.submit(each, folder, games) for each in (site_answers, command_answers)]:
            answers |= part.result()
    names = {game: name for name, game in games.items()}
    for name, game in games.items():
        (line,) = json.loads(answers[f"GET /api/v1/games/{game}/branches"])
        names[line["id"]] = f"{name}.main"
    ids = re.compile("|".join(names))

    def steady(text):
        return TIME.sub("TIME", ids.sub(lambda found: names[found[0]], text))

    return {steady(name): steady(text) for name, text in answers.items()}


def parsed(text):
    try:
        return json.loads(text)
    except ValueError:
        return text


def readable(value):
    """JSON has a value to a line, and its keys in order, since their order is not promised."""
    if isinstance(value, str):
        return value
    return json.dumps(value, indent=1, sort_keys=True, ensure_ascii=False)


def digests(text):
    """``field=digest`` for each field of a JSON object, and otherwise one digest."""
    value = parsed(text)
    fields = value if isinstance(value, dict) else {"all": value}
    return " ".join(
        f"{name}={hashlib.sha256(readable(fields[name]).encode()).hexdigest()[:6]}"
        for name in sorted(fields)
    )


def file_name(name):
    return re.sub(r"[^\w.-]+", "_", name) + ".txt"


def write_full(folder, answers):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name, text in answers.items():
        (folder / file_name(name)).write_text(readable(parsed(text)), encoding="utf-8")


if __name__ == "__main__":
    recorded = record()
    lines = (f"{name}\t{digests(recorded[name])}\n" for name in sorted(recorded))
    DIGESTS.write_text("".join(lines), encoding="utf-8")
    write_full(FULL, recorded)
    print(f"Recorded {len(recorded)} answers.")
