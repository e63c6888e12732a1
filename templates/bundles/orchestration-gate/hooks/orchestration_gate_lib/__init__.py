"""The modules of orchestration-gate, under a name that no other bundle has."""
