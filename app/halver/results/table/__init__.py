"""The documents as one table, which can be filtered, searched and sorted."""
