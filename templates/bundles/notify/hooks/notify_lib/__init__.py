"""The modules of notify, under a name that no other bundle has."""
