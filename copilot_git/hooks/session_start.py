"""Gives the brief when a conversation starts or resumes, and after a compaction."""

from copilot_git.brief.conversations import OPENING_TOKENS, opening_brief
from copilot_git.hooks.learned import learned_context
from copilot_git.hooks.place import find_place
from copilot_git.hosts.events import Answer, Event
from copilot_git.initiatives.sessions import note_start
from copilot_git.patterns.pending import pending_rules
from copilot_git.phrasing import counted
from copilot_git.recall.told import Told
from copilot_git.recall.update import prepare, start_update
from copilot_git.store.patience import Busy

_BUSY = (
    "copilot-git left out the brief, so as not to keep the user waiting: its cache needs "
    "rebuilding, or another command is writing. "
    f"Run `tc resume --budget {OPENING_TOKENS}` to get it."
)


def answer(event: Event) -> Answer | None:
    place = find_place(event.cwd)
    if not place:
        return None
    problems: list[str] = []
    waiting = 0
    recalls_later = event.hears_prompts and place.settings.recalls("on_prompt")
    told = Told(place.repository, event.conversation)
    told.forget_old_conversations()
    if event.trigger in ("compact", "clear"):
        told.forget()
    try:
        with place.open_store(problems.append) as store:
            if event.trigger != "compact":
                note_start(store)
            brief = opening_brief(
                store, recalls_later=recalls_later, compacted=event.trigger == "compact"
            )
            parts = [brief.text]
            told.add_ids(store, brief.told)
            if recalls_later:
                prepare(store)
            waiting = len(pending_rules(store.local)) if event.trigger != "compact" else 0
    except Busy:
        start_update(place.repository)
        parts = [learned_context(place, "project"), _BUSY]
    notice = _notice(problems, waiting, event.words.command_sign)
    return Answer(context="\n".join(filter(None, parts)), notice=notice)


def _notice(problems: list[str], waiting: int, command_sign: str) -> str:
    more = f" (and {len(problems) - 1} more; `tc lint` lists them)" if problems[1:] else ""
    lines = [problem + more for problem in problems[:1]]
    if waiting:
        lines.append(f"{counted(waiting, 'correction')} to review with {command_sign}reflect")
    return "\n".join(f"copilot-git: {line}" for line in lines)
