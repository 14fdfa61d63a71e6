"""Lets ``python -m hexreplay`` stand for the command."""

from hexreplay.cli import run

run()
