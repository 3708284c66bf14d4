package report

import (
	"encoding/xml"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"botaudit/audit"
)

type junitSuite struct {
	XMLName    xml.Name        `xml:"testsuite"`
	Name       string          `xml:"name,attr"`
	Tests      int             `xml:"tests,attr"`
	Failures   int             `xml:"failures,attr"`
	Errors     int             `xml:"errors,attr"`
	Skipped    int             `xml:"skipped,attr"`
	Timestamp  string          `xml:"timestamp,attr"`
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitOutcome `xml:"failure"`
	Error   *junitOutcome `xml:"error"`
	Skipped *junitOutcome `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Detail  string `xml:",chardata"`
}

const maxJUnitExamples = 100

// writeJUnit makes a test of each cause: it fails at the gate's severity. What was not checked is
// a skipped test, and an incomplete run an error, so that CI never shows either as a pass.
func writeJUnit(w io.Writer, d *Document) error {
	o := d.overview
	suite := junitSuite{Name: o.Facts[0].Value, Timestamp: d.audit.Started.Format(time.RFC3339)}
	for _, f := range o.Facts {
		suite.Properties = append(suite.Properties, junitProperty{f.Label, f.Value})
	}
	run := junitCase{Class: "run", Name: d.say(coverageColumn.label), Output: d.wholeVerdict()}
	for _, s := range o.allSections() {
		switch s.ID {
		case "incomplete":
			run.Error = &junitOutcome{d.opening(), strings.Join(s.Lines, "\n")}
			suite.Errors++
		case "not-checked":
			for _, line := range s.Lines {
				suite.Cases = append(suite.Cases, junitCase{Class: s.ID, Name: line, Skipped: &junitOutcome{Message: s.Title}})
				suite.Skipped++
			}
		default:
			run.Output += "\n" + strings.Join(s.Lines, "\n")
		}
	}
	var causes []junitCase
	for _, cause := range audit.Causes(d.findings) {
		test := d.junitCase(cause)
		causes = append(causes, test)
		if test.Failure != nil {
			suite.Failures++
		}
	}
	suite.Cases = slices.Concat([]junitCase{run}, causes, suite.Cases)
	suite.Tests = len(suite.Cases)
	nameApart(suite.Cases)
	document, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   junitSuite
	}{Suite: suite}, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(document)+"\n")
	return err
}

// nameApart numbers the tests that share a name, of which a CI service would show only one.
func nameApart(cases []junitCase) {
	taken, repeats := map[string]bool{}, map[string]int{}
	for i := range cases {
		name := cases[i].Name
		for taken[cases[i].Name] {
			repeats[name]++
			cases[i].Name = name + " #" + strconv.Itoa(repeats[name]+1)
		}
		taken[cases[i].Name] = true
	}
}

func (d *Document) junitCase(cause *audit.Cause) junitCase {
	t := d.task(cause)
	test := junitCase{Class: t.ID, Name: t.Title + " [" + t.ID + "]"}
	if t.Rule != nil {
		test.Name += " " + d.line(t.Rule)
	}
	lines := []string{joinFilled(" · ", t.Extent, t.For), t.Message, d.say(fixLabel) + t.Fix, t.Status}
	for _, f := range cause.Findings[:min(t.Count, maxJUnitExamples)] {
		lines = append(lines, d.example(f))
	}
	if t.Count > maxJUnitExamples {
		lines = append(lines, d.say(moreThanThis, t.Count-maxJUnitExamples))
	}
	test.Output = strings.Join(lines, "\n")
	if cause.Findings[0].Fails(d.FailOn) {
		test.Failure, test.Output = &junitOutcome{t.Message, test.Output}, ""
	}
	return test
}
