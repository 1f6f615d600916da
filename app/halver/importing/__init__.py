"""From a file to documents: all of it, or nothing."""
