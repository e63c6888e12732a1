package settings

// A Bundle is an installed bundle, as one of its hooks sees it.
type Bundle struct {
	Name string
}

// addBundles sets Bundle on the hooks that an installed bundle owns.
func (c *Config) addBundles() {
	for _, target := range c.targets() {
		for _, h := range c.Hooks {
			if h.Layer == nil || h.Layer.Path != target.File {
				continue
			}
			if launch, ok := target.Store.Launch(h.Command); ok {
				h.Bundle = &Bundle{Name: launch.Bundle}
			}
		}
	}
}
