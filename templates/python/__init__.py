"""The one source of the modules that the built-in bundles share."""
