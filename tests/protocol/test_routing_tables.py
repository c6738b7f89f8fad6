import subprocess
import sys

import pytest

from copilot_git.protocol.routing.chains import AGENTS, DEFECT, EXPERIENCE, TECHNICAL
from copilot_git.protocol.routing.tables import NEUTRAL, table

FLOWS = {DEFECT, EXPERIENCE, TECHNICAL}
OPENED = """
import sys
sys.addaudithook(lambda event, given: event == "open" and print(given[0]))
import copilot_git.hooks.prompt
from copilot_git.protocol.routing.route import parse_keywords, route
{}
"""


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("opening", FLOWS),
        ("anywhere", {*FLOWS, NEUTRAL}),
        ("thing-added", FLOWS),
        ("concern", {"sec", "do", "doc", "qa", "system", NEUTRAL}),
    ],
)
def test_each_label_is_one_that_routing_knows(name, labels):
    assert {row.label for row in table(name).values.values()} == labels


@pytest.mark.parametrize("name", ["complexity", "file-count", "agent"])
def test_ecomode_scores_are_shares(name):
    assert all(0 < row.weight <= 1 and not row.label for row in table(name).values.values())


def test_scored_agents_exist_and_file_counts_rise():
    assert {agent for (agent,) in table("agent").values} <= set(AGENTS)
    counts = [int(count) for (count,) in table("file-count").values]
    assert counts == sorted(counts)


@pytest.mark.parametrize(("call", "reads"), [("parse_keywords", 0), ("route", 1)])
def test_looking_for_magic_keywords_reads_no_table(call, reads):
    program = OPENED.format(f"{call}('eco: the export crashes')")
    opened = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert opened.count("weights.txt") == reads
