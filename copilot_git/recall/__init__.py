"""Which memories and learned patterns suit a prompt, a file or a failed command.

`recall` is the entry. `files` and `texts` choose, `context` words the result for a model, `told`
knows what a conversation has had, and `update` builds the caches away from a hook.
"""
