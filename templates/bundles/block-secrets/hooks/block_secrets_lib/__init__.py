"""The modules of block-secrets, under a name that no other bundle has."""
