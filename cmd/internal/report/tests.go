package report

import (
	"encoding/xml"
	"io"
	"slices"
)

// A Test is one result of hookpkg test: a test, or a fault in a test file.
type Test struct {
	Name    string `json:"name"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Passed  bool   `json:"passed"`
	Message string `json:"message"`
	MS      int64  `json:"ms"`
	Note    string `json:"note,omitempty"`
}

// GitHubTests returns an error annotation for each failed test, and a warning for each skipped one.
func GitHubTests(results, skipped []Test, root string) (out []byte) {
	for _, t := range results {
		if !t.Passed {
			out = append(out, annotation("error", root, t.File, t.Line, 1, t.Name, t.Message)...)
		}
	}
	for _, t := range skipped {
		out = append(out, annotation("warning", root, t.File, t.Line, 1, t.Name, "skipped: "+t.Message)...)
	}
	return out
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Line    int           `xml:"line,attr"`
	Seconds float64       `xml:"time,attr"`
	Failure *junitMessage `xml:"failure"`
	Skipped *junitMessage `xml:"skipped"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes the results as JUnit XML, with a suite for each file. Files below root are named from there.
func JUnit(w io.Writer, results, skipped []Test, root string) error {
	var report struct {
		XMLName xml.Name      `xml:"testsuites"`
		Suites  []*junitSuite `xml:"testsuite"`
	}
	byFile := map[string]*junitSuite{}
	for i, t := range slices.Concat(results, skipped) {
		if rel, ok := below(root, t.File); ok {
			t.File = rel
		}
		suite := byFile[t.File]
		if suite == nil {
			suite = &junitSuite{Name: t.File}
			byFile[t.File], report.Suites = suite, append(report.Suites, suite)
		}
		c := junitCase{Name: t.Name, Class: t.File, File: t.File, Line: t.Line, Seconds: float64(t.MS) / 1000}
		switch message := (&junitMessage{t.Message, t.Message}); {
		case i >= len(results):
			c.Skipped, suite.Skipped = message, suite.Skipped+1
		case !t.Passed:
			c.Failure, suite.Failures = message, suite.Failures+1
		}
		suite.Cases, suite.Tests = append(suite.Cases, c), suite.Tests+1
	}
	text, err := xml.MarshalIndent(report, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	}
	return err
}
