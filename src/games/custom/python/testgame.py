"""Turns a class with a game's rules into a rules program for testgame.

Subclass `Game`, and end the file with `testgame.serve(YourGame)`. The seats are 0 and 1.
"""

from __future__ import annotations

import base64
import copy
import functools
import io
import json
import os
import pickle
import random
import re
import sys
import threading
import time
import traceback
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from random import Random
from typing import Any, Generic, TypeVar, Union

from testgame_data import Data as Data
from testgame_data import TupleData, from_json

PROTOCOL = 1
BOTH = -1
"""What `Game.to_move` gives when the seats move at once."""
SELF = object()
"""Anywhere in the arguments of a `Call` to a Python class, it stands for the bot's own object."""

Move = TypeVar("Move")
Json = dict[str, Any]


class Illegal(Exception):
    """Raise it from `parse` or `play`, with the reason, before anything has changed."""


class BadSetting(Exception):
    """Raise it from `start`, saying which values will do."""


class Call:
    """A call of a method of the bot's class, or of the bot's function whatever `method` is.

    A bot can have several objects, which are numbered. Only Python takes keyword arguments.
    """

    def __init__(self, method: str | None, /, *args: Any, object: int = 0, **keywords: Any) -> None:
        self.method, self.args, self.object, self.keywords = method, args, object, keywords


class New(Call):
    """Makes the bot's object with these arguments. Give it as the greeting."""

    def __init__(self, /, *args: Any, object: int = 0, **keywords: Any) -> None:
        super().__init__(None, *args, object=object, **keywords)


class Run:
    """The arguments and the input of a bot that is started for each move."""

    def __init__(self, *arguments: object, input: str = "") -> None:
        self.arguments, self.input = [str(argument) for argument in arguments], input


Cell = tuple[int, int]
"""A row and a column of `Game.rows`, each counted from 0."""


class Squares:
    """A board of square cells. `columns` and `rows` label them, and `colours` are the seats'."""

    def __init__(
        self, *, columns: Iterable[object] = (), rows: Iterable[object] = (), colours: Sequence[str] | None = None
    ) -> None:
        self.shape, self.colours = "squares", colours and list(colours)
        self.columns, self.rows = [str(label) for label in columns], [str(label) for label in rows]


class Hexagons(Squares):
    """A board of hexagons. It takes the keywords of `Squares` too.

    `indent` is "slanted" if each row starts half a cell further right, "alternate" if every second
    row does, or "centred" if rows differ in length. `edges` are the seat that owns the top and
    bottom, and the seat that owns the sides.
    """

    def __init__(self, *, indent: str = "slanted", edges: Sequence[int] | None = None, **others: Any) -> None:
        super().__init__(**others)
        self.shape, self.indent, self.edges = "hexagons", indent, edges and list(edges)


class Points(Squares):
    """A board of points. Each line joins its cells in order. It takes the keywords of `Squares` too."""

    def __init__(self, lines: Iterable[Iterable[Cell]], **others: Any) -> None:
        super().__init__(**others)
        self.shape, self.lines = "points", [list(line) for line in lines]


Message = Union[str, Call, Run]
Messages = Union[Message, list[Message], None]


class Game(ABC, Generic[Move]):
    """One game. Five methods are needed, and the others have defaults."""

    settings: dict[str, str]
    """The `[rules]` of game.toml, with any `--rule` laid over them."""
    random: Random
    """For dice and cards. The modules `random` and `numpy.random` are seeded too."""
    time_left_ms: list[int | None]
    """What each seat may take over its next move. `None` if it is untimed."""
    reply_form = "a move"
    """What a bot should have sent, for the verdict on one that sent something else."""
    reply_lines = 1

    @abstractmethod
    def start(self) -> None:
        """Sets up the first position."""

    @abstractmethod
    def to_move(self) -> int | None:
        """0, 1 or `BOTH`, or `None` once the game is over."""

    @abstractmethod
    def question(self, seat: int) -> Message | None:
        """What the bot gets when it is to move. Leave out what that seat may not know."""

    @abstractmethod
    def play(self, seat: int, move: Move) -> None:
        """Makes a move. If the legal moves are listed, it is one of them."""

    @abstractmethod
    def scores(self) -> Sequence[float]:
        """Both seats' scores so far, which anyone may see. They are shown rounded."""

    def legal_moves(self, seat: int) -> Sequence[Move] | None:
        """List them, and Human, SimplePlayer and MctsPlayer can play."""
        return None

    def parse(self, seat: int, reply: Any) -> Move:
        """Reads a bot's text, or what its method returned. Lists come as tuples, and objects as `Data`.

        Raise `ValueError` for a reply that is no move. Any other exception that the reply causes
        means the same, and one that it cannot have caused voids the game. By default a reply is a
        legal move, or the name of one.
        """
        legal = self.legal_moves(seat)
        named = (move for move in legal or () if self.name(move) == str(reply).strip())
        move: Move = next(named, reply)
        return move

    def winner(self) -> int | None:
        """The seat that won, or `None` for a draw. By default the higher score wins."""
        first, second = self.scores()
        return None if first == second else int(second > first)

    def name(self, move: Move) -> str:
        """How people write a move that is about to be made. No two legal ones may share a name."""
        return ",".join(map(str, move)) if isinstance(move, tuple) else str(move)

    def public_name(self, seat: int, move: Move) -> str:
        """What the opponent and the spectators may know of a move that is about to be made."""
        return self.name(move)

    def rows(self) -> Sequence[str]:
        """The board for anyone to see: `x` and `o` are the seats' pieces, and `.` is empty."""
        return []

    def board_layout(self) -> Squares | None:
        """How the rows are drawn: `Squares`, `Hexagons` or `Points`. It may change during a game."""
        return None

    def caption(self) -> str:
        """What else anyone may see."""
        return ""

    def view(self, seat: int) -> str:
        """What a person in this seat sees besides, such as a hand of cards."""
        return ""

    def cell(self, move: Move) -> Cell | Sequence[Cell] | None:
        """The cell that a person clicks for a move, or several in order. Without one it is a button."""
        return None

    def greeting(self, seat: int) -> Messages:
        """What a bot gets as it starts."""
        return None

    def news(self, seat: int) -> Messages:
        """What a bot gets after each turn, whoever's it was. No reply is read."""
        return None

    def farewell(self, seat: int) -> Messages:
        """What a bot gets when the game has been played to its end."""
        return None

    def is_warm_up(self, seat: int) -> bool:
        """Whether this question is off the clock, and has the time for getting ready."""
        return False

    def substitute(self, seat: int, chooser: Random) -> Move:
        """The move to make for a bot that has had a warning."""
        legal = self.legal_moves(seat)
        if not legal:
            raise NotImplementedError("a game with warnings needs legal_moves or substitute")
        return chooser.choice(legal)

    def copy(self) -> Game[Move]:
        """A copy for MctsPlayer to play on. It is then given a `random` of its own."""
        return copy.deepcopy(self, {id(self.random): None})

    def number(self, key: str, lowest: int, highest: int) -> int:
        """A setting as a whole number."""
        text = self.settings[key]
        if not text.removeprefix("-").isdecimal() or not lowest <= int(text) <= highest:
            raise BadSetting(f"{key} cannot be {text!r}; give from {lowest} to {highest}")
        return int(text)


def serve(game: type[Game[Any]]) -> None:
    """Answers testgame until it hangs up."""
    server = _Server(game)
    for line in _requests:
        request = server.pending = json.loads(line)
        answer = getattr(server, request.pop("request"))(request)
        server.pending = None
        sys.stderr.flush()
        _answers.write(json.dumps(answer, separators=(",", ":"), default=_plain) + "\n")
        _answers.flush()


def _plain(value: Any) -> Any:
    """Turns numpy's numbers and arrays into Python's, which JSON can hold."""
    return value.tolist()


def _is_caused_by_reply(error: Exception, reply: Json, is_legal: bool) -> bool:
    """Whether a reply is what made `parse` raise. That alone decides whose fault the exception is.

    `parse` can say so itself, with a `ValueError`. Otherwise a legal move of the right type is never
    the cause, and plain data cannot make the rules lack a name, a module or a file of their own.
    """
    if isinstance(error, ValueError):
        return True
    if isinstance(error, (NameError, ImportError, OSError)):
        return False
    plain = (type(None), str, int, float, tuple, dict)
    if isinstance(error, AttributeError) and not isinstance(getattr(error, "obj", None), plain):
        # The rules may have looked up a word of the reply, as in `getattr(Direction, reply)`.
        words = re.findall(r"\w+", json.dumps(reply.get("text", reply.get("value"))).lower())
        return not is_legal and str(getattr(error, "name", "")).lower() in words
    # A class can return `(0, 0)` where the course wants `Move(0, 0)`, but text has only one type.
    has_wrong_type = "value" in reply and isinstance(error, (AttributeError, TypeError))
    return has_wrong_type or not is_legal


def _is_equal(reply: object, move: object) -> bool:
    """A course's `__eq__` may raise when it meets anything but a move."""
    try:
        return bool(reply == move)
    except Exception:
        return False


def _seed_modules(seed: int) -> None:
    random.seed(seed)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(seed % 2**32)


class _Settings(dict[str, str]):
    def __missing__(self, key: str) -> str:
        # A KeyError in `parse` would be taken for the bot's bad reply.
        raise BadSetting(f"the rules read the setting {key!r}; add it to [rules] in game.toml")


class _Refusal(Exception):
    def __init__(self, **fields: Any) -> None:
        self.fields = fields


class _Server(Generic[Move]):
    """Has a method for each request of the protocol."""

    game: Game[Move]
    chooser: Random
    layout: Json | None
    """The board's layout as it was last sent."""

    def __init__(self, kind: type[Game[Move]]) -> None:
        self.kind = kind
        self.transport = ""
        self.pending: Json | None = None
        self.known_legal: dict[int, Sequence[Move] | None] = {}

    def hello(self, request: Json) -> Json:
        self.transport = request["transport"]
        pause = request["rules_limit_ms"] / 3000
        threading.Thread(target=self.show_hangs, args=(pause,), daemon=True).start()
        lists_moves = self.kind.legal_moves is not Game.legal_moves
        return {"protocol": PROTOCOL, "legal": lists_moves, "playouts": lists_moves}

    def show_hangs(self, pause: float) -> None:
        """Prints where the rules are once a request has taken `pause` seconds."""
        while True:
            earlier = self.pending
            time.sleep(pause)
            if earlier is not None and self.pending is earlier:
                traceback.print_stack(sys._current_frames()[threading.main_thread().ident or 0])

    def new(self, request: Json) -> Json:
        seed = request["seed"]
        _seed_modules(seed + 1)
        self.chooser = Random(seed + 2)
        self.game = game = self.kind()
        self.layout, self.people = None, request.get("people", [])
        game.settings, game.random = _Settings(request["settings"]), Random(seed)
        game.time_left_ms = request["time_left_ms"]
        try:
            game.start()
        except BadSetting as refusal:
            return {"refused": str(refusal)}
        return self.step([game.greeting(0), game.greeting(1)])

    def replies(self, request: Json) -> Json:
        game, moves, illegal = self.game, [], []
        game.time_left_ms = request["time_left_ms"]
        for reply in request["replies"]:
            try:
                moves.append((reply["seat"], self.read(reply["seat"], reply)))
            except _Refusal as refusal:
                illegal.append({"seat": reply["seat"], **refusal.fields})
        if len(request["replies"]) == 2 and self.listed(0) is None:
            illegal += self.refused_by_a_copy(moves)
        if illegal:
            return {"illegal": illegal}
        # A move that is not listed may have no name until `play` has found it legal.
        made = [self.named(seat, move) for seat, move in moves if self.listed(seat) is not None]
        for seat, move in moves:
            try:
                game.play(seat, move)
            except Illegal as why:
                return {"illegal": [{"seat": seat, "why": str(why) or None}]}
        made = made or [self.named(seat, move) for seat, move in moves]
        return {"moves": made, **self.step([game.news(0), game.news(1)])}

    def refused_by_a_copy(self, moves: list[tuple[int, Move]]) -> list[Json]:
        """Moves that are made at once must both be judged before either changes the game."""
        trial, illegal = self.game.copy(), []
        trial.random = copy.copy(self.game.random)
        for seat, move in moves:
            try:
                trial.play(seat, move)
            except Illegal as why:
                illegal.append({"seat": seat, "why": str(why) or None})
            except Exception:
                # `play` may need the other move, which was refused.
                if len(moves) == 2 and not illegal:
                    raise
        return illegal

    def legal(self, request: Json) -> Json:
        game, legal = self.game, self.listed(request["seat"]) or ()
        answer: Json = {"moves": [game.name(move) for move in legal]}
        if request["for_person"]:
            answer.update(cells=[game.cell(move) for move in legal], view=game.view(request["seat"]))
        return answer

    def playout(self, request: Json) -> Json:
        numpy = sys.modules.get("numpy")
        states = random.getstate(), numpy and numpy.random.get_state()
        _seed_modules(request["seed"] + 1)
        game = self.game.copy()
        game.random = Random(request["seed"])
        answer = _play_out(game, request["seat"], request["moves"])
        random.setstate(states[0])
        if numpy:
            numpy.random.set_state(states[1])
        return answer

    def listed(self, seat: int) -> Sequence[Move] | None:
        if seat not in self.known_legal:
            self.known_legal[seat] = self.game.legal_moves(seat)
        return self.known_legal[seat]

    def read(self, seat: int, reply: Json) -> Move:
        game, legal = self.game, self.listed(seat)
        if "excused" in reply:
            return game.substitute(seat, self.chooser)
        if "move" in reply:
            for listed in legal or ():
                if game.name(listed) == reply["move"]:
                    return listed
            raise _Refusal(why="it is not among the legal moves")
        sent = reply["text"] if "text" in reply else from_json(reply["value"])
        try:
            move = game.parse(seat, sent)
        except Illegal as why:
            raise _Refusal(why=str(why) or None) from None
        except Exception as error:
            is_legal = any(_is_equal(sent, listed) or str(sent).strip() == game.name(listed) for listed in legal or ())
            if not _is_caused_by_reply(error, reply, is_legal):
                raise
            if isinstance(error, ValueError):
                raise _Refusal(expected=game.reply_form) from None
            # This can still be a slip in the rules, so the verdict says where to look.
            frames = traceback.extract_tb(error.__traceback__)
            where = [frame for frame in frames if not frame.filename.endswith("testgame_data.py")][-1]
            place = f"{os.path.basename(where.filename)} line {where.lineno}"
            raise _Refusal(expected=f"{game.reply_form} ({type(error).__name__} in {place})") from None
        if legal is None:
            return move
        # Return the listed object, since a reply of True or 1.0 is equal to the move 1.
        for listed in legal:
            if listed is move or _is_equal(move, listed):
                return listed
        for listed in legal:
            if isinstance(move, str) and game.name(listed) == move:
                return listed
        raise _Refusal(legal=[game.name(move) for move in legal])

    def named(self, seat: int, move: Move) -> Json:
        name, public = self.game.name(move), self.game.public_name(seat, move)
        return {"move": public} if name == public else {"move": public, "private": name}

    def step(self, told: list[Messages]) -> Json:
        game, self.known_legal = self.game, {}
        mover = game.to_move()
        tell = [self.encode(seat, one) for seat in (0, 1) for one in _each(told[seat])]
        answer: Json = {"rows": list(game.rows()), "caption": game.caption(), "tell": tell}
        answer["scores"] = [round(score) for score in game.scores()]
        if self.people and mover is not None:
            answer["views"] = [game.view(seat) if seat in self.people else None for seat in (0, 1)]
        layout = game.board_layout()
        if layout is not None and vars(layout) != self.layout:
            answer["layout"] = self.layout = copy.deepcopy(vars(layout))
        if mover is None:
            tell += [self.encode(seat, one) for seat in (0, 1) for one in _each(game.farewell(seat))]
            answer["end"] = {"winner": _as_seat(game.winner())}
        else:
            answer["ask"] = [self.ask(seat) for seat in ((0, 1) if mover == BOTH else (mover,))]
        return answer

    def ask(self, seat: int) -> Json:
        asked = self.encode(seat, self.game.question(seat))
        asked.update(lines=self.game.reply_lines, warm_up=self.game.is_warm_up(seat))
        return asked

    def encode(self, seat: int, message: Message | None) -> Json:
        if isinstance(message, Run):
            return {"seat": seat, "arguments": message.arguments, "text": message.input}
        if message is None or isinstance(message, str):
            return {"seat": seat, "text": message}
        if not isinstance(message, Call):
            raise TypeError(f"a message for a bot is text, a Call or a Run, and not {message!r:.80}")
        call: Json = {"method": message.method, "object": message.object}
        # Objects are pickled toward a bot, and never back.
        if self.transport == "python":
            call["pickle"] = _pickled(message.args)
            if message.keywords:
                call["keywords"] = _pickled(message.keywords)
        elif message.keywords:
            raise TypeError(f"Java has no keyword arguments; give {', '.join(message.keywords)} by position")
        else:
            call["args"] = message.args
        return {"seat": seat, "call": call}


class _Pickler(pickle.Pickler):
    def persistent_id(self, obj: object) -> str | None:
        if isinstance(obj, type) and not _bots_can_import(obj.__module__):
            raise TypeError(f"bots cannot import the class {obj.__name__}; move it into shared/")
        return "self" if obj is SELF else None

    def reducer_override(self, obj: Any) -> Any:
        """A reply that the rules pass on goes as its text or its tuple, since bots lack its class."""
        if isinstance(obj, (Data, TupleData)):
            return (str, (str(obj),)) if isinstance(obj, Data) else (tuple, (list(obj),))
        return NotImplemented


@functools.cache
def _bots_can_import(module: str) -> bool:
    """Bots see only `shared` of the game's folder."""
    file = getattr(sys.modules.get(module), "__file__", None)
    parts = os.path.relpath(file).split(os.sep) if file else [os.pardir]
    return module != "__main__" and parts[0] in (os.pardir, "shared")


def _pickled(value: object) -> str:
    written = io.BytesIO()
    _Pickler(written, 4).dump(value)
    return base64.b64encode(written.getvalue()).decode()


def _as_seat(winner: int | None) -> int | None:
    return None if winner is None else int(winner)


def _each(messages: Messages) -> list[Message]:
    return messages if isinstance(messages, list) else [] if messages is None else [messages]


def _play_out(game: Game[Move], searcher: int, names: list[str]) -> Json:
    """Where both move at once, a named move is the searcher's and the other is random."""
    movers: list[int] = []
    after_named: list[str] | None = None
    while (mover := game.to_move()) is not None:
        seats = (0, 1) if mover == BOTH else (mover,)
        legal = {seat: game.legal_moves(seat) or () for seat in seats}
        moves = {seat: game.random.choice(legal[seat]) for seat in seats}
        if after_named is None:
            chooser = searcher if mover == BOTH else mover
            by_name = {game.name(move): move for move in legal[chooser]}
            if len(movers) < len(names) and names[len(movers)] in by_name:
                moves[chooser] = by_name[names[len(movers)]]
                movers.append(chooser)
            else:
                after_named = list(by_name)
        for seat in seats:
            game.play(seat, moves[seat])
    return {"movers": movers, "legal": after_named or [], "winner": _as_seat(game.winner())}


# Courses' code prints, so the pipes to testgame are moved aside as soon as this is imported.
_requests, _answers = sys.stdin, sys.stdout
if os.environ.pop("TESTGAME_RULES", None):
    _requests = open(os.dup(0), encoding="utf-8")
    _answers = open(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
