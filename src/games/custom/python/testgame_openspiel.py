"""A game of OpenSpiel as a rules program: `describe NAME` gives its game.toml, and `play NAME` plays it."""

from __future__ import annotations

import importlib
import json
import sys
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import testgame


def pyspiel() -> Any:
    return importlib.import_module("pyspiel")


def is_known(name: str) -> bool:
    """The games that are written in Python are known only once they are imported, which is slow."""
    short_name = name.split("(")[0]
    if short_name not in pyspiel().registered_names() or "python_" in name:
        importlib.import_module("open_spiel.python.games")
    return short_name in pyspiel().registered_names()


@lru_cache
def load(name: str, settings: tuple[tuple[str, str], ...] = ()) -> Any:
    is_known(name)
    game = pyspiel().load_game(name)
    defaults, changed = game.get_parameters(), {}
    for key, default in defaults.items():
        text = dict(settings).get(key.lower(), as_text(default))
        if type(default) is bool and text.lower() not in ("true", "false"):
            raise ValueError(f"{key} cannot be {text!r}; use true or false")
        if text != as_text(default):
            changed[key] = text.lower() == "true" if type(default) is bool else type(default)(text)
    if changed:
        game = pyspiel().load_game(game.get_type().short_name, {**defaults, **changed})
    if game.num_players() != 2:
        raise ValueError(f"it has {game.num_players()} players, and testgame plays games of two")
    return game


def as_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value).strip()


def describe(name: str) -> dict[str, str]:
    try:
        spiel = pyspiel()
    except ImportError:
        return {"refused": "python3 cannot import OpenSpiel; run pip install open_spiel"}
    if not is_known(name):
        return {"refused": "OpenSpiel has no such game; pyspiel.registered_names() lists them"}
    try:
        game = load(name)
    except (ValueError, RuntimeError) as cause:
        return {"refused": str(cause)}
    kind = game.get_type()
    if kind.chance_mode == spiel.GameType.ChanceMode.SAMPLED_STOCHASTIC:
        return {"refused": "it rolls its own dice, so its games would not repeat from a seed"}
    facts = {
        "name": f"openspiel:{name}",
        "run": f"python3 -m testgame_openspiel play {json.dumps(name)} {spiel.__version__}",
        "chance": kind.chance_mode != spiel.GameType.ChanceMode.DETERMINISTIC,
        "hidden": kind.information != spiel.GameType.Information.PERFECT_INFORMATION,
        "most-moves": 100_000,
    }
    plain = {key: value for key, value in game.get_parameters().items() if type(value) is not dict}
    lines = [f"{key} = {json.dumps(value)}" for key, value in facts.items()] + ["[rules]"]
    lines += [f"{json.dumps(key)} = {json.dumps(as_text(value))}" for key, value in plain.items()]
    return {"manifest": "\n".join([*lines, "[bots]", "ready = true"])}


class OpenSpiel(testgame.Game[int]):
    """A bot gets a line of JSON, and answers with the number of an action."""

    spec = ""
    reply_form = "the number of an action"

    def start(self) -> None:
        try:
            game = load(self.spec, tuple(self.settings.items()))
        except (ValueError, RuntimeError) as cause:
            raise testgame.BadSetting(str(cause)) from None
        kind = game.get_type()
        self.hides = kind.information != pyspiel().GameType.Information.PERFECT_INFORMATION
        self.has_information_state = kind.provides_information_state_string
        self.has_observation = kind.provides_observation_string
        self.full_name, self.state = str(game), game.new_initial_state()
        self.waiting: list[int] = []
        self.roll_dice()

    def roll_dice(self) -> None:
        while self.state.is_chance_node():
            actions, weights = zip(*self.state.chance_outcomes())
            self.state.apply_action(self.random.choices(actions, weights)[0])

    def to_move(self) -> int | None:
        if self.state.is_terminal():
            return None
        return testgame.BOTH if self.state.is_simultaneous_node() else self.state.current_player()

    def legal_moves(self, seat: int) -> Sequence[int]:
        # A seat with nothing to do in a move made at once still has to answer.
        return self.state.legal_actions(seat) or [0]

    def greeting(self, seat: int) -> str:
        return json.dumps({"game": self.full_name, "seat": seat})

    def question(self, seat: int) -> str:
        asked = {"observation": self.observation(seat), "legal": self.legal_moves(seat)}
        history = {} if self.hides else {"history": self.state.history()}
        return json.dumps({**asked, **history, "time_left_ms": self.time_left_ms[seat]})

    def observation(self, seat: int) -> str:
        if self.has_information_state and (self.hides or not self.has_observation):
            return str(self.state.information_state_string(seat))
        return str(self.state.observation_string(seat)) if self.has_observation else ""

    def parse(self, seat: int, reply: str) -> int:
        return int(reply)

    def play(self, seat: int, move: int) -> None:
        if not self.state.is_simultaneous_node():
            self.state.apply_action(move)
        elif seat == 0:
            self.waiting = [move]
            return
        else:
            self.state.apply_actions([*self.waiting, move])
        self.roll_dice()

    def scores(self) -> Sequence[float]:
        is_secret = self.hides and not self.state.is_terminal()
        return (0, 0) if is_secret else tuple(self.state.returns())

    def public_name(self, seat: int, move: int) -> str:
        return "?" if self.hides else self.name(move)

    def caption(self) -> str:
        # OpenSpiel's own picture shows everything.
        return "" if self.hides else str(self.state).strip("\n").encode()[:3000].decode(errors="ignore")

    def view(self, seat: int) -> str:
        actions = [f"{move}: {self.state.action_to_string(seat, move)}" for move in self.legal_moves(seat)]
        return "\n".join([self.observation(seat) if self.hides else "", ", ".join(actions)]).strip()

    def copy(self) -> OpenSpiel:
        twin = OpenSpiel()
        twin.__dict__.update(self.__dict__, state=self.state.clone())
        return twin


if __name__ == "__main__":
    if sys.argv[1] == "describe":
        print(json.dumps(describe(sys.argv[2])), file=testgame._answers, flush=True)
    elif pyspiel().__version__ != sys.argv[3]:
        sys.exit(f"this tournament began with OpenSpiel {sys.argv[3]}; install that version")
    else:
        OpenSpiel.spec = sys.argv[2]
        testgame.serve(OpenSpiel)
