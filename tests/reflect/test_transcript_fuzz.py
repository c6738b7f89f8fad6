import json
import random

import pytest

from copilot_git.errors import Invalid
from copilot_git.hosts.turns import Typed
from copilot_git.reflect.transcript import read_turns
from tests.reflect.conversations import launch, reflect, reply, typed

COMMAND = "<command-name>/review</command-name><command-args>Never guess</command-args>"
ROWS = [
    typed("No, use pnpm instead of npm", sessionId="s", origin={"kind": "human"}),
    typed([{"type": "text", "text": "Always quote paths"}]),
    typed(COMMAND),
    reply("I split the parser."),
    launch("Skill", skill="review"),
    launch("Agent", subagent_type="qa"),
    {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "I prefer tabs"}},
]
ODD = [None, True, -1, 1e308, "", "/", "../..", "\0", "Never \ud800 do it", [], [[]], {}, COMMAND]
LAST = typed("The last message", sessionId="s")


def mutated(value, chance):
    if chance.random() < 0.12:
        return chance.choice(ODD)
    if isinstance(value, dict):
        return {key: mutated(each, chance) for key, each in value.items()}
    return [mutated(each, chance) for each in value] if isinstance(value, list) else value


def damaged_line(chance):
    line = json.dumps(mutated(chance.choice(ROWS), chance)).encode()
    if chance.random() < 0.3:
        at = chance.randrange(len(line))
        noise = chance.choice([chance.randbytes(3), b"[" * 5000, b"9" * 5000, b"\r", b""])
        line = line[:at] + noise + line[at + chance.choice([0, 1, 1000]) :]
    return line


def damaged_transcript(file, seed, lines):
    chance = random.Random(seed)
    whole = json.dumps(LAST).encode()
    file.write_bytes(b"\n".join([whole, *(damaged_line(chance) for _ in range(lines)), whole]))
    return file


def test_damaged_lines_never_hide_the_message_after_them(tmp_path):
    for seed in range(200):
        turns = list(read_turns(damaged_transcript(tmp_path / "t.jsonl", seed, 20), [].append))
        assert turns[-1] == Typed("The last message", "s"), seed


def test_random_bytes_are_refused(tmp_path):
    for seed in range(100):
        (tmp_path / "t.jsonl").write_bytes(random.Random(seed).randbytes(300))
        with pytest.raises(Invalid, match="not a transcript of"):
            list(read_turns(tmp_path / "t.jsonl", [].append))


@pytest.mark.parametrize("seed", range(3))
def test_what_is_learned_from_a_damaged_transcript_passes_lint(project, tmp_path, seed):
    file = damaged_transcript(tmp_path / "t.jsonl", seed, 300)
    assert reflect(project, file, "--accept", "all")["proposals"]
    assert project.json("lint")["problems"] == []
