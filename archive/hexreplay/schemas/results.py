"""The JSON that tells how an import, a job or a command came out."""

from typing import Any, Literal

from msgspec import Struct

from hexreplay.schemas.games import CombatReport, FindingReport, JoinedLog, Position, RollCount
from hexreplay_engine.problems import Problem


class StoredGameSteps(Struct):
    """An imported game, its steps, and how many of them are new."""

    id: str
    steps: int
    added: int


class ImportResult(Struct):
    """What an import stored, and what it could not. Logs has each VASSAL game's, in order."""

    games: list[StoredGameSteps]
    problems: list[Problem]
    skipped: list[str]
    notes: list[str]
    logs: dict[str, list[JoinedLog]]


class CheckResult(Struct):
    """The referee's report on a game that is not stored. With no board, nothing could be read."""

    problems: list[Problem]
    findings: list[FindingReport]
    combats: list[CombatReport]
    pending: list[str]
    rolls: RollCount | None
    board: Position | None


class JobStatus(Struct):
    """An import or an export in the background, and the addresses at which to follow it."""

    id: str
    kind: Literal["import", "export"]
    state: Literal["queued", "running", "done", "failed"]
    done: int
    total: int
    doing: str
    result: dict[str, Any] | None
    message: str | None
    url: str
    page: str
    file: str | None


class PackVersion(Struct):
    title: str
    name: str
    version: int
    added: bool


class PackImportResult(Struct):
    pack: PackVersion | None
    problems: list[Problem]


class PublishResult(Struct):
    games: int
    articles: int
    problems: list[Problem]


class RebuildResult(Struct):
    games: int


class VerifyResult(Struct):
    problems: list[Problem]


class CopyResult(Struct):
    """How many events were backed up, restored or moved."""

    events: int


class ListedAccount(Struct):
    name: str
    admin: bool
    disabled: bool
