"""Users, how they sign in, and who may work in which project."""
