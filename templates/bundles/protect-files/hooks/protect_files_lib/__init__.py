"""The modules of protect-files, under a name that no other bundle has."""
