"""Scores detection on model-labelled messages."""

import json
from pathlib import Path
from typing import NamedTuple

from copilot_git.reflect.corrections.capture import detect_correction

SETS = sorted((Path(__file__).parent / "data").glob("*.jsonl"))
TEACHING = ("correction", "rule", "preference")


class Score(NamedTuple):
    messages: int
    precision: float
    recall: float
    mistakes: list


def score(file):
    rows = [json.loads(line) for line in file.read_text("utf-8").splitlines()]
    found = [row for row in rows if detect_correction(row["text"]).detected]
    wanted = [row for row in rows if row["label"] in TEACHING]
    right = [row for row in found if row in wanted]
    mistakes = [row for row in (*found, *wanted) if row not in right]
    return Score(len(rows), len(right) / len(found), len(right) / len(wanted), mistakes)


def detections_by_label(file):
    found = {}
    for row in map(json.loads, file.read_text("utf-8").splitlines()):
        found.setdefault(row["label"], []).append(detect_correction(row["text"]))
    return found
