"""Projects, their questions and their settings."""
