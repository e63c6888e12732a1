package bashview

import "testing"

// FuzzRead checks that a view is consistent whatever the command. What each
// command's view should be is in the recordings, which package hook replays.
func FuzzRead(f *testing.F) {
	for _, command := range []string{
		"A=1; time ls \"a $A $(b | c)\" > f 2>&1", "if [ -f a ]; then (b) ;; fi", "cat <<'E'\na\nE", "export A+=b; ls $(c $X)",
		"while [[ ! ( a =~ b ) ]]; do let a++ $((1+2))", "for a in `b`; do coproc c",
	} {
		f.Add(command)
	}
	f.Fuzz(func(t *testing.T, command string) {
		view := Read(command, "/home")
		if (view.Class == Understood) != (view.Obstacle == "") || view.Class == NamesOnly && len(view.Commands) == 0 {
			t.Errorf("%q: %+v", command, view)
		}
	})
}
