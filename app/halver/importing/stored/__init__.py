"""What an import does to the files and texts that a project has already."""
