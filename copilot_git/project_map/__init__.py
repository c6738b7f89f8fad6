"""`PROJECT_MAP.md`: the stack, the folders and the key files, beside a person's own notes."""
