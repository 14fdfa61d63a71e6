"""Makes .venv, installs hexreplay into it, and runs its programs, on any system.

Whichever Python the user has runs this first, so it keeps to what an old one can read.
"""

import filecmp
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / "python"
_PYTHONS = (sys.executable, "python3.14", "python3.13", "python3.12", "python3.11", "python", "py")


def call(*command: object) -> None:
    """Run a command in the project's folder, and exit if it fails."""
    status = subprocess.call(list(map(str, command)), cwd=ROOT)
    if status:
        sys.exit(status)


def hand_over(*command: object) -> NoReturn:
    """Run a last command, which gets Ctrl+C and whose exit status is the script's."""
    words = list(map(str, command))
    if os.name != "nt":  # Windows has no exec: the prompt would return while the command ran.
        os.execv(words[0], words)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.exit(subprocess.call(words))


def set_up(extra: str = "") -> None:
    """Install hexreplay, with an extra such as ``test``, unless pyproject.toml is as it was."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C ends the script with no traceback.
    if not any(PROGRAMS.glob("pip*")) or not any(p.exists() for p in PROGRAMS.glob("python*")):
        call(_new_enough_python(), "-m", "venv", "--clear", VENV)
    project, stamp = ROOT / "pyproject.toml", VENV / f"installed-{extra or 'site'}"
    if not (stamp.exists() and filecmp.cmp(project, stamp, shallow=False)):
        print("Installing hexreplay into .venv (this takes a minute, once)...", file=sys.stderr)
        pip = (PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
        call(*pip, "--editable", f".[{extra}]" if extra else ".")
        _shorten_source_paths()
        shutil.copyfile(project, stamp)


def _new_enough_python() -> str:
    check = "import sys; sys.exit(sys.version_info < (3, 11))"
    for python in filter(None, map(shutil.which, (os.environ.get("PYTHON", ""), *_PYTHONS))):
        if not subprocess.call([python, "-c", check], stderr=subprocess.DEVNULL):
            return python
    sys.exit("hexreplay needs Python 3.11 or newer: see python.org/downloads")


def _shorten_source_paths() -> None:
    """Make them relative. On Windows, Python 3.11 misreads a full path such as C:\\Users\\José."""
    for listing in VENV.glob("[Ll]ib/**/site-packages/*hexreplay*.pth"):
        paths = (os.path.relpath(ROOT / name, listing.parent) for name in ("archive", "engine"))
        listing.write_text("\n".join(paths), encoding="ascii")
