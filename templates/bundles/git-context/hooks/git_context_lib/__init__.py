"""The modules of git-context, under a name that no other bundle has."""
