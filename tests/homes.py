"""Points a process at a scratch home folder, on every system."""

# On Windows, platformdirs asks the system for its folders and obeys only its own two variables.
_NAMES = (
    *("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"),
    *("WIN_PD_OVERRIDE_APPDATA", "WIN_PD_OVERRIDE_LOCAL_APPDATA"),
)


def home_variables(folder):
    return dict.fromkeys(_NAMES, str(folder))
