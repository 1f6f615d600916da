"""Which document and which questions each person is asked next."""
