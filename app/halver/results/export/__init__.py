"""A project's rows and answers as files."""
