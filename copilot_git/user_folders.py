"""Where the program keeps what belongs to a user and to no repository."""

from pathlib import Path
from typing import Literal

APPLICATION = "copilot-git"


def user_folder(kind: Literal["cache", "config", "data", "log", "state"]) -> Path:
    """The `XDG_` variables move these on Linux, and `WIN_PD_OVERRIDE_LOCAL_APPDATA` on Windows."""
    from platformdirs import PlatformDirs

    return Path(getattr(PlatformDirs(APPLICATION, appauthor=False), f"user_{kind}_dir"))
