"""Plays a student's class or function inside its sandbox.

Its one argument is a JSON object, which `python_entry.rs` describes. Everything that this file needs
is imported before the team's folder is put on the path, since a team may have its own `random.py`.
"""

from __future__ import annotations

import base64
import enum
import importlib
import importlib.machinery
import importlib.util
import inspect
import io
import json
import math
import numbers
import os
import pickle
import random
import sys
import traceback
from typing import Any, NoReturn

NOT_THE_TEAMS = 3
"""The exit status of an import that failed outside the team's code."""
LONGEST_ANSWER = 60_000
MOST_VALUES = 30_000
MOST_VALUES_IN_FIELD = 2000

# Both are looked up now, because the team's code may change them.
HOME = os.path.realpath(os.getcwd())
OWN_FILE = sys._getframe().f_code.co_filename


def arrange_path(folders: list[str]) -> None:
    """Puts the folders before Python's own, as `python3 bot.py` does with the bot's folder."""
    sys.path[:] = folders + [entry for entry in sys.path if entry not in folders]
    files = [name for folder in folders for name in os.listdir(folder) if name.endswith(".py")]
    packages = [name for folder in folders for name in os.listdir(folder) if is_package(folder, name)]
    own = {name.removesuffix(".py") for name in files + packages}
    # Python gives a script the modules that it starts with, whatever lies beside that script.
    at_start: set[str] = globals()["MODULES_AT_START"]
    for name in list(sys.modules):
        if name.partition(".")[0] in own - at_start - set(sys.builtin_module_names):
            del sys.modules[name]


def is_package(folder: str, name: str) -> bool:
    return os.path.isfile(os.path.join(folder, name, "__init__.py"))


def import_bot(module: str, folders: list[str]) -> Any:
    """Imports the module from the first of the folders that has it.

    A package takes its modules from all of them, so a team can add a file to one of the course's.
    """
    top = module.partition(".")[0]
    spec = importlib.machinery.PathFinder.find_spec(top, folders)
    if spec is not None:
        if spec.submodule_search_locations is not None:
            spec.submodule_search_locations = [os.path.join(folder, top) for folder in folders]
        package = sys.modules[top] = importlib.util.module_from_spec(spec)
        assert spec.loader
        spec.loader.exec_module(package)
    return importlib.import_module(module)


def load(task: dict[str, Any]) -> Bot:
    shared = [task["shared"]] if task["shared"] else []
    if task["file"] is None:
        arrange_path([*shared, HOME])
        module = importlib.import_module(task["module"])
    else:
        root, file = os.path.abspath(task["root"]), os.path.abspath(task["file"])
        arrange_path([*shared, root])
        sys.path += [HOME, os.path.dirname(file)]
        sys.argv = [file]
        if "." in os.path.basename(file).removesuffix(".py"):
            # No import statement can name a file such as `bot.v2.py`.
            spec = importlib.util.spec_from_file_location(task["module"], file)
            assert spec and spec.loader
            module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
        else:
            # The course's code comes first, but never in place of the bot's own file.
            has_namesake = any(os.path.exists(os.path.join(one, os.path.relpath(file, root))) for one in shared)
            module = import_bot(task["module"], [root, *shared] if has_namesake else [*shared, root])
    for name in task["names"]:
        if callable(getattr(module, name, None)):
            return Bot(name, getattr(module, name))
    sys.exit(f"{shown_path(module.__file__ or '')} has no class or function {' or '.join(task['names'])}")


def shown_path(file: str) -> str:
    return os.path.realpath(file).removeprefix(HOME + os.sep)


def print_traceback(error: BaseException) -> None:
    """Prints the traceback from the bot's first frame, without those of this file and of `import`."""
    start = error.__traceback__
    while start and is_plumbing(start.tb_frame.f_code.co_filename):
        start = start.tb_next
    traceback.print_exception(type(error), error, start)


def is_plumbing(file: str) -> bool:
    return file in (OWN_FILE, importlib.__file__) or file.startswith("<frozen importlib")


def report_failed_import(error: BaseException, shared: str | None) -> int:
    """Prints the cause as a compiler would, and returns the exit status.

    The failure is the team's if the module that was being run is one of its files. A loader has to
    call `sys.exit` to say that it is.
    """
    if isinstance(error, SystemExit):
        why = error.code if isinstance(error.code, str) else "it exits as soon as it is imported"
        print(f"error: {why}")
        return 1
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not is_plumbing(frame.filename)]
    places = [(frame.filename, frame.lineno) for frame in frames if frame.name == "<module>"]
    what = str(error)
    if isinstance(error, SyntaxError) and error.filename and os.path.isfile(error.filename):
        places.append((error.filename, error.lineno))
        what = error.msg
    # Code that a team gives to `exec` has no file, and belongs to the module that ran it.
    file, line = next((place for place in reversed(places) if os.path.isfile(place[0])), ("", 0))
    where = f"{shown_path(file)}:{line}: " if file else ""
    print(f"{where}error: {' '.join(what.split())} ({type(error).__name__})")
    print_traceback(error)
    real = os.path.realpath(file)
    is_shared = shared is not None and real.startswith(os.path.realpath(shared) + os.sep)
    return 1 if not file or real.startswith(HOME + os.sep) and not is_shared else NOT_THE_TEAMS


class Arguments(pickle.Unpickler):
    """Unpickles a call's arguments, and puts the bot's own object in place of `testgame.SELF`."""

    def __init__(self, encoded: str, own: object) -> None:
        super().__init__(io.BytesIO(base64.b64decode(encoded)))
        self.own = own

    def persistent_load(self, pid: object) -> object:
        return self.own


def arguments_of(call: dict[str, Any], own: object) -> tuple[Any, dict[str, Any]]:
    args = Arguments(call["pickle"], own).load() if "pickle" in call else call.get("args", [])
    keywords = call.get("keywords", {})
    return args, Arguments(keywords, own).load() if isinstance(keywords, str) else keywords


class Encoder:
    """Turns a reply into JSON's values, as `docs/rules-protocol.md` describes.

    A move may point to its board or to a whole search tree. So each of its fields has only so much
    room, and a field that needs more loses what lies deepest in it, or becomes null.
    """

    def __init__(self, levels: int, room: int) -> None:
        """What lies more than `levels` deep inside an object becomes null."""
        self.levels, self.room = levels, room

    def plain(self, value: Any, depth: int = 0) -> Any:
        """`depth` is 0 outside any object."""
        self.room -= 1
        if self.room < 0:
            raise OverflowError
        if value is None or isinstance(value, (bool, int, str)):
            return value
        if isinstance(value, float):
            return value if math.isfinite(value) else str(value)
        if isinstance(value, enum.Enum):
            fields = {"name": value.name, "value": self.plain(value.value, depth + 1)}
            return {**self.header(value, has_text=True), **fields}
        if depth > self.levels and not isinstance(value, numbers.Number):
            return None
        inner = depth and depth + 1
        if hasattr(type(value), "tolist"):
            # These are the numbers and arrays of numpy and its like.
            return self.plain(value.tolist(), depth)
        if isinstance(value, dict):
            return {str(key): self.plain(item, inner) for key, item in value.items()}
        if isinstance(value, (list, tuple, set, frozenset)):
            items = [self.plain(item, inner) for item in value]
            if not isinstance(value, (list, tuple)):
                items.sort(key=repr)
            names = getattr(type(value), "_fields", None)
            if names is None:
                return items
            return {**self.header(value, has_text=False), "$tuple": names, **dict(zip(names, items))}
        own = fields_of(value).items()
        fields = {name: self.plain(item, depth + 1) if depth else self.field(item) for name, item in own}
        return {**self.header(value, has_text=depth == 0 or not fields), **fields}

    def field(self, value: Any) -> Any:
        for levels in (12, 3, 1):
            own = Encoder(min(levels, self.levels), MOST_VALUES_IN_FIELD)
            try:
                return own.plain(value, 1)
            except OverflowError:
                continue
            finally:
                self.room -= MOST_VALUES_IN_FIELD - own.room
        return None

    def header(self, value: Any, has_text: bool) -> dict[str, Any]:
        kind: Any = type(value)
        header = {"$type": f"{kind.__module__}.{kind.__qualname__}"}
        if has_text and (kind.__str__ is not object.__str__ or kind.__repr__ is not object.__repr__):
            try:
                header["$text"] = str(value)[:1000]
            except Exception:
                # A course's referee need never print a move, so this is no fault.
                pass
        return header


def fields_of(value: object) -> dict[str, Any]:
    declared = [vars(kind).get("__slots__", ()) for kind in reversed(type(value).__mro__)]
    slots = [name for names in declared for name in ([names] if isinstance(names, str) else names)]
    fields = {name: getattr(value, name) for name in slots if hasattr(value, name)}
    fields.update(getattr(value, "__dict__", {}))
    return {name: item for name, item in fields.items() if not str(name).startswith("__")}


def as_answer(value: Any) -> str:
    for levels in (12, 1, 0):
        try:
            answer = json.dumps({"value": Encoder(levels, MOST_VALUES).plain(value)}, separators=(",", ":"))
        except (OverflowError, RecursionError):
            continue
        if len(answer) <= LONGEST_ANSWER:
            return answer
    return json.dumps({"value": f"a {type(value).__name__} that is too large to be a move"})


class Bot:
    """The objects that the rules have made from the team's class or function."""

    def __init__(self, name: str, entry: Any) -> None:
        self.name, self.entry = name, entry
        self.objects: dict[int, Any] = {}

    def get_ready(self) -> None:
        if not self.objects:
            self.objects[0] = self.entry() if self.is_class() else self.entry

    def is_class(self) -> bool:
        """A function stands for a class if it needs no arguments, and takes none or is named like one."""
        if isinstance(self.entry, type):
            return True
        try:
            signature = inspect.signature(self.entry)
            signature.bind()
        except (TypeError, ValueError):
            return False
        return not signature.parameters or self.name[0].isupper()

    def call(self, call: dict[str, Any], args: Any, keywords: dict[str, Any]) -> Any:
        which = call.get("object", 0)
        if call.get("method") is None:
            self.objects[which] = self.entry(*args, **keywords)
            return None
        own = self.objects[which]
        # A function is its own only method, whatever name the rules give that.
        return (own if own is self.entry else getattr(own, call["method"]))(*args, **keywords)


def play(bot: Bot | None, requests: io.TextIOBase, answers: io.TextIOBase) -> None:
    """With no bot, the requests are only read. That shows whether a failure needed the team's code."""
    for line in requests:
        request = json.loads(line)
        call = request.get("call")
        if bot and (call is None or call.get("method") is not None):
            bot.get_ready()
        if call is None:
            print("ready", file=answers, flush=True)
            continue
        args, keywords = arguments_of(call, bot and bot.objects.get(call.get("object", 0)))
        if bot is None:
            continue
        if not request["answer"]:
            bot.call(call, args, keywords)
            continue
        try:
            answer = as_answer(bot.call(call, args, keywords))
        except MemoryError:
            raise
        except Exception as error:
            print_traceback(error)
            answer = json.dumps({"error": f"raised {type(error).__name__}"})
        print(answer, file=answers, flush=True)


def end(status: int) -> NoReturn:
    """Ends at once, since the team's own threads would keep the process alive."""
    for stream in (sys.stdout, sys.__stdout__, sys.stderr):
        if stream:
            stream.flush()
    os._exit(status)


def main() -> None:
    # Students print and may read stdin, so the pipes to testgame are moved out of their way.
    requests, answers = open(os.dup(0), encoding="utf-8"), open(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    task = json.loads(sys.argv.pop())
    seed = int(os.environ.setdefault("TESTGAME_SEED", "0"))
    random.seed(seed)
    if task["purpose"] == "control":
        return play(None, requests, answers)
    if task["purpose"] == "import":
        try:
            load(task)
        except BaseException as error:
            end(report_failed_import(error, task["shared"]))
        end(0)
    try:
        bot = load(task)
        if "numpy" in sys.modules:
            importlib.import_module("numpy.random").seed(seed % 2**32)
        play(bot, requests, answers)
    except Exception as error:
        print_traceback(error)
        end(1)


main()
