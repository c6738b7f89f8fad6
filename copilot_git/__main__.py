"""The entry point of `tc` and `copilot-git`."""

import gc
import sys

from copilot_git.pipes import protect_streams


def main() -> None:
    # Collecting garbage, during the imports and again at exit, is a fifth of a short process.
    gc.set_threshold(100_000)
    protect_streams()
    code = _run(sys.argv[1:])
    gc.freeze()
    sys.exit(code)


def _run(arguments: list[str]) -> int:
    # Hooks run before every commit and tool call, so they start without click.
    if arguments[1:] and arguments[0] == "hook" and not {"-h", "--help", "--json"} & {*arguments}:
        from copilot_git.hooks import run_hook

        return run_hook(arguments[1], arguments[2:])
    if arguments[:1] == ["statusline"]:
        from copilot_git.statusline import command

        if (options := command.plain_options(arguments[1:])) is not None:
            command.print_and_exit(options)
    from copilot_git.cli.main import run

    return run(arguments)


if __name__ == "__main__":
    main()
