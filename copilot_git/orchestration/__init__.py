"""Parallel streams: from a plan, through a worktree each, back into one branch."""
