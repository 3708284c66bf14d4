package audit

import (
	"botaudit/audit/check"
	"botaudit/audit/edit"
	"botaudit/audit/lang"
	"botaudit/robots"
	"botaudit/site"
)

// Language is a language for messages: "en" or "zh".
type Language = lang.Language

// Severity ranks findings; higher is worse.
type Severity = check.Severity

// The severities. No finding fails a gate that is set to Never.
const (
	Notice  = check.Notice
	Warning = check.Warning
	Error   = check.Error
	Never   = check.Never
)

// ParseSeverity reads a severity's name; "none" means Never.
func ParseSeverity(name string) (Severity, error) { return check.ParseSeverity(name) }

// Finding is one thing wrong at one URL.
type Finding struct {
	Check    *Check
	URL      string
	Rule     *robots.Line // the robots.txt line concerned, if any
	Evidence string       // the tag, header, status or other URL concerned
	Edit     *edit.Edit   // the change to robots.txt that Fix describes, if any; see Edit.Offered
	Sources  *Sources
	Accepted *site.Acceptance
	Bots     site.BotSet // empty when the finding is about a file, whoever reads it
	Severity Severity
	New      bool // since the run compared with
	Cosmetic bool // it comes and goes with comments and order, so it is never a change

	id, target   site.ID
	via          []site.ID // the redirects and pages that it rests on, besides those two
	subject      string    // tells findings of one check at one URL apart, from run to run
	message, fix lang.Text
	approach     *approach    // the advice for the URL that Rule blocks, if that is the problem
	setting      *lang.Phrase // where the site's generator keeps what Fix says to change
}

func (f *Finding) saysTheSameAs(g *Finding) bool {
	return f.URL == g.URL && f.Rule == g.Rule && f.Evidence == g.Evidence && f.subject == g.subject &&
		f.Severity == g.Severity && f.Bots.IsEmpty() == g.Bots.IsEmpty() && f.message.Equal(g.message) && f.fix.Equal(g.fix)
}

// IsWordedLike reports whether two findings are sure to have the same Message and Fix. It is far quicker than wording them.
func (f *Finding) IsWordedLike(g *Finding) bool {
	return f.Check == g.Check && f.setting == g.setting && f.message.Equal(g.message) && f.fix.Equal(g.fix)
}

// refusedEdit returns the finding's edit if it is unsafe. Such a finding is a task of its own,
// because the check's general advice would be that very edit.
func (f *Finding) refusedEdit() *edit.Edit {
	if f.Edit.Offered() {
		return nil
	}
	return f.Edit
}

// Key is the same for a finding from run to run, whichever bots it holds for.
type Key struct{ Check, URL, Subject string }

// Key returns the finding's key.
func (f *Finding) Key() Key { return Key{f.Check.ID, f.URL, f.subject} }

// Fails reports whether a finding is at or above a severity, as for --fail-on, and is not accepted.
func (f *Finding) Fails(gate Severity) bool { return f.Accepted == nil && f.Severity >= gate }

// Message says what is wrong.
func (f *Finding) Message(l Language) string {
	if f.message.IsZero() {
		return f.Check.Why.In(l)
	}
	return f.message.In(l)
}

// Fix says what to do.
func (f *Finding) Fix(l Language) string {
	fix := f.Check.Fix.With()
	if !f.fix.IsZero() {
		fix = f.fix
	}
	if f.setting != nil {
		fix = twoLines.With(fix, f.setting.With())
	}
	return fix.In(l)
}

// maxSources is the size of the sample of linking pages.
const maxSources = 5

// Sources are the pages that lead to a finding's URL.
type Sources struct {
	Count  int
	Sample []string // up to five, those with the shortest URLs
	Anchor string   // the link's text on the first

	last  site.ID
	ranks [maxSources]uint32
}
