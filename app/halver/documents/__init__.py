"""Finding, filtering and deduplicating a project's documents."""
