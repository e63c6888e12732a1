package discover

import (
	"path"
	"strings"

	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
	"github.com/hookpkg/hookpkg/schema"
)

// readPlugin returns the files of the plugin in dir, and which were left out.
func (s scanner) readPlugin(dir string) (tree.Files, []string, error) {
	selection := s.Select(func(name string) bool {
		// A folder may be the very project, whose settings the install is about to change.
		return neverStored(name) || s.Source.Folder != "" && name == projectSettings
	})
	if err := selection.Add(dir, "."); err != nil {
		return nil, nil, err
	}
	if err := s.addLicence(selection, dir); err != nil {
		return nil, nil, err
	}
	files, err := selection.Read()
	return files, message.FirstFew(selection.LeftOut), err
}

// neverStored reports whether a file of a source is never stored. Git's own
// would hide the bundle's files from the project, or change their line ends.
func neverStored(name string) bool {
	base := path.Base(name)
	return base == ".gitignore" || base == ".gitattributes" || inStore(name) || strings.HasSuffix("/"+name, "/"+schema.ClaudeDir+"/"+schema.LocalSettingsFile)
}

// addLicence adds the licence of the nearest folder, from dir upwards, that has one.
func (s scanner) addLicence(selection *tree.Selection, dir string) error {
	for found := false; ; dir = path.Dir(dir) {
		for _, name := range s.List(dir) {
			upper := strings.ToUpper(name)
			isLicence := strings.HasPrefix(upper, "LICENSE") || strings.HasPrefix(upper, "LICENCE") ||
				strings.HasPrefix(upper, "COPYING") || strings.HasPrefix(upper, "UNLICENSE")
			isNotice := strings.TrimSuffix(upper, path.Ext(upper)) == "NOTICE"
			if !isLicence && !isNotice || strings.Contains(name, "/") || !s.IsFile(path.Join(dir, name)) {
				continue
			}
			if found = found || isLicence; selection.Has(name) {
				continue
			}
			if err := selection.Add(path.Join(dir, name), name); err != nil {
				return err
			}
		}
		if found || dir == "." {
			return nil
		}
	}
}
