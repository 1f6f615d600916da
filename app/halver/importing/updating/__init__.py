"""What an import does to the files, rows and labels that a project has already."""
