"""The features of Halver 0.2, each timed through its page, its command and the API."""
