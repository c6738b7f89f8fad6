"""The brief that starts a session."""
