package plugin

import "github.com/hookpkg/hookpkg/schema"

// A Loader reads plugins, marketplaces and frontmatter. The zero Loader reads the disk.
type Loader struct {
	FS schema.FS
}

func readingWith(read schema.Reader) Loader { return Loader{schema.FS{}.WithReader(read)} }

// Load is [Loader.Load] on the disk, with the text supplied by read.
func Load(read schema.Reader, root string, entry *Entry) *Plugin {
	return readingWith(read).Load(root, entry)
}

// LoadMarketplace is [Loader.LoadMarketplace] on the disk, with the text supplied by read.
func LoadMarketplace(read schema.Reader, file string) *Marketplace {
	return readingWith(read).LoadMarketplace(file)
}

// OpenInstalled is [Loader.OpenInstalled] on the disk, with the text supplied by read.
func OpenInstalled(read schema.Reader, dir string, declared *schema.Node) *Installed {
	return readingWith(read).OpenInstalled(dir, declared)
}

// Parts is [Loader.Parts] on the disk, with the text supplied by read.
func Parts(read schema.Reader, dir string) []*Part { return readingWith(read).Parts(dir) }

// Roots is [Loader.Roots] on the disk.
func Roots(dir string) []string { return Loader{}.Roots(dir) }

// Children is [Loader.Children] on the disk.
func Children(dir string) []string { return Loader{}.Children(dir) }
