"""What the commands, the MCP tools and the Python names say that they take."""

import inspect

import click

import copilot_git
from copilot_git.cli.main import tc

_NUMBERS = {click.types.IntParamType: "integer", click.types.FloatParamType: "number"}


def contexts(context=None):
    """One for each command and group, hidden ones too."""
    context = context or click.Context(tc, info_name="tc", **tc.context_settings)
    yield context
    if isinstance(context.command, click.Group):
        for name in context.command.list_commands(context):
            command = context.command.get_command(context, name)
            yield from contexts(click.Context(command, context, name))


def command_names():
    return {each.command_path for each in contexts() if not isinstance(each.command, click.Group)}


def commands():
    record = {}
    for context in contexts():
        owner, place = context.command_path, 0
        # Every command inherits the help option, so it is held once.
        command = context.command
        for parameter in command.params if context.parent else command.get_params(context):
            if isinstance(parameter, click.Argument):
                place += 1
                names = [f"#{place}"]
            else:
                names = [*parameter.opts, *parameter.secondary_opts]
            for name in names:
                record[owner, "takes", name] = _click_words(parameter)
                if parameter.type.name == "choice":
                    offered = parameter.type.shell_complete(context, parameter, "")
                    record[owner, "choices", name] = {each.value for each in offered}
    return record


def _click_words(parameter):
    if getattr(parameter, "is_flag", False):
        return {"flag"}
    kinds = (word for kind, word in _NUMBERS.items() if isinstance(parameter.type, kind))
    facts = {
        next(kinds, "text"): True,
        "required": parameter.required,
        "repeats": parameter.multiple or parameter.nargs == -1,
        f"{parameter.nargs}-values": parameter.nargs > 1,
    }
    return {word for word, holds in facts.items() if holds}


def tools(server):
    record = {}
    for tool in server.tools():
        owner, schema = f"mcp {tool.name}", tool.input_schema
        for name, described in schema["properties"].items():
            required = {"required"} if name in schema.get("required", ()) else set()
            record[owner, "takes", name] = _schema_types(described) | required
            if choices := _schema_choices(described):
                record[owner, "choices", name] = choices
        # A tool with no arguments needs a line too, so that a first required one is noticed.
        record[owner, "has", "call"] = set()
    for resource in server.portal.call(server.client.list_resources).resources:
        record["mcp", "has", str(resource.uri)] = {resource.mime_type}
    return record


def _schema_types(schema):
    if "anyOf" in schema:
        return {word for each in schema["anyOf"] for word in _schema_types(each)}
    if schema.get("type") == "array":
        return {f"[{each}]" for each in _schema_types(schema.get("items", {}))}
    kinds = schema.get("type", "any")
    return set(kinds) if isinstance(kinds, list) else {kinds}


def _schema_choices(schema):
    inner = [*schema.get("anyOf", ()), *([schema["items"]] if "items" in schema else [])]
    return {*schema.get("enum", ()), *(word for each in inner for word in _schema_choices(each))}


def functions():
    """By name, each public function and method, and its parameters without `self`."""
    for name in copilot_git.__all__:
        value = getattr(copilot_git, name)
        if inspect.isfunction(value):
            yield f"python {name}", [*inspect.signature(value).parameters.values()]
        elif inspect.isclass(value) and not issubclass(value, Exception):
            yield f"python {name}", [*inspect.signature(value).parameters.values()]
            for member, method in inspect.getmembers(value, inspect.isfunction):
                if not member.startswith("_"):
                    parameters = [*inspect.signature(method).parameters.values()]
                    yield f"python {name}.{member}", parameters[1:]


def python():
    record = {}
    for name in copilot_git.__all__:
        value = getattr(copilot_git, name)
        record["python", "has", name] = set()
        if inspect.isclass(value) and issubclass(value, Exception):
            record[f"python {name}", "has", "code"] = {str(value.code)}
            record[f"python {name}", "has", "bases"] = public_bases(value) - {name}
    for owner, parameters in functions():
        record[owner, "has", "call"] = set()
        for place, parameter in enumerate(parameters, 1):
            record[owner, "takes", parameter.name] = _python_words(place, parameter)
    return record


def _python_words(place, parameter):
    kind = parameter.kind
    is_rest = kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    facts = {
        f"#{place}": kind < parameter.KEYWORD_ONLY,
        "keyword": kind not in (parameter.POSITIONAL_ONLY, parameter.VAR_POSITIONAL),
        "repeats": is_rest,
        "required": parameter.default is parameter.empty and not is_rest,
    }
    return {word for word, holds in facts.items() if holds}


def public_bases(error_class):
    """The names by which a program can catch it."""
    public = [Exception, *(getattr(copilot_git, name) for name in copilot_git.__all__)]
    return {each.__name__ for each in error_class.__mro__ if each in public}
