package registry

import (
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/settings"
)

// serve offers the world's repositories over git's smart protocol on loopback.
func (w *world) serve(wrap func(http.Handler) http.Handler) string {
	server := httptest.NewServer(wrap(&cgi.Handler{
		Path: testenv.Need(w, "git"), Args: []string{"http-backend"},
		Env: append(testenv.Environ(w.root), "GIT_PROJECT_ROOT="+w.repository(""), "GIT_HTTP_EXPORT_ALL=1"),
	}))
	w.Cleanup(server.Close)
	return server.URL
}

func openly(h http.Handler) http.Handler { return h }

func TestRefs(t *testing.T) {
	w := newWorld(t)
	commits := map[string]string{}
	for _, version := range []string{"v1.2.0", "old", "v1.3.0", "v2.0.0", "main"} {
		w.publish("g", guard("g", "VERSION", version))
		commits[version] = testenv.Git(t, w.repository("g"), "rev-parse", "HEAD")
		if version[0] == 'v' {
			testenv.Git(t, w.repository("g"), "tag", "-a", "-m", version, version)
		}
	}
	testenv.Git(t, w.repository("g"), "branch", "release/1", "v1.3.0")
	for _, base := range []string{"file://" + w.repository("g"), w.serve(openly) + "/g"} {
		r := w.open()
		for suffix, want := range map[string]string{
			"": "main", "@v1.2.0": "v1.2.0", "?ref=release/1": "v1.3.0", "@^1.2": "v1.3.0",
			"@" + commits["old"]: "old", "@" + commits["old"][:8]: "old",
		} {
			b, err := r.Fetch(t.Context(), base+suffix, "")
			w.must(err)
			if got := string(b.files["VERSION"].Content); got != want || b.commit != commits[want] {
				t.Errorf("%s gave %s at %s, want %s at %s", base+suffix, got, b.commit, want, commits[want])
			}
		}
		_, err := r.Fetch(t.Context(), base+"@1234567890", "")
		w.wantError(err, nil, "no branch or tag contains")
	}
}

func TestServerWithoutShallowClones(t *testing.T) {
	w := newWorld(t)
	w.publish("g", guard("g"))
	testenv.Git(t, w.repository("g"), "update-server-info")
	server := httptest.NewServer(http.FileServer(http.Dir(w.repository("g"))))
	defer server.Close()
	w.do(Install{Bundle: w.fetch(server.URL + "/.git")})
	w.wantHooks(guardHook)
}

func TestPrivateRepository(t *testing.T) {
	w := newWorld(t)
	w.publish("g", guard("g"))
	source := w.serve(func(git http.Handler) http.Handler {
		return http.HandlerFunc(func(out http.ResponseWriter, request *http.Request) {
			if _, password, _ := request.BasicAuth(); password != "sesame" {
				out.Header().Set("WWW-Authenticate", "Basic")
				out.WriteHeader(http.StatusUnauthorized)
				return
			}
			git.ServeHTTP(out, request)
		})
	}) + "/g"
	_, err := w.open().Fetch(t.Context(), source, "")
	w.wantError(err, nil, "private or does not exist")

	w.lay(w.config.Paths.Home, map[string]string{".gitconfig": "[credential]\nhelper = \"!f() { echo username=me; echo password=sesame; }; f\"\n"})
	w.do(Install{Bundle: w.fetch(source)})
	w.wantHooks(guardHook)
}

func TestFetchThatHangsOrFails(t *testing.T) {
	w := newWorld(t)
	w.publish("g", guard("g"))
	hungUp := make(chan bool, 1)
	hanging := w.serve(func(http.Handler) http.Handler {
		return http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
			<-request.Context().Done()
			hungUp <- true
		})
	})
	failing := w.serve(func(git http.Handler) http.Handler {
		return http.HandlerFunc(func(out http.ResponseWriter, request *http.Request) {
			if request.Method == http.MethodPost {
				out.WriteHeader(http.StatusInternalServerError)
				return
			}
			git.ServeHTTP(out, request)
		})
	})
	before, temporary := w.snapshot(), t.TempDir()
	t.Setenv("TMPDIR", temporary)
	r := w.open()
	_, err := r.Fetch(t.Context(), failing+"/g", "")
	w.wantError(err, nil, "cannot fetch "+failing)

	r.fetcher.Timeout = 2 * time.Second
	_, err = r.Fetch(t.Context(), hanging+"/g", "")
	w.wantError(err, nil, "longer than the limit of 2s")
	<-hungUp // so git's helper process has ended too

	r.Close()
	if left, err := os.ReadDir(temporary); err != nil || len(left) > 0 {
		t.Errorf("the temporary folder holds %v, %v", left, err)
	}
	w.wantSnapshot(before)
}

func TestMarketplaceCannotNameLocalPaths(t *testing.T) {
	w := newWorld(t)
	private := w.publish("private", guard("private"))
	w.publish("market", map[string]string{marketFile: market(`{"name": "g", "source": {"source": "url", "url": "` + private + `"}}`)})
	_, err := w.open().Fetch(t.Context(), w.serve(openly)+"/market", "")
	w.wantError(err, settings.ErrRefused, "a path on this machine")
}

func TestFetchInsideGitHook(t *testing.T) {
	w := newWorld(t)
	source := w.publish("g", guard("g"))
	w.lay(w.project, map[string]string{"staged.txt": "x"})
	testenv.Git(t, w.project, "init", "-q")
	testenv.Git(t, w.project, "add", ".")
	w.config.Environ = append(w.config.Environ,
		"GIT_DIR="+w.path(".git"), "GIT_INDEX_FILE="+w.path(".git/index"), "GIT_WORK_TREE="+w.project)
	before := w.snapshot()

	w.do(Install{Bundle: w.fetch(source)})
	w.wantHooks(guardHook)
	w.do(remove("g"))
	w.wantSnapshot(before)
}

func TestBytesAndModesOutlastAutocrlf(t *testing.T) {
	w := newWorld(t)
	source := w.publish("g", guard("g", "run.cmd", "@echo off\r\n", "plain.txt", "a\nb\n"))
	w.lay(w.config.Paths.Home, map[string]string{".gitconfig": "[core]\nautocrlf = true\nfileMode = false\nsymlinks = false\n"})
	w.do(Install{Bundle: w.fetch(source)})
	testenv.Git(t, w.project, "init", "-q")
	testenv.Git(t, w.project, "-c", "core.autocrlf=true", "add", ".")
	testenv.Git(t, w.project, "commit", "-q", "-m", "guard")

	clone := filepath.Join(w.root, "clone")
	testenv.Git(t, w.root, "clone", "-q", "-c", "core.autocrlf=true", w.project, clone)
	w.project, w.config.Paths.Start = clone, clone
	w.wantDrift()
	files := w.snapshot()
	for name, want := range map[string]string{
		"hooks/guard.sh": "-rwxr-xr-x " + script, "run.cmd": "-rw-r--r-- @echo off\r\n", "plain.txt": "-rw-r--r-- a\nb\n",
	} {
		// Less the group's and the others' bits, which are the umask's.
		if got := files["clone/.claude/hookpkg/g/plugin/"+name]; got[:4] != want[:4] || got[10:] != want[10:] {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestBundleIsCheckedWithoutATemporaryCopy(t *testing.T) {
	w := newWorld(t)
	t.Setenv("TMPDIR", filepath.Join(w.root, "absent"))
	b := w.folder("g", map[string]string{
		"hooks/hooks.json": hooksJSON(`Stop: sh "${CLAUDE_PLUGIN_ROOT}/here.sh"`, `Stop: sh "${CLAUDE_PLUGIN_ROOT}/gone.sh"`),
		"here.sh":          anyScript,
	})
	if len(b.findings) != 1 || b.findings[0].Rule != "script-missing" || !strings.Contains(b.findings[0].Text, "gone.sh") {
		t.Errorf("got %+v, want only gone.sh reported as missing", b.findings)
	}
}
