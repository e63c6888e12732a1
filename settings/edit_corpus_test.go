package settings

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/schema"
)

func TestEditsUndoOnPublishedFiles(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Corpus(t), "settings", "*.json"))
	files, handlers := 0, 0
	for _, path := range paths {
		raw, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if schema.SettingsFormat.Parse(textfile.Decode(path, raw)).Dropped() != nil {
			continue
		}
		files++
		first, variable, list := Saved{Settings: raw}, Key{"env", "UNHEARD_OF"}, Key{"permissions", "ask"}
		var created []Created
		now := edited(t, first, func(d *Draft) error {
			forSet, setErr := d.Set(variable, "1")
			forAdd, addErr := d.Add(list, "Bash(unheard of)")
			created = slices.Concat(forSet, forAdd)
			return errors.Join(setErr, addErr)
		})
		now = edited(t, now, func(d *Draft) error {
			for _, h := range d.Handlers() {
				d.SetParked(h, true)
				handlers++
			}
			return nil
		})
		if left := handlerTexts(t, now.Settings); left != nil {
			t.Errorf("%s still holds %q", path, left)
		}
		wantSaved(t, edited(t, now, func(d *Draft) error {
			for _, h := range d.Handlers() {
				d.SetParked(h, false)
			}
			err := errors.Join(d.Unset(variable), d.Drop(list, "Bash(unheard of)"))
			_, pruneErr := d.Prune(created)
			return errors.Join(err, pruneErr)
		}), first)
	}
	if t.Logf("%d files, %d handlers", files, handlers); files == 0 {
		t.Error("the corpus holds no settings file that loads")
	}
}
