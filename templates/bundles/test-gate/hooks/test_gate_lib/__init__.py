"""The modules of test-gate, under a name that no other bundle has."""
