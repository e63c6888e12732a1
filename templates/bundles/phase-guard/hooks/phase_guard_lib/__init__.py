"""The modules of phase-guard, under a name that no other bundle has."""
