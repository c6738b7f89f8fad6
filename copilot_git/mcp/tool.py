"""Makes a tool of a function: its signature is the schema, and its docstring the description."""

import inspect
import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, get_type_hints

from mcp import types
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, create_model
from pydantic.alias_generators import to_camel

from copilot_git.errors import Invalid

_CONFIG = ConfigDict(
    alias_generator=to_camel,
    validate_by_name=True,
    coerce_numbers_to_str=True,
    allow_inf_nan=False,
    # A misspelt argument must not be dropped in silence, with whatever it held.
    extra="forbid",
)
_MOST_FAULTS, _MOST_VALUES = 5, 8


def _decoded(value: Any) -> Any:
    """Some clients send a list or an object as JSON inside a string."""
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return value


def _listed(value: Any) -> Any:
    decoded = _decoded(value)
    if isinstance(decoded, list):
        return [item for item in decoded if not _is_blank(item)]
    return [value] if isinstance(value, str | int) else decoded


def _is_blank(value: Any) -> bool:
    if isinstance(value, list):
        return all(map(_is_blank, value))
    return not value.strip() if isinstance(value, str) else value is None or value == {}


AS_LIST = BeforeValidator(_listed)
Texts = Annotated[tuple[str, ...], AS_LIST]
Object = Annotated[dict[str, Any], BeforeValidator(_decoded)]
Count = Annotated[int, Field(ge=0, le=2**31)]
Share = Annotated[float, Field(ge=0, le=1)]


def one_of(*values: str) -> Any:
    """Lists the values in the schema. The feature checks them, and knows their other spellings."""
    return Field(json_schema_extra={"enum": list(values)})


@dataclass(frozen=True)
class Tool:
    """`function` takes the store, then the tool's arguments. `whole` says how to get what is cut.

    `recalls` marks the reply as stored text; `remote` says that the tool may use the network.
    `clears` names the arguments that can be emptied: the tool gains `clear`, and the function is
    handed "" or () for each that is listed there.
    """

    function: Callable[..., Any]
    read_only: bool
    destructive: bool
    recalls: bool
    remote: bool
    whole: str
    clears: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        clear = ["clear: fields to empty."] if self.clears else []
        return " ".join([*(self.function.__doc__ or "").split(), *clear])

    @cached_property
    def _model(self) -> type[BaseModel]:
        hints = get_type_hints(self.function, include_extras=True)
        _, *parameters = inspect.signature(self.function).parameters.values()
        fields: dict[str, Any] = {
            each.name: (hints[each.name], ... if each.default is each.empty else each.default)
            for each in parameters
        }
        if self.clears:
            name = Annotated[str, one_of(*map(to_camel, self.clears))]
            fields["clear"] = (Annotated[tuple[name, ...], AS_LIST], ())
        return create_model(self.name, __config__=_CONFIG, **fields)

    @cached_property
    def _schema(self) -> dict[str, Any]:
        return _input_schema(self._model)

    def listing(self) -> types.Tool:
        return types.Tool(
            name=self.name,
            description=self.description,
            input_schema=self._schema,
            annotations=types.ToolAnnotations(
                read_only_hint=self.read_only,
                destructive_hint=None if self.read_only else self.destructive,
                open_world_hint=self.remote,
            ),
        )

    def short_listing(self, description: str, optional: Collection[str]) -> types.Tool:
        """Only the required and those `optional` arguments, with no long list of values."""
        kept = {*self._schema.get("required", ()), *optional}
        listed = {
            name: {"type": each["type"]} if len(each.get("enum", ())) > _MOST_VALUES else each
            for name, each in self._schema["properties"].items()
            if name in kept
        }
        changes = {
            "description": description,
            "input_schema": self._schema | {"properties": listed},
        }
        return self.listing().model_copy(update=changes)

    def parse(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """No error repeats a value, which could be a secret."""
        meant = {name: value for name, value in given.items() if not self._is_filler(name, value)}
        try:
            arguments = dict(self._model(**meant))
        except ValidationError as error:
            faults = (f"{each['loc'][0]}: {each['msg']}" for each in error.errors()[:_MOST_FAULTS])
            known = ", ".join(map(to_camel, self._model.model_fields)) or "no arguments"
            raise Invalid(f"{'; '.join(faults)}. {self.name} takes {known}") from None
        cleared = arguments.pop("clear", ())
        return arguments | dict(self._emptied(name, arguments) for name in cleared)

    def _type_of(self, name: str) -> str | None:
        return self._schema["properties"].get(to_camel(name), {}).get("type")  # type: ignore[no-any-return]

    def _is_filler(self, name: str, value: Any) -> bool:
        """Models fill the arguments that they do not use with "", [], {} or null."""
        if to_camel(name) in self._schema.get("required", ()):
            # The feature says whether it can do without, and what to give if not.
            return value is None
        return _is_blank(value if self._type_of(name) == "string" else _decoded(value))

    def _emptied(self, name: str, arguments: Mapping[str, Any]) -> tuple[str, Any]:
        known = {to_camel(each): each for each in self.clears}
        if not (key := known.get(to_camel(name))):
            raise Invalid(f"clear: {self.name} can empty only {', '.join(known)}")
        if arguments[key]:
            raise Invalid(f"{to_camel(key)} is both given and listed in clear; leave one out")
        return key, () if self._type_of(key) == "array" else ""


def tool(
    *,
    read_only: bool = False,
    destructive: bool = False,
    recalls: bool = False,
    remote: bool = False,
    whole: str = "read the file at its path",
    clears: tuple[str, ...] = (),
) -> Callable[[Callable[..., Any]], Tool]:
    return lambda function: Tool(function, read_only, destructive, recalls, remote, whole, clears)


def _input_schema(model: type[BaseModel]) -> dict[str, Any]:
    full = model.model_json_schema()
    properties = {name: _compact(each) for name, each in full["properties"].items()}
    required = {"required": full["required"]} if "required" in full else {}
    return {"type": "object", "properties": properties, **required}


def _compact(schema: dict[str, Any]) -> dict[str, Any]:
    """Every conversation pays for the schemas, so they hold only what a model can use."""
    schema = {**schema, **schema.get("anyOf", [{}])[0]}
    kept = {key: value for key, value in schema.items() if key in ("type", "items", "enum")}
    return {**kept, "default": schema["default"]} if schema.get("default") else kept
