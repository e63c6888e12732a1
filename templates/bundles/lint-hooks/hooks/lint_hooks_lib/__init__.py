"""The modules of lint-hooks, under a name that no other bundle has."""
