"""The modules of block-dangerous, under a name that no other bundle has."""
