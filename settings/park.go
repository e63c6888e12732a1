package settings

// addParked appends the hooks that hookpkg disable has taken out of each of c.targets().
func (c *Config) addParked() error { return nil }
