"""What a bot's class returned, as `parse` gets it: plain data, which can run none of the bot's code."""

from __future__ import annotations

from typing import Any


class _HasFields:
    type_name: str
    """The name of the object's class, as in `Move`."""
    full_type_name: str
    """That name after its module or package, as in `src.Move.Move`."""
    _fields_: dict[str, Any]

    def __getattribute__(self, name: str) -> Any:
        # A field wins over a method of `str` or `tuple`, since a move may well have an `index`.
        own = object.__getattribute__(self, "__dict__")
        if not name.startswith("__") and name not in own:
            for field in (name, "_" + name):
                if field in own.get("_fields_", ()):
                    return own["_fields_"][field]
        return super().__getattribute__(name)


class Data(_HasFields, str):
    """An object that a bot returned.

    Its fields are attributes and keys: `reply.row` or `reply["row"]`. A field `_row` is also `row`.
    As text it is what `str` or `toString` gave for it, or else its type and its fields.
    """

    def __getitem__(self, key: Any) -> Any:
        return _field(self, key) if isinstance(key, str) else str.__getitem__(self, key)


class TupleData(_HasFields, tuple[Any, ...]):
    """A named tuple that a bot returned. It has its fields as `Data` does."""

    def __getitem__(self, key: Any) -> Any:
        return _field(self, key) if isinstance(key, str) else tuple.__getitem__(self, key)


def _field(data: _HasFields, name: str) -> Any:
    return data._fields_[name if name in data._fields_ else "_" + name]


def from_json(value: Any) -> Any:
    """Lists become tuples, so that a reply can be compared with a move. Objects become `Data`."""
    if isinstance(value, list):
        return tuple(map(from_json, value))
    if not isinstance(value, dict):
        return value
    if "$type" not in value:
        return {key: from_json(item) for key, item in value.items()}
    fields = {key: from_json(item) for key, item in value.items() if not key.startswith("$")}
    whole = str(value["$type"])
    name = whole.rpartition(".")[2]
    described = f"{name}({', '.join(f'{key}={item!r}' for key, item in fields.items())})"
    data = TupleData(fields[key] for key in _order(value, fields)) if "$tuple" in value else Data(value.get("$text", described))
    vars(data).update(type_name=name, full_type_name=whole, _fields_=fields)
    return data


def _order(value: dict[str, Any], fields: dict[str, Any]) -> list[str]:
    """The names of a named tuple's fields, in their order. JSON's objects need not keep one."""
    names = value["$tuple"] if isinstance(value["$tuple"], list) else []
    return [name for name in names if isinstance(name, str) and name in fields]
