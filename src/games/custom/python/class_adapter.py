"""Plays a student's class inside its sandbox. Its arguments are the file and the names of the class."""

from __future__ import annotations

import base64
import importlib.util
import io
import json
import os
import pickle
import random
import sys
import traceback
from typing import Any


def load(file: str, names: list[str]) -> Any:
    # The staff's copy of the course's code comes before the team's own.
    sys.path += [os.getcwd(), os.path.dirname(file)]
    name = os.path.splitext(os.path.basename(file))[0]
    name = "submitted_" + name if importlib.util.find_spec(name.replace(".", "_")) else name
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    for name in names:
        if hasattr(module, name):
            return getattr(module, name)
    sys.exit(f"{os.path.basename(file)} has no class {' or '.join(names)}")


class Arguments(pickle.Unpickler):
    """Unpickles a call's arguments, and puts the bot's own object in place of `testgame.SELF`."""

    def __init__(self, encoded: str, own: object) -> None:
        super().__init__(io.BytesIO(base64.b64decode(encoded)))
        self.own = own

    def persistent_load(self, pid: object) -> object:
        return self.own


def plain(value: Any) -> Any:
    """numpy's numbers and arrays become Python's, and any other object its text."""
    return value.tolist() if hasattr(value, "tolist") else str(value)


def as_answer(value: Any) -> str:
    try:
        return json.dumps({"value": value}, default=plain, allow_nan=False)
    except (ValueError, TypeError, RecursionError):
        return json.dumps({"value": f"a {type(value).__name__} that is no plain data"})


def main() -> None:
    # Students print and may read stdin, so the pipes to testgame are moved out of their way.
    requests, answers = open(os.dup(0), encoding="utf-8"), open(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    seed = int(os.environ["TESTGAME_SEED"])
    random.seed(seed)
    file, *names = sys.argv[1:]
    sys.argv = [file]
    bot = load(os.path.abspath(file), names)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(seed % 2**32)

    objects: dict[int, Any] = {}
    for line in requests:
        request = json.loads(line)
        if "ready" in request:
            objects = objects or {0: bot()}
            print("ready", file=answers, flush=True)
            continue
        call = request["call"]
        which, args = call.get("object", 0), call.get("args", [])
        if "pickle" in call:
            args = Arguments(call["pickle"], objects.get(which)).load()
        if call.get("method") is None:
            objects[which] = bot(*args)
            continue
        objects = objects or {0: bot()}
        try:
            answer = as_answer(getattr(objects[which], call["method"])(*args))
        except Exception as error:
            if not request["answer"] or isinstance(error, MemoryError):
                raise
            traceback.print_exc()
            answer = json.dumps({"error": f"raised {type(error).__name__}"})
        if request["answer"]:
            print(answer, file=answers, flush=True)


if __name__ == "__main__":
    main()
