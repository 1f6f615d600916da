"""The uploaded columns as arrays, which filters, sorting, groups and hints share."""
