"""The status line. A host runs it all the time, so it imports no click, dataclasses or YAML."""
