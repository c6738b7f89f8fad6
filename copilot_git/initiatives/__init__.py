"""Initiatives, with their checkpoints, pauses and archiving."""
