"""Deleting projects, and freeing what nothing needs any more."""
