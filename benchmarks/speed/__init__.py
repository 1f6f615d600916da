"""How long people wait for real servers, over HTTP and in a browser."""
