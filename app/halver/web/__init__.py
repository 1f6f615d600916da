"""Pages and the HTTP API: thin routes over the other packages."""
