package check

// Severity says how certain and how serious a finding is.
type Severity int

// The severities, from the mildest.
const (
	Note    Severity = iota + 1 // worth knowing
	Warning                     // very likely not what its author meant
	Error                       // Claude Code drops the hook, never runs it, or blocks every call
)

func (s Severity) String() string {
	return [...]string{Note: "note", Warning: "warning", Error: "error"}[s]
}

// A Rule is one kind of mistake. The rules command, the SARIF log and
// docs/rules.md are all made from these values.
type Rule struct {
	Name        string   // stable: people write it in --ignore and in hookpkg.yaml
	Severity    Severity // the highest that its findings have
	Summary     string   // what is wrong, in at most 50 characters
	Explanation string   // what Claude Code does about it, as paragraphs of Markdown
	Fixable     bool     // some of its findings come with a fix

	// Wrong triggers this rule and no other warning or error. Right has no
	// finding. It lists only the files that differ from Wrong.
	Wrong, Right Example
}

// An Example is a few files of a git repository, which is also the start folder.
type Example []ExampleFile

// An ExampleFile is one file of an example. It is tracked by git unless it is
// ignored, and executable if it starts with "#!".
type ExampleFile struct {
	Path          string // in the repository; or under "~/", or "managed/" for the managed folder
	Content       string // empty in a right example: the file is gone
	NotExecutable bool   // despite its "#!"
	Start         bool   // Claude Code starts in this file's folder
}

// A Family is a group of related rules, with the function that reports
// their findings.
type Family struct {
	Title string
	Rules []*Rule
	Check func(*Pass)
}
