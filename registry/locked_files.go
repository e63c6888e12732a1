package registry

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
)

const pluginPrefix = plugin.FilesFolder + "/"

func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return "sha256:" + hex.EncodeToString(sum[:])
}

// recordFiles records a plugin's files in its lock.
func recordFiles(lock *plugin.Lock, files tree.Files) {
	lock.Files, lock.Links, lock.Executables = map[string]string{}, map[string]string{}, nil
	for name, file := range files {
		if file.Mode == tree.Link {
			lock.Links[name] = string(file.Content)
			continue
		}
		lock.Files[name] = digest(file.Content)
		if file.Mode == tree.Executable {
			lock.Executables = append(lock.Executables, name)
		}
	}
	slices.Sort(lock.Executables)
}

// generated returns the files that hookpkg derives from a lock, and puts beside it.
func generated(lock *plugin.Lock) tree.Files {
	files := tree.Files{
		plugin.LauncherFile: {Content: lock.Launcher(), Mode: tree.Executable},
		// Without it, a clone with core.autocrlf would break every script.
		".gitattributes": {Content: []byte("* -text\n"), Mode: tree.Plain},
	}
	for name := range lock.Files {
		if path.Ext(name) == ".py" {
			files[".gitignore"] = tree.File{Content: []byte("__pycache__/\n"), Mode: tree.Plain}
			break
		}
	}
	return files
}

// A fingerprint is what a lock knows of one file in the bundle's folder.
type fingerprint struct {
	digest string
	mode   fs.FileMode
}

// fingerprints returns every file that a bundle's folder should hold, the lock aside.
func fingerprints(lock *plugin.Lock) map[string]fingerprint {
	prints := map[string]fingerprint{}
	if lock == nil {
		return prints
	}
	for name, sum := range lock.Files {
		prints[pluginPrefix+name] = fingerprint{sum, tree.Plain}
	}
	for _, name := range lock.Executables {
		if sum, ok := lock.Files[name]; ok {
			prints[pluginPrefix+name] = fingerprint{sum, tree.Executable}
		}
	}
	for name, target := range lock.Links {
		prints[pluginPrefix+name] = fingerprint{digest([]byte(target)), tree.Link}
	}
	for name, file := range generated(lock) {
		prints[name] = fingerprint{digest(file.Content), file.Mode}
	}
	return prints
}

// A fileStatus is how a file differs from its lock.
type fileStatus int

const (
	fileMissing fileStatus = iota + 1
	fileEdited
	fileUnknown
	fileNotExecutable
)

func (f fileStatus) String() string {
	return [...]string{
		fileMissing: "is missing", fileEdited: "was edited", fileUnknown: "is not in the lock",
		fileNotExecutable: "is no longer executable",
	}[f]
}

// compareFiles returns the files of a bundle's folder that differ from its lock, by their paths in it.
func compareFiles(lock *plugin.Lock, disk tree.Files) map[string]fileStatus {
	statuses, prints := map[string]fileStatus{}, fingerprints(lock)
	for name, want := range prints {
		switch file, exists := disk[name]; {
		case !exists:
			statuses[name] = fileMissing
		case digest(file.Content) != want.digest || !kindMatches(file.Mode, want.mode):
			statuses[name] = fileEdited
		case want.mode == tree.Executable && file.Mode == tree.Plain && runtime.GOOS != "windows":
			statuses[name] = fileNotExecutable
		}
	}
	for name := range disk {
		if _, known := prints[name]; !known && name != plugin.LockFile {
			statuses[name] = fileUnknown
		}
	}
	return statuses
}

// kindMatches reports whether a file on disk is of the wanted kind. Where git cannot
// make a link, it writes the target into a plain file.
func kindMatches(have, want fs.FileMode) bool {
	return have.IsRegular() || have == tree.Link && want == tree.Link
}

// lacksAllModes reports whether no file at all is executable, as in a checkout made on Windows.
func lacksAllModes(disk tree.Files) bool {
	return !slices.ContainsFunc(slices.Collect(maps.Values(disk)), func(f tree.File) bool { return f.Mode == tree.Executable })
}

// lockedFiles returns the plugin's files as the lock has them, if the folder
// has every one's content.
func lockedFiles(lock *plugin.Lock, disk tree.Files) (tree.Files, bool) {
	files := tree.Files{}
	for name, want := range fingerprints(lock) {
		if inPlugin, ok := strings.CutPrefix(name, pluginPrefix); ok {
			file, exists := disk[name]
			if !exists || digest(file.Content) != want.digest || !kindMatches(file.Mode, want.mode) {
				return nil, false
			}
			if want.mode != tree.Link {
				file.Mode = want.mode
			}
			files[inPlugin] = file
		}
	}
	return files, true
}

// sameFile reports whether a file on disk needs no replacing.
func sameFile(have, want tree.File) bool {
	losesMode := want.Mode == tree.Executable && have.Mode == tree.Plain && runtime.GOOS != "windows"
	return bytes.Equal(have.Content, want.Content) && kindMatches(have.Mode, want.Mode) && !losesMode
}
