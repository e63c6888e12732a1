"""The modules of instructions-log, under a name that no other bundle has."""
