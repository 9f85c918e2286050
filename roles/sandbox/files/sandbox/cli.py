"""The command line. A command prints one JSON object, or one message on standard error."""

from __future__ import annotations

import argparse
import json
import os
import sys
from pathlib import Path

from plugins.module_utils._base.data import Json
from plugins.module_utils._base.errors import SlipwayError

from . import lifecycle
from .home import MODES, Home

__all__ = ["main"]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="sandbox", description="A real control plane with simulated nodes.")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, text: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=text, description=text)
        sub.add_argument("--dir", required=True, type=Path, help="the sandbox's own folder")
        return sub

    up = command("up", "Create the sandbox, or start whatever of it is not running.")
    up.add_argument("--mode", choices=MODES, help="; ".join(f"{name}: {text}" for name, text in MODES.items()))
    up.add_argument("--webhooks", action="store_true", default=None, help="call admission webhooks that have a url")
    up.add_argument("--owner", type=int, metavar="PID", help="remove the sandbox when this process ends")
    up.add_argument("--timeout", type=float, default=180, help="seconds to wait for the start")
    command("down", "End the sandbox's processes and delete its folder.")
    command("stop", "End the sandbox's processes and keep its data.")
    command("status", "Say what is running. Changes nothing.")
    command("simulate", "Run the simulator in the foreground, as `up` does in the background.")
    return parser


def _run(options: argparse.Namespace) -> Json:
    home = Home(options.dir.resolve())
    if options.command == "up":
        return lifecycle.up(
            home, mode=options.mode, webhooks=options.webhooks, owner=options.owner, timeout=options.timeout
        )
    if options.command == "simulate":
        from .simulator.loop import simulate

        return simulate(Home(options.dir))
    return {"down": lifecycle.down, "stop": lifecycle.stop, "status": lifecycle.status}[options.command](home)


def main(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    os.umask(0o077)
    try:
        print(json.dumps(_run(options)))
    except SlipwayError as error:
        print(error, file=sys.stderr)
        return 1
    except OSError as error:
        print(f"The operating system refused an operation on the sandbox: {error}.", file=sys.stderr)
        return 1
    return 0
