"""Watch the cluster, and ask the rules what to do whenever it changes. At rest, nothing is polled."""

from __future__ import annotations

import base64
import contextlib
import queue
import sys
import threading
import time

from plugins.module_utils._base.data import Json
from plugins.module_utils._base.errors import InputError
from plugins.module_utils._base.files import read_bytes

from ..api import Api, ApiError
from ..home import Home
from .addresses import assign_addresses
from .caretaker import Caretaker
from .controllers import fill_ca_bundles, register_brokers
from .pods import run_pods
from .volumes import provide_volumes
from .world import CRDS, CUSTOM, RESOURCES, Request, World

__all__ = ["simulate"]

_RULES = (run_pods, provide_volumes, assign_addresses, fill_ca_bundles, register_brokers)
_ROUND_SECONDS = 2.0
_LISTED = "LISTED"


class _Simulator:
    """One thread for each watch feeds a queue. Only the main thread touches the world."""

    def __init__(self, api: Api, ca_bundle: str) -> None:
        self._api = api
        self._world = World(ca_bundle=ca_bundle)
        self._events: queue.SimpleQueue[tuple[str, str, Json]] = queue.SimpleQueue()
        self._defined = {resource: threading.Event() for resource in CUSTOM}
        self._reported: set[str] = set()
        for resource in RESOURCES:
            threading.Thread(target=self._follow, args=(resource,), daemon=True).start()

    def _follow(self, resource: str) -> None:
        path, metadata_only = f"{RESOURCES[resource]}/{resource}", resource == CRDS
        failures = 0
        while True:
            if resource in CUSTOM:
                self._defined[resource].wait()
            try:
                listing = self._api.list(path, metadata_only=metadata_only)
                self._events.put((resource, _LISTED, listing))
                failures, version = 0, listing["metadata"]["resourceVersion"]
                for event in self._api.watch(path, version, metadata_only=metadata_only):
                    if event["type"] == "ERROR":
                        break
                    self._events.put((resource, event["type"], event["object"]))
            except ApiError:
                failures += 1
            time.sleep(min(0.2 * (failures + 1), 3))

    def _note(self, resource: str, change: str, item: Json) -> None:
        if change == _LISTED:
            self._world.objects[resource] = {entry["metadata"]["uid"]: entry for entry in item.get("items") or []}
            return
        known, metadata = self._world.objects.setdefault(resource, {}), item["metadata"]
        before = known.get(metadata["uid"])
        if change == "DELETED":
            known.pop(metadata["uid"], None)
        # The answer to one of our own requests may be newer than the events that are still queued.
        elif before is None or int(before["metadata"]["resourceVersion"]) <= int(metadata["resourceVersion"]):
            known[metadata["uid"]] = item

    def _complete(self) -> bool:
        """Start and stop the watches of custom resources, and say whether all built-in ones have been listed."""
        for resource, defined in self._defined.items():
            if self._world.serves(resource):
                defined.set()
            else:
                defined.clear()
                self._world.objects.pop(resource, None)
        return all(resource in self._world.objects for resource in RESOURCES if resource not in CUSTOM)

    def _send(self, request: Request) -> None:
        event = request.body["metadata"]["name"] if request.path.endswith("/events") else ""
        if event in self._reported:
            return
        path = f"{request.path}?fieldManager={request.manager}" if request.manager else request.path
        try:
            answer = self._api.send(request.method, path, request.body, strategic=request.strategic)
        except ApiError as error:
            # After 404 and 409 a watch brings the news.
            if error.code not in (404, 409):
                print(error, file=sys.stderr, flush=True)
                self._world.alarms.append(time.time() + _ROUND_SECONDS)
                return
        else:
            if request.resource:
                self._note(request.resource, "MODIFIED", answer)
        if event:
            self._reported.add(event)

    def step(self) -> None:
        """Wait for a change or an alarm, at most for one round, and act on it."""
        world, changed = self._world, False
        with contextlib.suppress(queue.Empty):
            pause = min([_ROUND_SECONDS, *(alarm - time.time() for alarm in world.alarms)])
            self._note(*self._events.get(timeout=max(pause, 0)))
            changed = True
            # Changes come in bursts, and one pass serves them all.
            time.sleep(0.03)
            while True:
                self._note(*self._events.get_nowait())
        world.now = time.time()
        if (changed or any(alarm <= world.now for alarm in world.alarms)) and self._complete():
            world.alarms.clear()
            for rule in _RULES:
                for request in list(rule(world)):
                    self._send(request)


def simulate(home: Home) -> Json:
    """Run until the sandbox is abandoned."""
    record = home.read()
    if record is None:
        raise InputError(f"{home.path} is not a sandbox.")
    ca_bundle = base64.b64encode(read_bytes(home.pki / "ca.crt")).decode()
    simulator = None if record.mode == "api" else _Simulator(Api(home, record.port), ca_bundle)
    caretaker = Caretaker(home, record)
    while caretaker.wanted():
        if simulator:
            simulator.step()
        else:
            time.sleep(_ROUND_SECONDS)
    return {"changed": True}
