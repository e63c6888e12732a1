"""The modules of auto-format, under a name that no other bundle has."""
