"""Runs a program with an empty environment and no network but its own loopback."""

import functools
import os
import subprocess
import sys

SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"


def isolated(command, variables):
    as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
    namespace = ["unshare", "--net", *as_root, "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    return ["env", "-i", *(f"{k}={v}" for k, v in variables.items()), *namespace, *command]


@functools.cache
def why_not_isolated():
    if sys.platform != "linux":
        return "a client is only run in a network namespace, which needs Linux"
    command = isolated(["true"], {"PATH": SYSTEM_PATH})
    tried = subprocess.run(command, capture_output=True, text=True)
    return tried.returncode and f"cannot make a network namespace: {tried.stderr.strip()}"
