"""From the files, folders and zips that someone gives to the source files of an import."""
